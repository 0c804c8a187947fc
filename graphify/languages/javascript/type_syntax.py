"""TypeScript's types as expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.javascript.state import property_name, string, this
from graphify.languages.syntax import (
    Builder,
    Converter,
    first,
    inner_type,
    inner_value,
    named_type,
    operands,
    type_field,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

PRIMITIVES: dict[str, Expr] = {
    **{name: ex.library(name) for name in ("string", "number", "boolean")},
    **dict.fromkeys(("void", "never", "null", "undefined"), ex.NOTHING),
    **dict.fromkeys(("any", "unknown", "object"), None),
    **dict.fromkeys(("bigint", "symbol"), ex.OUTSIDE),
}
# Utility types whose members are some or all of those of their first argument.
_SAME_MEMBERS = frozenset(
    {"Partial", "Required", "Readonly", "NonNullable", "Omit", "Pick", "Exclude", "NoInfer"}
)


def applied(name: str, target: Expr, arguments: tuple[Expr, ...]) -> Expr:
    """A generic type with its arguments. `name` is how `target` is written."""
    if arguments:
        subject = arguments[0]
        if name in _SAME_MEMBERS or name == "Extract":
            return subject
        if name == "Awaited":
            return ex.awaited(subject)
        if name == "ReturnType":
            return subject and ex.call(subject)
        if name == "InstanceType":
            return subject and ex.instance(subject)
    return ex.instance(target, arguments)


def dotted(b: Builder, text: str) -> Expr:
    head, *rest = "".join(text.split()).split(".")
    found = b.type_name(head)
    for name in rest:
        found = ex.member(found, name)
    return found


def _generic(b: Builder, node: Node) -> Expr:
    name, *_, arguments = operands(node)
    text = b.text(name)
    return applied(text, dotted(b, text), b.types(arguments.named_children))


def _either(b: Builder, node: Node) -> Expr:
    """A union or an intersection: a member may come from any part."""
    return ex.either(b.types(node.named_children))


def _function(b: Builder, node: Node) -> Expr:
    result = node.child_by_field_name("return_type") or node.child_by_field_name("type")
    parameters = [
        b.type(parameter.child_by_field_name("type"))
        for parameter in operands(node.child_by_field_name("parameters"))
        if (first(parameter) or parameter).type != "this"
    ]
    return ex.function(b.type(result), parameters)


def _object(b: Builder, node: Node) -> Expr:
    if declared := b.entity(node):
        return ex.instance(declared)
    fields, others = [], []
    for member in operands(node):
        name = property_name(b, member.child_by_field_name("name"))
        if member.type == "property_signature":
            fields.append((name, b.type(member.child_by_field_name("type"))))
        elif member.type == "index_signature":
            others.append(ex.library("Record", None, b.type(member.child_by_field_name("type"))))
        elif member.type in ("call_signature", "construct_signature"):
            others.append(_function(b, member))
    return ex.either([ex.record(fields), *others] if fields or not others else others)


def _lookup(b: Builder, node: Node) -> Expr:
    subject, *_, index = operands(node)
    owner, name = b.type(subject), string(b, first(index))
    if name is not None:
        return owner and ex.member(owner, name)
    text = b.text(index)
    return ex.indexed(owner, int(text) if text.isdecimal() else None)


def _literal(b: Builder, node: Node) -> Expr:
    kind = (first(node) or node).type
    return PRIMITIVES.get(kind, PRIMITIVES["boolean"])


def _conditional(b: Builder, node: Node) -> Expr:
    branches = (node.child_by_field_name(name) for name in ("consequence", "alternative"))
    return ex.either(b.type(branch) for branch in branches)


def _type_of(b: Builder, node: Node) -> Expr:
    """What has the type `typeof f` may be another function, so it is not `f` by name."""
    return (ex.EITHER, inner_value(b, node))


def _name(b: Builder, node: Node) -> Expr:
    text = b.text(node)
    return PRIMITIVES[text] if text in PRIMITIVES else named_type(b, node)


TYPES: dict[str, Converter] = {
    **dict.fromkeys(
        (
            *("type_annotation", "opting_type_annotation", "omitting_type_annotation"),
            *("type_predicate_annotation", "asserts_annotation", "asserts", "parenthesized_type"),
            *("readonly_type", "optional_type", "constraint", "default_type"),
        ),
        inner_type,
    ),
    "type_identifier": _name,
    "nested_type_identifier": lambda b, node: ex.instance(dotted(b, b.text(node))),
    "member_expression": lambda b, node: ex.instance(b.value(node)),  # `import("x").Y`
    "generic_type": _generic,
    "predefined_type": lambda b, node: PRIMITIVES.get(b.text(node)),
    "literal_type": _literal,
    "template_literal_type": lambda b, node: PRIMITIVES["string"],
    "array_type": lambda b, node: ex.library("list", inner_type(b, node)),
    "tuple_type": lambda b, node: ex.tuple_(b.types(node.named_children)),
    "required_parameter": type_field,
    "optional_parameter": type_field,
    "union_type": _either,
    "intersection_type": _either,
    "conditional_type": _conditional,
    "function_type": _function,
    "constructor_type": _function,
    "object_type": _object,
    "lookup_type": _lookup,
    "type_query": _type_of,
    "this_type": lambda b, node: this(b),
    "type_predicate": lambda b, node: ex.library("guard", type_field(b, node)),
}
