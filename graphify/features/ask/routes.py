"""`routes`: each route with its handlers and its callers, as values, as text and as JSON."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from graphify.features.ask import records
from graphify.model import ids, urls
from graphify.model.graph import HANDLES, OWNERSHIP, Edge, Node, confidence
from graphify.model.roles import is_test
from graphify.model.text import count
from graphify.query.graph import Graph

_CALLERS = 3


class Route(NamedTuple):
    node: Node
    handlers: list[str]
    middleware: list[str]
    #: Each request, and each use of the route's name, after the path of its file.
    callers: list[tuple[str, Edge]]

    @property
    def method(self) -> str:
        return self.node.name.partition(" ")[0]

    @property
    def url(self) -> str:
        return self.node.name.partition(" ")[2]


def routes(graph: Graph, part: str = "") -> list[Route]:
    """Return the routes whose name or id holds some text, in the order of their URLs."""
    nodes = [
        n for n in graph.nodes_of_kind("route") if part.casefold() in f"{n.name} {n.id}".casefold()
    ]
    found = {node.id: Route(node, [], [], []) for node in nodes}
    for _, edge in graph.outgoing(found):
        if edge.relation == HANDLES:
            found[edge.source].handlers.append(edge.target)
        elif edge.context == "middleware":
            found[edge.source].middleware.append(edge.target)
    for path, edge in graph.incoming(found):
        if edge.relation not in OWNERSHIP and edge.relation != HANDLES:
            found[edge.target].callers.append((path, edge))
    return sorted(found.values(), key=lambda r: (urls.segments(r.url), r.method, r.node.id))


def lines(found: list[Route]) -> Iterator[str]:
    if not found:
        yield "No route was found. `graphify coverage` names the frameworks that were recognised."
        return
    width = min(max(len(route.url) for route in found), 60)
    for route in found:
        place = f"{ids.split_id(route.node.id)[0]}:L{route.node.line}"
        yield f"{route.method:<7} {route.url:<{width}}  {', '.join(route.handlers) or place}"
        if route.callers:
            yield f"{'':<7} called by {_callers(route.callers)}"
    called = sum(bool(route.callers) for route in found)
    yield f"{count(len(found), 'route')}, of which {called:,} with a known caller."


def record(found: list[Route]) -> dict[str, object]:
    return {
        "routes": [
            {
                **records.node(route.node),
                "method": route.method,
                "url": route.url,
                "handlers": route.handlers,
                "middleware": route.middleware,
                "callers": [_caller(path, edge) for path, edge in route.callers],
            }
            for route in found
        ]
    }


def _callers(callers: list[tuple[str, Edge]]) -> str:
    places: dict[str, set[int]] = defaultdict(set)
    for path, edge in sorted(callers, key=lambda each: (is_test(each[0]), each[0])):
        places[path].update(edge.lines)
    named = [f"{path}:L{min(lines)}" if lines else path for path, lines in places.items()]
    rest = len(named) - _CALLERS
    return ", ".join(named[:_CALLERS]) + (f" and {count(rest, 'more file')}" if rest > 0 else "")


def _caller(path: str, edge: Edge) -> dict[str, object]:
    return {
        "id": edge.source,
        "relation": edge.relation,
        "confidence": confidence(edge.score),
        "source_file": path,
        "lines": edge.lines,
    }
