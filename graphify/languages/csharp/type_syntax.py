"""Written types."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from graphify.languages.csharp.tags import GENERIC, GLOBAL, with_arity
from graphify.languages.syntax import (
    Builder,
    Converter,
    first,
    inner_type,
    named_type,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

NAMES = frozenset({"identifier", "generic_name", "qualified_name", "alias_qualified_name"})
WRAPPERS = frozenset({"nullable_type", "array_type", "pointer_type", "ref_type", "scoped_type"})


def scope_of(b: Builder) -> str:
    return b.container.key if b.container else ""


def split(b: Builder, name: Node) -> tuple[str, list[Node]]:
    """A simple name's text and type arguments."""
    if name.type != "generic_name":
        return b.text(name), []
    identifier, *_, arguments = operands(name)
    return b.text(identifier), operands(arguments)


def arity(name: Node) -> int:
    """The number of type arguments, which `Map<,>` has too."""
    if name.type != "generic_name":
        return 0
    return 1 + sum(part.type == "," for part in operands(name)[-1].children)


def last_part(name: Node) -> Node:
    return name.child_by_field_name("name") or name


def dotted(b: Builder, name: Node) -> str:
    """A name as a key: without `global::`, and with arities in place of type arguments."""
    last = last_part(name)
    text = with_arity(split(b, last)[0], arity(last))
    qualifier = name.child_by_field_name("qualifier")
    return f"{dotted(b, qualifier)}.{text}" if qualifier else text


def qualifier_of(b: Builder, name: Node) -> Expr:
    if alias := name.child_by_field_name("alias"):
        return (GLOBAL, "") if b.text(alias) == "global" else b.free(b.text(alias))
    qualifier = name.child_by_field_name("qualifier")
    return qualifier and type_name(b, qualifier)


def type_name(b: Builder, name: Node) -> Expr:
    """The type or namespace itself, rather than an instance of it."""
    last, qualifier = last_part(name), qualifier_of(b, name)
    text = split(b, last)[0]
    if last.type == "generic_name":
        return (GENERIC, text, arity(last), scope_of(b), qualifier)
    return ex.member(qualifier, text) if qualifier else b.type_name(text)


def tuple_of(b: Builder, items: Iterable[tuple[Node | None, Expr]]) -> Expr:
    """A tuple has its items under `Item1` and so on, and under their own names."""
    fields = []
    for position, (name, value) in enumerate(items, 1):
        fields.append((f"Item{position}", value))
        if name is not None:
            fields.append((b.text(name), value))
    return ex.record(fields)


def _named(b: Builder, node: Node) -> Expr:
    name, written = split(b, last_part(node))
    arguments = b.types(written)
    if arguments and name == "Func":
        return ex.function(arguments[-1], arguments[:-1])
    if arguments and name in ("Action", "Predicate"):
        return ex.function(None, arguments)
    if arguments and name in ("Expression", "Nullable"):
        return arguments[0]
    return ex.instance(type_name(b, node), arguments)


def _tuple(b: Builder, node: Node) -> Expr:
    items = operands(node)
    return tuple_of(b, ((item.child_by_field_name("name"), b.type(first(item))) for item in items))


TYPES: dict[str, Converter] = {
    **dict.fromkeys(NAMES, _named),
    **dict.fromkeys(WRAPPERS, inner_type),
    "identifier": lambda b, node: None if b.text(node) == "dynamic" else named_type(b, node),
    "predefined_type": lambda b, node: ex.library(b.text(node)),
    "array_type": lambda b, node: ex.library("list", b.type(first(node))),
    "tuple_type": _tuple,
}
