"""The text of graph.json, which docs/formats.md describes.

Each record is one line that starts with its comma. Adding or removing a record then touches no
other line, and a file's records can be stored as bytes and joined without being parsed again.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import orjson

from graphify.model import hyperedges, ids
from graphify.model.graph import FileGraph, Node, confidence

Record = dict[str, Any]

#: The form of graph.json that has line numbers.
LOCAL = "local"
#: The form that changes only when structure does.
TRACKED = "tracked"

GRAPH_HEAD = (
    b'{"directed":true,"multigraph":true,"graph":{"generator":"graphify-git","schema_version":1}\n'
)
# git joins conflicts that are up to three lines apart, and a union repeats the lines between them.
# So four fixed lines stand between the graph's own fields and the lists.
_TRACKED_HEAD = (
    b'{"graph":{"generator":"graphify-git","schema_version":1\n%b}\n'
    b',"directed":true\n,"multigraph":true\n,"omits":["source_location"\n'
)
_EDGE = b',{"source":%b,"target":%b,%b%b'

#: The order in which fields are written.
NODE_FIELDS = (
    "id", "label", "file_type", "node_kind", "summary", "external", "source_file",
    "source_location",
)  # fmt: skip
EDGE_FIELDS = (
    "source", "target", "relation", "confidence", "confidence_score", "context", "source_file",
    "source_location",
)  # fmt: skip


def lines(records: Iterable[object]) -> bytes:
    """Return records as lines, each with its leading comma."""
    text = b"\n,".join(map(orjson.dumps, records))
    return b",%b\n" % text if text else b""


def graph_text(
    nodes: Iterable[bytes], links: Iterable[bytes], hyperedges: Iterable[bytes] = ()
) -> bytes:
    """Return a local graph.json, given runs of `lines` in their final order."""
    return b"".join(graph_parts(nodes, links, hyperedges))


def graph_parts(
    nodes: Iterable[bytes], links: Iterable[bytes], hyperedges: Iterable[bytes] = ()
) -> Iterator[bytes]:
    """Yield `graph_text` piece by piece."""
    groups = b"".join(hyperedges)
    # Graphify's readers look in either place, and NetworkX keeps only what is under `graph`.
    yield b'%b,"hyperedges":[\n%b]}\n' % (GRAPH_HEAD[:-2], groups[1:]) if groups else GRAPH_HEAD
    for name, runs in ((b"nodes", nodes), (b"links", links), (b"hyperedges", [groups])):
        filled = filter(None, runs)
        yield b',"%b":[\n%b' % (name, next(filled, b"")[1:])
        yield from filled
        yield b"]\n"
    yield b"}\n"


def tracked_graph_text(nodes: bytes, links: bytes, hyperedges: bytes = b"") -> bytes:
    """Return a tracked graph.json, which stays JSON when git merges it by a union of lines.

    A list's first record has no comma, so it shares the line that closes the previous list and
    opens its own. Every line then starts and ends inside a list, and any may follow any other.
    """
    repeated = b',"hyperedges":[%b]\n' % hyperedges[1:].replace(b"\n", b"") if hyperedges else b""
    # An empty list gets no line of its own, which a record could follow. So the nodes go last.
    body = b'],"hyperedges":[%b],"links":[%b],"nodes":[%b' % (hyperedges[1:], links[1:], nodes[1:])
    return b"".join((_TRACKED_HEAD % repeated, body, b"]}\n" if nodes else b"\n]}\n"))


def with_fields(nodes: bytes, fields: Mapping[str, Record]) -> bytes:
    """Add fields, given by node id, to the `lines` of nodes."""
    extended = []
    for line in nodes.split(b"\n")[:-1]:
        # A quote inside the id is escaped, so this finds the id's end.
        extra = fields.get(orjson.loads(line[len(b',{"id":') : line.index(b',"label":')]))
        extended.append(
            b"%b,%b\n" % (line[:-1], orjson.dumps(extra)[1:]) if extra else line + b"\n"
        )
    return b"".join(extended)


def is_foreign(head: bytes) -> bool:
    """Whether a graph.json that starts with these bytes (200 suffice) is another tool's."""
    text = b"".join(head[:200].split()).strip(b"\0")
    return bool(text) and b'"generator":"graphify-git"' not in text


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


def file_lines(graph: FileGraph, form: str) -> tuple[bytes, bytes]:
    """Return the `lines` that a file adds to graph.json's nodes, and to its links."""
    quote = orjson.dumps
    file = b',"source_file":' + quote(graph.path)

    @cache
    def ending(line: int) -> bytes:
        return b'%b,"source_location":"L%d"}\n' % (file, line) if line else file + b"}\n"

    local = form == LOCAL
    nodes = [_node(node) + ending(node.line if local else 0) for node in graph.nodes]
    links = [
        _EDGE
        % (
            quote(source),
            quote(target),
            _use(relation, score, context),
            ending(min(sites) if local and sites else 0),
        )
        for source, target, relation, score, context, sites in graph.edges
    ]
    return b"".join(nodes), b"".join(links)


def hyperedge_lines(graphs: Iterable[FileGraph]) -> bytes:
    """Return the `lines` of graph.json's hyperedges, given files in their order."""
    return lines(
        {**hyperedge(group), "source_file": graph.path}
        for graph in graphs
        for group in hyperedges.groups(graph)
    )


def hyperedge(group: hyperedges.Group) -> Record:
    return {
        "id": group.node.id,
        "label": group.node.name,
        "nodes": sorted(group.members),
        "relation": group.relation,
        "confidence": confidence(group.score),
        "confidence_score": group.score / 100,
    }


def _node(node: Node) -> bytes:
    """Return a node's line, up to the fields that depend on the form."""
    fields = {
        "id": node.id,
        "label": node.label,
        "file_type": node.file_type,
        "node_kind": node.kind,
    }
    if node.file_type != "code" and node.is_modelled and node.signature:
        fields["summary"] = node.signature
    return b"," + orjson.dumps(fields)[:-1]


@cache
def _use(relation: str, score: int, context: str) -> bytes:
    """Return the middle of an edge's line. A whole project has only a few dozen of these."""
    fields = {
        "relation": relation,
        "confidence": confidence(score),
        "confidence_score": score / 100,
    }
    if context:
        fields["context"] = context
    return orjson.dumps(fields)[1:-1]
