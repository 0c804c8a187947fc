"""Strings, numbers and lists that are written out, in languages whose literals have fixed types."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from graphify.languages.syntax import Builder
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: A longer list is data, and only its type is kept.
MAX_ITEMS = 32


def integer(text: str, type: Expr) -> Expr:
    is_plain = text.isdecimal() and len(text) < 10 and (text == "0" or text[0] != "0")
    return ex.literal(int(text), type) if is_plain else type


def joined(parts: Iterable[Expr], string: Expr) -> Expr:
    """A string that is put together by `+` or by interpolation."""
    flat = [
        each for part in parts for each in (part[1] if part and part[0] == ex.JOINED else (part,))
    ]
    return ex.joined(flat, string) if len(flat) <= MAX_ITEMS else string


def listed(b: Builder, items: Sequence[Node], type: Expr) -> Expr:
    return ex.literal(b.values(items), type) if len(items) <= MAX_ITEMS else type
