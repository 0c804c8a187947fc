"""What a name means in a module: its items, its imports, its globs, and macros."""

from __future__ import annotations

from graphify.languages.rules import Linker
from graphify.languages.rust import crates
from graphify.languages.rust.crates import Place
from graphify.languages.rust.names import MACROS, PRELUDE
from graphify.languages.rust.tags import MODS, PATH, PUBLIC, key_of
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.model.expressions import Expr
from graphify.model.graph import AMBIGUOUS, STRONG

#: A macro's name -> the (file, key) of each `macro_rules!` of that name.
MACRO_HOMES = ":rust:macros"

_ORDER = {AS_TYPE: (AS_TYPE,), AS_VALUE: (AS_VALUE, AS_CALLEE), AS_CALLEE: (AS_CALLEE, AS_VALUE)}
_CONSTRUCTORS = ("new", "from", "default", "with_capacity")


def free(linker: Linker, place: Place, name: str, want: int) -> Values:
    """A path's first segment."""
    path, scope = place
    if found := in_module(linker, place, name, want):
        return found
    if want == AS_TYPE and (found := root(linker, place, name)):
        return found
    if linker.declares(path, key_of(scope, name)):
        return ()
    if name in PRELUDE:
        return linker.external(path, "", name)
    return _from_outside_glob(linker, place, name)


def root(linker: Linker, place: Place, name: str) -> Values:
    """A child module, a crate, or as in the 2015 edition a module of the crate's root."""
    found = _submodule(linker, place, name) or crates.crate(linker, place[0], name)
    if found or not name.islower():
        return found
    top = crates.lineage(linker, place)[-1]
    return _submodule(linker, top, name) or linker.declared(top[0], f"#extern.{name}", AS_TYPE)


def in_module(linker: Linker, place: Place, name: str, want: int) -> Values:
    return _own(linker, place, name, want) or _globbed(linker, place, name, want)


def segment(linker: Linker, path: str, prefix: Value, name: str, want: int) -> Values:
    """`prefix::name`."""
    symbol = prefix.symbol
    if symbol.kind in ("file", "module"):
        place = (symbol.path, symbol.key)
        if name == "super":
            return parent(linker, place)
        found = in_module(linker, place, name, want)
        if not found and want != AS_TYPE:
            found = _macros_of(linker, symbol.path, name)
        return found or _from_outside_glob(linker, place, name)
    if symbol.kind == "external":
        if name == "Result":  # By convention, an alias of the standard one.
            return linker.external(path, "", name)
        if name in _CONSTRUCTORS and symbol.name[:1].isupper():
            return (prefix,)
        if not prefix.mode:
            return linker.external(path, symbol.path, name)
    owners = linker.instantiate((prefix,)) if symbol.kind == "type" else (prefix,)
    if want != AS_TYPE:
        want = _of_variant(want) if name[:1].isupper() else AS_CALLEE
    return linker.member(path, owners, name, want)


def parent(linker: Linker, place: Place) -> Values:
    around = crates.lineage(linker, place)
    return crates.module_at(linker, around[1]) if len(around) > 1 else ()


def macro(linker: Linker, path: str, name: str, written: Expr) -> Values:
    """A macro's scope follows the order of the text; here, that of its package stands in for it."""
    homes = linker.rows(MACRO_HOMES, name)
    qualified = written is not None and written[0] == PATH
    here = [key for file, key in homes if file == path]
    if here and not qualified:
        return alternatives([linker.declared(path, key, AS_CALLEE) for key in here], AMBIGUOUS)
    named = linker.evaluate(path, written, AS_CALLEE)
    found = tuple(v for v in named if v.symbol.kind == "macro" or v.symbol.outside)
    if found or qualified:
        return found
    if found := _macros_of(linker, path, name):
        return capped(found, STRONG)
    if name in MACROS:
        return linker.external(path, "")
    for used in linker.notes(crates.lineage(linker, (path, ""))[-1][0], "macro_use"):
        for library in crates.crate(linker, path, used):
            if library.symbol.outside:
                found = (library,)
            elif exported := _macros_of(linker, library.symbol.path, name):
                return exported
    return found


def _macros_of(linker: Linker, path: str, name: str) -> Values:
    """The macros of a name in a file's crate."""
    homes = linker.rows(MACRO_HOMES, name)
    top = homes and crates.lineage(linker, (path, ""))[-1]
    own = [home for home in homes if crates.lineage(linker, (home[0], ""))[-1] == top]
    return alternatives([linker.declared(file, key, AS_CALLEE) for file, key in own], AMBIGUOUS)


def _of_variant(want: int) -> int:
    """A variant is a field of its enum, but stands for the enum where it is called."""
    return AS_TYPE if want == AS_CALLEE else want


def _submodule(linker: Linker, place: Place, name: str) -> Values:
    return linker.declared(place[0], key_of(MODS, place[1], name), AS_TYPE)


def _own(linker: Linker, place: Place, name: str, want: int) -> Values:
    """Modules and types have one namespace, functions and constants another."""
    if want == AS_TYPE and (found := _submodule(linker, place, name)):
        return found
    for facet in _ORDER[want]:
        if found := linker.declared(place[0], key_of(place[1], name), facet):
            return found
    return _submodule(linker, place, name) if want == AS_VALUE else ()


def _globbed(linker: Linker, place: Place, name: str, want: int) -> Values:
    for source, sees_private in _globs(linker, place):
        symbol = source.symbol
        found: Values = ()
        if symbol.kind == "enum":
            if name[:1].isupper():
                found = linker.declared(symbol.path, f"{symbol.key}.{name}", _of_variant(want))
        elif not symbol.outside and (
            sees_private or linker.declares(symbol.path, key_of(PUBLIC, symbol.key, name))
        ):
            found = _own(linker, (symbol.path, symbol.key), name, want)
        if found:
            return found
    return ()


def _from_outside_glob(linker: Linker, place: Place, name: str) -> Values:
    for source, _ in _globs(linker, place):
        if source.symbol.kind == "external":
            return linker.external(place[0], source.symbol.path, name)
    return ()


def _globs(linker: Linker, place: Place) -> tuple[tuple[Value, bool], ...]:
    """All that a module's globs lead to, through other globs too, and whether it is inside each."""
    if not linker.declares(place[0], f"#globs {place[1]}"):
        return ()
    return linker.memo(("rust globs", place), _follow_globs, linker, place)


def _follow_globs(linker: Linker, place: Place) -> tuple[tuple[Value, bool], ...]:
    around = crates.lineage(linker, place)
    found, places = [], [place]
    for path, scope in places:
        for index, public in linker.notes(path, f"globs {scope}"):
            if not public and (path, scope) not in around:
                continue
            for source in linker.declared(path, key_of("#glob", scope, index), AS_TYPE):
                reached = (source.symbol.path, source.symbol.key)
                if reached not in places or source.symbol.outside:
                    found.append((source, reached in around))
                    if source.symbol.kind in ("file", "module"):
                        places.append(reached)
    return tuple(found)
