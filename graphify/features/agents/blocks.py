"""Our block in a text file. Removing it gives back the very text that it was added to."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from graphify.features.agents.plan import LeftAlone

_MARKER = re.compile(
    r"(?m)^(?:<!--|//) graphify:(start|end)(?: \(([\w, -]*)\))?(?: -->)?[ \t]*(?=\r?$)"
)
_FENCED = re.compile(r"(?ms)^ {0,3}(`{3,}|~{3,})[^`\n]*\n.*?^ {0,3}\1[`~]*[ \t]*\r?$")
_FRONT_MATTER = re.compile(r"(?s)\A---\r?\n.*?\n---(?:\r?\n|\Z)")


class Block(NamedTuple):
    start: int
    #: Just after the end marker, before its line break.
    end: int
    #: Several platforms read AGENTS.md, and the block stays until the last is uninstalled.
    platforms: frozenset[str]


def newline_of(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def without_examples(text: str) -> str:
    """Blot out fenced code, where a marker or a heading is only quoted. Offsets stay the same."""
    return _FENCED.sub(lambda found: re.sub(r"[^\r\n]", "`", found[0]), text)


def split_front_matter(text: str) -> tuple[str, str]:
    end = found.end() if (found := _FRONT_MATTER.match(text)) else 0
    return text[:end], text[end:]


def find(text: str) -> Block | None:
    markers = list(_MARKER.finditer(without_examples(text)))
    if not markers:
        return None
    if [marker[1] for marker in markers] != ["start", "end"]:
        raise LeftAlone(
            "because it needs one `graphify:start` line and then one `graphify:end` line. "
            "Remove the block by hand, and run this again."
        )
    start, end = markers
    return Block(start.start(), end.end(), frozenset(re.findall(r"[\w-]+", start[2] or "")))


def marked(body: str, platforms: Collection[str], script: bool, newline: str) -> str:
    comment = "// graphify:{}" if script else "<!-- graphify:{} -->"
    start = comment.format(f"start ({', '.join(sorted(platforms))})")
    return newline.join([start, *body.splitlines(), comment.format("end")])


def append(text: str | None, block: str, newline: str) -> str:
    if text is None:
        return block + newline
    if text and not text.endswith("\n"):
        return text + newline * 2 + block
    return text + newline + block + newline


def remove(text: str, block: Block) -> str | None:
    """Undo `append`. None means that the file was made for the block."""
    before, after = text[: block.start], text[block.end :]
    if not before and not after.strip():
        return None
    if not after:
        return re.sub(r"(?:\r?\n){1,2}\Z", "", before)
    after = after.partition("\n")[2]
    if not after or after.startswith(("\n", "\r\n")):
        before = re.sub(r"(?<![^\n])\r?\n\Z", "", before)
    return before + after
