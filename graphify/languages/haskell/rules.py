"""How Haskell finds names: in the module, then through import lists and export lists."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from graphify.languages.rules import Linker, Rules, noted
from graphify.languages.shared.homes import first_of, nearest, one_of
from graphify.languages.values import AS_TYPE, AS_VALUE, Value, Values, capped
from graphify.model import expressions as ex
from graphify.model.facts import Interface, Key

#: A module's name -> (file,).
MODULES = ":haskell"


class Haskell(Rules):
    calling_converts = True  # A field's selector stands for its type, and makes none.

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for name in noted(interface, "module"):
            yield (MODULES, name), (path,)

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        # A module that imports its own name means another package's.
        if rows := [row for row in linker.rows(MODULES, specifier) if row != (path,)]:
            return one_of(linker.file(home) for (home,) in nearest(path, rows))
        return linker.external(path, f"haskell/{specifier}")

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        _, name, qualifier, key = expression
        found = _in_scope(linker, path, qualifier, key)
        # What nothing declares is the Prelude's, unless a splice may have made it.
        if found or linker.declares(path, "#splice") or qualifier not in ("", "Prelude"):
            return found
        return linker.external(path, "", name)


def _in_scope(linker: Linker, path: str, qualifier: str, key: str) -> Values:
    if (not qualifier or qualifier in linker.notes(path, "module")) and linker.declares(path, key):
        return linker.declared(path, key, AS_TYPE)
    imports = [
        entry
        for entry in linker.notes(path, "import")
        if (entry[1] == qualifier if qualifier else not entry[2])
    ]
    return one_of(_imported(linker, path, entry, key) for entry in imports)


def _imported(linker: Linker, path: str, entry: tuple[Any, ...], key: str) -> Values:
    name, _, _, hiding, listed = entry
    named = ("name", "", key) in listed
    types = [type for form, _, type in listed if form == "members"]
    if (hiding and named) or not (hiding or named or types):
        return ()
    found: list[Value] = []
    for module in linker.evaluate(path, ex.module(name), AS_VALUE):
        home = module.symbol.path
        if module.symbol.outside:
            return linker.external(path, home, key)
        values = linker.memo((home, "exports", key), _exported, linker, home, key)
        found += capped(values, module.score)
    return tuple(v for v in found if v.symbol.outside or hiding != (named or _is_in(v, key, types)))


def _exported(linker: Linker, path: str, key: str) -> Values:
    for listed in linker.notes(path, "exports"):
        return first_of(_listed(linker, path, listed, key))
    return linker.declared(path, key, AS_TYPE)


def _listed(linker: Linker, path: str, listed: tuple[Any, ...], key: str) -> Iterator[Values]:
    types: dict[str, list[str]] = {}
    for form, qualifier, name in listed:
        if form == "name" and name == key:
            yield _in_scope(linker, path, qualifier, key)
        elif form == "members":
            types.setdefault(qualifier, []).append(name)
        elif form == "module":
            if qualifier in linker.notes(path, "module"):
                yield linker.declared(path, key, AS_TYPE)
            for entry in linker.notes(path, "import"):
                if entry[1] == qualifier and not entry[2]:
                    yield _imported(linker, path, entry, key)
    for qualifier, names in types.items():
        yield tuple(v for v in _in_scope(linker, path, qualifier, key) if _is_in(v, key, names))


def _is_in(value: Value, key: str, types: list[str]) -> bool:
    """Whether a name is a constructor, a field or a method of one of these types."""
    return value.symbol.key != key and value.symbol.key.partition(".")[0] in types


RULES = Haskell()
