"""Memoised lookups that remember what they read.

An incremental link equals a cold one only if no result depends on what was linked before it. Hence:

- A hit replays the reads of the computation that it stands for.
- A lookup that meets itself is cut off, so results inside a cycle depend on where it was entered.
  They last until the outermost lookup ends, and that one is reused only as an outermost one.
- A lookup that goes too deep is given up as a whole. A hit counts with the depth it first took,
  so whether that happens does not depend on what is memoised.
- So is one that takes too many steps, as an endless loop in a language's rules would. A step is a
  read or a lookup of its own, and counts the same whether it hits or not.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

from graphify.model.facts import Key, View

T = TypeVar("T")

#: What a lookup adds to the depth, unless it says that it needs less of the stack.
_HEAVY = 5
MAX_DEPTH = 80 * _HEAVY
MAX_STEPS = 50_000
_KEY, _PARTS = attrgetter("key"), attrgetter("parts")


class TooComplex(Exception):
    """A lookup went past `MAX_DEPTH` or `MAX_STEPS`."""


class _Read:
    """A row of the view. There is one for each key, since objects hash faster than keys do."""

    __slots__ = ("key", "parts", "row")

    def __init__(self, key: Key, row: Any) -> None:
        self.key = key
        self.row = row
        self.parts = ()


class _Lookup:
    __slots__ = ("cyclic", "final", "given_up", "height", "key", "parts", "result", "weight")

    def __init__(self, weight: int = _HEAVY) -> None:
        self.weight = weight
        self.result: tuple[Any, ...] = ()
        self.key = None
        self.parts: list[_Lookup | _Read] = []
        self.height = 0
        self.cyclic = False
        self.given_up = False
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
        #: Those that took too many steps outside any cycle, and so would again.
        self._endless: dict[Hashable, _Lookup] = {}
        self._shortcuts: dict[Hashable, _Lookup] = {}
        self._passing: dict[Hashable, _Lookup] = {}
        self._current = self._reference = _Lookup()
        #: What the earlier references have read or looked up, since the last `take_reads`.
        self._used: set[_Lookup | _Read] = set()
        self._depth = 0

    def begin_reference(self) -> None:
        """Count steps anew, so that a long file is not taken for an endless loop."""
        self._current = reference = self._reference
        if reference.parts:
            self._used.update(reference.parts)
            reference.parts.clear()

    def read(self, key: Key) -> Any:
        read = self._reads.get(key)
        if read is None:
            read = self._reads[key] = _Read(key, self._view.get(key))
        parts = self._current.parts
        parts.append(read)
        if len(parts) > MAX_STEPS:
            raise TooComplex
        return read.row

    def memo(
        self, key: Hashable, compute: Callable[..., tuple[T, ...]], *args: Any, weight: int = _HEAVY
    ) -> tuple[T, ...]:
        caller = self._current
        if len(caller.parts) > MAX_STEPS:
            raise TooComplex
        lookup = self._lookups.get(key)
        if not self._depth:
            lookup = lookup or self._outermost.get(key) or self._start(key, compute, args, weight)
            caller.parts.append(lookup)
            if lookup.given_up:
                raise TooComplex
            return lookup.result
        if lookup is None:
            lookup = _Lookup(weight)
            caller.parts.append(lookup)
            self._compute(lookup, key, compute, args)
        else:
            caller.parts.append(lookup)
            if lookup.final and self._depth + lookup.height > MAX_DEPTH:
                raise TooComplex
        if not lookup.final:
            caller.cyclic = True
        elif lookup.height + caller.weight > caller.height:
            caller.height = lookup.height + caller.weight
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

    def apart(self, compute: Callable[..., T], *args: Any) -> tuple[T, list[Key]]:
        """Return a result that takes no lookup, with its reads, which are not recorded."""
        caller, self._current = self._current, _Lookup()
        try:
            return compute(*args), [*map(_KEY, self._current.parts)]
        finally:
            self._current = caller

    def take_reads(self) -> list[Key]:
        """Return each key read since the last call, directly or by a lookup that was reused."""
        self.begin_reference()
        level, self._used = self._used, set()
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

    def _start(
        self, key: Hashable, compute: Callable[..., Any], args: tuple[Any, ...], weight: int
    ) -> _Lookup:
        lookup, caller = _Lookup(weight), self._current
        try:
            self._compute(lookup, key, compute, args)
        except TooComplex:
            lookup.given_up = True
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
            raise TooComplex
        if self._endless and key in self._endless:
            lookup.parts.append(self._endless[key])
            raise TooComplex
        caller, self._current = self._current, lookup
        self._lookups[key] = lookup
        self._depth += lookup.weight
        try:
            lookup.result = compute(*args)
            lookup.final = not lookup.cyclic
        finally:
            if not lookup.final:
                self._provisional.append(key)
                if len(lookup.parts) > MAX_STEPS and not lookup.cyclic:
                    self._endless[key] = lookup
        self._depth -= lookup.weight
        self._current = caller
