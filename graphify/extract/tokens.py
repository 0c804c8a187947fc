"""A source file's tokens with their places in its syntax tree, for comparing two layouts of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from graphify.extract.grammar import load
from graphify.languages.registry import Language

#: Nodes in which white space is data, also between their children.
_LITERAL = re.compile(r"(?!concat|chained).*(?:string|char|heredoc|nowdoc|regex|sigil|quoted)")
_DECORATOR = re.compile(r"decorator|(?:marker_)?annotation|attribute_(?:item|list)")
_LINE_BREAK = re.compile(r"\s*\n\s*")


class Token(NamedTuple):
    #: Where it starts. A decorator's tokens have the line of what it decorates.
    line: int
    depth: int
    #: The type of the node that holds it.
    parent: str
    text: str


def tokens(language: Language, text: str) -> list[Token] | None:
    """Return all tokens but comments; None if no grammar reads the text without an error."""
    if not language.grammar or not (grammar := load(language)).syntax.has_grammar:
        return None
    source = text.encode(errors="replace")
    root = grammar.parser.parse(source).root_node
    if root.has_error:
        return None
    found, line = [], 0
    for token in reversed([*_walk(root, source)]):
        line = token.line or line
        found.append(token._replace(line=line))
    return found[::-1]


def _walk(root: Node, source: bytes) -> Iterator[Token]:
    """Yield the tokens in order, a decorator's with the line 0."""
    pending = [(root, 0, "", False)]
    while pending:
        node, depth, parent, decorates = pending.pop()
        if "comment" in node.type:
            continue
        decorates = decorates or _DECORATOR.fullmatch(node.type) is not None
        if node.child_count and not _LITERAL.match(node.type):
            pending += [(child, depth + 1, node.type, decorates) for child in node.children[::-1]]
            continue
        text = source[node.start_byte : node.end_byte].decode(errors="replace")
        if node.type == "jsx_text":
            text = " ".join(filter(None, _LINE_BREAK.split(text)))
        if text.strip("\n"):
            yield Token(0 if decorates else node.start_point[0] + 1, depth, parent, text)
