"""Strings, numbers and composite literals: their values, and the fields that they set."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.shared.constants import MAX_ITEMS, integer
from graphify.languages.syntax import Builder, Converter, constant, field, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

BASIC = ex.library("basic")
NAMED = ("type_identifier", "qualified_type", "generic_type")
_COLLECTIONS = ("map_type", "slice_type", "array_type", "implicit_length_array_type")


def record(b: Builder, body: Node) -> None:
    """Record what the braces of a composite literal make, and the fields that they write."""
    written = written_type(body)
    if written is not None and written.type in _COLLECTIONS:
        return
    named = written if written is not None and written.type in NAMED else None
    for element in body.named_children:
        key = first(first(element)) if element.type == "keyed_element" else None
        if key is not None and key.type == "identifier":
            b.skip(key)
            if named is not None:
                b.use("references", partial(_field, b, named, b.text(key)), key, "write")
    if named is not None and body.named_child_count:
        b.use("instantiates", lambda: ex.call(b.type(named), _items(b, body)), body, "type")


def written_type(body: Node) -> Node | None:
    """The type of a literal. In a collection it may be left out, and is that of the elements."""
    around = body.parent
    if around is None or around.type == "composite_literal":
        return field(around, "type")
    outer, is_key = around.parent, False
    if outer is not None and outer.type == "keyed_element":
        outer, is_key = outer.parent, first(outer) == around
    collection = written_type(outer) if outer is not None else None
    found = field(collection, "key" if is_key else "value") or field(collection, "element")
    return first(found) if found is not None and found.type == "pointer_type" else found


def _field(b: Builder, type: Node, name: str) -> Expr:
    return ex.member(b.type(type), name)


def _items(b: Builder, body: Node) -> tuple[Expr, ...] | None:
    elements = operands(body)
    return tuple([_item(b, each) for each in elements]) if len(elements) <= MAX_ITEMS else None


def _item(b: Builder, element: Node) -> Expr:
    if element.type != "keyed_element":
        return b.value(first(element))
    key, value = first(element) or element, first(operands(element)[-1])
    return ex.keyword(b.text(key).strip('"`'), b.value(value))


def _composite(b: Builder, node: Node) -> Expr:
    body = field(node, "body") or node
    type = b.type(written_type(body))
    items = _items(b, body)
    return type if items is None else ex.literal(items, type)


def _string(b: Builder, node: Node) -> Expr:
    return ex.literal(b.text(node)[1:-1], BASIC)


VALUES: dict[str, Converter] = {
    **dict.fromkeys(("composite_literal", "literal_value"), _composite),
    **dict.fromkeys(("interpreted_string_literal", "raw_string_literal"), _string),
    **dict.fromkeys(("float_literal", "rune_literal", "iota"), constant(BASIC)),
    "int_literal": lambda b, node: integer(b.text(node), BASIC),
    "true": constant(ex.literal(True, BASIC)),
    "false": constant(ex.literal(False, BASIC)),
}
