"""Kotlin's expressions and types. The grammar names few fields, so parts are found by type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.kotlin import receivers
from graphify.languages.shared import constants
from graphify.languages.shared.trees import child, last, spelled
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

#: (BARE, name, scope, number of arguments or None, implicit receivers, a local of that name)
BARE = "bare"
#: (RECEIVER, "", the type expected of a lambda): its receiver, if it has one.
RECEIVER = "receiver"
#: (THIS, "", *receivers): the first that there is.
THIS = "this"
#: (IT, "it", the type expected of a lambda, the `it` around it)
IT = "it"

#: Scope functions that hand their subject over as `it`, and those that make it `this`.
PASS_IT = frozenset({"let", "also", "takeIf", "takeUnless", "use"})
PASS_THIS = frozenset({"apply", "run", "with"})
_GIVE_SUBJECT = frozenset({"also", "apply", "takeIf", "takeUnless"})
_STRING = ex.library("String")
_TESTS = ("check", "comparison", "equality", "conjunction", "disjunction")


def after(node: Node, token: str) -> Node | None:
    """The named child that follows a token."""
    found = child(node, token)
    while found and (found := found.next_named_sibling) and found.is_extra:
        pass
    return found


def type_in(node: Node | None) -> Node | None:
    """The type that a declaration states."""
    return child(node, *_WRITTEN_TYPES)


def trailing_lambda(suffix: Node) -> Node | None:
    return child(child(suffix, "annotated_lambda"), "lambda_literal")


def scope_function(b: Builder, call: Node) -> tuple[str, Node | None]:
    """The name and the subject, if a call is to `let`, `apply` or the like."""
    callee, suffix = call.children[0], call.children[-1]
    if trailing_lambda(suffix) is None:
        return "", None
    given = operands(child(suffix, "value_arguments"))
    if callee.type == "navigation_expression" and not given:
        name = b.text(callee.children[-1].children[-1])
        if name in PASS_IT or name in PASS_THIS:
            return name, callee.children[0]
    elif len(given) == 1 and b.text(callee) == "with":
        return "with", last(given[0])
    return "", None


def arguments(b: Builder, holder: Node, *, values: bool = True) -> tuple[Expr, ...]:
    """A call's arguments, with a trailing lambda as the last."""
    given = operands(child(holder, "value_arguments"))
    found = [_argument(b, each) if values else None for each in given]
    if (function := trailing_lambda(holder)) is not None:
        found.append(b.value(function) if values else None)
    return tuple(found)


def _argument(b: Builder, node: Node) -> Expr:
    value = b.value(last(node))
    return ex.keyword(spelled(b, first(node)), value) if child(node, "=") else value


def annotation(b: Builder, node: Node) -> Expr:
    if call := child(node, "constructor_invocation"):
        return ex.call(b.type(type_in(call)), arguments(b, call))
    return b.type(type_in(node))


def assigned(b: Builder, node: Node) -> Expr:
    """The left side of an assignment, whose suffixes the grammar lists side by side."""
    head, *suffixes = operands(node)
    found = b.value(head)
    for suffix in suffixes:
        if suffix.type == "navigation_suffix":
            found = ex.member(found, spelled(b, suffix.children[-1]))
        elif suffix.type == "call_suffix":
            found = ex.call(found, arguments(b, suffix))
        elif suffix.type == "indexing_suffix":
            found = ex.indexed(found)
    return found


def invocation(b: Builder, node: Node, *, values: bool = True) -> Expr:
    callee, suffix = node.children[0], node.children[-1]
    if node.type == "infix_expression":
        left, name, *_, right = operands(node)
        return ex.call(ex.member(b.value(left), spelled(b, name)), (b.value(right),))
    if node.type == "constructor_delegation_call":
        owner = b.container
        if owner is None:
            return None
        own = ex.member(ex.declared(owner.key), owner.name)
        return ex.call(own if callee.type == "this" else ex.super_(owner.key), arguments(b, node))
    if callee.type == "simple_identifier":
        target = _bare(b, callee, len(arguments(b, suffix, values=False)))
    else:
        target = b.value(callee)
    types = b.types(operands(child(suffix, "type_arguments")))
    return ex.call(target, arguments(b, suffix, values=values), types)


def _call(b: Builder, node: Node) -> Expr:
    name, subject = scope_function(b, node)
    if name in _GIVE_SUBJECT:
        return b.value(subject)
    if node.child_count == 2 and b.text(node.children[0]) == "apply":
        return _this(b, node.children[0])
    if name:
        function = b.value(trailing_lambda(node.children[-1]))
        return function[2][0] if function else None
    return invocation(b, node)


def _bare(b: Builder, node: Node, count: int | None) -> Expr:
    text = spelled(b, node)
    local = b.local(text, node.start_byte)
    # A local hides a function only if it can be called, which a named type leaves to the linker.
    if local and (count is None or local[0] != ex.INSTANCE):
        return local
    free, around = b.free(text), receivers.at(b, node.start_byte)
    if free is None or (count is None and not around):
        return free
    return (BARE, text, free[2], count, around, local)


def _navigation(b: Builder, node: Node) -> Expr:
    suffix = node.children[-1]
    if narrower := b.narrowed(node):
        return narrower
    return _selected(b, b.value(node.children[0]), suffix.children[-1], child(suffix, "::"))


def _selected(b: Builder, receiver: Expr, name: Node, colons: Node | None) -> Expr:
    if colons is not None and b.text(name) == "class":
        return ex.library("KClass", ex.instance(receiver))
    found = ex.member(receiver, spelled(b, name))
    return found if colons is None else ex.callable_(found)


def _reference(b: Builder, node: Node) -> Expr:
    holder, name = node.children[0], node.children[-1]
    if holder.is_named:
        return _selected(b, _bare(b, holder, None), name, node)
    return ex.callable_(_bare(b, name, None))


def _this(b: Builder, node: Node) -> Expr:
    label = first(node)
    if label is None:
        around = receivers.at(b, node.start_byte)
        own = ex.self_(b.container.key) if b.container else None
        return (THIS, "", *around, own) if around else own
    name = b.text(label)
    for frame in receivers.around(b, node.start_byte):
        if frame.label == name:
            return frame.receiver()
    return next((ex.self_(e.key) for e in b.enclosing() if e.name == name), None)


def _super(b: Builder, node: Node) -> Expr:
    return b.type(type_in(node)) or (ex.super_(b.container.key) if b.container else None)


def _branches(b: Builder, node: Node) -> Expr:
    holders = operands(node) if node.type == "when_expression" else [node]
    bodies = [c for h in holders for c in h.children if c.type == "control_structure_body"]
    return ex.either([b.inside(body, last(body)) for body in bodies])


def _string(b: Builder, node: Node) -> Expr:
    if node.end_byte - node.start_byte > ex.MAX_LITERAL:
        return _STRING
    parts = operands(node)
    if all(part.type == "string_content" for part in parts):
        return ex.literal("".join(map(b.text, parts)), _STRING)
    return constants.joined(b.values(parts), _STRING)


def _added(b: Builder, node: Node) -> Expr:
    left, right = inner_value(b, node), last(node)
    if ex.without_value(left) == _STRING:
        return constants.joined((left, b.value(right)), _STRING)
    if left and right and right.type == "string_literal":  # `left` may be a string or a list.
        return ex.joined((left, b.value(right)), ex.without_value(left))
    return ex.without_value(left)


def _last_value(b: Builder, node: Node) -> Expr:
    return b.value(last(node))


def _user_type(b: Builder, node: Node) -> Expr:
    found: Expr = None
    for part in node.children:
        if part.type == "type_identifier":
            found = ex.member(found, spelled(b, part)) if found else b.type_name(spelled(b, part))
    end = node.children[-1]
    return ex.instance(found, b.types(operands(end)) if end.type == "type_arguments" else ())


def _function_type(b: Builder, node: Node) -> Expr:
    written = operands(child(node, "function_type_parameters"))
    parameters = [b.type(type_in(p) if p.type == "parameter" else p) for p in written]
    if (receiver := child(node, "receiver_type")) is not None:
        parameters.append(ex.library("@Receiver", b.type(receiver)))
    return ex.function(b.type(last(node)), parameters)


def _wrapped_type(b: Builder, node: Node) -> Expr:
    return b.type(type_in(node))


_WRITTEN_TYPES = (
    "user_type",
    "nullable_type",
    "function_type",
    "parenthesized_type",
    "not_nullable_type",
)
_LITERALS = {
    "hex": "int",
    "long": "long",
    "real": "double",
    "character": "char",
}

VALUES: dict[str, Converter] = {
    "simple_identifier": lambda b, node: _bare(b, node, None),
    "interpolated_identifier": lambda b, node: _bare(b, node, None),
    "navigation_expression": _navigation,
    "call_expression": _call,
    "infix_expression": invocation,
    "callable_reference": _reference,
    "this_expression": _this,
    "super_expression": _super,
    "indexing_expression": lambda b, node: ex.indexed(b.value(first(node))),
    "as_expression": lambda b, node: b.type(last(node)),
    "elvis_expression": lambda b, node: ex.either(b.values(operands(node))),
    "if_expression": _branches,
    "when_expression": _branches,
    "try_expression": lambda b, node: b.inside(node, child(node, "statements")),
    "statements": _last_value,
    "prefix_expression": lambda b, node: ex.without_value(_last_value(b, node)),
    "parenthesized_expression": inner_value,
    "postfix_expression": inner_value,
    "additive_expression": _added,
    "spread_expression": lambda b, node: ex.spread(inner_value(b, node)),
    "annotation": annotation,
    "string_literal": _string,
    "string_content": lambda b, node: ex.literal(b.text(node), _STRING),
    "interpolated_expression": inner_value,
    "integer_literal": lambda b, node: constants.integer(b.text(node), ex.library("int")),
    "boolean_literal": lambda b, node: ex.literal(b.text(node) == "true", ex.library("boolean")),
    "collection_literal": lambda b, node: constants.listed(b, operands(node), None),
    "lambda_literal": entity_value,
    "anonymous_function": entity_value,
    "object_literal": lambda b, node: ex.instance(b.entity(node)),
    "null_literal": constant(ex.NOTHING),
    "jump_expression": constant(ex.NOTHING),
    **{f"{kind}_literal": constant(ex.library(name)) for kind, name in _LITERALS.items()},
    **{f"{kind}_expression": constant(ex.library("boolean")) for kind in _TESTS},
}

TYPES: dict[str, Converter] = {
    "user_type": _user_type,
    "function_type": _function_type,
    "parenthesized_user_type": inner_type,
    **dict.fromkeys(
        (
            "nullable_type",
            "not_nullable_type",
            "parenthesized_type",
            "type_projection",
            "receiver_type",
        ),
        _wrapped_type,
    ),
}
