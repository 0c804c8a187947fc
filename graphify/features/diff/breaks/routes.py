"""A request whose route was removed, was given another URL, or is no longer mounted."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.features.diff.breaks.findings import MOVED, REMOVED, UNREACHABLE, Finding
from graphify.features.diff.sides import Sides
from graphify.model import urls
from graphify.model.graph import AMBIGUOUS, REQUESTS, UNKNOWN_ROUTE, UNMOUNTED, Edge, FileGraph


def unanswered(sides: Sides) -> Iterator[Finding]:
    for file in sides.head.files.values():
        before = sides.base.file(sides.then(file.path)).edges
        for edge in before:
            if edge.relation == REQUESTS and edge.score > AMBIGUOUS and edge.context != UNMOUNTED:
                yield from _lost(sides, file, edge)


def _lost(sides: Sides, file: FileGraph, old: Edge) -> Iterator[Finding]:
    source, route = sides.now(old.source), sides.base.node(old.target)
    method, _, template = route.name.partition(" ")
    now = sides.head.find(sides.now(route.id))
    for edge in file.edges:
        if (edge.source, edge.target, edge.context) == (source, sides.now(route.id), UNMOUNTED):
            use = (file.path, edge.lines, source, route.id, route.name, REQUESTS)
            yield Finding(*use, UNREACHABLE, detail="is no longer mounted")
    for miss in file.unresolved:
        if miss.source == source and miss.reason == UNKNOWN_ROUTE:
            verb, _, url = miss.name.partition(" ")
            is_same_method = verb == method or urls.ANY in (verb, method)
            if is_same_method and urls.Request.of(url)._replace(is_open=True).fit(template):
                use = (file.path, miss.lines, source, route.id, miss.name, REQUESTS)
                if now is None:
                    yield Finding(*use, REMOVED)
                else:
                    yield Finding(*use, MOVED, now.id, f"is now `{now.name}`")
