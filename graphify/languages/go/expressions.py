"""Go's values and types as expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.go import literals
from graphify.languages.go.literals import BASIC
from graphify.languages.go.tags import RANGED, RESULT, SUBSCRIPTED
from graphify.languages.shared.constants import joined
from graphify.languages.syntax import (
    Builder,
    Converter,
    entity_value,
    first,
    inner_type,
    inner_value,
    name_value,
    operands,
    remembered,
    type_field,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})


def declared_parameters(node: Node | None) -> list[tuple[Node | None, Node]]:
    """(name, declaration) of each parameter or result in a list; `a, b int` gives two."""
    return [
        (name, declaration)
        for declaration in operands(node)
        for name in declaration.children_by_field_name("name") or (None,)
    ]


def results(b: Builder, node: Node | None) -> Expr:
    """What a function with this result clause returns."""
    if node is None or node.type != "parameter_list":
        return b.type(node)
    types = _parameter_types(b, node)
    return types[0] if len(types) == 1 else ex.tuple_(types)


def nth(b: Builder, value: Node, position: int) -> Expr:
    """One of several variables that a single expression fills."""
    while value.type == "parenthesized_expression" and (inner := first(value)):
        value = inner
    if value.type not in ("call_expression", "type_conversion_expression"):
        return BASIC if position else b.value(value)  # The second is `ok`.
    call = b.value(value)
    return call and (RESULT, "", call, position)


def ranged(b: Builder, collection: Node | None, position: int) -> Expr:
    value = ex.without_value(b.value(collection))
    return value and (RANGED, "", value, position)


def callee(b: Builder, node: Node) -> Expr:
    """The function of a call, or the type of a conversion that is written like one."""
    kind = node.type
    if kind in ("index_expression", "generic_type"):
        operand = b.value(first(node))
        return operand and (SUBSCRIPTED, ex.last_name(operand), operand)
    value = ex.without_value(b.value(node))
    # Calling a bare instance would mean making one, whereas this is a value of a function type.
    return (ex.EITHER, value) if value and value[0] == ex.INSTANCE else value


@remembered
def arguments_of(b: Builder, call: Node) -> tuple[Expr, ...]:
    if call.type != "call_expression":
        return (b.value(call.child_by_field_name("operand")),)
    return tuple(
        [
            ex.spread(inner_value(b, each)) if each.type == "variadic_argument" else b.value(each)
            for each in operands(call.child_by_field_name("arguments"))
        ]
    )


def is_local(b: Builder, name: Node) -> bool:
    """Whether a name is that of a local variable or a parameter."""
    text = b.text(name)
    local = b.local(text, name.start_byte)
    return local is not None and local != b.type_name(text)


def _parameter_types(b: Builder, node: Node | None) -> list[Expr]:
    return [b.type(d.child_by_field_name("type")) for _, d in declared_parameters(node)]


@remembered
def _call(b: Builder, node: Node) -> Expr:
    function = node.child_by_field_name("function")
    if function is None:
        return None
    arguments = operands(node.child_by_field_name("arguments"))
    target = callee(b, function)
    if target and target[0] == ex.NAME and target[1] in ("new", "make") and arguments:
        return b.type(arguments[0]) or b.value(arguments[0])
    types = b.types(operands(node.child_by_field_name("type_arguments")))
    if function.type == "index_expression":
        types = (b.type(function.child_by_field_name("index")),)
    return ex.call(target, arguments_of(b, node), types)


def _conversion(b: Builder, node: Node) -> Expr:
    written = node.child_by_field_name("type")
    if written is None or written.type != "generic_type":
        return b.type(written)
    # The grammar cannot tell `T[int](x)` from `f[int](x)` or `table[i](x)`.
    types = b.types(operands(written.child_by_field_name("type_arguments")))
    return ex.call(callee(b, written), arguments_of(b, node), types)


def _selector(b: Builder, node: Node) -> Expr:
    name = node.named_child(node.named_child_count - 1)
    return (ex.MEMBER, ex.without_value(b.value(node.child(0))), b.text(name)) if name else None


def _unary(b: Builder, node: Node) -> Expr:
    operand = node.child_by_field_name("operand")
    return ranged(b, operand, 0) if node.children[0].type == "<-" else b.value(operand)


def _binary(b: Builder, node: Node) -> Expr:
    operator = node.child_by_field_name("operator")
    if operator is None or operator.type in _COMPARISONS:
        return BASIC
    left = b.value(node.child_by_field_name("left"))
    if operator.type in ("<<", ">>"):
        return ex.without_value(left)
    sides = (left, b.value(node.child_by_field_name("right")))
    left, right = map(ex.without_value, sides)
    # An untyped constant takes the type of the other operand.
    type = right if left == BASIC else left if right == BASIC else ex.otherwise(left, right)
    return joined(sides, type) if operator.type == "+" and any(map(_is_text, sides)) else type


def _is_text(value: Expr) -> bool:
    if value and value[0] == ex.LITERAL:
        return isinstance(value[1], str)
    return value is not None and value[0] == ex.JOINED


def _index(b: Builder, node: Node) -> Expr:
    return ex.indexed(b.value(first(node)))


def _named(b: Builder, node: Node) -> Expr:
    if is_local(b, node):
        return None  # The grammar takes some subscripts, such as `f(rows[i][j])`, for types.
    return ex.instance(b.type_name(b.text(node)))


def _qualified(b: Builder, node: Node) -> Expr:
    package, *_, name = node.children
    if is_local(b, package):
        return None
    return ex.instance(ex.member(b.free(b.text(package)), b.text(name)))


def _generic(b: Builder, node: Node) -> Expr:
    base = b.type(first(node))
    arguments = b.types(operands(node.child_by_field_name("type_arguments")))
    return base and ex.instance(base[1], arguments)


def _collection(name: str, *fields: str) -> Converter:
    return lambda b, node: ex.library(name, *(b.type(node.child_by_field_name(f)) for f in fields))


def _function(b: Builder, node: Node) -> Expr:
    parameters = _parameter_types(b, node.child_by_field_name("parameters"))
    return ex.function(results(b, node.child_by_field_name("result")), parameters)


def _anonymous(b: Builder, node: Node) -> Expr:
    declared = b.entity(node)
    return ex.instance(declared) if declared else BASIC


def _single(b: Builder, node: Node) -> Expr:
    """A type argument or a constraint. A union has no members."""
    terms = operands(node)
    return b.type(terms[0]) if len(terms) == 1 else None


VALUES: dict[str, Converter] = {
    # The last two are names that the grammar took for part of a type.
    **dict.fromkeys(("identifier", "type_identifier", "package_identifier"), name_value),
    **dict.fromkeys(("selector_expression", "qualified_type"), _selector),
    **literals.VALUES,
    "type_assertion_expression": type_field,
    **dict.fromkeys(("parenthesized_expression", "slice_expression"), inner_value),
    "call_expression": _call,
    "type_conversion_expression": _conversion,
    "type_instantiation_expression": inner_value,
    "unary_expression": _unary,
    "binary_expression": _binary,
    **dict.fromkeys(("index_expression", "generic_type"), _index),
    "func_literal": entity_value,
}
TYPES: dict[str, Converter] = {
    **dict.fromkeys(("type_identifier", "identifier"), _named),
    **dict.fromkeys(("qualified_type", "selector_expression"), _qualified),
    **dict.fromkeys(("pointer_type", "parenthesized_type", "negated_type"), inner_type),
    **dict.fromkeys(
        ("slice_type", "array_type", "implicit_length_array_type"), _collection("list", "element")
    ),
    **dict.fromkeys(("struct_type", "interface_type"), _anonymous),
    **dict.fromkeys(("type_elem", "type_constraint"), _single),
    "unary_expression": inner_type,
    "map_type": _collection("map", "key", "value"),
    "channel_type": _collection("chan", "value"),
    "generic_type": _generic,
    "function_type": _function,
}
