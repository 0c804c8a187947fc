"""How Pascal finds names: in the class, the unit, and the used units from last to first."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.pascal.code import ROUTINE, VALUE, WITHIN
from graphify.languages.rules import Linker, Rules, folders_above, noted
from graphify.languages.values import (
    AS_CALLEE,
    INSTANCE,
    STATIC,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS, FAIR, STRONG, STRUCTURAL

#: A unit's name -> its files.
UNITS = ":pascal"
#: A name -> the files that export it.
EXPORTED = ":pascal:exported"

_RUNTIME = frozenset(
    """baseunix classes contnrs dateutils fgl generics math rtti strutils syncobjs system sysutils
    types typinfo variants vcl winapi windows""".split()  # noqa: SIM905
)


class Pascal(Rules):
    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for unit in noted(interface, "unit"):
            yield (UNITS, unit), path
        for key, declarations in interface.items():
            if "." not in key and any(
                "exported" in declaration.flags for declaration in declarations
            ):
                yield (EXPORTED, key), path

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        name = specifier.lower()
        files = linker.rows(UNITS, name)
        if not files:
            package = name.partition(".")[0]
            return linker.external(path, "" if package in _RUNTIME else f"pascal/{package}")
        if len(files) == 1:
            return linker.file(files[0])
        for folder in folders_above(path):
            if near := [file for file in files if file.startswith(f"{folder}/".lstrip("/"))]:
                return capped(alternatives(map(linker.file, near), AMBIGUOUS), STRONG)
        return ()

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        return linker.declared(module.path, name.lower(), want)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        folded = name.lower()
        while scope:  # The shared lookup leaves out routines within routines.
            inner = linker.declared(path, f"{scope}.{folded}", want)
            if inner and inner[0].symbol.kind in ("function", "type", "class", "struct", "enum"):
                return inner
            owners = linker.declared(path, scope, want)
            if owners and owners[0].symbol.kind in kinds.CONTAINERS:
                break
            scope = scope.rpartition(".")[0]
        if found := linker.lexical(path, scope, folded, want):
            return found
        exporters, used = linker.rows(EXPORTED, folded), linker.notes(path, "uses")
        for unit in reversed(used) if exporters else ():
            options = [
                capped(linker.declared(file.symbol.path, folded, want), file.score)
                for file in linker.resolve(path, ex.module(unit))
                if file.symbol.path in exporters
            ]
            if options:
                return alternatives(options, AMBIGUOUS)
        if folded in used or folded == "system":
            return self.module(linker, path, folded)
        # What no unit of the project has must come from another one. A fragment cannot know.
        is_whole = any(linker.notes(path, word) for word in ("unit", "program", "library"))
        return linker.external(path, "", name) if is_whole and not exporters else ()

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        return linker.declared(owner.path, f"{owner.key}.{name.lower()}", want)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag, name, operand, *rest = expression
        if tag == WITHIN:
            subjects = linker.resolve(path, rest[0])
            members = linker.member(path, subjects, name, want) if subjects else ()
            if members and not members[0].symbol.outside:
                return members
            found = linker.evaluate(path, operand, want)
            # A subject that is not fully known may have a member of that name.
            return found if subjects and not members else capped(found, FAIR) or members
        values = linker.evaluate(path, operand, AS_CALLEE)
        if tag == VALUE and name.lower() == "create" and operand[0] == ex.MEMBER:
            # Every class has this constructor, if only from `TObject`.
            made = linker.instantiate(linker.resolve(path, operand[1]))
            if all(value.symbol.kind == "constructor" or value.symbol.outside for value in values):
                return made
        if tag == VALUE:
            return alternatives((_given(linker, path, value) for value in values), FAIR)
        wanted = kinds.FUNCTIONS if tag == ROUTINE else kinds.CLASSES | kinds.TYPES
        return tuple(v if v.symbol.kind in wanted else v._replace(mode=INSTANCE) for v in values)


def _given(linker: Linker, path: str, value: Value) -> Values:
    kind = value.symbol.kind
    if kind == "constructor" and value.receiver:
        return (Value(value.receiver.symbol, INSTANCE, score=min(value.score, STRUCTURAL)),)
    if kind in kinds.FUNCTIONS:
        return linker.result(path, (value,))
    is_alias = kind == "type" and value.mode == STATIC
    return linker.instantiate((value,)) if is_alias else linker.contents((value,))


RULES = Pascal()
