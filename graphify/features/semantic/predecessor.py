"""Convert the model output in a graph that Graphify wrote into our reply format."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from graphify.features.semantic.schema import Reply
from graphify.languages.registry import language_of
from graphify.model import concepts, hyperedges, ids
from graphify.model.graph import OWNERSHIP, Edge, Node
from graphify.query.loaded import LoadedGraph, tables

_Record = dict[str, Any]


class Findings:
    """`home` gives the path of the file that is to hold what was found in a source."""

    def __init__(self, value: object, home: Callable[[str], str]) -> None:
        graph = LoadedGraph(value, "")
        self.replies: dict[str, Reply] = defaultdict(
            lambda: {"concepts": [], "relations": [], "hyperedges": []}
        )
        #: How many of a model's edges join two pieces of code, and so have no place here.
        self.left_out = 0
        #: Node id -> the concept's home and its qualified name there.
        self._concepts: dict[str, tuple[str, str]] = {}
        for key, record in tables(value)[0].items():
            node = graph.formerly(key)
            if node and node.kind != hyperedges.KIND and _is_modelled(node, record):
                self._concept(node, record, home(ids.split_id(node.id)[0]))
        for file in graph.graphs():
            for edge in file.edges:
                if edge.relation != hyperedges.MEMBER:
                    self._relation(edge)
            for node, members, relation, score in hyperedges.groups(file):
                path = home(file.path)
                self.replies[path]["hyperedges"].append(
                    {
                        "label": _shortened(node.name),
                        "members": [self._end(id, path) for id in members],
                        "relation": relation if relation in concepts.GROUPINGS else "form",
                        "confidence": score / 100,
                    }
                )

    def _concept(self, node: Node, record: _Record, path: str) -> None:
        label = " ".join(str(record.get("label") or node.name).split())
        name, kind = _shortened(label), "rationale" if node.file_type == "rationale" else "concept"
        told = (record.get(field) for field in ("rationale", "summary", "description"))
        summary = next(filter(None, told), "" if name == label else label)
        self.replies[path]["concepts"].append({"name": name, "kind": kind, "summary": summary})
        self._concepts[node.id] = path, f"{kind}:{name}"

    def _relation(self, edge: Edge) -> None:
        source, target, relation = edge[:3]
        if source not in self._concepts and target not in self._concepts:
            self.left_out += relation in concepts.SYMMETRIC
            return
        if relation in OWNERSHIP and source not in self._concepts:
            return
        path = (self._concepts.get(source) or self._concepts[target])[0]
        if relation == "implements":
            relation = "implemented_by"
            if source not in self._concepts or self._concepts.get(target, ("",))[0] == path:
                source, target = target, source
            elif target in self._concepts:
                relation = "references"
        self.replies[path]["relations"].append(
            {
                "source": self._end(source, path),
                "target": self._end(target, path),
                "relation": relation if relation in concepts.RELATIONS else "references",
                "confidence": edge.score / 100,
            }
        )

    def _end(self, id: str, path: str) -> str:
        """Name a node as the reply for this path must."""
        if id not in self._concepts:
            return concepts.CODE + id
        home, qualified = self._concepts[id]
        own = qualified.partition(":")[2]
        return own if home == path else concepts.CODE + ids.node_id(home, qualified)


def _is_modelled(node: Node, record: _Record) -> bool:
    """Graphify's parsers also make concepts and rationale, but theirs have a line number."""
    if ids.is_external(node.id):
        return False
    language = language_of(ids.split_id(node.id)[0])
    in_document = bool(language and language.is_prose)
    if not node.is_prose and not in_document:
        return False
    if "_origin" in record:
        return bool(record["_origin"] != "ast")
    if not re.match(r"L\d", str(record.get("source_location"))):
        return node.kind != "heading"
    return in_document and node.file_type in ("concept", "rationale", "paper", "image")


def _shortened(name: str) -> str:
    return name if len(name) <= concepts.MAX_NAME else name[: concepts.MAX_NAME - 1] + "…"
