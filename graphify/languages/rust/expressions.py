"""Rust's expressions, paths and types."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from graphify.languages.rust.names import MARKERS
from graphify.languages.rust.tags import ANCHOR, HELD, MACRO, PART, PATH
from graphify.languages.shared.constants import MAX_ITEMS, integer, joined, listed
from graphify.languages.syntax import (
    Builder,
    Converter,
    constant,
    entity_value,
    first,
    inner_type,
    inner_value,
    operands,
    operator_of,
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
_PLACEHOLDER = re.compile(r"(?<!\{)\{([^{}]*)\}")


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


def field_of(b: Builder, type: Node, name: Node) -> Expr:
    return ex.member(b.type(type), b.text(name))


def arguments_of(b: Builder, call: Node) -> tuple[Expr, ...]:
    return tuple([_argument(b, each) for each in operands(call.child_by_field_name("arguments"))])


def initializers(b: Builder, literal: Node) -> tuple[Expr, ...]:
    """The fields of a struct literal, as keywords."""
    found = []
    for part in operands(literal.child_by_field_name("body")):
        if part.type == "base_field_initializer":
            found.append(ex.spread(inner_value(b, part), of_keywords=True))
        elif name := initialized(part):
            found.append(ex.keyword(b.text(name), _last(b, part)))
    return tuple(found)


def initialized(initializer: Node) -> Node | None:
    """The field that a part of a struct literal sets."""
    if initializer.type == "shorthand_field_initializer":
        return initializer.children[-1]
    return initializer.child_by_field_name("field")


def is_variant(b: Builder, name: Node) -> bool:
    """Whether a path is written as `Enum::Variant`."""
    prefix = name.child_by_field_name("path")
    return prefix is not None and last_segment(b, prefix)[:1].isupper()


def _argument(b: Builder, node: Node) -> Expr:
    if node.type == "attribute_item":  # `#[cfg]` may take the next argument away.
        return ex.spread(None)
    if node.type == "assignment_expression":  # Only a macro takes these.
        return ex.keyword(b.text(node.children[0]), _last(b, node))
    return b.value(node)


def _struct(b: Builder, node: Node) -> Expr:
    type = b.type(node.child_by_field_name("name"))
    fields = initializers(b, node)
    return ex.literal(fields, type) if len(fields) <= MAX_ITEMS else type


def _string(b: Builder, node: Node) -> Expr:
    return ex.literal("".join(map(b.text, node.named_children)), _STRING)


def _array(b: Builder, node: Node) -> Expr:
    type = ex.library("slice", ex.without_value(inner_value(b, node)))
    return type if node.child_by_field_name("length") else listed(b, operands(node), type)


def _binary(b: Builder, node: Node) -> Expr:
    sides = b.values(node.named_children) if operator_of(node) == "+" else ()
    return joined(sides, _STRING) if _STRING in map(ex.without_value, sides) else None


def _formatted(b: Builder, call: Node) -> Expr:
    """The string that `format!` makes. Only what fills a bare `{}` is known."""
    template, *values = arguments_of(b, call) or (None,)
    if not template or template[0] != ex.LITERAL or not isinstance(template[1], str):
        return _STRING
    given, parts = iter(values), []
    for position, piece in enumerate(_PLACEHOLDER.split(template[1])):
        if position % 2 == 0:
            parts += [ex.literal(piece, _STRING)] if piece else []
        else:
            parts.append(next(given, None) if piece.partition(":")[0] == "" else None)
    return joined(parts, _STRING)


def tried(value: Expr) -> Expr:
    return value and ex.member(value, "@try")


def _identifier(b: Builder, node: Node) -> Expr:
    text = b.text(node)
    if text.endswith(BANG):
        return (MACRO, text[:-1], b.type_name(text[:-1]))
    if text == "Self":
        return start_of_path(b, text)
    value = b.name(node)
    if value and value[0] in (ex.INSTANCE, ex.MEMBER, ex.LITERAL) and _is_called(node):
        return (HELD, text, value)  # Not a type to make, nor a method.
    if value and value[0] == ex.DECLARED and text[:1].isupper():
        return (HELD, text, value)  # A local tuple struct is called, but is no function.
    return value


def _is_called(node: Node) -> bool:
    after = node.next_sibling
    return after is not None and after.type in ("arguments", "token_tree")


def _field(b: Builder, node: Node) -> Expr:
    return field(ex.without_value(inner_value(b, node)), b.text(node.children[-1]))


def _call(b: Builder, node: Node) -> Expr:
    function = first(node)
    callee = b.value(function)
    if callee and callee[0] == MACRO:
        if callee[1] == "vec":
            items = operands(node.child_by_field_name("arguments"))
            element = ex.without_value(b.value(items[0])) if items else None
            return listed(b, items, ex.library("Vec", element))
        if callee[1] == "format":
            return _formatted(b, node)
        return ex.NOTHING if callee[1] in _DIVERGING else None
    types: tuple[Expr, ...] = ()
    if function is not None and function.type == "generic_function":
        types = _arguments(b, function)
    return ex.call(callee, arguments_of(b, node), types)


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
    for branch in map(ex.without_value, branches):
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
    "struct_expression": _struct,
    "binary_expression": _binary,
    "type_cast_expression": _type_in("type"),
    "parenthesized_expression": _parenthesized,
    "try_expression": lambda b, node: tried(inner_value(b, node)),
    "await_expression": lambda b, node: ex.awaited(inner_value(b, node)),
    "index_expression": _index,
    "tuple_expression": lambda b, node: ex.tuple_(b.values(operands(node))),
    "array_expression": _array,
    "range_expression": constant(ex.library("Iterator", ex.OUTSIDE)),
    "closure_expression": entity_value,
    "block": _block,
    "if_expression": _if,
    "match_expression": _match,
    # `*x` keeps a smart pointer's type, which passes its members on anyway.
    "unary_expression": lambda b, node: ex.without_value(inner_value(b, node)),
    "generic_function": inner_value,
    **dict.fromkeys(("reference_expression", "unsafe_block", "async_block", "else_clause"), _last),
    **dict.fromkeys(("string_literal", "raw_string_literal"), _string),
    "integer_literal": lambda b, node: integer(b.text(node), ex.OUTSIDE),
    "boolean_literal": lambda b, node: ex.literal(b.text(node) == "true", ex.OUTSIDE),
    **dict.fromkeys(("float_literal", "char_literal"), constant(ex.OUTSIDE)),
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
