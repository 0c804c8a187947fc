"""One node and all that touches it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from graphify.features.ask.rationale import Rationale
from graphify.features.memory.marks import NO_LESSONS, Lessons
from graphify.model import ids
from graphify.model.graph import EXTERNAL, EXTRACTED, OWNERSHIP, Edge, FileGraph, Node, Unresolved
from graphify.model.roles import is_test
from graphify.query.coverage import unread_folders
from graphify.query.graph import Graph, nodes_by_id
from graphify.query.matching import owner_id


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
    home = [*graph.graphs([ids.split_id(subject.id)[0]])]
    of_fields = [(file.path, edge) for file in home for edge in _field_edges(file)]
    leaving = [*graph.outgoing([subject.id]), *(u for u in of_fields if u[1].source == subject.id)]
    arriving = [*graph.incoming([subject.id])]
    arriving += (u for u in of_fields if u[1].target == subject.id and u[1].relation in OWNERSHIP)
    ends = [(edge.target, True, path, edge) for path, edge in leaving]
    ends += [(edge.source, False, path, edge) for path, edge in arriving]
    nodes = nodes_by_id(graph, (end[0] for end in ends))
    links = [Link(nodes[id], outgoing, path, edge) for id, outgoing, path, edge in ends]
    followed = {(nodes[e.target].name, line) for _, e in leaving if e.is_flow for line in e.lines}
    unknown = [
        use
        for file in home
        for use in file.unresolved
        if use.source == subject.id and use.reason != EXTERNAL
        if not followed.issuperset((use.name, line) for line in use.lines)
    ]
    possible = sum(len(use.lines) for _, use in graph.unresolved(subject.name))
    links.sort(key=_order)
    return Explanation(subject, links, unknown, possible, unread=unread_folders(graph))


def _field_edges(file: FileGraph) -> Iterator[Edge]:
    """Yield a file's uses of fields, and an edge to each of its own from the type that has it."""
    yield from file.accesses
    for field in file.fields:
        yield Edge(owner_id(field), field.id, "contains", EXTRACTED, "", (field.line,))


def _order(link: Link) -> tuple[object, ...]:
    owns = link.edge.relation in OWNERSHIP
    aside = (link.node.is_prose, is_test(link.path), owns, link.node.kind == "field")
    return not link.outgoing, aside, link.path, link.edge.lines, link.edge
