"""A diff for a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.features.diff.comparison import Diff
from graphify.features.diff.views import outline, verdict
from graphify.pages.markup import printable


def lines(diff: Diff) -> Iterator[str]:
    yield verdict.verdict(diff)
    if summary := verdict.summary(diff, printable):
        yield summary
    for section in outline.sections(diff, printable):
        yield ""
        yield section.title
        yield from ("  " + line.replace("\n", "\n    ") for line in section.lines)
