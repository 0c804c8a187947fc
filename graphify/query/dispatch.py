"""The methods that can stand in for one another: overrides, and what they override."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphify.languages.registry import language_of
from graphify.model import ids
from graphify.model.graph import OWNERSHIP, SUBTYPING, Node
from graphify.query.graph import Graph, nodes_by_id
from graphify.query.matching import owner_id
from graphify.query.variants import variants

_VIRTUAL = ("method", "property")
_STATIC = re.compile(r"^[^(]*\b(?:static |class (?:func|var) |def self\.)")


class Counterpart(NamedTuple):
    node: Node
    #: `base` if it is a supertype's method, `override`, or `variant` for another configuration's.
    role: str
    #: False if only the names of the methods say that the type satisfies the interface.
    declared: bool = True


def counterparts(graph: Graph, method: Node) -> list[Counterpart]:
    """Return a method's or a field's namesakes in the supertypes and subtypes of its owner."""
    if method.kind == "field":
        return _field_counterparts(graph, method)
    others = [Counterpart(node, "variant") for node in variants(graph, method)]
    if method.kind not in _VIRTUAL or others:
        return others
    namesakes = {
        node.id: node
        for node in graph.nodes_named(method.name)
        if node.name == method.name and node.id != method.id and node.kind in _VIRTUAL
        if _is_static(node) == _is_static(method)
    }
    if not namesakes or not (owners := set(_owners(graph, [method.id]).values())):
        return []
    above, below = relatives(graph, owners, upwards=True), relatives(graph, owners, upwards=False)
    found = {
        edge.target: Counterpart(namesakes[edge.target], role)
        for role, types in (("override", below), ("base", above))
        for _, edge in graph.outgoing(types)
        if edge.relation in OWNERSHIP and edge.target in namesakes
    }
    if _is_structural(method):
        rest = {id: n for id, n in namesakes.items() if id not in found and _is_structural(n)}
        found.update((other.node.id, other) for other in _by_shape(graph, min(owners), rest))
    return sorted(found.values())


def _field_counterparts(graph: Graph, field: Node) -> list[Counterpart]:
    namesakes = {owner_id(n): n for n in graph.fields_named(field.name) if n.name == field.name}
    return sorted(
        Counterpart(namesakes[type], role)
        for role in (("base", "override") if len(namesakes) > 1 else ())
        for type in relatives(graph, {owner_id(field)}, role == "base") & namesakes.keys()
    )


def _is_static(method: Node) -> bool:
    return _STATIC.search(method.signature) is not None


def _is_structural(node: Node) -> bool:
    language = language_of(ids.split_id(node.id)[0])
    return language is not None and language.implicit_interfaces


def _by_shape(graph: Graph, owner: str, namesakes: dict[str, Node]) -> Iterator[Counterpart]:
    """Pair an interface with each type that has methods of all its names."""
    holders = _owners(graph, namesakes)
    types = nodes_by_id(graph, {owner, *holders.values()})
    own = _method_names(graph, owner)
    for id, holder in holders.items():
        if types[holder].kind == "interface" and _method_names(graph, holder) <= own:
            yield Counterpart(namesakes[id], "base", declared=False)
        elif types[owner].kind == "interface" and own <= _method_names(graph, holder):
            yield Counterpart(namesakes[id], "override", declared=False)


def _method_names(graph: Graph, type: str) -> set[str]:
    edges = graph.outgoing({type} | relatives(graph, {type}, upwards=True))
    members = nodes_by_id(graph, {e.target for _, e in edges if e.relation in OWNERSHIP})
    return {node.name for node in members.values() if node.kind in _VIRTUAL}


def _owners(graph: Graph, members: Iterable[str]) -> dict[str, str]:
    edges = (edge for _, edge in graph.incoming(members) if edge.relation in OWNERSHIP)
    return {edge.target: edge.source for edge in edges if ids.split_id(edge.source)[1]}


def relatives(graph: Graph, types: set[str], upwards: bool) -> set[str]:
    """Return all supertypes, or all subtypes."""
    seen, frontier = set(types), types
    while frontier:
        edges = graph.outgoing(frontier) if upwards else graph.incoming(frontier)
        ends = {e.target if upwards else e.source for _, e in edges if e.relation in SUBTYPING}
        frontier = ends - seen
        seen |= frontier
    return seen - types
