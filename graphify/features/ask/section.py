"""The text of one node: a heading's section, a symbol's source, or a whole file."""

from __future__ import annotations

from typing import NamedTuple

from graphify.languages.shown import shown
from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.text import decode

MAX_CHARS = 8000


class Section(NamedTuple):
    node: Node
    text: str
    #: The last line of `text`. The node may go on.
    last_line: int
    #: How many characters of the node's text were left out.
    omitted: int


def section(node: Node, content: bytes, max_chars: int = MAX_CHARS) -> Section:
    """Cut a node's lines out of its file. Too long a text ends with a whole line, if one fits."""
    lines = shown(ids.split_id(node.id)[0], decode(content)).removesuffix("\n").split("\n")
    whole = "\n".join(lines if node.kind == "file" else lines[node.line - 1 : node.end_line])
    text = whole
    if len(whole) > max_chars:
        text = whole[: max_chars + 1].rpartition("\n")[0] or whole[:max_chars]
    return Section(node, text, node.line + text.count("\n"), len(whole) - len(text))
