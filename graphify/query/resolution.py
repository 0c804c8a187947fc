"""How much of each language's code the graph understood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from graphify.model.graph import EXTERNAL, Unresolved
from graphify.query.graph import Graph
from graphify.store import FileInfo


class Resolution(NamedTuple):
    """One language's files, and its use sites by where they lead."""

    language: str
    files: int
    resolved: int
    external: int
    unknown: int
    #: Path -> reason.
    skipped: dict[str, str]
    partial: dict[str, str]

    @property
    def references(self) -> int:
        return self.resolved + self.external + self.unknown

    def share(self, count: int) -> float | None:
        return round(count / self.references, 4) if self.references else None


def by_language(files: Iterable[FileInfo]) -> list[Resolution]:
    """Sum up the files that have a node or a problem, the language with most references first."""
    groups: dict[str, list[FileInfo]] = {}
    for file in files:
        if file.nodes or file.problem:
            groups.setdefault(file.language or "other", []).append(file)
    rows = [
        Resolution(
            language,
            len(group),
            sum(file.resolved for file in group),
            sum(file.external for file in group),
            sum(file.unknown for file in group),
            {file.path: file.problem for file in group if file.status == "skipped"},
            {file.path: file.problem for file in group if file.status == "partial"},
        )
        for language, group in groups.items()
    ]
    return sorted(rows, key=lambda row: (-row.references, row.language))


def unknown_references(store: Graph) -> list[tuple[str, Unresolved]]:
    """Return (path, use) for each reference that may lead into the project but has no edge."""
    return [
        (graph.path, use)
        for graph in store.graphs()
        for use in sorted(graph.unresolved, key=lambda use: use.lines)
        if use.reason != EXTERNAL
    ]


def commonest_reasons(uses: Iterable[tuple[str, Unresolved]]) -> list[tuple[str, int]]:
    reasons: Counter[str] = Counter()
    for _, use in uses:
        reasons[use.reason] += len(use.lines)
    return sorted(reasons.items(), key=lambda item: (-item[1], item[0]))
