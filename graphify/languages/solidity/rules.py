"""How Solidity finds imported files, their names, and the functions that `using` attaches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from graphify.languages.rules import Linker, Rules, folder_of, folders_above, join, within
from graphify.languages.solidity.syntax import CONSTRUCTS
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    OPAQUE,
    STATIC,
    Symbol,
    Value,
    Values,
)
from graphify.model import expressions as ex
from graphify.model import kinds

_GLOBALS = """
    abi addmod assert blobhash block blockhash ecrecover gasleft keccak256 msg mulmod require revert
    ripemd160 selfdestruct sha256 tx
"""
_BUILT_IN = frozenset(_GLOBALS.split())


class Solidity(Rules):
    overloads = True
    calling_converts = True
    universal_members = frozenset({"wrap", "unwrap"})

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        if specifier.startswith(("./", "../")):
            return linker.file(join(folder_of(path), specifier) or "")
        for root in folders_above(path):
            for candidate in _candidates(linker, root, specifier):
                if found := linker.file(join(root, candidate) or ""):
                    return found
        parts = specifier.split("/")
        return linker.external(path, "/".join(["npm", *parts[: 1 + specifier.startswith("@")]]))

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        opened = linker.memo((module, "opens"), _opened, linker, module)
        for file in opened:
            if not file.outside and (found := linker.declared(file.path, name, want)):
                return found
        return ()

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        own = linker.file(path)
        found = linker.lexical(path, scope, name, want) or linker.member(path, own, name, want)
        if found:
            return found
        if name == "msg":
            return linker.instantiate(linker.external(path, "", "Message"))
        above = [
            ancestor.symbol
            for contract in (linker.declared(path, scope, AS_TYPE) if scope else ())
            for ancestor in linker.ancestors(contract.symbol)
        ]
        opened = linker.memo((own[0].symbol, "opens"), _opened, linker, own[0].symbol)
        foreign = any(symbol.outside for symbol in (*opened, *above))
        return linker.external(path, "", name) if foreign or name in _BUILT_IN else ()

    def refine(self, linker: Linker, path: str, found: Values, detail: Any) -> Values:
        value = found[0]
        symbol = value.symbol
        if detail == CONSTRUCTS and symbol.kind == "class":
            own = linker.declared(symbol.path, f"{symbol.key}.constructor", AS_CALLEE)
            return own or linker.external(path, "")
        if symbol.kind in kinds.FUNCTIONS and value.through is None and value.receiver:
            return (value._replace(symbol=_attached(linker, symbol), receiver=None),)
        if symbol.kind == "field" and value.receiver:  # A public variable has a getter.
            return (linker.external(path, "")[0]._replace(mode=OPAQUE),)
        return found

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        symbol = receiver.symbol
        if receiver.mode == STATIC or want == AS_TYPE:
            return ()
        offered: list[Value] = []
        homes = [(path, False), *([] if symbol.outside else [(symbol.path, True)])]
        for home, must_be_global in homes:
            for key, is_global in linker.notes(home, "using"):
                types = linker.contents(linker.declared(home, f"{key}.for", AS_VALUE))
                suits = not types or any(type.symbol is symbol for type in types)
                if suits and is_global >= must_be_global:
                    for what in linker.declared(home, f"{key}.what", AS_CALLEE):
                        offered += _offered(linker, home, what, name)
        # `using A for *` and `using B for *` may both have the name.
        return tuple([v for v in offered if _takes_first(linker, v.symbol, symbol)] or offered)[:1]


def _candidates(linker: Linker, root: str, specifier: str) -> Iterator[str]:
    """Where a project at `root` may keep a file: the longest remapping first, then as written."""
    remappings = [
        remapping
        for name in ("remappings.txt", "foundry.toml")
        for remapping in linker.notes(within(root, name), "remapping")
    ]
    for prefix, target in sorted(remappings, key=lambda remapping: -len(remapping[0])):
        if specifier.startswith(prefix):
            yield f"{target}/{specifier[len(prefix) :]}"
    yield specifier
    package, _, rest = specifier.partition("/")
    yield f"lib/{package}/src/{rest}"


def _opened(linker: Linker, file: Symbol) -> tuple[Symbol, ...]:
    """A file and all that its plain imports bring in, nearest first."""
    order = [file]
    for current in order:
        for source in () if current.outside else linker.notes(current.path, "opens"):
            found = linker.evaluate(current.path, ex.module(source), AS_VALUE)
            order += [value.symbol for value in found if value.symbol not in order]
    return tuple(order)


def _offered(linker: Linker, path: str, what: Value, name: str) -> Values:
    if what.symbol.kind == "module":
        found = linker.member(path, (what,), name, AS_CALLEE)
        return tuple(value._replace(through=None) for value in found if value.mode != OPAQUE)
    return (what._replace(through=None),) if what.symbol.name == name else ()


def _takes_first(linker: Linker, function: Symbol, type: Symbol) -> bool:
    written = (d.parameters[0].type for d in function.declarations if d.parameters)
    return any(v.symbol is type for first in written for v in linker.resolve(function.path, first))


def _attached(linker: Linker, function: Symbol) -> Symbol:
    """A function as it is called on its first argument."""

    def shifted() -> tuple[Symbol]:
        declarations = [d._replace(parameters=d.parameters[1:]) for d in function.declarations]
        return (Symbol(function.kind, function.path, function.key, tuple(declarations)),)

    return linker.memo((function, "attached"), shifted)[0]


RULES = Solidity()
