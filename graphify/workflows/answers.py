"""The answers that need more than the graph: its source files, or its cached communities."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from graphify.model.graph import Node
from graphify.query import affected as dependants
from graphify.query import explain as explanations
from graphify.query import stats as statistics
from graphify.workflows.reader import Reader


def affected(
    reader: Reader, name: str, depth: int = 2, relations: Collection[str] = ()
) -> dependants.Affected:
    read = reader.read if reader.project else None
    return dependants.affected(reader.graph, reader.node(name), depth, relations, read)


def explain(reader: Reader, name: str) -> explanations.Explanation:
    node = reader.node(name)
    answer = explanations.explain(reader.graph, node)
    return answer._replace(community=_communities(reader, [node]).get(node.id))


def stats(reader: Reader) -> statistics.Stats:
    known = _communities(reader, [node for file in reader.graph.graphs() for node in file.nodes])
    count = len({number for number, _ in known.values()})
    return statistics.stats(reader.graph)._replace(communities=count or None)


def _communities(reader: Reader, nodes: list[Node]) -> Mapping[str, tuple[int, str]]:
    from graphify.workflows.clusters import cached_communities

    known: Mapping[str, tuple[int, str]] = getattr(reader.graph, "communities", {})
    return known or cached_communities(reader.project, reader.graph, [node.id for node in nodes])
