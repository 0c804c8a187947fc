"""The most connected symbols."""

from __future__ import annotations

from typing import NamedTuple

from graphify.model.graph import Node
from graphify.query.network import Network


class Hub(NamedTuple):
    node: Node
    degree: int


def god_nodes(network: Network, top: int = 10) -> list[Hub]:
    """Return the symbols with the most edges. Files, packages, tests and documents aside."""
    found = [
        Hub(node, degree)
        for id, degree in network.degrees.items()
        if (node := network.nodes[id]).kind not in ("file", "package")
        and not node.is_prose
        and (path := network.paths[id])
        and path not in network.tests
    ]
    return sorted(found, key=lambda hub: (-hub.degree, hub.node.id))[:top]
