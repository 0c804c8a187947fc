"""One node and all that touches it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from graphify.features.ask.rationale import Rationale
from graphify.features.memory.marks import NO_LESSONS, Lessons
from graphify.model import ids
from graphify.model.graph import EXTERNAL, OWNERSHIP, Edge, Node, Unresolved
from graphify.model.roles import is_test
from graphify.query.coverage import unread_folders
from graphify.query.graph import Graph, nodes_by_id


class Link(NamedTuple):
    """An edge, seen from one end. `node` is the other."""

    node: Node
    outgoing: bool
    #: The file that holds the edge's lines.
    path: str
    edge: Edge


class Explanation(NamedTuple):
    subject: Node
    #: Outgoing, then incoming. In each, uses come before ownership, then tests, then documents.
    links: list[Link]
    #: The node's own references that could not be resolved.
    unknown: list[Unresolved]
    #: How many unresolved use sites have the node's name.
    possible: int
    #: Number and name, if they are known already.
    community: tuple[int, str] | None = None
    #: What working memory says of the nodes in this answer.
    lessons: Lessons = NO_LESSONS
    #: Empty too if no source file was at hand.
    rationale: Sequence[Rationale] = ()
    #: The folders that were not read, such as submodules, and why.
    unread: Mapping[str, str] = MappingProxyType({})


def explain(graph: Graph, subject: Node) -> Explanation:
    ends = [(edge.target, True, path, edge) for path, edge in graph.outgoing([subject.id])]
    ends += [(edge.source, False, path, edge) for path, edge in graph.incoming([subject.id])]
    nodes = nodes_by_id(graph, (end[0] for end in ends))
    links = [Link(nodes[id], outgoing, path, edge) for id, outgoing, path, edge in ends]
    unknown = [
        use
        for file in graph.graphs([ids.split_id(subject.id)[0]])
        for use in file.unresolved
        if use.source == subject.id and use.reason != EXTERNAL
    ]
    possible = sum(len(use.lines) for _, use in graph.unresolved(subject.name))
    links.sort(key=_order)
    return Explanation(subject, links, unknown, possible, unread=unread_folders(graph))


def _order(link: Link) -> tuple[object, ...]:
    owns = link.edge.relation in OWNERSHIP
    aside = (link.node.is_prose, is_test(link.path), owns)
    return not link.outgoing, aside, link.path, link.edge.lines, link.edge
