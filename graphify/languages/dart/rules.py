"""How Dart finds libraries, their parts, and the names that they export."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from graphify.languages.rules import (
    Linker,
    Rules,
    folder_of,
    folders_above,
    join,
    noted,
    receivers_around,
    within,
)
from graphify.languages.values import AS_TYPE, AS_VALUE, Symbol, Value, Values, alternatives
from graphify.model import expressions as ex
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS

#: A package's name -> the folders of the manifests that declare it.
_PACKAGES = ":dart:packages"
#: A file's name -> the libraries that have a part of that name.
_PARTS = ":dart:parts"
_CORE = frozenset({"assert", "bool", "double", "identical", "int", "num", "override", "print"})

#: Each `show` or `hide`: whether it shows, then the names.
Filters = tuple[tuple[Any, ...], ...]


class Dart(Rules):
    standard = "dart/"
    constructors = ("new",)
    inherits_constructors = False
    static_namesakes = True
    call_method = "call"
    index_method = "[]"
    universal_members = frozenset({"hashCode", "noSuchMethod", "runtimeType", "toString"})

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for name in noted(interface, "package"):
            yield (_PACKAGES, name), folder_of(path)
        for uri in noted(interface, "part"):
            yield (_PARTS, uri.rpartition("/")[2]), path

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        scheme, _, rest = specifier.rpartition(":")
        if not scheme:
            return linker.file(join(folder_of(path), rest) or "")
        name, _, inner = rest.partition("/")
        if scheme != "package":
            return linker.external(path, f"dart/{name}")
        folders = linker.rows(_PACKAGES, name)
        if not folders:
            return linker.external(path, f"pub/{name}")
        own = [folder for folder in folders_above(path) if folder in folders]
        files = [linker.file(within(folder, f"lib/{inner}")) for folder in own[:1] or folders]
        return alternatives(filter(None, files), AMBIGUOUS)

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        """The member of a prefix, which is a package named after it."""
        library = module.path.split(":", 2)[2]
        found = _imported(linker, library, module.key, name, want)
        return found or _outside(linker, library, module.key, name)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        found = tuple(
            value
            for value in linker.lexical(path, scope, name, want)
            if value.symbol.kind != "constructor"
        )
        # What is in lexical scope comes before what is inherited.
        if found and not _is_inherited(found[0]):
            return found
        library = _library(linker, path)
        if own := _own(linker, library, name, want) or _imported(linker, library, "", name, want):
            return own
        if linker.notes(library, f"import {name}"):
            return linker.package(f":dart:{library}", name)
        if want != AS_TYPE and not name[:1].isupper():
            for receivers in receivers_around(linker, path, scope):
                found = found or linker.member(path, receivers, name, want)
        if not found and (name in _CORE or name[:1].isupper()):
            return linker.external(path, "", name)
        return found or _outside(linker, library, "", name)

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        library = _library(linker, path)
        offered = [
            (linker.declared(home, key, AS_TYPE), members)
            for home, key in linker.memo((_PARTS, library), _extensions, linker, library)
            if not name.startswith("_") or _library(linker, home) == library
            if (members := linker.declared(home, f"{key}.{name}", want))
        ]
        extended = [(_extended(linker, extension), members) for extension, members in offered]
        for type in (*(a.symbol for a in linker.ancestors(receiver.symbol)), None):
            if found := [members for types, members in extended if type in types]:
                through = linker.ancestors(type or receiver.symbol)[0]
                return tuple(v._replace(through=through) for v in alternatives(found, AMBIGUOUS))
        return ()


def _is_inherited(member: Value) -> bool:
    receiver, through = member.receiver, member.through
    return bool(receiver and through and through.symbol is not receiver.symbol)


def _extended(linker: Linker, extensions: Values) -> list[Symbol | None]:
    """The types that an extension is on; None stands for any."""
    symbols = [
        type.symbol
        for value in extensions
        for type in linker.resolve(value.symbol.path, value.symbol.declarations[0].type)
    ]
    return [None if s.kind == "typevar" or s.key == "Object" else s for s in symbols]


def _files(linker: Linker, path: str, uri: str) -> list[str]:
    found = linker.evaluate(path, ex.module(uri), AS_VALUE)
    return [value.symbol.path for value in found if value.symbol.kind == "file"]


def _units(linker: Linker, library: str) -> list[str]:
    parts = (file for uri in linker.notes(library, "part") for file in _files(linker, library, uri))
    return [library, *parts]


def _library(linker: Linker, path: str) -> str:
    """The file whose imports and names a file shares: itself, unless it is a part."""
    owners = linker.rows(_PARTS, path.rpartition("/")[2]) if linker.notes(path, "part of") else ()
    return next((owner for owner in owners if path in _units(linker, owner)), path)


def _own(linker: Linker, library: str, name: str, want: int) -> Values:
    return next(filter(None, (linker.declared(f, name, want) for f in _units(linker, library))), ())


def _passes(filters: Filters, name: str) -> bool:
    return all((name in names) == shows for shows, *names in filters)


def _reached(linker: Linker, library: str, prefix: str) -> tuple[tuple[Symbol, Filters], ...]:
    """The libraries that imports bring in, through any number of exports, with their filters."""
    queue = [(library, uri, filters) for uri, filters in linker.notes(library, f"import {prefix}")]
    found: dict[tuple[Symbol, Filters], None] = {}
    for path, uri, filters in queue:
        for symbol in (value.symbol for value in linker.evaluate(path, ex.module(uri), AS_VALUE)):
            if (symbol, filters) not in found:
                found[symbol, filters] = None
                exports = () if symbol.outside else linker.notes(symbol.path, "export")
                queue += [(symbol.path, to, tuple(sorted({*filters, *own}))) for to, own in exports]
    return tuple(found)


def _offering(linker: Linker, library: str, prefix: str, name: str) -> Iterator[Symbol]:
    reached = linker.memo((_PARTS, library, prefix), _reached, linker, library, prefix)
    return (symbol for symbol, filters in reached if name[:1] != "_" and _passes(filters, name))


def _imported(linker: Linker, library: str, prefix: str, name: str, want: int) -> Values:
    homes = (s.path for s in _offering(linker, library, prefix, name) if not s.outside)
    return alternatives(filter(None, (_own(linker, h, name, want) for h in homes)), AMBIGUOUS)


def _outside(linker: Linker, library: str, prefix: str, name: str) -> Values:
    offered = any(symbol.outside for symbol in _offering(linker, library, prefix, name))
    return linker.external(library, "", name) if offered else ()


def _extensions(linker: Linker, library: str) -> tuple[tuple[str, str], ...]:
    """(path, key) of the extensions that are in force in a library."""
    found = [(f, key) for f in _units(linker, library) for key in linker.notes(f, "extension")]
    for symbol, filters in _reached(linker, library, ""):
        for file in () if symbol.outside else _units(linker, symbol.path):
            keys = (key for key in linker.notes(file, "extension") if key[:1].isalpha())
            found += [(file, key) for key in keys if _passes(filters, key)]
    return tuple(dict.fromkeys(found))


RULES = Dart()
