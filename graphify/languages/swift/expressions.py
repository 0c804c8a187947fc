"""Swift's expressions and types. An optional counts as what it wraps."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from graphify.languages.shared import trees
from graphify.languages.shared.trees import child, children, last, rightmost, spelled
from graphify.languages.swift.tags import NO_LABEL, TRAILING
from graphify.languages.syntax import (
    Builder,
    Converter,
    constant,
    entity_value,
    field,
    first,
    inner_type,
    inner_value,
    name_value,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPLIED = re.compile(r"\.(\w+)")
_OPERATORS = """
    additive multiplicative comparison equality conjunction disjunction nil_coalescing infix range
    try await open_start_range prefix ternary
"""
_OPERATIONS = frozenset({"bitwise_operation", *(f"{o}_expression" for o in _OPERATORS.split())})


def operand(node: Node | None) -> Node | None:
    """What a call or a member is applied to; None for `.name`, whose type is left unsaid."""
    found = rightmost(node, _OPERATIONS)
    before = found.prev_sibling if found is not None and found != node else None
    return None if before is not None and before.type == "." else found


def is_subscript(call: Node) -> bool:
    return child(child(last(call), "value_arguments"), "[") is not None


def arguments(b: Builder, call: Node) -> list[tuple[str, Node]]:
    """(label, value) of each argument, trailing closures included."""
    found = [
        (f"{spelled(b, field(argument, 'name')) or '_'}:", value)
        for argument in children(child(last(call), "value_arguments"), "value_argument")
        if (value := field(argument, "value"))
    ]
    return found + [(TRAILING, closure) for closure in children(last(call), "lambda_literal")]


def invocation(b: Builder, node: Node) -> Expr:
    if is_subscript(node):
        return ex.indexed(b.value(operand(first(node))))
    if continues(node):
        return b.value(first(node))
    callee, types = _callee(b, node)
    return ex.call(callee, b.values(value for _, value in _all_arguments(b, node)), types)


def expected(b: Builder, value: Node) -> Expr:
    """The type that its place gives to a closure, or to `.name(...)`."""
    holder = value.parent
    if holder is None or holder.parent is None:
        return None
    if holder.type == "property_declaration":
        return b.type(last(child(holder, "type_annotation")))
    is_body = holder.parent.type in ("function_body", "computed_property")
    if child(holder, "return") or (is_body and len(operands(holder)) == 1):
        return b.type(b.routine.type) if b.routine else None
    call: Node | None = holder
    while call and call.type in ("value_argument", "value_arguments", "call_suffix"):
        call = call.parent
    if call is None or call.type != "call_expression" or is_subscript(call):
        return None
    call = (first(call) or call) if continues(call) else call
    given = _all_arguments(b, call)
    labels = [label for label, _ in given]
    at = next((index for index, (_, argument) in enumerate(given) if argument == value), None)
    if at is None:
        return None
    position: int | str = labels[at]
    if position == TRAILING and at == len(given) - 1:
        position = -1
    elif position == NO_LABEL and labels.index(NO_LABEL) < at:
        position = at
    # The other arguments may settle a closure's type parameters. `.name()` would need itself.
    whole = b.value(call) if value.type == "lambda_literal" else ex.call(_callee(b, call)[0])
    return ex.argument(whole, position) if whole and whole[0] == ex.CALL else None


def _all_arguments(b: Builder, call: Node) -> list[tuple[str, Node]]:
    outer = call.parent
    return arguments(b, call) + (arguments(b, outer) if outer and continues(outer) else [])


def _callee(b: Builder, call: Node) -> tuple[Expr, tuple[Expr, ...]]:
    """What a call names, and its type arguments."""
    head, given = first(call), _all_arguments(b, call)
    target, labels = operand(head), tuple([label for label, _ in given])
    types: tuple[Expr, ...] = ()
    if target is None:
        alone = head is not None and head.type == "prefix_expression"
        name = spelled(b, rightmost(head, _OPERATIONS))
        callee = ex.member(expected(b, call) if alone else None, name)
    elif target.type == "user_type":
        made = b.type(target)
        callee, types = made[1:] if made and made[0] == ex.INSTANCE else (None, ())
    elif target.type != "simple_identifier":
        callee = b.value(target)
    elif (name := spelled(b, target)) == "Self":
        callee = ex.member(trees.own_instance(b, target), "init")
    else:
        # A closure takes no labels, so a call that has some passes over a local of its name.
        local = b.local(name, target.start_byte)
        hides = local and (local[0] == ex.DECLARED or set(labels) <= {NO_LABEL, TRAILING})
        callee = local if hides else b.free(name)
        if callee and callee[0] not in (ex.NAME, ex.DECLARED):
            callee = ex.otherwise(ex.local(name), callee)
    implied = tuple([(label, m[1]) for label, v in given if (m := _IMPLIED.match(b.text(v)))])
    return ex.refined(callee, (labels, implied)), types


def continues(node: Node) -> bool:
    """Whether a call only adds trailing closures to the call before it."""
    head = first(node) if node.type == "call_expression" else None
    return bool(head and head.type == node.type and not child(last(node), "value_arguments"))


def _navigation(b: Builder, node: Node) -> Expr:
    target, name = operand(first(node)), spelled(b, field(last(node), "suffix"))
    if target is not None and target.type == "user_type":
        receiver = b.type(target)
    elif target is not None and b.text(target) == "Self":
        receiver = trees.own_instance(b, target)
    else:
        receiver = b.value(target)
    if name.isdigit():
        return ex.indexed(receiver, int(name))
    return receiver if name == "self" else ex.member(receiver, name)


def _tuple(b: Builder, node: Node) -> Expr:
    items = b.values(node.children_by_field_name("value"))
    return items[0] if len(items) == 1 else ex.tuple_(items)


def _named(b: Builder, node: Node) -> Expr:
    names = children(node, "type_identifier")
    if names and b.text(names[-1]) in ("Type", "Protocol"):
        return ex.class_of(ex.instance(trees.path_type(b, names[:-1])))
    if names and b.text(names[0]) == "Self":
        return None if names[1:] else trees.own_instance(b, node)
    given = b.types(operands(child(node, "type_arguments")))
    return ex.instance(trees.path_type(b, names), given)


def _last_type(b: Builder, node: Node) -> Expr:
    return b.type(last(node))


def _tuple_type(b: Builder, node: Node) -> Expr:
    items = b.types(operands(node))
    return items[0] if len(items) == 1 else ex.tuple_(items)


VALUES: dict[str, Converter] = {
    "simple_identifier": name_value,
    "self_expression": trees.own_instance,
    "super_expression": trees.own_parent,
    "navigation_expression": _navigation,
    "call_expression": invocation,
    "constructor_expression": invocation,
    "lambda_literal": entity_value,
    "tuple_expression": _tuple,
    "as_expression": _last_type,
    "try_expression": trees.inner_last,
    "await_expression": trees.inner_last,
    "postfix_expression": inner_value,
    "nil_coalescing_expression": lambda b, node: ex.either(b.values(operands(node))),
    "ternary_expression": lambda b, node: ex.either(b.values(operands(node)[1:])),
    "array_literal": lambda b, node: ex.library("list", b.value(first(node))),
    "line_string_literal": constant(ex.library("String")),
    "multi_line_string_literal": constant(ex.library("String")),
    "integer_literal": constant(ex.library("Int")),
}
TYPES: dict[str, Converter] = {
    "user_type": _named,
    "array_type": lambda b, node: ex.library("list", b.type(first(node))),
    "dictionary_type": lambda b, node: ex.library("Dictionary", *b.types(operands(node))),
    "function_type": lambda b, n: ex.function(b.type(last(n)), b.types(operands(first(n)))),
    "tuple_type": _tuple_type,
    "protocol_composition_type": lambda b, node: ex.either(b.types(operands(node))),
    "metatype": lambda b, node: ex.class_of(b.type(first(node))),
    "optional_type": inner_type,
    **dict.fromkeys(("opaque_type", "existential_type", "tuple_type_item"), _last_type),
}
