"""The size and make-up of a graph."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from graphify.model.graph import confidence
from graphify.query.coverage import Coverage, coverage
from graphify.query.graph import Graph


class Stats(NamedTuple):
    files: int
    #: With the outside packages, as in graph.json.
    nodes: int
    edges: int
    #: Each counts files, nodes or edges, the commonest first.
    languages: dict[str, int]
    node_kinds: dict[str, int]
    relations: dict[str, int]
    confidence: dict[str, int]
    #: Use sites by where they lead. Empty for a bare graph.json.
    references: dict[str, int]
    coverage: Coverage
    #: How many there are, if that is known already.
    communities: int | None = None


def stats(graph: Graph) -> Stats:
    counts = graph.counts()
    kinds = Counter({"package": counts.packages})
    relations: Counter[str] = Counter()
    levels: Counter[str] = Counter()
    for file in graph.graphs():
        kinds.update(node.kind for node in file.nodes)
        relations.update(edge.relation for edge in file.edges)
        levels.update(confidence(edge.score) for edge in file.edges)
    languages = Counter(file.language for file in graph.files() if file.nodes and file.language)
    sites = {"resolved": counts.resolved, "external": counts.external, "unknown": counts.unknown}
    return Stats(
        counts.files,
        counts.nodes + counts.packages,
        counts.edges,
        _ranked(languages),
        _ranked(kinds),
        _ranked(relations),
        _ranked(levels),
        sites if graph.complete else {},
        coverage(graph),
    )


def _ranked(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted((+counts).items(), key=lambda item: (-item[1], item[0])))
