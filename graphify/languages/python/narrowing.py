"""Where an `isinstance` test gives a variable a narrower type."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.syntax import Builder, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

EXITS = frozenset({"return_statement", "raise_statement", "continue_statement", "break_statement"})


def narrow(b: Builder, node: Node) -> None:
    """Record what a branching statement or expression proves, and where."""
    kind = node.type
    condition = node.named_child(1) if kind == "conditional_expression" else first(node)
    if condition is None or "isinstance" not in b.text(condition):
        return
    for outcome, start, end in _regions(node, condition):
        for subject, classes in _tests(b, condition, outcome):
            b.narrow(b.text(subject), partial(instances, b, classes), start, end)


def _regions(node: Node, condition: Node) -> Iterator[tuple[bool, int, int]]:
    """(outcome, start, end) of each stretch of code that runs only after that outcome."""
    kind, outer = node.type, node.parent or node
    if kind == "assert_statement":
        yield True, node.end_byte, outer.end_byte
    elif kind == "boolean_operator":
        yield _is_and(node), condition.end_byte, node.end_byte
    elif kind == "conditional_expression":
        yield True, node.start_byte, condition.start_byte
        yield False, condition.end_byte, node.end_byte
    elif kind == "if_clause":
        yield True, outer.start_byte, (first(outer) or outer).end_byte
    elif body := node.child_by_field_name("consequence") or node.child_by_field_name("body"):
        yield True, body.start_byte, body.end_byte
        statements = operands(body)
        leaves = kind == "if_statement" and statements and statements[-1].type in EXITS
        yield False, body.end_byte, (outer if leaves or kind == "elif_clause" else node).end_byte


def _tests(b: Builder, condition: Node, outcome: bool) -> Iterator[tuple[Node, Node]]:
    """(subject, classes) of each `isinstance` that holds if the condition has that outcome."""
    parts = operands(condition)
    if condition.type == "call" and outcome and b.text(parts[0]) == "isinstance":
        arguments = operands(parts[-1])
        if len(arguments) == 2:
            yield arguments[0], arguments[1]
    elif condition.type in ("not_operator", "parenthesized_expression") and parts:
        yield from _tests(b, parts[0], outcome != (condition.type == "not_operator"))
    elif condition.type == "boolean_operator" and _is_and(condition) == outcome:
        for part in parts[-2:] if parts[0].descendant_count < 200 else parts[-1:]:
            yield from _tests(b, part, outcome)


def _is_and(node: Node) -> bool:
    operator = node.child_by_field_name("operator")
    return operator is not None and operator.type == "and"


def instances(b: Builder, classes: Node) -> Expr:
    options = operands(classes) if classes.type == "tuple" else [classes]
    named = ("identifier", "attribute")
    return ex.either(ex.instance(b.value(o)) if o.type in named else b.type(o) for o in options)
