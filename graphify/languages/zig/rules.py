"""How Zig finds names: in the containers around a place, of which the file is the outermost."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.rules import Linker, Rules, folder_of, join, noted
from graphify.languages.values import Symbol, Values, alternatives, capped
from graphify.languages.zig.expressions import FIELD
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS, STRONG, STRUCTURAL

#: The name of a module that a `build.zig` adds -> its root file.
MODULES = ":zig"


class Zig(Rules):
    members_in_scope = False

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for name, root in noted(interface, "module") if f"/{path}".endswith("/build.zig") else ():
            if file := join(folder_of(path), root):
                yield (MODULES, name), file

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        if not specifier:
            return linker.file(path)
        if specifier.endswith((".zig", ".zon")):
            return linker.file(join(folder_of(path), specifier) or "")
        if specifier in ("std", "builtin"):
            return linker.external(path, "")
        if roots := linker.rows(MODULES, specifier):
            return capped(alternatives(map(linker.file, roots), AMBIGUOUS), STRONG)
        return () if specifier == "root" else linker.external(path, f"zig/{specifier}")

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        while scope:
            if found := linker.declared(path, f"{scope}.{name}", want):
                return found
            scope = scope.rpartition(".")[0]
        return linker.declared(path, name, want)

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        found = linker.declared(module.path, name, want)
        return found or linker.declared(module.path, FIELD + name, want)

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        return linker.declared(owner.path, f"{owner.key}.{FIELD}{name}", want)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        types = linker.resolve(path, expression[2])
        files = tuple(type for type in types if type.symbol.kind == "file")
        return capped(files, STRUCTURAL) or linker.instantiate(types)


RULES = Zig()
