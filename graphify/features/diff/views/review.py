"""All that the comment says, as data for the page: each name leads to its node and its source."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from graphify.features.diff.comparison import Diff
from graphify.features.diff.views import outline, verdict
from graphify.features.diff.views.excerpts import Excerpt, Excerpts
from graphify.features.diff.views.outline import Citation
from graphify.model.ids import split_id
from graphify.pages.markup import printable

#: The most excerpts of a page. Problems come first, and so get theirs.
_MOST_EXCERPTS = 1000
#: A quoted name is a number between two of these until its line is taken apart.
_FENCE = "\0"


def review(diff: Diff, excerpts: Excerpts, drawn: Container[str]) -> dict[str, Any]:
    """`drawn` holds the ids that the picture has."""
    writer = _Writer(excerpts, drawn)
    sections = [
        {"title": title, "urgent": urgent, "rows": [*map(writer.row, lines)]}
        for title, lines, urgent in outline.sections(diff, writer.quote, writer.quote)
    ]
    return {
        "grade": verdict.grade(diff),
        "verdict": verdict.verdict(diff),
        "summary": writer.row(verdict.summary(diff, writer.quote))["pieces"],
        "sections": sections,
        "excerpts": [excerpt._asdict() for excerpt in writer.excerpts],
        "isCut": len(writer.excerpts) >= _MOST_EXCERPTS,
        "was": {pair.new.id: pair.old.id for pair in diff.moved},
    }


class _Writer:
    def __init__(self, excerpts: Excerpts, drawn: Container[str]) -> None:
        self._source, self._drawn = excerpts, drawn
        self._numbers: dict[tuple[str, Citation | None], int] = {}
        self._quoted: list[tuple[str, Citation | None]] = []
        self.excerpts: dict[Excerpt, int] = {}

    def quote(self, text: str, citation: Citation | None = None) -> str:
        if (text, citation) not in self._numbers:
            self._numbers[text, citation] = len(self._quoted)
            self._quoted.append((text, citation))
        return f"{_FENCE}{self._numbers[text, citation]}{_FENCE}"

    def row(self, line: str) -> dict[str, Any]:
        """A piece is prose, or a name with the id of its node, or "" if it has none."""
        pieces: list[str | tuple[str, str]] = []
        cited: list[Citation] = []
        for n, piece in enumerate(line.split(_FENCE)):
            if n % 2:
                text, citation = self._quoted[int(piece)]
                cited += [citation] if citation else []
                pieces.append((printable(text), self._node(citation.id) if citation else ""))
            elif piece:
                pieces.append(piece)
        return {"pieces": pieces, "excerpts": self._excerpts(cited)}

    def _node(self, id: str) -> str:
        return next((each for each in (id, split_id(id)[0]) if each in self._drawn), "")

    def _excerpts(self, cited: list[Citation]) -> list[int]:
        """A row that starts with a file and goes on to symbols needs only the symbols' source."""
        if len(self.excerpts) >= _MOST_EXCERPTS:
            return []
        symbols = [each for each in cited if split_id(each.id)[1] or each.lines]
        found: list[Excerpt] = []
        for id, path, lines, cause in symbols or cited:
            found += self._source.at(path, lines) if lines else self._source.of(id)
            found += self._source.of(cause)
        return [self.excerpts.setdefault(each, len(self.excerpts)) for each in dict.fromkeys(found)]
