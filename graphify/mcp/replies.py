"""From the lines that a command would print to the text of a reply."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby

from graphify.features.ask.search_text import CHARACTERS_PER_TOKEN, size
from graphify.model.text import one_line
from graphify.pages.markup import printable

#: How a line ends where it names a flag -> the same advice for the caller of a tool.
_ADVICE = {
    "Raise --budget to see them.": "Raise token_budget.",
    "which --all lists.": "which get_neighbors lists.",
    "which --json lists.": "which find_symbol lists.",
    "raise --top to see them.": "raise limit to see them.",
    "use --undirected to follow edges backwards too.": "set undirected to follow edges backwards.",
    "its sites, or use --json.": "its sites.",
}
_ITEM = re.compile(r"- |<?--| ")
#: Every list shows this many of its items before any shows more.
_FIRST = 3
_LEFT_OUT = "and {:,} more; raise token_budget."
_CUT = "Cut; raise token_budget."


def reply(lines: Iterable[str], budget: int | None = None) -> str:
    """Join the lines, within a number of tokens if one is given."""
    shown = [printable(one_line(_advised(line))) for line in lines]
    if budget is not None and size(shown) > (room := budget * CHARACTERS_PER_TOKEN):
        shown = _cut(_shortened(shown, room), room)
    return "\n".join(shown)


def verbatim(text: str) -> str:
    """Return a file's text with its line breaks and tabs, and other controls spelt out."""
    return re.sub(r"[^\n\t]+", lambda found: printable(found[0]), text)


def _advised(line: str) -> str:
    for ending, advice in _ADVICE.items():
        if line.endswith(ending):
            return line.removesuffix(ending) + advice
    return line


def _shortened(lines: list[str], room: int) -> list[str]:
    """Shorten the lists alone, so that headings, counts and warnings stay."""
    runs = [(listed, [*run]) for listed, run in groupby(lines, lambda s: bool(_ITEM.match(s)))]

    def first(run: list[str], count: int) -> list[str]:
        return run[:count] + ([_LEFT_OUT.format(len(run) - count)] if count < len(run) else [])

    counts = [0 if listed else len(run) for listed, run in runs]
    room -= sum(size(first(run, count)) for (_, run), count in zip(runs, counts, strict=True))
    for most in (*range(1, _FIRST + 1), len(lines)):
        for place, (_, run) in enumerate(runs):
            while counts[place] < min(most, len(run)) and len(run[counts[place]]) < room:
                room -= len(run[counts[place]]) + 1
                counts[place] += 1
    return [line for (_, run), n in zip(runs, counts, strict=True) for line in first(run, n)]


def _cut(lines: list[str], room: int) -> list[str]:
    if size(lines) <= room:
        return lines
    kept = []
    left = room - len(_CUT)
    for line in lines:
        if (left := left - len(line) - 1) < 0:
            break
        kept.append(line)
    return [*kept, _CUT[:room]]
