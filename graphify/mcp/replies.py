"""From the lines that a command would print to the text of a reply."""

from __future__ import annotations

import re
from collections.abc import Iterable

from graphify.features.ask.budget import within
from graphify.model.text import one_line
from graphify.pages.markup import printable

#: How a line ends where it names a flag -> the same advice for the caller of a tool.
_ADVICE = {
    "Raise --budget to see them.": "Raise token_budget.",
    "which --all lists.": "which get_neighbors lists.",
    "which --json lists.": "which find_symbol lists.",
    "raise --top to see them.": "raise limit to see them.",
    "use --undirected to follow edges backwards too.": "set undirected to follow edges backwards.",
}


def reply(lines: Iterable[str], budget: int | None = None) -> str:
    """Join the lines, within a number of tokens if one is given."""
    shown = [printable(one_line(_advised(line))) for line in lines]
    return "\n".join(shown if budget is None else within(shown, budget, "token_budget"))


def verbatim(text: str) -> str:
    """Return a file's text with its line breaks and tabs, and other controls spelt out."""
    return re.sub(r"[^\n\t]+", lambda found: printable(found[0]), text)


def _advised(line: str) -> str:
    for ending, advice in _ADVICE.items():
        if line.endswith(ending):
            return line.removesuffix(ending) + advice
    return line
