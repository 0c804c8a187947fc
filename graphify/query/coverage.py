"""The files that an answer cannot speak for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from graphify.query.graph import Graph


class Coverage(NamedTuple):
    #: Path -> reason.
    skipped: Mapping[str, str]
    partial: Mapping[str, str]
    #: Extension -> how many such files have no language, the commonest first.
    unsupported: Mapping[str, int]
    #: False if the graph does not record any of this.
    known: bool = True


def coverage(graph: Graph) -> Coverage:
    problems = graph.problems().items()
    return Coverage(
        {path: reason for path, (status, reason) in problems if status != "partial"},
        {path: reason for path, (status, reason) in problems if status == "partial"},
        dict(sorted(graph.unsupported().items(), key=lambda item: (-item[1], item[0]))),
        graph.complete,
    )
