"""The WHY, NOTE and HACK comments of a symbol.

They are read from its source when someone asks, so rewording one changes nothing that is stored.
They are found line by line, so a line of a string that looks like such a comment counts too.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphify.model.graph import Node
from graphify.model.text import decode

_MARK = r"\#+|//[/!]?|/\*+|--|;+|%+|!|\(\*|\{-"
_TAGGED = rf"(?:^\s*\*|(?:^|(?<=[\s;]))(?:{_MARK}))\s*(WHY|NOTE|HACK)(?:\([^)]*\))?(?::|\s|$)[\s-]*"
_COMMENT = rf"\s*(?:{_MARK}|\*(?!/))"
_CLOSER = r"\s*(?:\*/|\*\)|-\}).*"
_STRING = r"""(["'`])(?:\\.|(?!\1).)*\1"""
#: What may stand between a comment and the line that names its symbol.
_PREAMBLE = rf"{_COMMENT}|\s*(?:@|\[|\*/|template\b)"


class Rationale(NamedTuple):
    tag: str
    text: str
    line: int


def rationale(subject: Node, nodes: Sequence[Node], content: bytes) -> list[Rationale]:
    """Return those just above a node or inside it, but not those of the `nodes` within it."""
    if not any(tag in content for tag in (b"WHY", b"NOTE", b"HACK")):
        return []
    lines = decode(content).split("\n")
    symbols = [node for node in nodes if node.kind != "file"]
    return [
        found
        for found in _comments(lines)
        if subject in (_owners(symbols, lines, found.line) or nodes[:1])
    ]


def _comments(lines: list[str]) -> Iterator[Rationale]:
    for index, line in enumerate(lines):
        found = re.search(_TAGGED, line)
        if not found or re.search(
            "[\"`]|'(?!\\w+[ ,>])", re.sub(_STRING, "", line[: found.start()])
        ):
            continue
        parts = [line[found.end() :]]
        # A comment on a line of its own goes on to the end of its paragraph.
        for following in lines[index + 1 :] if re.match(_COMMENT, line) else ():
            mark = re.match(_COMMENT, following)
            rest = following[mark.end() :].strip() if mark else ""
            if not rest or re.match(r"[A-Z]{3,}[:(]|@", rest) or re.search(_CLOSER, parts[-1]):
                break
            parts.append(rest)
        yield Rationale(found[1], re.sub(_CLOSER, "", " ".join(parts)).strip(), index + 1)


def _owners(symbols: list[Node], lines: list[str], line: int) -> list[Node]:
    """The symbols that start right below a comment, or else the innermost around it."""
    below = line
    while below <= len(lines) and re.match(_PREAMBLE, lines[below - 1]):
        below += 1
    around = [node for node in symbols if node.line <= line <= node.end_line]
    start = max((node.line for node in around), default=0)
    following = [node for node in symbols if line < node.line <= below]
    return following or [node for node in around if node.line == start]
