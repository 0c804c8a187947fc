"""Arguments, and the strings, symbols, arrays and hashes that are written out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.ruby.frames import frames
from graphify.languages.shared.constants import MAX_ITEMS, integer, joined
from graphify.languages.syntax import Builder, Converter, constant, field, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

STRING, SYMBOL, HASH = ex.library("String"), ex.library("Symbol"), ex.library("Hash")
#: The longest array whose items are looked at for the type of its elements.
_SAMPLE = 4


def literal(b: Builder, node: Node | None) -> str:
    """The text of a symbol, or of a string without interpolation."""
    if node is not None and node.type == "simple_symbol":
        return b.text(node)[1:]
    parts = operands(node) if node is not None and node.type == "string" else []
    return b.text(parts[0]) if len(parts) == 1 and parts[0].type == "string_content" else ""


def items(b: Builder, nodes: list[Node]) -> tuple[Expr, ...]:
    """Arguments, or the items of an array or a hash. A block is no argument."""
    found: list[Expr] = []
    for node in nodes:
        kind = node.type
        if kind == "pair":
            found.append(_pair(b, node))
        elif kind in ("splat_argument", "hash_splat_argument"):
            found.append(ex.spread(b.value(first(node)), of_keywords=kind != "splat_argument"))
        elif kind == "forward_argument":
            found += (ex.spread(None), ex.spread(None, of_keywords=True))
        elif kind != "block_argument":
            found.append(b.value(node))
    return tuple(found)


def _pair(b: Builder, node: Node) -> Expr:
    """A key that is neither a symbol nor a plain string may be any keyword."""
    key = field(node, "key")
    name = b.text(key) if key is not None and key.type == "hash_key_symbol" else literal(b, key)
    if not name:
        return ex.spread(None, of_keywords=True)
    if value := field(node, "value"):
        return ex.keyword(name, b.value(value))
    is_local = name in frames(b).at(node).locals
    return ex.keyword(name, b.local(name, node.start_byte) if is_local else None)


def _text(type: Expr) -> Converter:
    def convert(b: Builder, node: Node) -> Expr:
        parts = node.named_children
        if all(part.type != "interpolation" for part in parts):
            return ex.literal("".join(map(b.text, parts)), type)
        pieces = [
            b.value(first(part)) if part.type == "interpolation" else ex.literal(b.text(part), type)
            for part in parts
        ]
        return joined(pieces, type)

    return convert


def _array(b: Builder, node: Node) -> Expr:
    nodes = operands(node)
    if len(nodes) > MAX_ITEMS:
        return ex.library("list", None)
    listed = items(b, nodes)
    types = [None if each and each[0] in (ex.KEYWORD, ex.SPREAD) else each for each in listed]
    known = 0 < len(types) <= _SAMPLE
    element = ex.either(map(ex.without_value, types)) if known else None
    return ex.literal(listed, ex.library("list", element))


def _hash(b: Builder, node: Node) -> Expr:
    nodes = operands(node)
    return ex.literal(items(b, nodes), HASH) if len(nodes) <= MAX_ITEMS else HASH


VALUES: dict[str, Converter] = {
    **dict.fromkeys(("string", "bare_string"), _text(STRING)),
    **dict.fromkeys(("delimited_symbol", "bare_symbol"), _text(SYMBOL)),
    **dict.fromkeys(("chained_string", "heredoc_beginning", "subshell"), constant(STRING)),
    **dict.fromkeys(("array", "string_array", "symbol_array"), _array),
    "simple_symbol": lambda b, node: ex.literal(b.text(node)[1:], SYMBOL),
    "hash": _hash,
    "integer": lambda b, node: integer(b.text(node), ex.library("Integer")),
    "true": constant(ex.literal(True, ex.OUTSIDE)),
    "false": constant(ex.literal(False, ex.NOTHING)),
    "float": constant(ex.library("Float")),
    "regex": constant(ex.library("Regexp")),
    "range": constant(ex.library("Range")),
}
