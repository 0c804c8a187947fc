"""Lua's values."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.syntax import (
    Builder,
    Converter,
    constant,
    entity_value,
    first,
    inner_value,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: (GLOBAL, name)
GLOBAL = "lua global"
#: (REQUIRED, module name): what that module returns.
REQUIRED = "lua required"
#: (BEHIND, "", metatable): the table that a metatable's `__index` leads to.
BEHIND = "lua behind"
#: The key of what a file returns.
RESULT = "@result"


def is_local(b: Builder, name: str, position: int) -> bool:
    return any(start <= position < end for start, end in b.memory["locals"].get(name, ()))


def callee_text(b: Builder, node: Node | None) -> str:
    name = node.child_by_field_name("name") if node and node.type == "function_call" else None
    return b.text(name) if name and name.end_byte - name.start_byte < 100 else ""


def arguments(call: Node) -> list[Node]:
    return operands(call.child_by_field_name("arguments"))


def string(b: Builder, node: Node | None) -> str:
    content = node.child_by_field_name("content") if node and node.type == "string" else None
    return b.text(content) if content else ""


def required(b: Builder, node: Node | None) -> str:
    """The module that `require "m"` or `pcall(require, "m")` loads, or ""."""
    name = callee_text(b, node)
    given = arguments(node) if node and name in ("require", "pcall") else []
    if name == "pcall":
        given = given[1:] if given and b.text(given[0]) == "require" else []
    return string(b, given[0]) if given else ""


def behind(b: Builder, metatable: Node) -> Expr:
    return (BEHIND, "", b.value(metatable))


def _name(b: Builder, node: Node) -> Expr:
    text = b.text(node)
    return b.name(node) if is_local(b, text, node.start_byte) else (GLOBAL, text)


def _member(b: Builder, node: Node) -> Expr:
    table, key = node.child_by_field_name("table"), operands(node)[-1]
    name = string(b, key) if node.type == "bracket_index_expression" else b.text(key)
    if name and table and b.text(table) == "_G":
        return (GLOBAL, name)
    return ex.member(b.value(table), name) if name else None


def _call(b: Builder, node: Node) -> Expr:
    name = callee_text(b, node)
    if name == "require":
        return (REQUIRED, module) if (module := required(b, node)) else None
    given = arguments(node)
    if name == "setmetatable" and len(given) == 2:
        return ex.otherwise(ex.instance(behind(b, given[1])), b.value(given[0]))
    if name == "assert" and given:
        return b.value(given[0])
    return ex.call(b.value(node.child_by_field_name("name")))


def _table(b: Builder, node: Node) -> Expr:
    fields = [
        (field_name(b, field), field.child_by_field_name("value")) for field in operands(node)
    ]
    named = [(name, b.value(value)) for name, value in fields if name]
    return ex.record(named) if named else None


def field_name(b: Builder, field: Node) -> str:
    name = field.child_by_field_name("name")
    if name is None:
        return ""
    return b.text(name) if name == field.child(0) else string(b, name)


def _binary(b: Builder, node: Node) -> Expr:
    left, right = first(node), node.child_by_field_name("right")
    operator = next((child.type for child in node.children if not child.is_named), "")
    if operator == "or":
        return ex.either([b.value(left), b.value(right)])
    return b.value(right) if operator == "and" else ex.OUTSIDE if operator == ".." else None


VALUES: dict[str, Converter] = {
    "identifier": _name,
    "dot_index_expression": _member,
    "method_index_expression": _member,
    "bracket_index_expression": _member,
    "function_call": _call,
    "function_definition": entity_value,
    "table_constructor": _table,
    "binary_expression": _binary,
    "parenthesized_expression": inner_value,
    "string": constant(ex.OUTSIDE),
    "nil": constant(ex.NOTHING),
    "false": constant(ex.NOTHING),
}
