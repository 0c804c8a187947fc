"""A shortest chain of edges between two nodes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from graphify.features.ask.explain import Link
from graphify.features.memory.marks import NO_LESSONS, Lessons
from graphify.model import ids
from graphify.model.graph import Edge, Node
from graphify.query.coverage import unread_folders
from graphify.query.graph import Graph, nodes_by_id

#: Node id -> the next id towards where the search began, and the edge to it after its path.
_Trail = dict[str, tuple[str, str, Edge] | None]


class Route(NamedTuple):
    source: Node
    target: Node
    undirected: bool
    #: Each leads on to its `node`. None if there is no path.
    hops: list[Link] | None
    #: What working memory says of the nodes in this answer.
    lessons: Lessons = NO_LESSONS
    #: The folders that were not read, such as submodules, and why.
    unread: Mapping[str, str] = MappingProxyType({})


def shortest_path(
    graph: Graph, source: Node, target: Node, undirected: bool = False, max_hops: int | None = None
) -> Route:
    """Search from both ends, always widening the narrower one."""
    trails: tuple[_Trail, _Trail] = ({source.id: None}, {target.id: None})
    frontiers = [{source.id}, {target.id}]
    met, length = frontiers[0] & frontiers[1], 0
    while not met and all(frontiers) and length != max_hops:
        # The uses of a field can only be found from the field.
        from_field = not length and target.kind == "field"
        side = int(from_field or len(frontiers[1]) < len(frontiers[0]))
        reached = set()
        steps = _steps(graph, frontiers[side], undirected or not side, undirected or bool(side))
        for near, far, path, edge in sorted(steps, key=lambda step: (-step[3].score, step)):
            # That two files use one outside package does not connect them.
            if far not in trails[side] and (far in trails[1 - side] or not ids.is_external(far)):
                trails[side][far] = near, path, edge
                reached.add(far)
        frontiers[side], length = reached, length + 1
        met = reached & trails[1 - side].keys()
    # A way through a symbol says more than an equally short one through a file.
    middle = min(met, key=lambda id: (ids.SEPARATOR not in id, id), default="")
    hops = _hops(graph, middle, *trails) if met else None
    return Route(source, target, undirected, hops, unread=unread_folders(graph))


def _steps(
    graph: Graph, frontier: set[str], forwards: bool, backwards: bool
) -> Iterator[tuple[str, str, str, Edge]]:
    if forwards:
        yield from ((e.source, e.target, path, e) for path, e in graph.outgoing(frontier))
    if backwards:
        yield from ((e.target, e.source, path, e) for path, e in graph.incoming(frontier))


def _hops(graph: Graph, middle: str, from_source: _Trail, from_target: _Trail) -> list[Link]:
    chain: list[tuple[str, str, Edge]] = []
    id = middle
    while step := from_source[id]:
        chain.insert(0, (id, step[1], step[2]))
        id = step[0]
    id = middle
    while step := from_target[id]:
        chain.append(step)
        id = step[0]
    nodes = nodes_by_id(graph, (id for id, _, _ in chain))
    return [Link(nodes[id], edge.target == id, path, edge) for id, path, edge in chain]
