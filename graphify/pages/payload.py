"""The graph as the pages read it: columns of numbers, deflated. assets/data.js is the other end."""

from __future__ import annotations

import base64
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import orjson

from graphify.model import ids
from graphify.model.graph import (
    EXTERNAL,
    IMPORTING,
    OWNERSHIP,
    SUBTYPING,
    Node,
    Unresolved,
    confidence,
)
from graphify.pages.atlas import PALETTE, Disc, caption, lay_out, of_product
from graphify.pages.insights import Insights
from graphify.query.communities import Community, Partition
from graphify.query.cycles import import_cycles
from graphify.query.matching import owner_id
from graphify.query.network import Network
from graphify.query.product import PRODUCT, roles
from graphify.query.rules import violation_test

Mark = Literal[
    "broken", "forbidden", "cyclic", "to check", "added", "removed", "changed", "affected"
]
#: Keyed by a node's id, or an edge's (source, target, relation).
Marks = Mapping[str | tuple[str, str, str], Mark]


def tables(network: Network, marks: Marks) -> dict[str, Any]:
    number = _numbered(network.nodes)
    paths, contexts = _paths(network), _numbered(edge.context for edge in network.edges)
    relations = _numbered(sorted({edge.relation for edge in network.edges}))
    nodes = network.nodes.values()
    edges = [edge for file in network.files for edge in file.edges]
    return {
        "paths": [*paths],
        "relations": [*relations],
        "contexts": [*contexts],
        "importing": sorted(IMPORTING),
        "subtyping": sorted(SUBTYPING),
        "ownership": sorted(OWNERSHIP),
        "confidence": {str(score): confidence(score) for score in sorted({e.score for e in edges})},
        "nodes": {
            "path": [paths[network.paths[id]] for id in number],
            # What follows the path in the id, which is all of it for an outside package.
            "rest": [id.removeprefix(network.paths[id]) for id in number],
            "name": [_display_name(n) for n in nodes],
            # The bare name, where it is not what follows the last dot.
            "bare": {
                str(number[n.id]): n.name
                for n in nodes
                if n.kind != "file" and n.name != n.id.rpartition(":")[2].rpartition(".")[2]
            },
            "summary": {str(number[n.id]): n.signature for n in nodes if n.is_modelled},
            "kind": [node.kind for node in nodes],
            "line": [node.line for node in nodes],
            "mark": {
                str(number[key]): mark
                for key, mark in marks.items()
                if isinstance(key, str) and key in number
            },
        },
        "edges": {
            "source": [number[edge.source] for edge in edges],
            "target": [number[edge.target] for edge in edges],
            "relation": [relations[edge.relation] for edge in edges],
            "context": [contexts[edge.context] for edge in edges],
            "score": [edge.score for edge in edges],
            "path": [paths[file.path] for file in network.files for _ in file.edges],
            "lines": [edge.lines for edge in edges],
            "mark": {
                str(n): marks[key]
                for n, edge in enumerate(edges if marks else ())
                if (key := (edge.source, edge.target, edge.relation)) in marks
            },
        },
    }


def _display_name(node: Node) -> str:
    """A route's id lacks its URL's prefix, and a heading's has the headings above it."""
    is_whole = node.is_prose or node.kind == "route"
    return node.name if is_whole else ids.split_id(node.id)[1] or node.name


def geometry(network: Network, partition: Partition, role: Mapping[str, str]) -> dict[str, Any]:
    """Lay out the product alone and then, unless that is all, everything."""
    product, whole = of_product(partition, role), partition.communities
    return {
        "palette": PALETTE,
        "names": [(each.name, caption(each.name)) for each in whole],
        "layouts": [_layout(network, each) for each in (product, whole)[: 1 + (product != whole)]],
    }


def _layout(network: Network, communities: list[Community]) -> dict[str, Any]:
    atlas, number = lay_out(network, communities), _numbered(network.nodes)
    return {
        "communities": [
            {"number": community.id, **_disc(disc)}
            for community, disc in zip(communities, atlas.communities, strict=True)
        ],
        "parts": [
            {"home": part.community, **_disc(part.disc), "all": [number[id] for id in part.members]}
            for part in atlas.parts
        ],
    }


def visible_roles(network: Network, insights: Insights, marks: Marks) -> dict[str, str]:
    """What is marked counts as product, and so does its file, so that no switch hides it."""
    marked = [key if isinstance(key, str) else key[0] for key in marks]
    shown = {*marked, *(network.paths.get(id) for id in marked)}
    found = roles(network, insights.tests)
    return {id: PRODUCT if id in shown else role for id, role in found.items()}


def findings(network: Network, insights: Insights, role: Mapping[str, str]) -> dict[str, Any]:
    number, paths = _numbered(network.nodes), _paths(network)
    edges = [(file.path, edge) for file in network.files for edge in file.edges]
    rules = {str(rule): violation_test(rule) for rule in insights.rules}
    return {
        "role": [role[id] for id in number],
        "entries": [(number[id], kind) for id, kind in insights.entries.items() if id in number],
        "cycles": [
            [(number[path], line) for path, line in zip(cycle.loop, cycle.lines, strict=True)]
            for cycle in import_cycles(network)
            if all(path in number for path in cycle.loop)
        ],
        "forbidden": {
            str(n): rule
            for rule, breaks in rules.items()
            for n, (path, edge) in enumerate(edges)
            if breaks(path, edge) and not network.nodes[edge.source].is_modelled
        },
        "complete": insights.complete,
        "fields": [
            (number[owner], field.name)
            for file in network.files
            for field in file.fields
            if (owner := owner_id(field)) in number
        ],
        "possible": [
            (use.name, number[use.source], use.reason, paths[path], use.lines)
            for path, use in _possible_uses(network)
        ],
    }


def _possible_uses(network: Network) -> Iterator[tuple[str, Unresolved]]:
    """Yield the unresolved uses of the project's names, without the lines that flow explains."""
    names = {node.name for file in network.files for node in (*file.nodes, *file.fields)}
    names |= {node.name.rsplit(".", 1)[0] for file in network.files for node in file.nodes[:1]}
    for file in network.files:
        flows = (edge for edge in file.edges if edge.is_flow)
        explained = {(network.nodes[e.target].name, line) for e in flows for line in e.lines}
        for use in file.unresolved:
            if use.reason != EXTERNAL and use.name in names and use.source in network.nodes:
                lines = tuple(line for line in use.lines if (use.name, line) not in explained)
                if lines:
                    yield file.path, use._replace(lines=lines)


def source_links(network: Network, insights: Insights) -> dict[str, Any]:
    """An editor's address is made in the browser: the page must not tell where it was written."""
    return {
        "forge": insights.forge and insights.forge._asdict(),
        "unpushed": [path for path in _paths(network) if path in insights.unpushed],
        "onDisk": insights.on_disk,
    }


def encode(data: Mapping[str, Any]) -> str:
    """Return base64, in which no name from the source can be taken for markup."""
    return base64.b64encode(zlib.compress(orjson.dumps(data), 4)).decode()


def _disc(disc: Disc) -> dict[str, float]:
    at, radius = disc
    return {"x": round(at.real, 1), "y": round(at.imag, 1), "r": round(radius, 1)}


def _paths(network: Network) -> dict[str, int]:
    return _numbered([*network.paths.values(), *(file.path for file in network.files)])


def _numbered(values: Iterable[str]) -> dict[str, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}
