"""A diff as a pull-request comment."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.features.diff.comparison import Diff
from graphify.features.diff.views import mermaid, outline, verdict
from graphify.pages.markup import bullets, code

#: GitHub takes 65,536 characters. Bytes are never fewer, and a caller may add a line or two.
MAX_BYTES = 60_000
#: The most lines of each section: the first of these that fits.
_CAPS = (50, 25, 12, 6, 3, 1, 0)
#: An urgent section folds away what is beyond this many lines.
_OPEN_LINES = 10


def comment(diff: Diff, caption: str = "") -> str:
    """Return the Markdown. `caption` says what was compared, and is Markdown itself."""
    mark = {"problems": "❌", "doubts": "⚠️", "clear": "✅"}[verdict.grade(diff)]
    head = [f"{mark} **{verdict.verdict(diff)}**", verdict.summary(diff, code)]
    sections, picture = outline.sections(diff, code), mermaid.picture(diff)
    for cap in _CAPS:
        blocks = [
            *head,
            *(block for s in sections if s.urgent for block in _shown(s, cap)),
            picture,
            *(_folded(s.title, s.lines, cap) for s in sections if not s.urgent),
            caption and f"<sub>{caption}</sub>",
        ]
        text = "\n\n".join(filter(None, blocks))
        if len(text.encode()) <= MAX_BYTES:
            break
    return text


def _shown(section: outline.Section, cap: int) -> Iterator[str]:
    first, rest = section.lines[: min(cap, _OPEN_LINES)], section.lines[min(cap, _OPEN_LINES) :]
    yield f"**{section.title}**"
    yield _list(first, cap)
    if rest:
        yield _folded(f"{len(rest):,} more", rest, cap)


def _folded(title: str, lines: list[str], cap: int) -> str:
    return f"<details><summary>{title}</summary>\n\n{_list(lines, cap)}\n\n</details>"


def _list(lines: list[str], cap: int) -> str:
    return "\n".join(bullets((line.replace("\n", "\n  - ") for line in lines[:cap]), len(lines)))
