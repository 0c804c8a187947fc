"""Where `instanceof` gives a variable or a property a narrower type."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphify.languages.php.expressions import NAMES
from graphify.languages.syntax import Builder, first, operands, operator_of

if TYPE_CHECKING:
    from tree_sitter import Node

EXITS = frozenset({"return_statement", "continue_statement", "break_statement", "exit_statement"})

_CONTINUES_IF = {"&&": True, "and": True, "||": False, "or": False}


def alternatives(b: Builder, test: Node) -> tuple[Node, list[Node]]:
    """If a test ends `$x instanceof A || $x instanceof B`: the whole, and the earlier classes."""
    whole, subject = test.parent, b.text(first(test) or test)
    if whole is None or operator_of(whole) not in ("||", "or") or first(whole) == test:
        return test, []
    classes, pending = [], operands(whole)[:1]
    for node in pending:
        parts = operands(node)
        if operator_of(node) in ("||", "or"):
            pending += parts
        elif operator_of(node) == "instanceof" and b.text(parts[0]) == subject:
            classes += parts[-1:] if parts[-1].type in NAMES else []
        else:
            return test, []
    return whole, classes


def proven(b: Builder, test: Node) -> Iterator[tuple[int, int]]:
    """The byte ranges that run only if a test was true."""
    node, outcome = test, True  # If `node` has this outcome, the test was true.
    while (parent := node.parent) is not None:
        kind = parent.type
        if kind == "unary_op_expression" and b.text(parent).startswith("!"):
            outcome = not outcome
        elif kind == "binary_expression":
            if _CONTINUES_IF.get(operator_of(parent)) is not outcome:
                return
            yield node.end_byte, parent.end_byte
        elif kind != "parenthesized_expression":
            yield from _branches(b, parent, node, outcome)
            return
        node = parent


def _branches(b: Builder, parent: Node, test: Node, outcome: bool) -> Iterator[tuple[int, int]]:
    kind, outer = parent.type, parent.parent or parent
    if kind == "argument" and outcome:
        call = outer.parent or outer
        statement = call.parent or call
        if b.text(first(call) or call).lstrip("\\") == "assert" and statement.parent:
            yield call.end_byte, statement.parent.end_byte
    elif kind == "match_condition_list" and outcome and parent.named_child_count == 1:
        yield test.end_byte, outer.end_byte
    elif parent.child_by_field_name("condition") == test:
        body = parent.child_by_field_name("body")
        if body is None or kind == "do_statement":
            return
        if outcome:
            yield body.byte_range
        elif kind == "if_statement" and _leaves(body):
            yield body.end_byte, outer.end_byte
        else:
            yield body.end_byte, (outer if kind == "else_if_clause" else parent).end_byte


def _leaves(body: Node) -> bool:
    last = body
    if body.type in ("compound_statement", "colon_block"):
        last = (operands(body) or [body])[-1]
    return last.type in EXITS or (first(last) or last).type == "throw_expression"
