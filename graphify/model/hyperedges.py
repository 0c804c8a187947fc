"""Groups of three or more nodes.

Within the graph, one is a node with an edge to each member, so every walk and picture follows it.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from graphify.model.graph import Edge, FileGraph, Node

KIND = "hyperedge"
#: The relation from the group to a member. The edge's context is the group's own relation.
MEMBER = "has_member"
SMALLEST = 3


class Group(NamedTuple):
    node: Node
    #: Sorted ids.
    members: list[str]
    relation: str
    #: That of its least certain member.
    score: int


def groups(file: FileGraph) -> list[Group]:
    """Return a file's hyperedges, sorted by id."""
    hubs = [node for node in file.nodes if node.kind == KIND]
    held: dict[str, list[Edge]] = defaultdict(list)
    for edge in file.edges if hubs else ():
        if edge.relation == MEMBER:
            held[edge.source].append(edge)
    return [
        Group(node, [e.target for e in edges], edges[0].context, min(e.score for e in edges))
        for node in hubs
        if len(edges := held[node.id]) >= SMALLEST
    ]


def drop_incomplete(file: FileGraph) -> FileGraph:
    """Drop the hyperedges that have too few resolved members."""
    broken = {node.id for node in file.nodes if node.kind == KIND}
    if broken and (broken := broken - {group.node.id for group in groups(file)}):
        nodes = [node for node in file.nodes if node.id not in broken]
        edges = [edge for edge in file.edges if broken.isdisjoint(edge[:2])]
        return file._replace(nodes=nodes, edges=edges)
    return file
