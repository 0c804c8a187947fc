"""SQL in string literals."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from graphify.extract.conventions import literals
from graphify.extract.conventions.sites import Sites
from graphify.model.graph import GUESS

CONTEXT = "sql"

#: Over the source in lower case: a word, which is quick to search for, and what follows it.
_SIGNS = {
    b"select": rb"[\s*]",
    b"insert": rb"\s+(?:into|ignore|or)\s",
    b"update": rb"\s+\S+(?:\s+\w+){0,2}?[\s\"'+.]+set\b",
    b"delete": rb"\s+from\s",
}
_ESCAPES = {"n": " ", "r": " ", "t": " ", "\n": "\n"}
#: A string that stands alone in one of these documents something.
_STATEMENTS = ("expression_statement", "block", "module")


def read(sites: Sites) -> None:
    for string in _candidates(sites):
        text = literals.text(sites.source, string)
        if "\\" in text:
            text = re.sub(r"(?s)\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)
        from graphify.languages.sql.strings import uses_in

        start, uses = string.start_byte, uses_in(text)
        for owner in sites.owners(_opening(sites, string)) if uses else ():
            for use in uses:
                line = sites.line(start) + text.count("\n", 0, use.start)
                sites.use(owner, use.relation, use.target(GUESS), start, CONTEXT, line)


def _candidates(sites: Sites) -> Iterator[Node]:
    lowered, end = sites.source.lower(), 0
    signs = [word + rest for word, rest in _SIGNS.items() if word in lowered]
    for offset in sorted(found.start() for sign in signs for found in re.finditer(sign, lowered)):
        if offset >= end and literals.is_content(leaf := sites.leaf(offset)):
            string = literals.whole(leaf)
            end, holder = string.end_byte, string.parent
            if string.type != "string" or holder is None or holder.type not in _STATEMENTS:
                yield string


def _opening(sites: Sites, string: Node) -> int:
    """A heredoc's body may lie after the statement that it is part of."""
    opener = sites.source.rfind(b"<<", 0, string.start_byte) if string.is_extra else -1
    return string.start_byte if opener < 0 else opener
