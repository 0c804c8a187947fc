"""Scala's expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.shared import trees
from graphify.languages.shared.trees import child, children, last, spelled
from graphify.languages.syntax import (
    Builder,
    Converter,
    constant,
    entity_value,
    field,
    first,
    inner_type,
    inner_value,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: The detail of a name that is read, which calls a method without parameters. That of a name
#: that is applied is the number of its arguments.
READ = "read"
#: The key of a class's constructors, below its own.
CONSTRUCTOR = "this"


def read(b: Builder, node: Node | None) -> Expr:
    value = b.value(node)
    return ex.refined(value, READ)


def arguments(node: Node) -> list[Node]:
    given = field(node, "arguments") or field(node, "right")
    if given is None:
        return []
    return operands(given) if given.type == "arguments" else [given]


def invocation(b: Builder, node: Node) -> Expr:
    given, function = arguments(node), field(node, "function")
    types: tuple[Expr, ...] = ()
    if function is not None and function.type == "generic_function":
        function, types = first(function), b.types(operands(last(function)))
    if function is None:
        callee = ex.member(read(b, field(node, "left")), spelled(b, field(node, "operator")))
    elif function.type == "call_expression":
        return b.value(function)  # A further list of arguments.
    elif b.text(function) == "this" and b.container:
        callee = ex.member(ex.declared(b.container.key), CONSTRUCTOR)
    else:
        callee = b.value(function)
        if function.type == "identifier" and callee and callee[0] not in (ex.NAME, ex.DECLARED):
            callee = ex.otherwise(ex.local(b.text(function)), callee)
    return ex.call(ex.refined(callee, len(given)), tuple([read(b, a) for a in given]), types)


def construction(b: Builder, node: Node) -> Expr:
    type = first(node)
    type = first(type) if type is not None and type.type == "compound_type" else type
    return ex.call(b.type(type), tuple([read(b, argument) for argument in arguments(node)]))


def position_in_call(argument: Node) -> tuple[Node, int] | None:
    """The call that takes a function, and where. Only its first list of arguments is known."""
    holder = argument.parent
    if holder is not None and holder.type == "block":
        argument, holder = holder, holder.parent
    call = holder.parent if holder is not None and holder.type == "arguments" else holder
    if call is None or argument not in arguments(call):
        return None
    curried = (function := field(call, "function")) is not None and function.type == call.type
    return call, -1 if curried else arguments(call).index(argument)


def expected(b: Builder, function: Node) -> Expr:
    place = position_in_call(function)
    if place is None:
        return None
    # The arguments hold the function itself, so only their number is passed on.
    call, position = place
    while (inner := field(call, "function")) is not None and inner.type == "call_expression":
        call = inner
    callee = field(call, "function")
    if callee is None:
        target = ex.member(read(b, field(call, "left")), spelled(b, field(call, "operator")))
    else:
        target = b.value(first(callee) if callee.type == "generic_function" else callee)
    count = len(arguments(call))
    return ex.argument(ex.call(ex.refined(target, count), (None,) * count), position)


def _placeholder(b: Builder, node: Node) -> Expr:
    """The `_` of `xs.map(_.name)`."""
    whole = node
    while whole.parent is not None and first(whole.parent) == whole:
        if whole.parent.type not in ("field_expression", "call_expression", "infix_expression"):
            break
        whole = whole.parent
    return ex.parameter(expected(b, whole), 0) if whole != node else None


def _field(b: Builder, node: Node) -> Expr:
    holder, name = first(node), spelled(b, last(node))
    if name == "this":
        return ex.instance(b.type_name(spelled(b, holder)))
    return ex.member(read(b, holder), name)


def _generic(b: Builder, node: Node) -> Expr:
    types = b.types(operands(last(node)))
    if spelled(b, field(first(node), "field")) == "asInstanceOf":
        return types[0] if types else None
    return read(b, first(node))


def _new(b: Builder, node: Node) -> Expr:
    body = child(node, "template_body")
    return ex.instance(b.entity(body)) if body else construction(b, node)


def _block(b: Builder, node: Node) -> Expr:
    return b.inside(node, lambda: read(b, last(node)))


def _branches(b: Builder, node: Node) -> Expr:
    return ex.either(read(b, field(node, name)) for name in ("consequence", "alternative"))


def _match(b: Builder, node: Node) -> Expr:
    cases = children(field(node, "body"), "case_clause")
    return ex.either(_block(b, case) for case in cases) if cases else None


def _path(b: Builder, node: Node) -> Expr:
    head, *rest = "".join(b.text(node).split()).replace("`", "").split(".")
    found = b.type_name(head)
    for name in rest:
        found = ex.member(found, name)
    return ex.instance(found)


def _applied_type(b: Builder, node: Node) -> Expr:
    raw = b.type(first(node))
    return raw and ex.instance(raw[1], b.types(operands(last(node))))


def _function_type(b: Builder, node: Node) -> Expr:
    return ex.function(b.type(last(node)), b.types(operands(first(node))))


VALUES: dict[str, Converter] = {
    "identifier": trees.name_or_receiver,
    "operator_identifier": trees.name_or_receiver,
    "wildcard": _placeholder,
    "field_expression": _field,
    "call_expression": invocation,
    "infix_expression": invocation,
    "generic_function": _generic,
    "instance_expression": _new,
    "lambda_expression": entity_value,
    "parenthesized_expression": lambda b, node: read(b, first(node)),
    "ascription_expression": lambda b, node: b.type(last(node)),
    "tuple_expression": lambda b, node: ex.tuple_(read(b, item) for item in operands(node)),
    "block": _block,
    "indented_block": _block,
    "if_expression": _branches,
    "match_expression": _match,
    "throw_expression": constant(ex.NOTHING),
    "null_literal": constant(ex.NOTHING),
    "integer_literal": constant(ex.library("int")),
    "boolean_literal": constant(ex.library("boolean")),
    **dict.fromkeys(("string", "interpolated_string_expression"), constant(ex.library("String"))),
}
TYPES: dict[str, Converter] = {
    "type_identifier": _path,
    "stable_type_identifier": _path,
    "generic_type": _applied_type,
    "function_type": _function_type,
    "singleton_type": inner_value,
    "tuple_type": lambda b, node: ex.tuple_(b.types(operands(node))),
    "compound_type": lambda b, node: ex.either(b.types(operands(node))),
    **dict.fromkeys(("lazy_parameter_type", "repeated_parameter_type"), inner_type),
    **dict.fromkeys(("annotated_type", "applied_constructor_type"), inner_type),
}
