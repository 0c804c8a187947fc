"""Where `instanceof` or a type guard gives a variable a narrower type."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.javascript.state import state
from graphify.languages.syntax import Builder, Captures, Lazy, first, operands, operator_of
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

EXITS = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})

# Any function may be a guard, but asking that of every condition would double the work.
_TEST = re.compile(rb"instanceof|\bis(?:[A-Z]\w*)?\(")
_MAX_CONDITION = 1000


def do_condition(b: Builder, node: Node, captures: Captures) -> None:
    condition = node.named_child(0) if node.named_child_count else None
    if condition is None:
        return
    start, end = condition.byte_range
    if end - start > _MAX_CONDITION or not _TEST.search(state(b).source, start, end):
        return
    for outcome, start, end in _regions(node, condition):
        for subject, type in _tests(b, condition, outcome):
            b.narrow(b.text(subject), type, start, end)


def _regions(node: Node, condition: Node) -> Iterator[tuple[bool, int, int]]:
    """(outcome, start, end) of each stretch of code that runs only after that outcome."""
    if node.type == "binary_expression":
        if (operator := operator_of(node)) in ("&&", "||"):
            yield operator == "&&", condition.end_byte, node.end_byte
    elif body := node.child_by_field_name("consequence") or node.child_by_field_name("body"):
        yield True, body.start_byte, body.end_byte
        statements = operands(body) if body.type == "statement_block" else [body]
        leaves = node.type == "if_statement" and statements and statements[-1].type in EXITS
        yield False, body.end_byte, (node.parent or node if leaves else node).end_byte


def _tests(b: Builder, condition: Node, outcome: bool) -> Iterator[tuple[Node, Lazy]]:
    """(subject, type) of each test that holds if the condition has that outcome."""
    parts, operator = operands(condition), operator_of(condition)
    if not parts:
        return
    if operator == "!" or condition.type == "parenthesized_expression":
        yield from _tests(b, parts[0], outcome != (operator == "!"))
    elif operator == ("&&" if outcome else "||"):
        for part in parts:
            yield from _tests(b, part, outcome)
    elif outcome and operator == "instanceof":
        yield parts[0], lambda: ex.instance(b.value(parts[-1]))
    elif outcome and condition.type == "call_expression":
        subject = first(parts[-1]) or first(parts[0])  # `isFile(x)` or `x.isFile()`
        if subject is not None and subject.type in ("identifier", "member_expression"):
            yield subject, partial(_guarded, b, parts[0], subject)


def _guarded(b: Builder, guard: Node, subject: Node) -> Expr:
    return ex.otherwise(ex.member(ex.call(b.value(guard)), "@proves"), b.value(subject))
