"""The report's knowledge gaps: unused symbols, isolated files and unknown references."""

from __future__ import annotations

from collections import Counter
from itertools import filterfalse
from typing import NamedTuple

from graphify.model import ids, kinds
from graphify.model.graph import AMBIGUOUS, EXTERNAL, OWNERSHIP, Edge, Node
from graphify.query.network import Network, is_prose

_STANDALONE = frozenset({"function", "class", "struct", "enum", "trait", "interface"})


class Gaps(NamedTuple):
    """Tests are left out of all of these."""

    #: Top-level functions and types that nothing is known to use or may use, the longest first.
    unused: list[Node]
    #: Files that declare functions or types, yet have no edge to or from another file.
    isolated: list[str]
    #: Path -> how many of its references are unknown, the most first.
    blind_files: list[tuple[str, int]]
    #: The same by name, for the names that the project declares.
    blind_names: list[tuple[str, int]]


def gaps(network: Network) -> Gaps:
    used: set[str] = set()
    joined: set[str] = set()
    unknown: set[str] = set()
    blind_files: Counter[str] = Counter()
    blind_names: Counter[str] = Counter()
    declared = {node.name for node in network.nodes.values() if node.kind in kinds.ROUTINES}
    for file in filterfalse(is_prose, network.files):
        for edge in file.edges:
            if edge.relation not in OWNERSHIP and edge.source != edge.target:
                used.add(edge.target)
                if edge.context == "decorator":  # A decorator may register it.
                    used.add(edge.source)
                if (other := network.paths[edge.target]) and other != file.path:
                    joined.update((file.path, other))
        for use in file.unresolved:
            unknown.add(use.name)
            if use.reason != EXTERNAL and file.path not in network.tests:
                blind_files[file.path] += len(use.lines)
                blind_names[use.name] += len(use.lines) if use.name in declared else 0
    used |= {_outermost(id) for id in used}
    symbols = [
        node
        for id, node in network.nodes.items()
        if node.kind in _STANDALONE
        and network.paths[id] not in network.tests
        and not node.name.startswith("__")
    ]
    unused = [
        node
        for node in symbols
        if node.id not in used and node.name not in unknown and _outermost(node.id) == node.id
    ]
    return Gaps(
        sorted(unused, key=lambda node: (node.line - node.end_line, node.id)),
        sorted({network.paths[node.id] for node in symbols} - joined),
        _ranked(blind_files),
        _ranked(blind_names),
    )


def ambiguous_edges(network: Network) -> list[tuple[str, Edge]]:
    """Return (path, edge) for each edge to one of several candidates, those of tests last."""
    found = [(f.path, edge) for f in network.files for edge in f.edges if edge.score <= AMBIGUOUS]
    return sorted(found, key=lambda item: item[0] in network.tests)


def _outermost(id: str) -> str:
    path, qualified = ids.split_id(id)
    return ids.node_id(path, qualified.partition(".")[0])


def _ranked(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted((+counts).items(), key=lambda item: (-item[1], item[0]))
