"""Memoised lookups that remember what they read.

An incremental link equals a cold one only if no result depends on what was linked before it. Hence:

- A hit replays the reads of the computation that it stands for.
- A lookup that meets itself is cut off, so results inside a cycle depend on where it was entered.
  They last until the outermost lookup ends, and that one is reused only as an outermost one.
- A lookup that goes too deep is given up as a whole. A hit counts with the depth it first took,
  so whether that happens does not depend on what is memoised.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

from graphify.model.facts import Key, View

T = TypeVar("T")

MAX_DEPTH = 80
_UNREAD = object()
_KEYS, _PARTS = attrgetter("keys"), attrgetter("parts")


class _TooDeep(Exception):
    pass


class _Lookup:
    __slots__ = ("cyclic", "height", "keys", "parts", "result")

    def __init__(self) -> None:
        self.result: tuple[Any, ...] = ()
        self.keys: list[Key] = []
        self.parts: list[_Lookup] = []
        self.height = 0
        self.cyclic = False


class Memo:
    def __init__(self, view: View) -> None:
        self._view = view
        self._rows: dict[Key, Any] = {}
        self._finished: dict[Hashable, _Lookup] = {}
        self._outermost: dict[Hashable, _Lookup] = {}
        #: Lookups under way, and those that ended inside a cycle.
        self._provisional: dict[Hashable, _Lookup] = {}
        self._current = _Lookup()
        self._depth = 0

    def read(self, key: Key) -> Any:
        self._current.keys.append(key)
        row = self._rows.get(key, _UNREAD)
        if row is _UNREAD:
            row = self._rows[key] = self._view.get(key)
        return row

    def memo(
        self, key: Hashable, compute: Callable[..., tuple[T, ...]], *args: Any
    ) -> tuple[T, ...]:
        caller = self._current
        lookup = self._finished.get(key)
        if not self._depth:
            lookup = lookup or self._outermost.get(key) or self._start(key, compute, args)
            caller.parts.append(lookup)
            return lookup.result
        lookup = lookup or self._provisional.get(key)
        if lookup is None:
            lookup = _Lookup()
            caller.parts.append(lookup)
            self._compute(lookup, key, compute, args)
        else:
            caller.parts.append(lookup)
            if self._depth + lookup.height > MAX_DEPTH and key in self._finished:
                raise _TooDeep
        if key not in self._finished:
            caller.cyclic = True
        elif lookup.height >= caller.height:
            caller.height = lookup.height + 1
        return lookup.result

    def take_reads(self) -> set[Key]:
        """Return every key read since the last call, directly or by a lookup that was reused."""
        level, self._current = {self._current}, _Lookup()
        seen: set[_Lookup] = set()
        while level:
            seen |= level
            level = set(chain.from_iterable(map(_PARTS, level))) - seen
        return set(chain.from_iterable(map(_KEYS, seen)))

    def _start(self, key: Hashable, compute: Callable[..., Any], args: tuple[Any, ...]) -> _Lookup:
        lookup, caller = _Lookup(), self._current
        try:
            self._compute(lookup, key, compute, args)
        except _TooDeep:
            pass
        except Exception:
            caller.parts.append(lookup)  # What it read decides whether it fails again.
            raise
        finally:
            self._current, self._depth = caller, 0
            self._provisional.clear()
        if key not in self._finished:
            self._outermost[key] = lookup
        return lookup

    def _compute(
        self, lookup: _Lookup, key: Hashable, compute: Callable[..., Any], args: tuple[Any, ...]
    ) -> None:
        if self._depth > MAX_DEPTH:
            raise _TooDeep
        caller, self._current = self._current, lookup
        self._provisional[key] = lookup
        self._depth += 1
        lookup.result = compute(*args)
        self._depth -= 1
        self._current = caller
        if not lookup.cyclic:
            self._finished[key] = lookup
