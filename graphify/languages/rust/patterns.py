"""Patterns: the names that they bind, and the types and constants that they mention."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.rust.expressions import field_of, is_variant, last_segment, path
from graphify.languages.rust.tags import PART
from graphify.languages.syntax import Builder, Lazy, element_of, operands
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_WRAPPERS = ("mut_pattern", "ref_pattern", "reference_pattern", "captured_pattern")


def bind(b: Builder, pattern: Node | None, value: Lazy, after: Node) -> None:
    """Declare a pattern's names, in force from the end of the node `after`."""
    if pattern is None:
        return
    kind = pattern.type
    if kind == "identifier" and not b.text(pattern)[:1].isupper():
        b.bind(b.text(pattern), after, value=value)
    elif kind in ("identifier", "scoped_identifier"):
        b.use("references", partial(path, b, pattern), pattern)
    elif kind in _WRAPPERS or kind == "or_pattern":
        for inner in operands(pattern):
            bind(b, inner, value, after)
    elif kind == "slice_pattern":
        for inner in operands(pattern):
            is_rest = b.text(inner).endswith("..")
            bind(b, inner, value if is_rest else partial(element_of, b, value), after)
    elif kind == "struct_pattern":
        type, *fields = operands(pattern)
        if is_variant(b, type):
            b.use("references", partial(path, b, type), type)
        for field in fields:
            if name := field.child_by_field_name("name"):
                part = partial(_part, b, value, type, b.text(name))
                if not is_variant(b, type):
                    b.use("references", partial(field_of, b, type, name), name)
                if name.type == "shorthand_field_identifier":
                    b.bind(b.text(name), after, value=part)
                bind(b, field.child_by_field_name("pattern"), part, after)
    elif kind in ("tuple_pattern", "tuple_struct_pattern"):
        _bind_positions(b, pattern, value, after)


def _bind_positions(b: Builder, pattern: Node, value: Lazy, after: Node) -> None:
    type = pattern.child_by_field_name("type")
    if type is not None:
        b.use("references", partial(path, b, type), type)
    position = 0
    for inner in pattern.children[type is not None :]:
        if inner.type == ",":
            position += 1
        elif inner.type == "remaining_field_pattern":
            value = type = None  # What follows is counted from an end that is not known here.
        elif inner.is_named:
            bind(b, inner, partial(_part, b, value, type, str(position)), after)


def _part(b: Builder, whole: Lazy, type: Node | None, field: str) -> Expr:
    variant = last_segment(b, type) if type is not None else ""
    stated = None if variant in ("Some", "Ok", "Err") else b.type(type)
    value = b.value(whole)
    return (value or stated) and (PART, field, variant, value, stated)
