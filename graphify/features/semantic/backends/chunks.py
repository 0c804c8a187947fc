"""Cutting a text into stretches that each fit one request."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphify.features.semantic.backends.protocol import estimate

#: Where to cut, the best first: before a heading, a paragraph, a line, a sentence, a word.
_BREAKS = tuple(map(re.compile, (r"\n(?=#{1,6} )", r"\n\s*\n", r"\n", r"[.!?]\s|。", r"\s")))
#: No token stands for more characters than this, as `estimate` counts.
_WIDEST = 4


class Span(NamedTuple):
    """Offsets into a text. An image is the one span (0, 0)."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def cut(text: str, span: Span, budget: int) -> Iterator[Span]:
    """Split a span into spans of at most `budget` tokens, and drop the blank ones."""
    start = span.start
    while start < span.end:
        end = min(span.end, start + budget * _WIDEST)
        while end > start + 1 and (tokens := estimate(text[start:end])) > budget:
            end = start + max(1, (end - start) * budget // tokens)
        if end < span.end:
            end = _last_break(text, (start + end + 1) // 2, end)
        if text[start:end].strip():
            yield Span(start, end)
        start = end


def halves(text: str, span: Span) -> list[Span]:
    third = (span.end - span.start) // 3
    middle = _last_break(text, span.start + third, span.end - third)
    both = (Span(span.start, middle), Span(middle, span.end))
    return [half for half in both if half.of(text).strip()]


def gaps(text: str, done: Iterable[Span]) -> Iterator[Span]:
    """Yield the parts of a text that no finished span covers."""
    start = 0
    for span in (*sorted(done), Span(len(text), len(text))):
        if span.start > start:
            yield Span(start, span.start)
        start = max(start, span.end)


def _last_break(text: str, low: int, high: int) -> int:
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, low, high)]:
            return ends[-1]
    return high
