"""Fitting the lines of an answer into a number of tokens."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby

BUDGET = 2000
CHARACTERS_PER_TOKEN = 4

_ITEM = re.compile(r"- |<?--| |\d+\. ")
#: Every list shows this many of its items before any shows more.
_FIRST = 3


def size(lines: Iterable[str]) -> int:
    """Count the characters that printing these lines takes."""
    return sum(len(line) + 1 for line in lines)


def within(lines: list[str], budget: int, option: str = "--budget") -> list[str]:
    """Leave out what the budget has no room for, and say that `option` brings it back."""
    room = budget * CHARACTERS_PER_TOKEN
    if size(lines) <= room:
        return lines
    shortened = _shortened(lines, room, f"and {{:,}} more; raise {option}.")
    return _cut(shortened, room, f"Cut; raise {option}.")


def _shortened(lines: list[str], room: int, left_out: str) -> list[str]:
    """Shorten the lists alone, so that headings, counts and warnings stay."""
    runs = [(listed, [*run]) for listed, run in groupby(lines, lambda s: bool(_ITEM.match(s)))]

    def first(run: list[str], count: int) -> list[str]:
        return run[:count] + ([left_out.format(len(run) - count)] if count < len(run) else [])

    counts = [0 if listed else len(run) for listed, run in runs]
    room -= sum(size(first(run, count)) for (_, run), count in zip(runs, counts, strict=True))
    for most in (*range(1, _FIRST + 1), len(lines)):
        for place, (_, run) in enumerate(runs):
            while counts[place] < min(most, len(run)) and len(run[counts[place]]) < room:
                room -= len(run[counts[place]]) + 1
                counts[place] += 1
    return [line for (_, run), n in zip(runs, counts, strict=True) for line in first(run, n)]


def _cut(lines: list[str], room: int, notice: str) -> list[str]:
    if size(lines) <= room:
        return lines
    kept = []
    left = room - len(notice)
    for line in lines:
        if (left := left - len(line) - 1) < 0:
            break
        kept.append(line)
    return [*kept, notice[:room]]
