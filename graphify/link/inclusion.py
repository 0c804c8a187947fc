"""The files that a file includes, directly or through others.

A C file may include thousands, and to record what was read for each would cost far more than
linking it. So a file that asks reads one key, `(INCLUDED, path)`. What stands behind that key is
recorded once, when `path` itself is linked, and `index.changes` follows the chain.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from itertools import chain

from graphify.languages.rules import Inclusion, Linker
from graphify.link.symbols import Symbols
from graphify.model.facts import INCLUDED, Key, View, passed_on


class Inclusions(Symbols):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._direct = cache(lambda path: self._apart(path)[0])
        self._closures: dict[str, dict[str, Inclusion]] = {}

    @property
    def public(self) -> Linker:
        """This object as the rules see it. The classes that derive from this one complete it."""
        return self  # type: ignore[return-value]

    def included(self, path: str) -> Mapping[str, Inclusion]:
        self.read((INCLUDED, path))
        if path not in self._closures:
            found = self._closures[path] = {}
            level = [path]
            while level:
                inclusions = [*map(self._direct, level)]
                found.update(zip(level, inclusions, strict=True))
                named = dict.fromkeys(chain.from_iterable([each.files for each in inclusions]))
                level = [file for file in named if file not in found]
        return self._closures[path]

    def finish_including(self, path: str) -> list[Key]:
        """Return the reads to record for a file, so that its includers learn of changes."""
        self._closures.pop(path, None)  # Most are of no use to other files, and they are large.
        inclusion, reads = self._apart(path)
        return [*map(passed_on, {*reads, *((INCLUDED, file) for file in inclusion.files)})]

    def _apart(self, path: str) -> tuple[Inclusion, list[Key]]:
        return self.apart(self.rules(path).inclusion, self.public, path)
