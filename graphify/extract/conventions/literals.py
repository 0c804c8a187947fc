"""The text of a string, however a grammar splits it up."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

#: Stands for whatever is interpolated or joined in.
HOLE = "?"

_STRINGS = ("string", "heredoc", "nowdoc", "text_block")
_CONTENTS = ("content", "fragment", "escape_sequence", "nowdoc_string")
_DELIMITERS = ("_start", "_end", "_quote", "_encoding", "_delimiter")
_JOINING = ("binary_expression", "binary_operator", "binary", "additive_expression")
_QUOTED = r"""(?s)\A\w*@?#*("{3}|["'`])(.*)\1#*\Z"""


def is_string(node: Node) -> bool:
    return any(word in node.type for word in _STRINGS)


def is_content(node: Node) -> bool:
    return node.type.endswith(_CONTENTS) or (is_string(node) and not node.named_child_count)


def whole(node: Node) -> Node:
    """The string that a piece of content is part of, with all that is joined to it."""
    while (parent := node.parent) and (is_string(parent) or _joins(parent)):
        node = parent
    return node


def text(source: bytes, node: Node) -> str:
    """What a string says, on as many lines as it is written."""
    parts, end = [], node.start_byte
    for piece, is_text in _pieces(node):
        parts.append("\n" * source.count(b"\n", end, piece.start_byte))
        written = source[piece.start_byte : piece.end_byte].decode(errors="replace")
        if is_text and not piece.type.endswith(_CONTENTS):
            written = re.sub(_QUOTED, r"\2", written)
        parts.append(written if is_text else HOLE + "\n" * written.count("\n"))
        end = piece.end_byte
    return "".join(parts)


def constants(source: bytes, node: Node | None) -> list[str]:
    """The text of a string, or those of a list of them. Nothing if anything else is in it."""
    if node is None or "interpolat" in node.type:
        return []
    if is_string(node):
        return [text(source, node)] if all(is_text for _, is_text in _pieces(node)) else []
    if not any(word in node.type for word in ("array", "list", "tuple", "collection", "set")):
        return []
    return [found for item in node.named_children for found in constants(source, item)]


def _joins(node: Node) -> bool:
    operator = node.child(1) if node.type in _JOINING else None
    return operator is not None and operator.type in ("+", ".")


def _pieces(node: Node) -> Iterator[tuple[Node, bool]]:
    pending = [node]
    while pending:
        node = pending.pop()
        if (node.is_extra and not is_string(node)) or node.type.endswith(_DELIMITERS):
            continue
        if is_content(node):
            yield node, True
        elif is_string(node) or _joins(node):
            pending += reversed(node.named_children)
        else:
            yield node, False
