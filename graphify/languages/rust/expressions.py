"""Rust's expressions, paths and types."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from graphify.languages.rust.names import MARKERS
from graphify.languages.rust.tags import ANCHOR, HELD, MACRO, PART, PATH
from graphify.languages.syntax import (
    Builder,
    Converter,
    constant,
    entity_value,
    first,
    inner_type,
    inner_value,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: A letter that stands in for the `!` of a macro that is parsed as a call.
BANG = "\u01c3"

_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_GENERIC = ("generic_type", "generic_type_with_turbofish")
_NO_TYPES = ("lifetime", "removed_trait_bound", "use_bounds")
_DIVERGING = ("panic", "unreachable", "todo", "unimplemented")
_STRING = ex.library("str")


def module_key(b: Builder) -> str:
    """The key of the inline module around this place; "" for the file itself."""
    return next((entity.key for entity in b.enclosing() if entity.kind == "module"), "")


def start_of_path(b: Builder, text: str) -> Expr:
    if text in ("crate", "self", "super"):
        return (ANCHOR, text, module_key(b))
    if text == "Self":
        return ex.own_class(b.container.key) if b.container else None
    return b.type_name(text)


def path(b: Builder, node: Node | None) -> Expr:
    """What a path names, without its type arguments."""
    if node is None:
        return None
    kind = node.type
    if kind in _SCOPED:
        prefix, name = node.child_by_field_name("path"), b.text(node.children[-1])
        if prefix is None:
            return b.free(name)
        found = (PATH, name.removesuffix(BANG), path(b, prefix))
        return (MACRO, found[1], found) if name.endswith(BANG) else found
    if kind in _GENERIC:
        return path(b, first(node))
    if kind == "bracketed_type":
        inner = first(node)
        return b.type(first(inner) if inner and inner.type == "qualified_type" else inner)
    return start_of_path(b, b.text(node))


def last_segment(b: Builder, node: Node) -> str:
    """The name of the type that a node spells, without references, path and arguments."""
    for field in ("type", "trait", "name"):
        if inner := node.child_by_field_name(field):
            return last_segment(b, inner)
    return {"array_type": "slice", "tuple_type": "tuple"}.get(node.type) or b.text(node)


def bounds(b: Builder, nodes: Iterable[Node]) -> Expr:
    """A value that has all of these traits."""
    traits = [node for node in nodes if node.type not in _NO_TYPES]
    telling = [node for node in traits if last_segment(b, node) not in MARKERS]
    return ex.either(b.types(telling or traits[:1])) if traits else None


def receiver(b: Builder, node: Node | None = None) -> Expr:
    return ex.self_(b.container.key) if b.container else None


def field(value: Expr, name: str) -> Expr:
    return (PART, name, "", value, None) if name.isdecimal() else ex.member(value, name)


def tried(value: Expr) -> Expr:
    return value and ex.member(value, "@try")


def _identifier(b: Builder, node: Node) -> Expr:
    text = b.text(node)
    if text.endswith(BANG):
        return (MACRO, text[:-1], b.type_name(text[:-1]))
    if text == "Self":
        return start_of_path(b, text)
    value = b.name(node)
    if value and value[0] in (ex.INSTANCE, ex.MEMBER) and _is_called(node):
        return (HELD, text, value)  # Not a type to make, nor a method.
    if value and value[0] == ex.DECLARED and text[:1].isupper():
        return (HELD, text, value)  # A local tuple struct is called, but is no function.
    return value


def _is_called(node: Node) -> bool:
    after = node.next_sibling
    return after is not None and after.type in ("arguments", "token_tree")


def _field(b: Builder, node: Node) -> Expr:
    return field(b.value(first(node)), b.text(node.children[-1]))


def _call(b: Builder, node: Node) -> Expr:
    function = first(node)
    callee = b.value(function)
    if callee and callee[0] == MACRO:
        if callee[1] == "vec":
            return ex.library("Vec", b.value(first(node.child_by_field_name("arguments"))))
        return ex.NOTHING if callee[1] in _DIVERGING else _STRING if callee[1] == "format" else None
    types: tuple[Expr, ...] = ()
    if function is not None and function.type == "generic_function":
        types = _arguments(b, function)
    return ex.call(callee, b.values(operands(node.child_by_field_name("arguments"))), types)


def _parenthesized(b: Builder, node: Node) -> Expr:
    value = inner_value(b, node)
    return (HELD, value[2], value) if value and value[0] == ex.MEMBER else value


def _last(b: Builder, node: Node) -> Expr:
    return b.value(operands(node)[-1]) if node.named_child_count else None


def _block(b: Builder, node: Node) -> Expr:
    statements = operands(node)
    if not statements:
        return None
    tail = statements[-1]
    if tail.type == "expression_statement":
        # After a `;`, a block whose value is used has diverged.
        return ex.NOTHING if tail.children[-1].type == ";" else b.inside(node, first(tail))
    return b.inside(node, tail)


def _if(b: Builder, node: Node) -> Expr:
    then = b.inside(node, node.child_by_field_name("consequence"))
    return _common([then, b.value(node.child_by_field_name("alternative"))])


def _match(b: Builder, node: Node) -> Expr:
    arms = operands(node.child_by_field_name("body"))[:3]
    return _common([b.inside(arm, arm.child_by_field_name("value")) for arm in arms])


def _common(branches: list[Expr]) -> Expr:
    """All branches have one type, so any that is known will do."""
    found: Expr = None
    for branch in branches:
        if branch != ex.NOTHING and branch != found:
            found = ex.otherwise(found, branch)
    return found


def _index(b: Builder, node: Node) -> Expr:
    collection = inner_value(b, node)
    return collection if operands(node)[-1].type == "range_expression" else ex.indexed(collection)


def _macro(b: Builder, node: Node) -> Expr:
    return ex.library("Vec") if b.text(node.children[0]) == "vec" else None


def _named_type(b: Builder, node: Node) -> Expr:
    text = b.text(node)
    if text == "Self":
        return receiver(b)
    return None if text == "_" else ex.instance(path(b, node))


def _arguments(b: Builder, node: Node) -> tuple[Expr, ...]:
    written = operands(node.child_by_field_name("type_arguments"))
    return b.types(argument for argument in written if argument.type != "lifetime")


def _generic_type(b: Builder, node: Node) -> Expr:
    return ex.instance(path(b, node), _arguments(b, node))


def _function_type(b: Builder, node: Node) -> Expr:
    parameters = b.types(operands(node.child_by_field_name("parameters")))
    return ex.function(b.type(node.child_by_field_name("return_type")), parameters)


def _type_in(name: str) -> Converter:
    return lambda b, node: b.type(node.child_by_field_name(name))


VALUES: dict[str, Converter] = {
    "identifier": _identifier,
    "self": receiver,
    "scoped_identifier": path,
    "field_expression": _field,
    "call_expression": _call,
    "macro_invocation": _macro,
    "struct_expression": _type_in("name"),
    "type_cast_expression": _type_in("type"),
    "parenthesized_expression": _parenthesized,
    "try_expression": lambda b, node: tried(inner_value(b, node)),
    "await_expression": lambda b, node: ex.awaited(inner_value(b, node)),
    "index_expression": _index,
    "tuple_expression": lambda b, node: ex.tuple_(b.values(operands(node))),
    "array_expression": lambda b, node: ex.library("slice", inner_value(b, node)),
    "range_expression": constant(ex.library("Iterator", ex.OUTSIDE)),
    "closure_expression": entity_value,
    "block": _block,
    "if_expression": _if,
    "match_expression": _match,
    # `*x` keeps a smart pointer's type, which passes its members on anyway.
    "unary_expression": inner_value,
    "generic_function": inner_value,
    **dict.fromkeys(("reference_expression", "unsafe_block", "async_block", "else_clause"), _last),
    **dict.fromkeys(("string_literal", "raw_string_literal"), constant(_STRING)),
    **dict.fromkeys(("integer_literal", "float_literal", "char_literal"), constant(ex.OUTSIDE)),
    **dict.fromkeys(
        ("return_expression", "break_expression", "continue_expression"), constant(ex.NOTHING)
    ),
}

TYPES: dict[str, Converter] = {
    **dict.fromkeys(("type_identifier", "identifier", *_SCOPED), _named_type),
    **dict.fromkeys(_GENERIC, _generic_type),
    **dict.fromkeys(("reference_type", "pointer_type", "type_binding"), _type_in("type")),
    **dict.fromkeys(("higher_ranked_trait_bound", "parameter"), _type_in("type")),
    **dict.fromkeys(("abstract_type", "dynamic_type"), _type_in("trait")),
    **dict.fromkeys(("bounded_type", "trait_bounds"), lambda b, node: bounds(b, operands(node))),
    "primitive_type": lambda b, node: ex.library(b.text(node)),
    "array_type": lambda b, node: ex.library("slice", inner_type(b, node)),
    "tuple_type": lambda b, node: ex.tuple_(b.types(operands(node))),
    "function_type": _function_type,
}
