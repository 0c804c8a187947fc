"""The graph as the pages read it: columns of numbers, deflated. assets/data.js is the other end."""

from __future__ import annotations

import base64
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import orjson

from graphify.model import ids
from graphify.model.graph import OWNERSHIP, confidence
from graphify.pages.atlas import PALETTE, caption, lay_out
from graphify.query.communities import Partition
from graphify.query.network import Network

Mark = Literal["added", "removed", "changed", "affected"]
#: Keyed by a node's id, or an edge's (source, target, relation).
Marks = Mapping[str | tuple[str, str, str], Mark]


def tables(network: Network, marks: Marks) -> dict[str, Any]:
    number = _numbered(network.nodes)
    paths = _numbered([*network.paths.values(), *(file.path for file in network.files)])
    relations = _numbered(sorted({edge.relation for edge in network.edges}))
    nodes = network.nodes.values()
    edges = [edge for file in network.files for edge in file.edges]
    return {
        "paths": [*paths],
        "relations": [*relations],
        "ownership": sorted(OWNERSHIP),
        "confidence": {str(score): confidence(score) for score in sorted({e.score for e in edges})},
        "nodes": {
            "path": [paths[network.paths[id]] for id in number],
            # What follows the path in the id, which is all of it for an outside package.
            "rest": [id.removeprefix(network.paths[id]) for id in number],
            "name": [n.name if n.is_modelled else ids.split_id(n.id)[1] or n.name for n in nodes],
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


def geometry(network: Network, partition: Partition) -> dict[str, Any]:
    atlas, number = lay_out(network, partition), _numbered(network.nodes)
    return {
        "palette": PALETTE,
        "communities": [
            {
                "name": community.name,
                "label": caption(community.name),
                **_point(disc.centre),
                "r": round(disc.radius, 1),
            }
            for community, disc in zip(partition.communities, atlas.communities, strict=True)
        ],
        "parts": [
            {
                "community": part.community,
                **_point(part.disc.centre),
                "r": round(part.disc.radius, 1),
                "members": [number[id] for id in part.places],
                # In tenths, and from the part's centre, where they repeat and so deflate well.
                "offsets": [
                    round(10 * value)
                    for at in part.places.values()
                    for value in ((at - part.disc.centre).real, (at - part.disc.centre).imag)
                ],
            }
            for part in atlas.parts
        ],
    }


def encode(data: Mapping[str, Any]) -> str:
    """Return base64, in which no name from the source can be taken for markup."""
    return base64.b64encode(zlib.compress(orjson.dumps(data), 4)).decode()


def _point(at: complex) -> dict[str, float]:
    return {"x": round(at.real, 1), "y": round(at.imag, 1)}


def _numbered(values: Iterable[str]) -> dict[str, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}
