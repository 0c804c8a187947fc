"""Finding one's way in syntax trees whose grammar names few fields."""

from __future__ import annotations

from collections.abc import Container
from itertools import takewhile
from typing import TYPE_CHECKING

from graphify.languages.syntax import Builder, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node


def children(node: Node | None, *types: str) -> list[Node]:
    """A node's children of some types, named or not."""
    return [part for part in node.children if part.type in types] if node else []


def child(node: Node | None, *types: str) -> Node | None:
    return next(iter(children(node, *types)), None)


def last(node: Node | None) -> Node | None:
    """A node's last named child that is no comment."""
    return next(reversed(operands(node)), None)


def spelled(b: Builder, node: Node | None) -> str:
    """A name's text, without the backticks that let a keyword be one."""
    return b.text(node).strip("`") if node else ""


def rightmost(node: Node | None, operations: Container[str]) -> Node | None:
    """The operand that a suffix belongs to, where a grammar reads `a + b.c` as `(a + b).c`."""
    while node is not None and node.type in operations:
        node = last(node)
    return node


def path_type(b: Builder, names: list[Node]) -> Expr:
    """The type that is named by `Outer.Inner`, given as its parts."""
    found = b.type_name(spelled(b, names[0])) if names else None
    for name in names[1:]:
        found = ex.member(found, spelled(b, name))
    return found


def inner_last(b: Builder, node: Node) -> Expr:
    """The converter for prefixes that change nothing, such as `try`."""
    return b.value(last(node))


def own_instance(b: Builder, node: Node) -> Expr:
    """The converter for `this`."""
    container = b.container
    if container is None:
        return None
    members = takewhile(lambda entity: entity is not container, b.enclosing())
    is_static = any("static" in each.flags and each.kind != "constructor" for each in members)
    return (ex.own_class if is_static else ex.self_)(container.key)


def own_parent(b: Builder, node: Node) -> Expr:
    """The converter for `super`."""
    return ex.super_(b.container.key) if b.container else None


def name_or_receiver(b: Builder, node: Node) -> Expr:
    """For grammars in which `this` and `super` are plain identifiers."""
    text = b.text(node)
    if text == "this":
        return own_instance(b, node)
    return own_parent(b, node) if text == "super" else b.name(node)
