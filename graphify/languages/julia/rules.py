"""How Julia finds names. A module is its own text and all the files that it includes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from graphify.languages.julia import tags
from graphify.languages.rules import Linker, Rules, folder_of, folders_above, join, noted, within
from graphify.languages.shared.homes import first_of, nearest, one_of
from graphify.languages.shared.standard import standard_names
from graphify.languages.values import AS_TYPE, Symbol, Values, capped
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration, Interface, Key
from graphify.model.graph import STRUCTURAL, WEAK

#: A package's name -> (file,).
PACKAGES = ":julia"
#: A global's name -> (file, module) of each definition.
NAMES = ":julia:names"
#: A function's name -> (file, key) of each definition like `Base.name(x) = ...`.
QUALIFIED = ":julia:qualified"
#: A file -> (file, module) of each `include` of it.
INCLUDERS = ":julia:includers"

#: Some of a module's text: (file, key of the module in it, or "" for the file's top).
Part = tuple[str, str]


class Julia(Rules):
    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for module, written in noted(interface, "include"):
            if included := join(folder_of(path), written):
                yield (INCLUDERS, included), (path, module)
        modules = {key for key, row in interface.items() if row[0].kind == "module"}
        for key, row in interface.items():
            owner = row[0].owner
            if not key.startswith("#") and (not owner or owner in modules):
                name = key.removeprefix(f"{owner}.")
                yield (NAMES, name), (path, owner)
                if "." in name:
                    yield (QUALIFIED, name.rpartition(".")[2]), (path, key)
            if key in modules and f"/{path}".endswith(f"/src/{key}.jl"):
                yield (PACKAGES, key), (path,)

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        included = join(folder_of(path), specifier)
        return linker.file(included) if included else ()

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag, name, module, detail, rest = expression
        homes = _homes(linker, (path, module))
        if tag == tags.PATH:
            return _imported(linker, path, homes, detail, rest)
        if detail:
            found = _members(linker, linker.evaluate(path, detail, AS_TYPE), name)
        else:
            found = tuple(value for home in homes for value in _global(linker, home, name))
            if not found and name in standard_names("julia"):
                found = linker.external(path, "", name)
            found = found or _from_test_runner(linker, path, module, name)
        if rest and found and found[0].symbol.outside and any(rest):
            found = _added_methods(linker, path, name, rest) or found
        elif rest is not None and len(found) > 1:
            found = _dispatched(linker, path, found, rest)
        return one_of((value,) for value in found)


def _dispatched(linker: Linker, path: str, methods: Values, arguments: tuple[Expr, ...]) -> Values:
    """Of a function's methods in several files, those that a call's arguments do not rule out."""

    def takes(home: str, method: Declaration) -> bool:
        return method.takes(len(arguments)) and not any(
            _excludes(linker, _type(linker, home, parameter.type), _type(linker, path, argument))
            for parameter, argument in zip(method.parameters, arguments, strict=False)
        )

    left = [m for m in methods if any(takes(m.symbol.path, d) for d in m.symbol.declarations)]
    return capped(tuple(left), STRUCTURAL) or methods


def _added_methods(linker: Linker, path: str, name: str, arguments: tuple[Expr, ...]) -> Values:
    """The project's methods of an outside function that are meant for the arguments' own types."""
    given = [_type(linker, path, argument) for argument in arguments]
    if not any(given):
        return ()
    places = list(linker.rows(QUALIFIED, name))
    for file, module in linker.rows(NAMES, name):
        meant = linker.evaluate(file, (tags.NAME, name, module, None, None), AS_TYPE)
        if meant and meant[0].symbol.outside:
            places.append((file, f"{module}.{name}" if module else name))

    def is_meant(home: str, method: Declaration) -> bool:
        wanted = [_type(linker, home, parameter.type) for parameter in method.parameters]
        pairs = zip(wanted, given, strict=False)
        fits = [_is_a(linker, actual, type) for type, actual in pairs if type and actual]
        return method.takes(len(given)) and bool(fits) and all(fits)

    methods = (method for file, key in places for method in linker.declared(file, key, AS_TYPE))
    meant = tuple(
        m for m in methods if any(is_meant(m.symbol.path, d) for d in m.symbol.declarations)
    )
    return capped(meant, STRUCTURAL)


def _is_a(linker: Linker, type: Symbol, ancestor: Symbol) -> bool:
    return any(value.symbol is ancestor for value in linker.ancestors(type))


def _type(linker: Linker, path: str, written: Expr) -> Symbol | None:
    found = linker.evaluate(path, written, AS_TYPE)
    return found[0].symbol if len(found) == 1 and found[0].symbol.kind in kinds.CLASSES else None


def _excludes(linker: Linker, one: Symbol | None, other: Symbol | None) -> bool:
    """Whether no value has both types. A type has only one parent."""
    if one is None or other is None:
        return False
    return not (_is_a(linker, one, other) or _is_a(linker, other, one))


def _from_test_runner(linker: Linker, path: str, module: str, name: str) -> Values:
    """By custom, a `runtests.jl` that includes computed paths includes the files around it."""
    for folder in () if module or linker.rows(INCLUDERS, path) else folders_above(path):
        if linker.declares(runner := within(folder, "runtests.jl"), "#computed include"):
            return capped(_global(linker, (runner, ""), name), WEAK)
    return ()


def _homes(linker: Linker, part: Part) -> tuple[Part, ...]:
    """The modules, or the scripts, that some text ends up in."""
    seen = [part]
    for path, module in seen:
        seen += [p for p in (() if module else linker.rows(INCLUDERS, path)) if p not in seen]
    return tuple(p for p in seen if p[1] or not linker.rows(INCLUDERS, p[0])) or (part,)


def _parts(linker: Linker, home: Part) -> tuple[Part, ...]:
    parts = [home]
    for path, module in parts:
        for owner, written in linker.notes(path, "include"):
            included = join(folder_of(path), written)
            if owner == module and included and (included, "") not in parts:
                parts.append((included, ""))
    return tuple(parts)


def _noted(linker: Linker, home: Part, note: str) -> tuple[Any, ...]:
    def gather() -> tuple[Any, ...]:
        return tuple(
            (path, *rest)
            for path, module in linker.memo((home, "parts"), _parts, linker, home)
            for owner, *rest in linker.notes(path, note)
            if owner == module
        )

    return linker.memo((home, "notes", note), gather)


def _global(linker: Linker, home: Part, name: str) -> Values:
    return linker.memo((home, "global", name), _find_global, linker, home, name)


def _find_global(linker: Linker, home: Part, name: str) -> Values:
    parts = linker.memo((home, "parts"), _parts, linker, home)
    own = [
        value
        for path, module in linker.rows(NAMES, name)
        if (path, module) in parts
        for value in linker.declared(path, f"{module}.{name}" if module else name, AS_TYPE)
    ]
    if types := [value for value in own if value.symbol.kind in kinds.CLASSES]:
        return tuple(types)  # Functions of the same name are their constructors.
    # Defining an imported function adds a method to it. An outside one has many more.
    for path, alias, target in _noted(linker, home, "import"):
        if alias == name and (found := linker.evaluate(path, target, AS_TYPE)):
            return found if found[0].symbol.outside else (*found, *own)
    if own:
        return tuple(own)
    if home[1].rpartition(".")[2] == name:
        return linker.declared(*home, AS_TYPE)
    return first_of(_used(linker, home, name))


def _used(linker: Linker, home: Part, name: str) -> Iterator[Values]:
    for path, target in _noted(linker, home, "using"):
        for module in linker.evaluate(path, target, AS_TYPE):
            other = (module.symbol.path, module.symbol.key)
            if module.symbol.outside or any(name in n for _, n in _noted(linker, other, "export")):
                yield _members(linker, (module,), name)


def _members(linker: Linker, modules: Values, name: str) -> Values:
    found: Values = ()
    for module in modules:
        symbol = module.symbol
        if symbol.outside:
            found += linker.external(PACKAGES, symbol.path, name)
        elif symbol.kind == "module":
            found += capped(_global(linker, (symbol.path, symbol.key), name), module.score)
    return found


def _imported(
    linker: Linker, path: str, homes: tuple[Part, ...], dots: int, names: tuple[str, ...]
) -> Values:
    head, *tail = names
    if dots:
        for _ in range(dots - 1):
            outer = ((file, module.rpartition(".")[0]) for file, module in homes)
            homes = tuple(home for part in outer for home in _homes(linker, part))
        found = one_of(_global(linker, home, head) for home in homes)
    else:
        rows = nearest(path, linker.rows(PACKAGES, head))
        found = one_of(linker.declared(file, head, AS_TYPE) for (file,) in rows)
        found = found or linker.external(path, f"julia/{head}")
    for name in tail:
        found = _members(linker, found, name)
    return found


RULES = Julia()
