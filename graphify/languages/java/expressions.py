"""Java's expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.shared import constants
from graphify.languages.syntax import (
    Builder,
    Converter,
    constant,
    entity_value,
    field,
    first,
    inner_value,
    name_value,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: (LABEL, name, the value that is switched on, the name as it is in scope)
LABEL = "label"

_STRING, _BOOLEAN = ex.library("String"), ex.library("boolean")
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


def declared_type(b: Builder, type: Node | None, declarator: Node) -> Expr:
    """A variable's type, with the brackets that may follow its name."""
    return _array(b, b.type(type), declarator.child_by_field_name("dimensions"))


def dotted_type(b: Builder, node: Node) -> Expr:
    """A type that the grammar gives as plain identifiers, as in an annotation."""
    head, *rest = "".join(b.text(node).split()).split(".")
    found = b.type_name(head)
    for name in rest:
        found = ex.member(found, name)
    return ex.instance(found)


def arguments(b: Builder, node: Node) -> tuple[Expr, ...]:
    return b.values(operands(node.child_by_field_name("arguments")))


def invocation(b: Builder, node: Node) -> Expr:
    receiver, name = node.child_by_field_name("object"), node.child_by_field_name("name")
    if name is None:
        return None
    if receiver is None:
        callee = b.free(b.text(name))
    elif node.child_count > 4 and node.children[2].type == "super":
        callee = ex.member(_qualified_super(b, receiver), b.text(name))
    else:
        callee = ex.member(b.value(receiver), b.text(name))
    types = b.types(operands(node.child_by_field_name("type_arguments")))
    return ex.call(callee, arguments(b, node), types)


def construction(b: Builder, node: Node) -> Expr:
    type, outer = node.child_by_field_name("type"), node.children[0]
    if outer.is_named and type is not None:  # `outer.new Inner()`
        made = ex.instance(ex.member(ex.class_of(b.value(outer)), b.text(type).partition("<")[0]))
    else:
        made = b.type(type)
    return ex.call(made, arguments(b, node))


def delegation(b: Builder, node: Node) -> Expr:
    """`this(...)` or `super(...)`."""
    keyword, owner = node.child_by_field_name("constructor"), b.container
    if keyword is None or owner is None:
        return None
    own = ex.member(ex.declared(owner.key), owner.name)
    return ex.call(own if keyword.type == "this" else ex.super_(owner.key), arguments(b, node))


def method_reference(b: Builder, node: Node) -> Expr:
    holder, name = node.children[0], node.children[-1]
    receiver = b.type(holder) if holder.type in TYPES else b.value(holder)
    return receiver if name.type == "new" else ex.callable_(ex.member(receiver, b.text(name)))


def label(b: Builder, node: Node) -> Expr:
    """The name after `case`: a constant of the enum that is switched on, or else one in scope."""
    switch: Node | None = node
    while switch is not None and switch.type != "switch_expression":
        switch = switch.parent
    subject = b.value(field(switch, "condition"))
    return b.local(b.text(node), node.start_byte) or (LABEL, b.text(node), subject, b.name(node))


def _created(b: Builder, node: Node) -> Expr:
    body = node.children[-1]
    return ex.instance(b.entity(body)) if body.type == "class_body" else construction(b, node)


def _qualified_super(b: Builder, qualifier: Node) -> Expr:
    """`Outer.super` is above an enclosing class; `Face.super` is that interface."""
    name = b.text(qualifier)
    outer = next((entity for entity in b.enclosing() if entity.name == name), None)
    return ex.super_(outer.key) if outer else dotted_type(b, qualifier)


def _field(b: Builder, node: Node) -> Expr:
    holder, name = node.children[0], node.children[-1]
    if name.type == "this":
        return dotted_type(b, holder)
    return ex.member(b.value(holder), b.text(name))


def _binary(b: Builder, node: Node) -> Expr:
    operator = node.child_by_field_name("operator")
    if operator is None or operator.type in _TESTS:
        return _BOOLEAN
    right = b.value(node.child_by_field_name("right"))
    left = b.value(node.child_by_field_name("left"))
    types = [ex.without_value(left), ex.without_value(right)]
    if operator.type != "+":
        return types[0]
    return constants.joined((left, right), _STRING) if _STRING in types else ex.either(types)


def _operated(b: Builder, node: Node) -> Expr:
    return ex.without_value(inner_value(b, node))


def _string(b: Builder, node: Node) -> Expr:
    is_short = node.end_byte - node.start_byte <= ex.MAX_LITERAL
    return ex.literal(b.text(node)[1:-1], _STRING) if is_short else _STRING


def _annotation(b: Builder, node: Node) -> Expr:
    type = dotted_type(b, field(node, "name") or node)
    return ex.call(type, arguments(b, node)) if node.type == "annotation" else type


def _element(b: Builder, node: Node) -> Expr:
    return ex.keyword(b.text(node.children[0]), b.value(field(node, "value")))


def _conditional(b: Builder, node: Node) -> Expr:
    return ex.either(b.values(operands(node)[1:]))


def _switch(b: Builder, node: Node) -> Expr:
    results = [
        b.inside(rule, first(rule.children[-1]))
        for rule in operands(node.child_by_field_name("body"))
        if rule.children[-1].type == "expression_statement"
    ]
    return ex.either(results) if results else None


def _number(usual: str, suffixes: dict[str, str]) -> Converter:
    def convert(b: Builder, node: Node) -> Expr:
        text = b.text(node)
        return constants.integer(text, ex.library(suffixes.get(text[-1:].lower(), usual)))

    return convert


def _array(b: Builder, element: Expr, dimensions: Node | None) -> Expr:
    for _ in range(b.text(dimensions).count("[") if dimensions is not None else 0):
        element = ex.library("list", element)
    return element


def _new_array(b: Builder, node: Node) -> Expr:
    found = b.type(node.child_by_field_name("type"))
    for dimensions in node.children_by_field_name("dimensions"):
        sized = dimensions.type == "dimensions_expr"
        found = ex.library("list", found) if sized else _array(b, found, dimensions)
    return found


def _named(b: Builder, node: Node) -> Expr:
    name = b.text(node)
    return None if name == "var" else ex.instance(b.type_name(name))


def _scoped(b: Builder, node: Node) -> Expr:
    holder = b.type(first(node))
    return holder and ex.instance(ex.member(holder[1], b.text(node.children[-1])))


def _generic(b: Builder, node: Node) -> Expr:
    raw = b.type(first(node))
    return raw and ex.instance(raw[1], b.types(operands(node.children[-1])))


def _last_type(b: Builder, node: Node) -> Expr:
    return b.type(node.children[-1])


def _any_type(b: Builder, node: Node) -> Expr:
    return ex.either(b.types(operands(node)))


_INTEGERS = ("decimal", "hex", "octal", "binary")

VALUES: dict[str, Converter] = {
    "identifier": name_value,
    "this": lambda b, node: ex.self_(b.container.key) if b.container else None,
    "super": lambda b, node: ex.super_(b.container.key) if b.container else None,
    "field_access": _field,
    "method_invocation": invocation,
    "object_creation_expression": _created,
    "explicit_constructor_invocation": delegation,
    "method_reference": method_reference,
    "lambda_expression": entity_value,
    "array_access": lambda b, node: ex.indexed(b.value(first(node))),
    "array_creation_expression": _new_array,
    "cast_expression": lambda b, node: ex.either(b.types(node.children_by_field_name("type"))),
    "class_literal": lambda b, node: ex.library("Class", b.type(first(node))),
    "ternary_expression": _conditional,
    "switch_expression": _switch,
    "binary_expression": _binary,
    "parenthesized_expression": inner_value,
    "assignment_expression": inner_value,
    "unary_expression": _operated,
    "update_expression": _operated,
    "string_literal": _string,
    "annotation": _annotation,
    "marker_annotation": _annotation,
    "element_value_pair": _element,
    "element_value_array_initializer": lambda b, node: constants.listed(b, operands(node), None),
    "character_literal": constant(ex.library("char")),
    "null_literal": constant(ex.NOTHING),
    "decimal_floating_point_literal": _number("double", {"f": "float"}),
    "true": constant(ex.literal(True, _BOOLEAN)),
    "false": constant(ex.literal(False, _BOOLEAN)),
    "instanceof_expression": constant(_BOOLEAN),
    **{f"{base}_integer_literal": _number("int", {"l": "long"}) for base in _INTEGERS},
}

TYPES: dict[str, Converter] = {
    "type_identifier": _named,
    "scoped_type_identifier": _scoped,
    "generic_type": _generic,
    "array_type": lambda b, node: declared_type(b, first(node), node),
    "annotated_type": _last_type,
    "wildcard": _last_type,
    "catch_type": _any_type,
    "type_bound": _any_type,
    **dict.fromkeys(
        ("integral_type", "floating_point_type", "boolean_type", "void_type"),
        lambda b, node: ex.library(b.text(node)),
    ),
}
