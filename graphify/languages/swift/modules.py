"""Which module a file is in, and which files' names it sees."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from graphify.languages.rules import Linker, folder_of, folders_above, join, noted
from graphify.model.facts import Interface, Key
from graphify.model.graph import EXTRACTED, STRONG

#: A folder -> the name that a manifest gives to its module.
_TARGETS = ":swift:targets"
#: A module's name -> "exists", and "imported" if some file imports it.
_MODULES = ":swift:modules"
#: A folder -> the modules that a file below it imports with `@_exported`.
_EXPORTS = ":swift:exports"

_USUAL = re.compile(r"(?:.*/)?(?:Sources|Tests|Plugins)/([^/]+)(?=/)")
_TESTS = re.compile(r"(?:^|/)[^/]*Tests/")


def publish(path: str, interface: Interface) -> Iterator[tuple[Key, Any]]:
    if usual := _USUAL.match(path):
        yield (_MODULES, usual[1]), "exists"
    for name in noted(interface, "import"):
        yield (_MODULES, name), "imported"
    for name, relative in noted(interface, "target") if _is_manifest(path) else ():
        if (folder := join(folder_of(path), relative)) is not None:
            yield (_TARGETS, folder), name
            yield (_MODULES, name), "exists"
    for name in noted(interface, "export"):
        for folder in folders_above(path):
            yield (_EXPORTS, folder), name


def exists(linker: Linker, name: str) -> bool:
    return "exists" in linker.rows(_MODULES, name)


def name_of(linker: Linker, path: str) -> str:
    return _module(linker, path)[1]


def visible(linker: Linker, path: str, homes: Iterable[str]) -> Iterator[tuple[list[str], int]]:
    """Groups of the files that `path` sees, each with its score. One hides those after it."""
    ranks: dict[tuple[int, int], list[str]] = {}
    for home in dict.fromkeys(homes):
        for rank in linker.memo((_MODULES, path, folder_of(home)), _rank, linker, path, home):
            if home == path or not _is_manifest(home):
                ranks.setdefault((-1, 0) if home == path else rank, []).append(home)
    for rank, files in sorted(ranks.items()):
        yield files, EXTRACTED if rank[0] < 2 else STRONG


def _rank(linker: Linker, path: str, home: str) -> tuple[tuple[int, int], ...]:
    ours, theirs = _module(linker, path), _module(linker, home)
    pairs = zip(folder_of(path).split("/"), folder_of(home).split("/"), strict=False)
    shared = [*(a == b for a, b in pairs), False].index(False)
    if ours == theirs and (ours[1] or folder_of(path) == folder_of(home)):
        return ((0, 0),)
    imported = linker.notes(path, "import")
    if theirs[1] in imported or (ours[1] and theirs[1] in linker.rows(_EXPORTS, ours[0])):
        return ((1, -shared),)
    if theirs[1] and any(theirs[1] in _passed_on(linker, theirs[0], name) for name in imported):
        return ((1, -shared),)
    # An Xcode project's targets are not read. Any folder that nobody imports may be part of ours.
    apart = "imported" in linker.rows(_MODULES, theirs[1]) or (
        _TESTS.search(home) and not _TESTS.search(path)
    )
    return () if apart or _is_manifest(path) else ((2, -shared),)


def _passed_on(linker: Linker, folder: str, module: str) -> tuple[str, ...]:
    """What a module that lies beside a folder exports of other modules."""
    return linker.rows(_EXPORTS, f"{folder_of(folder)}/{module}")


def _module(linker: Linker, path: str) -> tuple[str, ...]:
    """The folder and the name of a file's module; both "" if nothing tells."""
    for folder in folders_above(path):
        if names := linker.rows(_TARGETS, folder):
            return folder, names[0]
    usual = _USUAL.match(path)
    return (usual[0], usual[1]) if usual else ("", "")


def _is_manifest(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name == "Package.swift" or name.startswith("Package@")
