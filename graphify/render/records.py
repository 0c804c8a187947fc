"""The text of graph.json and of a shard. docs/formats.md describes both.

Each record is one line that starts with its comma. Adding or removing a record then touches no
other line, and a file's records can be stored as bytes and joined without being parsed again.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import orjson

from graphify.model import ids
from graphify.model.graph import Edge, FileGraph, Node, confidence

Record = dict[str, Any]

#: The form of graph.json that has line numbers.
LOCAL = "local"
#: The form that changes only when structure does.
TRACKED = "tracked"

GRAPH_HEAD = (
    b'{"directed":true,"multigraph":true,"graph":{"generator":"graphify-git","schema_version":1}\n'
)
SHARD_HEAD = b'[{"graphify_shard":1}\n'

#: The order in which fields are written.
NODE_FIELDS = (
    "id", "label", "file_type", "node_kind", "external", "source_file", "source_location",
)  # fmt: skip
EDGE_FIELDS = (
    "source", "target", "relation", "confidence", "confidence_score", "context", "source_file",
    "source_location",
)  # fmt: skip


def lines(records: Iterable[Record]) -> bytes:
    """Return records as lines, each with its leading comma."""
    text = b"\n,".join(map(orjson.dumps, records))
    return b",%b\n" % text if text else b""


def graph_text(
    nodes: Iterable[bytes], links: Iterable[bytes], hyperedges: Iterable[bytes] = ()
) -> bytes:
    """Return graph.json, given runs of `lines` in their final order."""
    parts = [GRAPH_HEAD]
    for name, runs in ((b"nodes", nodes), (b"links", links), (b"hyperedges", hyperedges)):
        filled = [run for run in runs if run]
        if filled:
            filled[0] = filled[0][1:]
        parts += (b',"%b":[\n' % name, *filled, b"]\n")
    parts.append(b"}\n")
    return b"".join(parts)


def shard_text(nodes: Iterable[Record], edges: Iterable[Record]) -> bytes:
    """Return a shard, given its records in their final order."""
    return b"".join((SHARD_HEAD, lines(nodes), lines(edges), b"]\n"))


def is_foreign(head: bytes) -> bool:
    """Whether a graph.json that starts with these bytes (200 suffice) is another tool's."""
    return bool(head.strip()) and b'"generator":"graphify-git"' not in b"".join(head[:200].split())


def external_nodes(external_ids: Iterable[str]) -> list[Record]:
    """Return the nodes of outside packages. They come after those of all files."""
    return [
        {
            "id": id,
            "label": ids.split_id(id)[1],
            "file_type": "code",
            "node_kind": "package",
            "external": True,
            "source_file": "",
        }
        for id in sorted(external_ids)
    ]


def file_records(graph: FileGraph, form: str) -> tuple[list[Record], list[Record]]:
    """Return the nodes and the links that a file contributes to graph.json."""
    nodes = [_node(node.id, node) for node in graph.nodes]
    links = [_edge(edge.source, edge.target, edge) for edge in graph.edges]
    for record in (*nodes, *links):
        record["source_file"] = graph.path
    if form == LOCAL:
        for record, node in zip(nodes, graph.nodes, strict=True):
            if node.line:
                record["source_location"] = f"L{node.line}"
        for record, edge in zip(links, graph.edges, strict=True):
            if edge.lines:
                record["source_location"] = f"L{min(edge.lines)}"
    return nodes, links


def shard(graph: FileGraph) -> bytes | None:
    """Return a file's shard, or None if it has no edges.

    Neither the text nor its order depends on the file's path, so git sees a rename as one.
    """
    if not graph.edges:
        return None
    own = {node.id: node.id[len(graph.path) :] for node in graph.nodes}
    edges = sorted(
        (own.get(edge.source, edge.source), own.get(edge.target, edge.target), edge.relation, edge)
        for edge in graph.edges
    )
    return shard_text(
        [_node(own[node.id], node) for node in graph.nodes if own[node.id]],
        [_edge(source, target, edge) for source, target, _, edge in edges],
    )


def _node(id: str, node: Node) -> Record:
    return {"id": id, "label": node.label, "file_type": node.file_type, "node_kind": node.kind}


def _edge(source: str, target: str, edge: Edge) -> Record:
    record = {
        "source": source,
        "target": target,
        "relation": edge.relation,
        "confidence": confidence(edge.score),
        "confidence_score": edge.score / 100,
    }
    if edge.context:
        record["context"] = edge.context
    return record
