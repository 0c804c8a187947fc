"""Finds the file that an `#include` names, with no compiler flags to go by."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from graphify.languages.cfamily.names import STANDARD_HEADERS
from graphify.languages.rules import Inclusion, Linker, folder_of, folders_above, join, within
from graphify.languages.values import Values, alternatives, capped
from graphify.model.graph import AMBIGUOUS, STRONG

#: A file's name -> the paths that end in it.
FILE_NAMES = ":cfamily:files"
#: More candidates than this say nothing.
MAX_CANDIDATES = 16
STANDARD = "c/"


class Header(NamedTuple):
    #: It includes a library whose names are not known.
    has_foreign: bool
    #: Its `using namespace` directives: where each stands, and the parts of the name.
    usings: tuple[tuple[str, tuple[str, ...]], ...]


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
    # Only a folder of headers can stand in for the system's, as a kernel's or a C library's does.
    is_systems = angled and standard
    for folder in folders_above(path) if paths else ():
        headers = within(folder, "include")
        for root in (headers,) if is_systems else (folder, headers):
            if within(root, name) in paths:
                return linker.known_file(within(root, name))
        below = [other for other in paths if other.startswith(f"{headers}/")]
        if len(below) == 1 and "/" in name:  # As `include/uapi/linux/if.h` is `<linux/if.h>`.
            return capped(linker.known_file(below[0]), STRONG)
    if paths and not is_systems:
        if len(paths) > MAX_CANDIDATES:
            return ()
        return capped(alternatives(map(linker.known_file, paths), AMBIGUOUS), STRONG)
    if standard:
        return linker.external(path, STANDARD + top)
    # Quotes around a bare name suggest a generated file, such as `config.h`.
    foreign = angled or "/" in name
    return linker.external(path, f"include/{top.partition('.')[0]}") if foreign else ()


def inclusion(linker: Linker, path: str) -> Inclusion:
    symbols = [v.symbol for s in linker.notes(path, "include") for v in find(linker, path, s)]
    has_foreign = any(each.outside and not each.path.startswith(STANDARD) for each in symbols)
    files = tuple(each.path for each in symbols if each.kind == "file")
    return Inclusion(files, Header(has_foreign, linker.notes(path, "using")))


def among(linker: Linker, path: str, files: tuple[str, ...]) -> list[str]:
    """Those of some files that a file includes, or is, nearest first."""
    included = linker.included(path) if files else {}
    found = included.keys() & files
    return [*filter(found.__contains__, included)] if len(found) > 1 else [*found]


def headers(linker: Linker, path: str) -> Iterator[Header]:
    """Describe a file and all that it includes, nearest first."""
    return filter(None, map(attrgetter("detail"), linker.included(path).values()))


def has_foreign(linker: Linker, path: str) -> bool:
    return any(header.has_foreign for header in islice(headers(linker, path), 1))
