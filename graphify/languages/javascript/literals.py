"""Strings, numbers, arrays and objects that are written out: their values and their types."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from graphify.languages.javascript.state import property_name
from graphify.languages.javascript.type_syntax import PRIMITIVES
from graphify.languages.syntax import Builder, Converter, constant, inner_value, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_STRING, _NUMBER, _BOOLEAN = (PRIMITIVES[name] for name in ("string", "number", "boolean"))
#: The items of an array that are looked at for the type of its elements.
_SAMPLE = 4
#: A longer array or object is data, and only its type is kept.
_MAX_ITEMS = 64
_URL_WITH_QUERY = re.compile(r"\S{1,200}\?\w+=")


def item(b: Builder, node: Node) -> Expr:
    """An argument, or an item of an array."""
    return ex.spread(inner_value(b, node)) if node.type == "spread_element" else b.value(node)


def added(b: Builder, node: Node) -> Expr:
    """`a + b` is a string if either side is known to be one, and may be one otherwise."""
    sides = b.values(node.named_children)
    types = [*map(ex.without_value, sides)]
    if _STRING not in types and _NUMBER in types:
        return ex.OUTSIDE
    parts = [side[1] if side and side[0] == ex.JOINED else (side,) for side in sides]
    return ex.joined(
        [part for side in parts for part in side], _STRING if _STRING in types else ex.OUTSIDE
    )


def chosen(b: Builder, node: Node) -> Expr:
    """`a ? b : c`. A choice between two strings keeps both, since each may be a URL."""
    options = b.values(operands(node)[1:])
    found = ex.either(options)
    is_choice = found == _STRING and _STRING not in options
    return ex.joined([(ex.EITHER, *options)], _STRING) if is_choice else found


def _string(b: Builder, node: Node) -> Expr:
    return ex.literal(b.text(node)[1:-1], _STRING)


def _template(b: Builder, node: Node) -> Expr:
    text = b.text(node)
    is_long = len(text) > ex.MAX_LITERAL
    if "${" not in text or (is_long and not _URL_WITH_QUERY.match(text)):
        return ex.literal(text[1:-1], _STRING)
    parts = [
        inner_value(b, part)
        if part.type == "template_substitution"
        else ex.literal(b.text(part), _STRING)
        for part in node.named_children
    ]
    return ex.joined(parts, _STRING)


def _number(b: Builder, node: Node) -> Expr:
    text = b.text(node)
    return ex.literal(int(text), _NUMBER) if text.isdecimal() and len(text) < 10 else _NUMBER


def _object(b: Builder, node: Node) -> Expr:
    if defined := b.entity(node):
        return defined
    entries: list[Expr] = []
    fields: list[tuple[str, Expr]] = []
    spread = []
    for part in node.named_children:
        if part.type == "spread_element":
            spread.append(ex.without_value(inner_value(b, part)))
            entries.append(ex.spread(spread[-1], of_keywords=True))
        elif part.type in ("pair", "shorthand_property_identifier"):
            name = property_name(b, key := part.child_by_field_name("key") or part)
            value = b.value(part.child_by_field_name("value") or part)
            entries.append(ex.keyword(b.text(key)[1:-1] if key.type == "string" else name, value))
            if value:
                fields.append((name, ex.without_value(value)))
    type = ex.either([ex.record(fields), *spread])
    return ex.literal(tuple(entries), type) if len(entries) <= _MAX_ITEMS else type


def _array(b: Builder, node: Node) -> Expr:
    nodes = operands(node)
    is_short = len(nodes) <= _MAX_ITEMS
    items = tuple([item(b, each) for each in (nodes if is_short else nodes[:_SAMPLE])])
    spreads = [each for each in items if each and each[0] == ex.SPREAD]
    types = [
        ex.element(each[1]) if each in spreads and each else ex.without_value(each)
        for each in items[:_SAMPLE]
    ]
    if 1 < len(set(types)) == len(nodes) and not spreads:
        type = ex.tuple_(types)
    else:
        type = ex.library("list", ex.either(types) if types else None)
    return ex.literal(items, type) if is_short else type


VALUES: dict[str, Converter] = {
    "string": _string,
    "template_string": _template,
    "number": _number,
    "ternary_expression": chosen,
    "true": constant(ex.literal(True, _BOOLEAN)),
    "false": constant(ex.literal(False, _BOOLEAN)),
    "object": _object,
    "array": _array,
    "regex": constant(ex.library("RegExp")),
    **dict.fromkeys(("null", "undefined"), constant(ex.NOTHING)),
}
