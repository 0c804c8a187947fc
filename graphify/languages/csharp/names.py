"""How a simple name is found: in the types around it, then namespace by namespace."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graphify.languages.csharp import projects, razor
from graphify.languages.csharp.tags import Using, qualify
from graphify.languages.rules import Linker
from graphify.languages.shared.homes import below
from graphify.languages.values import AS_CALLEE, AS_TYPE, Symbol, Values, capped
from graphify.model import kinds
from graphify.model.graph import AMBIGUOUS

#: The space of namespaces as `package` symbols. Its rows say which exist.
NAMESPACES = ":csharp:namespaces"
#: A top-level type's key -> the files that declare it.
TYPES = ":csharp:types"
#: Its rows say which simple names some nested type has.
NESTED = ":csharp:nested"
#: A partial type's key -> the files that have a part.
PARTS = ":csharp:parts"

#: More namesakes than this say nothing.
MAX_NAMESAKES = 3
TYPE_KINDS = (kinds.CLASSES | kinds.TYPES) - {"namespace"}


def outwards(scope: str) -> Iterator[str]:
    """A key, the keys around it, and "" for the global namespace."""
    while scope:
        yield scope
        scope = scope.rpartition(".")[0]
    yield ""


def lookup(linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
    """What a name means in the project; nothing if it comes from outside."""
    if want != AS_TYPE:
        found = linker.lexical(path, scope, name, want)
        if found and found[0].symbol.kind in kinds.ROUTINES | kinds.VARIABLES:
            return found
        if found := razor.member_behind(linker, path, name, want):
            return found
    for level in outwards(scope):
        if found := _at_level(linker, path, level, name, want):
            return found
    return ()


def in_namespace(linker: Linker, path: str, namespace: str, name: str) -> Values:
    """A type or a nested namespace."""
    key = qualify(namespace, name)
    if found := top_level_type(linker, path, key):
        return found
    # The space carries the asking file, whose project decides among namesakes.
    return linker.package(f"{NAMESPACES}:{path}", key) if linker.rows(NAMESPACES, key) else ()


def top_level_type(linker: Linker, path: str, key: str) -> Values:
    files: Sequence[str] = linker.rows(TYPES, key)
    if len(files) > 1:  # A project's own type hides its namesakes, so they need not be read.
        own = projects.project_of(linker, path)
        files = [f for f in below(own, files) if projects.project_of(linker, f) == own] or files
    declared = tuple(v for file in files for v in _types(linker.declared(file, key, AS_TYPE)))
    found = projects.visible(linker, path, declared)
    if len(found) < 2:
        return found
    if all(value.symbol.flagged("partial") for value in found):
        mains = {parts(linker, value.symbol)[0] for value in found}
        found = tuple(value for value in found if value.symbol in mains)
    found = tuple(value for value in found if value.symbol.path == path) or found
    if len(found) == 1:
        return found
    return capped(found, AMBIGUOUS) if len(found) <= MAX_NAMESAKES else ()


def parts(linker: Linker, type: Symbol) -> tuple[Symbol, ...]:
    """All parts of a partial type. The first stands for it: `Form.cs`, not `Form.Designer.cs`."""
    if not type.flagged("partial"):
        return (type,)
    project = projects.project_of(linker, type.path)
    homes = [p for p in linker.rows(PARTS, type.key) if projects.project_of(linker, p) == project]
    homes.sort(key=len)
    return tuple(v.symbol for p in homes for v in linker.declared(p, type.key, AS_TYPE)) or (type,)


def usings(linker: Linker, path: str, level: str) -> list[Using]:
    written = [Using(*using) for using in linker.notes(path, "using") if using[0] == level]
    if level:
        return written
    return [*written, *razor.usings(linker, path), *projects.global_usings(linker, path)]


def target(linker: Linker, path: str, scope: str, dotted: str) -> Values:
    """What a `using` names. Other `using`s play no part in that."""
    return linker.memo(("csharp using", path, scope, dotted), _target, linker, path, scope, dotted)


def outside(linker: Linker, path: str, dotted: str) -> Values:
    return linker.external(path, "", dotted.rpartition(".")[2].partition("`")[0])


def _target(linker: Linker, path: str, scope: str, dotted: str) -> Values:
    head, *rest = dotted.split(".")
    for level in outwards(scope):
        if found := in_namespace(linker, path, level, head):
            for name in rest:
                found = linker.member(path, found, name, AS_TYPE)
            return tuple(value for value in found if not value.symbol.outside)
    return ()


def _types(values: Values) -> Values:
    return tuple(value for value in values if value.symbol.kind in TYPE_KINDS)


def _at_level(linker: Linker, path: str, level: str, name: str, want: int) -> Values:
    container = _types(linker.declared(path, level, AS_TYPE)) if level else ()
    if container:
        return () if want == AS_CALLEE else _nested_type(linker, path, container, name)
    if want != AS_CALLEE:
        if found := in_namespace(linker, path, level, name):
            return found
        if aliased := linker.declared(path, qualify(level, name), AS_TYPE):
            return aliased if aliased[0].mode else ()
    return _imported(linker, path, level, name, want)


def _nested_type(linker: Linker, path: str, container: Values, name: str) -> Values:
    owner = container[0].symbol
    for part in parts(linker, owner):
        if found := _types(linker.declared(part.path, f"{part.key}.{name}", AS_TYPE)):
            return found
    # Few names are nested types. Asking first spares a base list from depending on itself.
    if not linker.rows(NESTED, name):
        return ()
    return _types(linker.member(path, container, name, AS_TYPE))


def _imported(linker: Linker, path: str, level: str, name: str, want: int) -> Values:
    found: Values = ()
    for using in usings(linker, path, level):
        if using.form not in ("", "static", name):
            continue
        named = target(linker, path, level, using.target)
        if using.form == name and want != AS_CALLEE:
            return named or outside(linker, path, using.target)
        if found or not named:
            continue
        if using.form == "static":
            members = linker.member(path, named, name, want)
            found = tuple(value for value in members if not value.symbol.outside)
        elif want != AS_CALLEE:
            found = top_level_type(linker, path, qualify(named[0].symbol.key, name))
    return found
