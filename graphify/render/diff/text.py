"""A diff for a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.analysis.diff import Diff
from graphify.render.diff import outline
from graphify.render.markup import printable


def lines(diff: Diff) -> Iterator[str]:
    yield outline.verdict(diff)
    if summary := outline.summary(diff):
        yield summary
    for section in outline.sections(diff, printable):
        yield ""
        yield section.title
        yield from ("  " + line.replace("\n", "\n    ") for line in section.lines)
