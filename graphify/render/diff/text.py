"""A diff for a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.analysis.diff import Diff
from graphify.render.diff import outline, verdict
from graphify.render.markup import printable


def lines(diff: Diff) -> Iterator[str]:
    yield verdict.verdict(diff)
    if summary := verdict.summary(diff, printable):
        yield summary
    for section in outline.sections(diff, printable):
        yield ""
        yield section.title
        yield from ("  " + line.replace("\n", "\n    ") for line in section.lines)
