"""The unused symbols: no edge leads to them, nothing outside could, and no text names them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import OWNERSHIP, Node
from graphify.query.graph import nodes_by_id
from graphify.query.mentions import Read, may_hold_code
from graphify.query.testing import Tests
from graphify.query.unused.libraries import LANGUAGES
from graphify.query.unused.reach import Reach
from graphify.query.unused.spelling import unspelled
from graphify.store import GraphStore

_KINDS = ("function", "method", "property", "class", "struct", "enum", "interface", "type")
#: Code that is not the project's to delete, or that is there to be read or run by hand.
_KEPT = re.compile(
    r"(?i)(^|/)(vendor|third[_-]?party|_*generated_*|migrations?|examples?|samples?|docs?)/"
    r"|[._](pb2?(_grpc)?|generated|gen|g|designer|stories|d)\.\w+$|\.pyi$"
)


class Unused(NamedTuple):
    #: By place. The members of an unused class are left out.
    nodes: list[Node]
    #: The files that could not be searched, and so may name some of them.
    unread: list[str]


def unused(graph: GraphStore, read: Read) -> Unused:
    """Return all of a project's unused symbols."""
    nodes = [node for file in graph.graphs() for node in file.nodes]
    return _among(graph, nodes, read, lambda _: [f.path for f in graph.files() if f.blob], False)


def left_unused(
    graph: GraphStore,
    once_used: Iterable[Node],
    read: Read,
    search: Callable[[Collection[str]], Iterable[str]],
) -> list[Node]:
    """Return those that are unused now. `search` gives the files that may hold some words."""
    return _among(graph, once_used, read, search, True).nodes


def _among(
    graph: GraphStore,
    nodes: Iterable[Node],
    read: Read,
    search: Callable[[Collection[str]], Iterable[str]],
    were_used: bool,
) -> Unused:
    owners = _owners_of_unreferenced(graph, [node for node in nodes if node.kind in _KINDS])
    if not owners:
        return Unused([], [])
    paths = [path for path in search({node.name for node in owners}) if may_hold_code(path)]
    found, unread = unspelled([*owners], read(filter(graph.file, paths)))
    reach = Reach(graph, read)
    found = [node for node in found if reach.is_hidden(node, owners[node], were_used)]
    whole = {node.id for node in found}
    found = [node for node in found if owners[node].id not in whole]
    return Unused(sorted(found, key=lambda node: (ids.split_id(node.id)[0], node.line)), unread)


def _owners_of_unreferenced(graph: GraphStore, nodes: list[Node]) -> dict[Node, Node]:
    """Return symbol -> owner, for those of the project's own that only they themselves use."""
    paths = {ids.split_id(node.id)[0] for node in nodes}
    paths = {path for path in paths if _is_judged(graph, path)}
    tests = Tests(graph)
    own = {n.id: n for n in nodes if ids.split_id(n.id)[0] in paths and n.id not in tests}
    owners, used = {}, set()
    for _, edge in graph.incoming(own):
        if edge.relation in OWNERSHIP:
            owners[edge.target] = edge.source
        elif not f"{edge.source}.".startswith(f"{edge.target}."):
            used.add(edge.target)
    owners = {id: owner for id, owner in owners.items() if id not in used}
    known = nodes_by_id(graph, owners.values())
    return {own[id]: known[owner] for id, owner in owners.items()}


def _is_judged(graph: GraphStore, path: str) -> bool:
    file = graph.file(path)
    is_read = file is not None and file.status == "parsed" and file.language in LANGUAGES
    return is_read and not _KEPT.search(path)
