"""Finds the file that an `#include` names, with no compiler flags to go by."""

from __future__ import annotations

from collections.abc import Iterable

from graphify.languages.cfamily.names import STANDARD_HEADERS
from graphify.languages.rules import Linker, folder_of, folders_above, join, within
from graphify.languages.values import AS_VALUE, Values, alternatives, capped
from graphify.model import expressions as ex
from graphify.model.graph import AMBIGUOUS, STRONG

#: A file's name -> the paths that end in it.
FILE_NAMES = ":cfamily:files"
#: More candidates than this say nothing.
MAX_CANDIDATES = 16
STANDARD = "c/"


def find(linker: Linker, path: str, specifier: str) -> Values:
    name, angled = specifier.strip("<>"), specifier.startswith("<")
    beside = join(folder_of(path), name)
    if not angled and beside and beside != path and (found := linker.file(beside)):
        return found
    if join("", name) != name:
        return ()  # It is absolute, or climbs out of a folder that only the build knows.
    top = name.partition("/")[0].removesuffix(".h")
    standard = top in STANDARD_HEADERS or top.removeprefix("c") in STANDARD_HEADERS
    paths = [
        other
        for other in linker.rows(FILE_NAMES, name.rpartition("/")[2])
        if f"/{other}".endswith(f"/{name}") and other != path
    ]
    if paths and not (angled and standard):
        for folder in folders_above(path):
            for root in (folder, within(folder, "include")):
                if within(root, name) in paths:
                    return linker.known_file(within(root, name))
        if len(paths) > MAX_CANDIDATES:
            return ()
        return capped(alternatives(map(linker.known_file, paths), AMBIGUOUS), STRONG)
    if standard:
        return linker.external(path, STANDARD + top)
    # Quotes around a bare name suggest a generated file, such as `config.h`.
    foreign = angled or "/" in name
    return linker.external(path, f"include/{top.partition('.')[0]}") if foreign else ()


def closure(linker: Linker, path: str) -> tuple[str, ...]:
    """A file and all that it includes, nearest first."""
    return linker.memo((FILE_NAMES, "closure", path), _closure, linker, path)


def among(linker: Linker, path: str, files: tuple[str, ...]) -> list[str]:
    """Those of some files that are in a file's closure, nearest first."""
    for ranks in linker.memo((FILE_NAMES, "ranks", path), _ranks, linker, path) if files else ():
        return sorted(ranks.keys() & files, key=ranks.__getitem__)
    return []


def has_foreign(linker: Linker, path: str) -> bool:
    """Whether a file includes a library whose names are not known."""
    return bool(linker.memo((FILE_NAMES, "foreign", path), _foreign, linker, path))


def _ranks(linker: Linker, path: str) -> tuple[dict[str, int]]:
    return ({file: rank for rank, file in enumerate(closure(linker, path))},)


def _foreign(linker: Linker, path: str) -> tuple[str, ...]:
    symbols = (value.symbol for values in _included(linker, path) for value in values)
    return tuple(s.path for s in symbols if s.outside and not s.path.startswith(STANDARD))


def _included(linker: Linker, path: str) -> Iterable[Values]:
    return (linker.evaluate(path, ex.module(s), AS_VALUE) for s in linker.notes(path, "include"))


def _direct(linker: Linker, path: str) -> tuple[str, ...]:
    symbols = (value.symbol for values in _included(linker, path) for value in values)
    return tuple(symbol.path for symbol in symbols if symbol.kind == "file")


def _closure(linker: Linker, path: str) -> tuple[str, ...]:
    order, seen = [path], {path}
    for file in order:
        for other in linker.memo((FILE_NAMES, "direct", file), _direct, linker, file):
            if other not in seen:
                seen.add(other)
                order.append(other)
    return tuple(order)
