"""Scripts that run other scripts in their own scope, and so share one table of functions.

A path is a text worked out at extraction. It may start with `SELF`, the script's own path, so that
`SELF/..` is its folder, or with `ELSEWHERE`, a folder that is only known when the script runs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from graphify.languages.rules import Linker, Rules, folder_of, folders_above, join, noted
from graphify.languages.shared.globals import MAX_CANDIDATES
from graphify.languages.values import Values, alternatives, capped
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS, EXTRACTED, FAIR, STRONG

SELF = "<script>"
ELSEWHERE = "<unknown>"
#: The note that holds each sourced path. A `*` in its last part stands for any text.
SOURCES = "source"

#: Files, each with the score of the way to it.
Reached = tuple[tuple[str, int], ...]


def settled(text: str) -> str:
    """A path without whatever comes before its last unknown part."""
    return ELSEWHERE + text.rpartition(ELSEWHERE)[2] if ELSEWHERE in text else text


class Sourcing(Rules):
    """A function is seen by its script, and by every script that is loaded along with that."""

    #: The start of the language's spaces.
    space = ""

    def fold(self, name: str) -> str:
        """The spelling by which names and paths are compared."""
        return name

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        yield (f"{self.space}:files", self.fold(_base(path))), path
        yield (f"{self.space}:folders", self.fold(folder_of(path))), path
        for source in noted(interface, SOURCES):
            base = _base(source)
            yield (f"{self.space}:sourced", "*" if "*" in base else self.fold(base)), path
        for key, declarations in interface.items():
            if declarations[0].kind in ("function", "class", "enum"):
                yield (f"{self.space}:names", self.fold(key)), (path, key)

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        if specifier.startswith(("/", "~")):
            return linker.external(path, "")
        found = self.located(linker, path, specifier)
        return tuple(value for file, score in found for value in capped(linker.file(file), score))

    def visible(self, linker: Linker, path: str, name: str, want: int) -> Values | None:
        """The definitions that a script sees under a name; None if the project has none at all."""
        keys = dict(linker.rows(f"{self.space}:names", self.fold(name)))
        if path in keys:
            return linker.declared(path, keys[path], want)
        for reach in (self._loaded, self._companions) if keys else ():
            files = linker.memo((path, reach.__name__), reach, linker, path)
            found = [
                capped(linker.declared(file, keys[file], want), score)
                for file, score in files
                if file in keys
            ]
            if found:
                return alternatives(found, AMBIGUOUS) if len(found) <= MAX_CANDIDATES else ()
        return () if keys else None

    def located(self, linker: Linker, path: str, written: str) -> Reached:
        """The files that a path in a script may mean."""
        if written.startswith(SELF):
            return self._at(linker, path, written.removeprefix(SELF), EXTRACTED)
        rest = written.removeprefix(ELSEWHERE)
        if rest != written and (rest[:1] != "/" or "*" in rest.split("/")[1]):
            return ()
        # The working folder, like a variable that names a root, is mostly one above the script.
        for folder in folders_above(path):
            found = self._at(linker, folder, rest, STRONG if rest == written else FAIR)
            if found := tuple(place for place in found if place[0] != path):
                return found
        if rest.count("/") < 2:
            return ()
        namesakes = linker.rows(f"{self.space}:files", self.fold(_base(rest)))
        ending = [file for file in namesakes if self.fold(file).endswith(self.fold(rest))]
        return ((ending[0], FAIR),) if len(ending) == 1 else ()

    def _at(self, linker: Linker, folder: str, relative: str, score: int) -> Reached:
        target = join(folder, relative.lstrip("/"))
        if not target:
            return ()
        if linker.language(target) is not None:
            return ((target, score),)
        start, star, end = self.fold(target).partition("*")
        return tuple(
            (file, score)
            for file in linker.rows(f"{self.space}:folders", self.fold(folder_of(target)))
            if (name := self.fold(file)) == start
            or (star and name.startswith(start) and name.endswith(end))
        )

    def _sourced(self, linker: Linker, path: str) -> Reached:
        """The files that a script loads itself."""
        sources = linker.notes(path, SOURCES)
        inside = (source for source in sources if not source.startswith(("/", "~")))
        return tuple(found for source in inside for found in self.located(linker, path, source))

    def _direct(self, linker: Linker, path: str) -> Reached:
        return linker.memo((path, "sourced"), self._sourced, linker, path)

    def _loaders(self, linker: Linker, path: str) -> Reached:
        names = (self.fold(_base(path)), "*")
        return tuple(
            (loader, score)
            for name in names
            for loader in linker.rows(f"{self.space}:sourced", name)
            for file, score in self._direct(linker, loader)
            if file == path
        )

    def _loaded(self, linker: Linker, path: str) -> Reached:
        return closure(((path, EXTRACTED),), partial(self._direct, linker))

    def _companions(self, linker: Linker, path: str) -> Reached:
        """A library sees the functions of the scripts that load it, and of all that those load."""
        hosts = closure(((path, STRONG),), partial(self._loaders, linker))
        return closure(hosts, partial(self._direct, linker))


def _base(path: str) -> str:
    return path.rpartition("/")[2]


def closure(start: Reached, step: Callable[[str], Reached]) -> Reached:
    """All that repeated steps lead to, each by its surest way."""
    scores, queue = dict(start), [file for file, _ in start]
    for file in queue:
        for other, score in step(file):
            if (score := min(score, scores[file])) > scores.get(other, 0):
                scores[other] = score
                queue.append(other)
    return tuple(sorted(scores.items()))
