"""Zig's values, of which types are one kind. The grammar gives an expression as a run of nodes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphify.languages.syntax import Builder, Converter, first, name_value, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: (TYPED, name, type): a value of a type, which may be a whole file.
TYPED = "zig typed"
#: Fields are in no scope, so their keys start with this.
FIELD = "$"


def between(node: Node, start: str, *ends: str) -> list[Node]:
    """The named children after a token, up to another or the end."""
    found: list[Node] | None = None
    for child in node.children:
        if found is None:
            found = [] if child.type == start else None
        elif child.type in ends:
            break
        elif child.is_named and not child.is_extra:
            found.append(child)
    return found or []


def typed(b: Builder, nodes: Sequence[Node]) -> Expr:
    """A value of the type that these nodes spell. Pointers and optionals are seen through."""
    for at, node in enumerate(nodes):
        if node.type == "PrefixTypeOp" and b.text(node).startswith("["):
            item = typed(b, nodes[at + 1 :])
            return ex.record([("@index", item), ("@element", item), ("len", ex.OUTSIDE)])
        if node.type == "ErrorUnionExpr":
            if result := between(node, "!"):
                return typed(b, result)
            type = b.value(node)
            return type if type in (None, ex.OUTSIDE) else (TYPED, ex.last_name(type), type)
    return None


def valued(b: Builder, nodes: Sequence[Node]) -> Expr:
    if len(nodes) > 1:
        return typed(b, nodes[:-1]) if nodes[-1].type == "InitList" else None
    return b.value(nodes[0]) if nodes else None


def imported(b: Builder, node: Node) -> str:
    """What a `SuffixExpr` that starts with `@import` names, or ""."""
    parts = operands(node)
    is_import = len(parts) > 1 and parts[0].type == "BUILTINIDENTIFIER"
    path = first(parts[1]) if is_import and b.text(parts[0]) == "@import" else None
    return b.text(path).strip('"') if path else ""


def chain(b: Builder, node: Node, length: int | None = None) -> Expr:
    """The value of the first parts of a `SuffixExpr`."""
    parts = operands(node)[:length]
    if not parts or len(parts) > 30:
        return None
    head, *rest = parts
    if head.type == "BUILTINIDENTIFIER":
        value, rest = _builtin(b, node, b.text(head), rest[0] if rest else None), rest[1:]
    elif node.children[0].type == ".":
        value = ex.member(_expected(b, node), b.text(head)) if head.type == "IDENTIFIER" else None
    else:
        value = b.value(head)
    for part in rest:
        if part.type == "FieldOrFnCall" and (name := first(part)):
            value = ex.member(value, b.text(name))
        if part.type == "FnCallArguments" or part.child_by_field_name("function_call"):
            value = ex.call(value)
        elif part.type == "SuffixOp" and part.children[0].type == "[":
            value = value if any(c.type == ".." for c in part.children) else ex.indexed(value)
    return value


def _builtin(b: Builder, node: Node, name: str, arguments: Node | None) -> Expr:
    if name == "@import":
        return ex.module(imported(b, node))
    if name == "@This":
        while node.parent and node.type != "ContainerDecl":
            node = node.parent
        return b.entity(node) if node.parent else ex.module("")
    return typed(b, operands(arguments)) if name == "@as" else None


def _expected(b: Builder, node: Node) -> Expr:
    """The type in `const x: T = .init()`."""
    parent = node.parent.parent if node.parent else None
    parent = parent.parent if parent and parent.type == "UnaryExpr" else parent
    return typed(b, between(parent, ":", "=")) if parent and parent.type == "VarDecl" else None


def _binary(b: Builder, node: Node) -> Expr:
    operator = node.child_by_field_name("operator")
    falls_back = operator is not None and b.text(operator).startswith(("catch", "orelse"))
    return b.value(first(node)) if falls_back else None


VALUES: dict[str, Converter] = {
    "IDENTIFIER": name_value,
    "SuffixExpr": chain,
    "ErrorUnionExpr": lambda b, node: b.value(first(node)),
    "GroupedExpr": lambda b, node: valued(b, operands(node)),
    "UnaryExpr": lambda b, node: valued(b, operands(node)[1:]),
    "BinaryExpr": _binary,
    "ContainerDecl": lambda b, node: b.entity(node),
    "BuildinTypeExpr": lambda b, node: None if b.text(node) == "type" else ex.OUTSIDE,
}
