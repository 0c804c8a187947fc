"""Reads plain text: underlined headings, and names that no sentence would hold."""

from __future__ import annotations

import re

from graphify.languages.prose import rst
from graphify.languages.prose.page import Page
from graphify.model.facts import Facts

#: Sphinx's pages are often saved as `.txt`.
_SPHINX = re.compile(r"^\.\. (?:[\w:-]+::|_[\w-]+:$)|:[a-z]{3,12}:`", re.MULTILINE)
_SENTENCE = re.compile(r"[^\W\d_] [^\W\d_]+,? [^\W\d_]")


def read(text: str) -> Facts:
    if _SPHINX.search(text):
        return rst.read(text)
    lines = [line.expandtabs().rstrip() for line in text.split("\n")]
    page = Page(text, list(rst.headings(lines)))
    if _is_prose(lines):
        for number, line in enumerate(lines, 1):
            page.words(line, number)
    return page.outline.facts()


def _is_prose(lines: list[str]) -> bool:
    """A list of names or a table of figures mentions nothing, whatever it holds."""
    written = [line for line in lines if line]
    return 10 * sum(1 for line in written if _SENTENCE.search(line)) >= len(written)
