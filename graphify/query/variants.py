"""A C or C++ function that is defined once for each platform or configuration."""

from __future__ import annotations

from collections import defaultdict

from graphify.languages.registry import language_of
from graphify.model import ids, kinds
from graphify.model.graph import AMBIGUOUS, Node
from graphify.query.graph import Graph


def variants(graph: Graph, function: Node) -> list[Node]:
    """Return the other definitions that a use of this function may mean.

    Namesakes that no use leaves in doubt, such as two files' static functions, are not variants.
    """
    path, qualified = ids.split_id(function.id)
    language = language_of(path)
    if function.kind not in kinds.FUNCTIONS or not language or language.folder != "cfamily":
        return []
    named = graph.nodes_named(function.name)
    namesakes = {node.id: node for node in named if ids.split_id(node.id)[1] == qualified}
    choices: dict[tuple[str, tuple[int, ...]], set[str]] = defaultdict(set)
    for _, edge in graph.incoming(namesakes) if len(namesakes) > 1 else ():
        if edge.score == AMBIGUOUS:
            choices[edge.source, edge.lines].add(edge.target)
    found = {id for targets in choices.values() if function.id in targets for id in targets}
    return [namesakes[id] for id in sorted(found - {function.id})]


def one_function(graph: Graph, nodes: list[Node]) -> Node | None:
    """Return the longest of some definitions, if they are all variants of it."""
    longest = max(nodes, key=lambda node: node.end_line - node.line)
    others = {node.id for node in nodes} - {longest.id}
    return longest if others <= {node.id for node in variants(graph, longest)} else None
