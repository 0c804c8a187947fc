"""What a lambda's surroundings say of its parameters, its `it` and its receiver."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.kotlin import expressions, receivers
from graphify.languages.kotlin.expressions import IT, PASS_IT, RECEIVER, type_in
from graphify.languages.shared.trees import child, last, spelled
from graphify.languages.syntax import Builder, Entity, Lazy, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_IT = re.compile(r"\bit\b")


def declare(b: Builder, node: Node) -> None:
    call = _call_of(node)
    name, subject = expressions.scope_function(b, call) if call else ("", None)
    b.anonymous(node, None, None, child(node, "statements"))
    written = operands(child(node, "lambda_parameters"))
    if name and name not in PASS_IT:
        receivers.enter(b, *node.byte_range, partial(b.value, subject), name)
        return
    if not name:
        receivers.enter(b, *node.byte_range, partial(_receiver, b, node))
    for position, parameter in enumerate(written):
        bind(b, parameter, parameter, subject or partial(_parameter, b, node, position))
    if not written and _IT.search(b.text(node)):
        b.bind("it", node.children[0], value=subject or partial(_it, b, node))


def bind(b: Builder, pattern: Node, end: Node, value: Lazy) -> Entity | None:
    """Declare a variable, or those of a destructuring, in force after the node `end`."""
    if pattern.type == "multi_variable_declaration":
        for position, part in enumerate(operands(pattern), 1):
            bind(b, part, end, partial(_component, b, value, position))
    elif (name := child(pattern, "simple_identifier")) is not None:
        return b.bind(spelled(b, name), end, type=type_in(pattern), value=value)
    return None


def expected(b: Builder, function: Node, *, values: bool = True) -> Expr:
    parent = function.parent
    if parent is None:
        return None
    if call := _call_of(function):
        return ex.argument(_without_lambdas(b, call, values), -1)
    if parent.type == "property_declaration":
        return b.type(type_in(child(parent, "variable_declaration")))
    given = parent.parent
    call = given.parent.parent if given and given.parent else None
    if parent.type != "value_argument" or call is None or call.type != "call_expression":
        return None
    name = first(parent) if child(parent, "=") else None
    position = spelled(b, name) if name else operands(given).index(parent)
    return ex.argument(_without_lambdas(b, call, values), position)


def _without_lambdas(b: Builder, call: Node, values: bool) -> Expr:
    """The call that a lambda is passed to, which must not hold that lambda again."""
    found = expressions.invocation(b, call, values=False)
    if not values or found is None:
        return found
    given = operands(child(call.children[-1], "value_arguments"))
    known = [
        None if child(a, "=", "lambda_literal", "anonymous_function") else b.value(last(a))
        for a in given
    ]
    return ex.call(found[1], (*known, *found[2][len(known) :]), found[3])


def _call_of(function: Node) -> Node | None:
    """The call whose trailing lambda this is."""
    holder = function.parent
    suffix = holder.parent if holder and holder.type == "annotated_lambda" else None
    return suffix.parent if suffix else None


def _receiver(b: Builder, function: Node) -> Expr:
    type = expected(b, function, values=False)
    return type and (RECEIVER, "", type)


def _parameter(b: Builder, function: Node, position: int) -> Expr:
    return ex.parameter(expected(b, function), position)


def _it(b: Builder, function: Node) -> Expr:
    type = expected(b, function)
    return type and (IT, "it", type, b.local("it", function.start_byte))


def _component(b: Builder, whole: Lazy, position: int) -> Expr:
    return ex.member(b.value(whole), f"@component{position}")
