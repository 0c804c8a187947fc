"""Recognising what Graphify's installers wrote.

Its skill cannot work here, so it is replaced. Its block has a heading and no end, and people add
their own rules below it, so that is only pointed out.
"""

from __future__ import annotations

import re

from graphify.features.agents import blocks

#: Lies beside Graphify's skill.
VERSION_FILE = ".graphify_version"
REFERENCES = tuple(
    f"references/{name}.md"
    for name in (
        *("add-watch", "exports", "extraction-spec", "github-and-merge"),
        *("hooks", "query", "transcribe", "update"),
    )
)

_HEADING = re.compile(r"(?m)^#{1,2} graphify[ \t]*\r?$")


def wrote_skill(text: str) -> bool:
    """Whether a skill runs Graphify's Python modules, which do not exist here."""
    return bool(re.search(r"from graphify\.\w+ import ", text))


def has_heading(text: str) -> bool:
    return bool(_HEADING.search(blocks.without_examples(text)))
