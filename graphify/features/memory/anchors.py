"""Remembering which symbol a result cited, and finding it again after it has moved."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from zlib import crc32

from graphify.features.memory.results import Anchor
from graphify.model import ids, kinds
from graphify.model.graph import Node
from graphify.query.graph import Graph, implied_node
from graphify.query.matching import match


class Symbols:
    """One graph's symbols. It reads the whole graph only when it must, and then once."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def anchor(self, cited: str, node: Node) -> Anchor:
        if node.kind == "file":
            content = self._content(node.id)
            twins = {*self._with_content(content), *self._graph.nodes_named(node.name)} - {node}
            known = tuple(sorted(_checksum(twin.id) for twin in twins))
            return Anchor(cited, node.id, node.name, "file", "", node.end_line, content, 0, known)
        alike = {*self._graph.nodes_named(node.name), *self._with_digest(node.digest)}
        qualified = ids.split_id(node.id)[1]
        others = sorted(
            _checksum(other.id)
            for other in alike
            if other.id != node.id
            and (other.digest == node.digest or ids.split_id(other.id)[1] == qualified)
        )
        code = (node.end_line - node.line + 1, node.digest, self._members(node))
        return Anchor(cited, node.id, node.name, node.kind, node.signature, *code, tuple(others))

    def find(self, anchor: Anchor) -> Node | None:
        """Return the node that the anchor is now, unless it is gone or there is doubt."""
        if ids.is_external(anchor.id):
            return implied_node(anchor.id) if anchor.id in self._graph.externals() else None
        if anchor.kind == "file":
            return self._graph.node(anchor.id) or self._moved_file(anchor)
        return (
            self._graph.node(anchor.id)
            or self._among(anchor, self._graph.nodes_named(anchor.name))
            or self._among(anchor, self._in_file(anchor.id))
            or self._among(anchor, self._with_digest(anchor.digest))
        )

    def has_changed(self, anchor: Anchor, node: Node) -> bool | None:
        """Whether its own code differs now; for a file, its content. None if not known."""
        if not self._graph.complete or not anchor.digest:
            return None
        return anchor.digest != (self._content(node.id) if node.kind == "file" else node.digest)

    def _moved_file(self, anchor: Anchor) -> Node | None:
        found = [
            n for n in self._with_content(anchor.digest) if _checksum(n.id) not in anchor.others
        ]
        # A name that other files had too, such as `index.js`, says nothing.
        if not found and not anchor.others:
            found = [node for node in self._graph.nodes_named(anchor.name) if node.kind == "file"]
        return found[0] if len(found) == 1 else None

    def _content(self, path: str) -> int:
        return _checksum(file.blob) if (file := self._graph.file(path)) else 0

    def _with_content(self, content: int) -> list[Node]:
        paths = (file.path for file in self._graph.files() if _checksum(file.blob) == content)
        return [*filter(None, map(self._graph.node, paths))] if content else []

    def _among(self, anchor: Anchor, nodes: Iterable[Node]) -> Node | None:
        new = {node.id: node for node in nodes if _checksum(node.id) not in anchor.others}
        old = Node(
            anchor.id, anchor.name, anchor.kind, 1, anchor.length, anchor.signature, anchor.digest
        )
        if moved := match([old], new.values()).get(anchor.id):
            return new[moved]
        # `match` knows a holder by the members that it had, and an anchor has only their checksum.
        path = ids.split_id(anchor.id)[0]
        same = [
            node
            for node in new.values()
            if (node.kind, node.digest) == (anchor.kind, anchor.digest)
            and (anchor.members or (node.name, ids.split_id(node.id)[0]) == (anchor.name, path))
            and self._members(node) == anchor.members
        ]
        return same[0] if len(same) == 1 else None

    def _members(self, node: Node) -> int:
        if not self._graph.complete or node.kind not in kinds.CONTAINERS:
            return 0
        start = f"{node.id}."
        held = (each for each in self._in_file(node.id) if each.id.startswith(start))
        return _checksum("".join(f"{each.id.removeprefix(start)} {each.digest}\n" for each in held))

    def _in_file(self, id: str) -> list[Node]:
        return [node for file in self._graph.graphs([ids.split_id(id)[0]]) for node in file.nodes]

    def _with_digest(self, digest: int) -> list[Node]:
        return [node for node in self._all if node.digest == digest] if digest else []

    @cached_property
    def _all(self) -> list[Node]:
        files = self._graph.graphs() if self._graph.complete else ()
        return [node for file in files for node in file.nodes]


def _checksum(text: str) -> int:
    return crc32(text.encode())
