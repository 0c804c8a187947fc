"""How a run gets to some symbols: the routes and jobs that lead there, and the tests."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graphify.model import kinds
from graphify.model.graph import IMPORTING, OWNERSHIP, Edge, Node
from graphify.query.dispatch import counterparts
from graphify.query.graph import Graph, nodes_by_id
from graphify.query.testing import Tests

_DEEPEST = 6
#: How many symbols are followed at each step. A popular one is reached from everywhere.
_WIDEST = 40
#: The contexts of the edges by which a framework runs a job or a listener.
_QUEUES = frozenset({"activejob", "celery", "laravel", "sidekiq", "signal"})

#: Each node uses the next, and the last is one of the symbols.
Chain = tuple[Node, ...]


class Approaches(NamedTuple):
    """Each list has the shortest chains first."""

    routes: list[Chain]
    #: These start at the job or the listener.
    jobs: list[Chain]
    tests: list[Chain]
    #: False if there were too many ways to follow them all.
    is_complete: bool


def approaches(graph: Graph, symbols: Sequence[Node], tests: Tests) -> Approaches:
    found = Approaches([], [], [], True)
    frontier: dict[str, Chain] = {node.id: (node,) for node in symbols}
    found.routes.extend(chain for chain in frontier.values() if chain[0].kind == "route")
    seen = set(frontier)
    for _ in range(_DEEPEST):
        if not frontier:
            break
        frontier |= _overridden(graph, frontier.values())
        edges = [edge for _, edge in graph.incoming(frontier) if _runs(edge)]
        jobs = {e.target for e in edges if e.relation == "indirect_call" and e.context in _QUEUES}
        found.jobs.extend(frontier[id] for id in sorted(jobs))
        users = nodes_by_id(graph, {edge.source for edge in edges} - seen)
        chains = {
            e.source: (users[e.source], *frontier[e.target]) for e in edges if e.source in users
        }
        seen.update(users)
        onward = []
        for id, chain in chains.items():
            if chain[0].is_prose:
                continue
            if id in tests:
                found.tests.append(chain)
                continue
            if chain[0].kind == "route":
                found.routes.append(chain)
            if chain[0].kind != "file":
                onward.append((id, chain))
        if len(onward) > _WIDEST:
            found = found._replace(is_complete=False)
        frontier = dict(onward[:_WIDEST])
    return found._replace(is_complete=False) if frontier else found


def _runs(edge: Edge) -> bool:
    is_type = edge.context.endswith("_type")
    return edge.relation not in OWNERSHIP and edge.relation not in IMPORTING and not is_type


def _overridden(graph: Graph, chains: Iterable[Chain]) -> dict[str, Chain]:
    """A call of a base's method may arrive at its override."""
    return {
        other.node.id: chain
        for chain in chains
        if chain[0].kind in kinds.MEMBERS
        for other in counterparts(graph, chain[0])
        if other.role == "base"
    }
