"""Dotted paths in strings, such as `"shop.middleware.Timing"`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.frameworks.arguments import node_of
from graphify.frameworks.file import File
from graphify.languages.values import AS_VALUE, Symbol, Values
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.graph import AMBIGUOUS, MISSING_MEMBER, STRONG

_DOTTED = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)+")


def module_at(file: File, name: str) -> Values:
    """Return the project's module of a name, unless that may as well be an installed one."""
    found = file.linker.evaluate(file.path, ex.module(name), AS_VALUE)
    return tuple(each for each in found if each.score > AMBIGUOUS and not each.symbol.outside)


def symbol_at(file: File, path: str) -> tuple[Symbol | None, Symbol | None]:
    """Return what a dotted path names in the project, and what it was looked for in."""
    if not _DOTTED.fullmatch(path):
        return None, None
    top, *names = path.split(".")
    file.linker.begin_reference()
    found, owner = module_at(file, top), None
    for name in names:
        if not found or found[0].symbol.outside:
            return None, None
        owner = found[0].symbol
        found = file.linker.member(file.path, file.linker.contents(found), name, AS_VALUE)
    return (found[0].symbol if found else None), owner


def link_path(file: File, source: str, path: str, line: int, *, must_exist: bool = True) -> None:
    symbol, owner = symbol_at(file, path)
    if symbol and node_of(symbol):
        file.link(source, "references", node_of(symbol), line, "dotted path", STRONG)
    elif must_exist and owner and not symbol and owner.kind == "file":
        name = path.rpartition(".")[2]
        if not any(file.linker.declares(owner.path, key) for key in (name, "__getattr__")):
            file.miss(source, "references", name, line, MISSING_MEMBER)


def values_of(file: File, variable: str) -> list[Expr]:
    """Return all that is assigned to one of the file's variables."""
    found = file.linker.declared(file.path, variable, AS_VALUE)
    return [each.value for value in found for each in value.symbol.declarations]


def strings(expression: Expr, key: str = "") -> Iterator[tuple[str, str]]:
    """Yield the strings in a literal at any depth, each with the key that it is under."""
    if expression and expression[0] == ex.KEYWORD:
        yield from strings(expression[2], expression[1])
    elif expression and expression[0] == ex.LITERAL:
        if isinstance(expression[1], str):
            yield key, expression[1]
        for item in expression[1] if isinstance(expression[1], tuple) else ():
            yield from strings(item, key)
