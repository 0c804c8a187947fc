"""Where `is` and `as` give a variable a narrower type."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.kotlin import receivers
from graphify.languages.syntax import Builder, first, operands

if TYPE_CHECKING:
    from tree_sitter import Node

_STABLE = ("simple_identifier", "navigation_expression", "this_expression")
_ASSERTIONS = ("require", "check")


def narrow(b: Builder, test: Node) -> None:
    """Apply a `check_expression`, a `when`'s `type_test` or an `as_expression`."""
    type, operator = test.children[-1], test.children[-2].type
    subject, parent = first(test), test.parent
    if parent is None or operator not in ("is", "!is", "as"):
        return
    if test.type == "type_test":
        entry = parent.parent
        if operator != "is" or entry is None or len(operands(entry)) != 2:
            return
        header = first(entry.parent)
        subject = first(header) if header and header.type == "when_subject" else None
        if subject is not None and subject.type == "variable_declaration":
            subject = first(subject)
        regions = [(test.end_byte, entry.end_byte)]
    elif operator == "as":
        regions = [(test.end_byte, parent.end_byte)] if parent.type == "statements" else []
    else:
        regions = list(_regions(b, test, operator == "is"))
    if subject is None or subject.type not in _STABLE:
        return
    for start, end in regions:
        if b.text(subject) != "this":
            b.narrow(b.text(subject), type, start, end)
        elif test.type == "type_test":
            receivers.enter(b, start, end, partial(b.type, type))


def _regions(b: Builder, node: Node, truth: bool) -> Iterator[tuple[int, int]]:
    """The byte ranges that run only if a condition has this truth value."""
    joint = "conjunction_expression" if truth else "disjunction_expression"
    while parent := node.parent:
        if parent.type == joint:
            yield node.end_byte, parent.end_byte
        elif parent.type == "prefix_expression" and parent.children[0].type == "!":
            if node.type != joint:  # The grammar reads `!a && b` as `!(a && b)`.
                yield from _regions(b, parent, not truth)
                return
        elif parent.type != "parenthesized_expression":
            yield from _guarded(b, parent, truth)
            return
        node = parent


def _guarded(b: Builder, user: Node, truth: bool) -> Iterator[tuple[int, int]]:
    if user.type == "if_expression" and user.parent:
        then, other = map(user.child_by_field_name, ("consequence", "alternative"))
        taken, left = (then, other) if truth else (other, then)
        if taken is not None:
            yield taken.byte_range
        if left is not None and _exits(left):
            yield user.end_byte, user.parent.end_byte
    elif truth and user.type in ("when_condition", "while_statement"):
        holder = user.parent if user.type == "when_condition" else user
        if holder is not None and len(operands(holder)) == 2:
            yield operands(holder)[1].byte_range
    elif truth and user.type == "value_argument":
        call = user.parent and user.parent.parent and user.parent.parent.parent
        if call and call.parent and b.text(call.children[0]) in _ASSERTIONS:
            yield call.end_byte, call.parent.end_byte


def _exits(node: Node) -> bool:
    while node.type in ("control_structure_body", "statements") and (inner := operands(node)):
        node = inner[-1]
    return node.type == "jump_expression"
