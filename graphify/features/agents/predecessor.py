"""Recognising what Graphify's installers wrote.

Its block has a heading and no end, and people add their own rules below it. So a line counts as
Graphify's only if its hash is in `texts/predecessor.txt`, which
`tests/agents/hash_predecessor.py` makes from Graphify's releases.
"""

from __future__ import annotations

import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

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

_HEADING = re.compile(r"#{1,6}\s")
_OWN_HEADING = re.compile(r"#{1,2} graphify\s*")
#: Anyone might have written a shorter line.
_TELLING = 40


class Cut(NamedTuple):
    """A text without Graphify's lines, in two parts that meet where the first of them stood."""

    before: str
    after: str
    #: Graphify's heading, if lines of someone else's stay under it.
    heading: str


def digest(line: str) -> str:
    return hashlib.sha256(line.strip().encode(errors="surrogateescape")).hexdigest()[:12]


def wrote(line: str) -> bool:
    return digest(line) in _digests()


def wrote_all(text: str) -> bool:
    return all(wrote(line) for line in text.splitlines() if line.strip() not in ("", "---"))


def wrote_skill(text: str) -> bool:
    """Whether a skill runs Graphify's Python modules, which do not exist here."""
    return bool(re.search(r"from graphify\.\w+ import ", text))


def cut(text: str, own_file: bool) -> Cut | None:
    """Cut Graphify's lines from under its heading or, in a file named after it, from anywhere."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    plain = blocks.without_examples(text).split("\n")[: len(lines)]
    sections = [range(len(lines))] if own_file else _sections(plain)
    dropped: set[int] = set()
    heading = ""
    for section in sections:
        own = {n for n in section if wrote(plain[n])}
        if not any(len(plain[n]) > _TELLING for n in own):
            continue
        if not own_file and any(plain[n].strip() and n not in own for n in section):
            heading = heading or lines[section[0]]
        dropped |= own
        for n in range(min(own) + 1, max(own)):
            if n - 1 in dropped and not plain[n].strip():
                dropped.add(n)
    if not dropped:
        return None
    first = min(dropped)
    after = (line for n, line in enumerate(lines) if n > first and n not in dropped)
    return Cut("".join(lines[:first]), "".join(after), heading)


def _sections(lines: list[str]) -> list[range]:
    starts = [n for n, line in enumerate(lines) if _HEADING.match(line)]
    spans = map(range, starts, [*starts[1:], len(lines)])
    return [span for span in spans if _OWN_HEADING.fullmatch(lines[span[0]])]


@cache
def _digests() -> frozenset[str]:
    return frozenset((files(__package__) / "texts" / "predecessor.txt").read_text("ascii").split())
