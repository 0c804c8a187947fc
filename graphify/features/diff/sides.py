"""The two graphs of a diff, and which of their nodes are the same thing."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy

from graphify.model import ids
from graphify.model.graph import Edge, FileGraph, Node
from graphify.query import matching
from graphify.query.flow.graph import FlowGraph
from graphify.query.graph import implied_node
from graphify.store import GraphStore

#: Source, target and relation: what makes two edges one.
EdgeKey = tuple[str, str, str]


class Side:
    """One graph. Each of its files is unpacked once."""

    def __init__(self, graph: GraphStore, paths: list[str]) -> None:
        self.graph = graph
        #: The files whose graph may differ on the other side, their nodes and fields, and edges.
        self.files = {file.path: file for file in graph.graphs(paths)}
        self.nodes = {
            node.id: node for file in self.files.values() for node in (*file.nodes, *file.fields)
        }
        self.edges = [(file.path, edge) for file in self.files.values() for edge in file.edges]
        self.blobs = {path: info.blob for path in self.files if (info := graph.file(path))}
        self._read = dict(self.files)
        self._known = dict(self.nodes)

    def with_flow(self) -> Side:
        """Return the same side, whose graph also has the calls that flow explains."""
        other = copy(self)
        other.graph = FlowGraph(self.graph)
        return other

    def file(self, path: str) -> FileGraph:
        if path not in self._read:
            file = next(iter(self.graph.graphs([path])), FileGraph(path, [], [], [], 0))
            self._read[path] = file
            self._known.update((node.id, node) for node in (*file.nodes, *file.fields))
        return self._read[path]

    def find(self, id: str) -> Node | None:
        self.file(ids.split_id(id)[0])
        return self._known.get(id)

    def node(self, id: str) -> Node:
        return self.find(id) or implied_node(id)


class Sides:
    def __init__(self, base: GraphStore, head: GraphStore, paths: Iterable[str]) -> None:
        self.paths = sorted(set(paths))
        self.base, self.head = Side(base, self.paths), Side(head, self.paths)
        before, after = self.base.blobs, self.head.blobs
        #: The head's paths of the files whose content or path differs.
        self.edited = {path for path, blob in after.items() if before.get(path) != blob}
        same = matching.same_content(
            {path: blob for path, blob in before.items() if path not in after},
            {path: blob for path, blob in after.items() if path not in before},
        )
        #: Old id -> new id, and the reverse.
        self.moves = matching.match(self.base.nodes.values(), self.head.nodes.values(), same)
        self.origins = {new: old for old, new in self.moves.items()}

    def now(self, id: str) -> str:
        """Return the head's id for one of the base."""
        return self.moves.get(id, id)

    def then(self, id: str) -> str:
        """Return the base's id for one of the head."""
        return self.origins.get(id, id)

    def key_now(self, edge: Edge) -> EdgeKey:
        """Return the key that an edge of the base has in the head, if it is still there."""
        return self.now(edge.source), self.now(edge.target), edge.relation

    def was_edited(self, id: str) -> bool:
        """Whether a node of the head is new, or has other text than it had."""
        path = ids.split_id(id)[0]
        if path not in self.edited or self.base.blobs.get(self.then(path)) == self.head.blobs[path]:
            return False
        old = self.base.find(self.then(id))
        return old is None or id == path or old.digest != self.head.node(id).digest

    def is_gone(self, id: str) -> bool:
        """Whether nothing answers to an id of the base any more, be it removed or moved."""
        return id in self.base.nodes and id not in self.head.nodes


def key(edge: Edge) -> EdgeKey:
    return edge.source, edge.target, edge.relation
