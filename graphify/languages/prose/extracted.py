"""Reads the stored text of a PDF, an Office file or a recording.

Only its headings are Markdown. The rest is what the source says, word for word, and would lose
its indented lines and its `__names__` to a Markdown parser.
"""

from __future__ import annotations

import re

from graphify.languages.prose.page import Heading, Page
from graphify.model.facts import Facts
from graphify.model.inputs import shortfall

_HEADING = re.compile(r"(#{1,6}) (.+?)(?: \{page=(\d+)\})?")


def read(text: str) -> Facts:
    lines = text.split("\n")
    headings = [
        Heading(len(found[1]), found[2], number, f"page {found[3]}" if found[3] else "")
        for number, line in enumerate(lines, 1)
        if (found := _HEADING.fullmatch(line))
    ]
    page = Page(text, headings)
    for number, line in enumerate(lines, 1):
        page.words(line, number)
    return page.outline.facts(shortfall(text))
