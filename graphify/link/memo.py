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
_KEY, _PARTS = attrgetter("key"), attrgetter("parts")


class _TooDeep(Exception):
    pass


class _Read:
    """A row of the view. There is one for each key, since objects hash faster than keys do."""

    __slots__ = ("key", "parts", "row")

    def __init__(self, key: Key, row: Any) -> None:
        self.key = key
        self.row = row
        self.parts = ()


class _Lookup:
    __slots__ = ("cyclic", "final", "height", "key", "parts", "result")

    def __init__(self) -> None:
        self.result: tuple[Any, ...] = ()
        self.key = None
        self.parts: list[_Lookup | _Read] = []
        self.height = 0
        self.cyclic = False
        #: It has ended, and outside any cycle.
        self.final = False


class Memo:
    def __init__(self, view: View) -> None:
        self._view = view
        self._reads: dict[Key, _Read] = {}
        self._lookups: dict[Hashable, _Lookup] = {}
        #: Those that ended without being final: their keys, until the outermost one has ended.
        self._provisional: list[Hashable] = []
        self._tangled: list[_Lookup] = []
        self._outermost: dict[Hashable, _Lookup] = {}
        self._shortcuts: dict[Hashable, _Lookup] = {}
        self._passing: dict[Hashable, _Lookup] = {}
        self._current = _Lookup()
        self._depth = 0

    def read(self, key: Key) -> Any:
        read = self._reads.get(key)
        if read is None:
            read = self._reads[key] = _Read(key, self._view.get(key))
        self._current.parts.append(read)
        return read.row

    def memo(
        self, key: Hashable, compute: Callable[..., tuple[T, ...]], *args: Any
    ) -> tuple[T, ...]:
        caller = self._current
        lookup = self._lookups.get(key)
        if not self._depth:
            lookup = lookup or self._outermost.get(key) or self._start(key, compute, args)
            caller.parts.append(lookup)
            return lookup.result
        if lookup is None:
            lookup = _Lookup()
            caller.parts.append(lookup)
            self._compute(lookup, key, compute, args)
        else:
            caller.parts.append(lookup)
            if lookup.final and self._depth + lookup.height > MAX_DEPTH:
                raise _TooDeep
        if not lookup.final:
            caller.cyclic = True
        elif lookup.height >= caller.height:
            caller.height = lookup.height + 1
        return lookup.result

    def shortcut(
        self, key: Hashable, lasting: bool, compute: Callable[..., tuple[T, ...]], *args: Any
    ) -> tuple[T, ...]:
        """Spare the repetition of a computation, without making it a lookup that cuts off cycles.

        This works outside all lookups only, where no result is provisional. Unless the result is
        `lasting`, it is forgotten at the next `take_reads`.
        """
        if self._depth:
            return compute(*args)
        caller, known = self._current, self._shortcuts if lasting else self._passing
        lookup = known.get(key)
        if lookup is not None:
            caller.parts.append(lookup)
            return lookup.result
        lookup = self._current = _Lookup()
        caller.parts.append(lookup)
        try:
            lookup.result = compute(*args)
        finally:
            self._current = caller
        known[key] = lookup
        return lookup.result

    def take_reads(self) -> list[Key]:
        """Return each key read since the last call, directly or by a lookup that was reused."""
        level: set[_Lookup | _Read] = {self._current}
        self._current = _Lookup()
        self._passing.clear()
        seen: set[_Lookup | _Read] = set()
        while level:
            seen |= level
            level = set(chain.from_iterable(map(_PARTS, level))) - seen
        return [*filter(None, map(_KEY, seen))]

    def release(self) -> None:
        """Forget everything, and break all cycles, to spare the collector a search."""
        for lookup in self._tangled:
            lookup.parts.clear()
        vars(self).clear()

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
            while self._provisional:
                self._tangled.append(self._lookups.pop(self._provisional.pop()))
        if not lookup.final:
            self._outermost[key] = lookup
        return lookup

    def _compute(
        self, lookup: _Lookup, key: Hashable, compute: Callable[..., Any], args: tuple[Any, ...]
    ) -> None:
        if self._depth > MAX_DEPTH:
            raise _TooDeep
        caller, self._current = self._current, lookup
        self._lookups[key] = lookup
        self._depth += 1
        try:
            lookup.result = compute(*args)
            lookup.final = not lookup.cyclic
        finally:
            if not lookup.final:
                self._provisional.append(key)
        self._depth -= 1
        self._current = caller
