"""A shard: one file's nodes and edges, without what can be derived. See docs/formats.md.

`text` leaves fields out and `expanded` puts them back, so the two share their defaults.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from functools import cache
from operator import itemgetter
from typing import Any

from graphify.model import kinds
from graphify.model.graph import EXTRACTED, OWNERSHIP, Edge, FileGraph, Node, confidence, label_of
from graphify.model.ids import SEPARATOR
from graphify.project.records import Record, lines

#: The first line of a shard in every format. If it changed, a union of the lines of two formats
#: would hold it twice, and be no JSON.
MARK = b'[{"graphify_shard":1}\n'
_HEAD = MARK + b',{"format":2}\n'
#: What a merge leaves of a shard whose edges are all gone. The next commit deletes it.
EMPTY = _HEAD + b"]\n"

#: Relation -> the context that goes without saying. Changing this changes the format.
_CONTEXTS = {
    **dict.fromkeys(("calls", "indirect_call"), "call"),
    **dict.fromkeys(("imports", "imports_from", "dynamic_import", "re_exports"), "import"),
}
#: Kind -> the `file_type` that goes without saying, where that is not `code`.
_FILE_TYPES = {"heading": "document", **kinds.MODELLED}

#: A source, a relation and a target.
_Link = tuple[str, str, str]
_Row = tuple[Any, ...]


def text(graph: FileGraph) -> bytes:
    """Return a file's shard; nothing if it has no edges.

    Neither the text nor its order depends on the file's path, so git sees a rename as one.
    """
    if not graph.edges:
        return b""
    own = {node.id: node.id[len(graph.path) :] for node in graph.nodes}
    edges: list[_Row] = []
    owning: set[_Row] = set()
    for source, target, relation, score, context, _ in graph.edges:
        row = (own.get(source, source), relation, own.get(target, target))
        if score != EXTRACTED or context != _CONTEXTS.get(relation, ""):
            edges.append(row + _use(relation, score, context))
        elif relation in OWNERSHIP:
            owning.add(row)
        else:
            edges.append(row)
    declared = {*own.values()}
    rows = [_node_row(id, node, declared, owning) for node in graph.nodes if (id := own[node.id])]
    rows += sorted([*edges, *owning])
    rows.sort(key=itemgetter(0))  # This is stable, so each node's edges follow it.
    return b"".join((_HEAD, lines(rows), b"]\n"))


def expanded(rows: Iterable[Any]) -> Iterator[Record]:
    """Yield the whole records that a shard's rows stand for. Format 1 holds them as they are."""
    rows = list(rows)
    declared = {row[0] for row in rows if _starts_with_strings(row, 2) and not _is_edge(row)}
    for row in rows:
        if isinstance(row, dict):
            yield row
        elif _is_edge(row):
            yield _edge_record(*row)
        elif _starts_with_strings(row, 2):
            id, kind = row[:2]
            stated = row[-1] if isinstance(row[-1], dict) else {}
            name, containment = _implied(id, kind, declared)
            file_type = _FILE_TYPES.get(kind, "code")
            record = {"label": label_of(name, kind), "file_type": file_type, **stated}
            if record.pop("contained", True):
                yield _edge_record(*containment)
            yield {**record, "id": id, "node_kind": kind}


def graph_of(nodes: Iterable[Record], edges: Iterable[Record]) -> FileGraph:
    """Return the graph of whole records with a shard's ids. Its path is empty."""
    distinct = {edge[:3]: edge for edge in map(_edge, edges)}
    return FileGraph("", sorted(map(_node, nodes)), sorted(distinct.values()), [], 0)


def _implied(id: str, kind: str, declared: Container[str]) -> tuple[str, _Link]:
    """Return the name of a node and the edge from its owner, as its id and kind imply them."""
    owner = id.rpartition(".")[0]
    while owner and owner not in declared:
        owner = owner.rpartition(".")[0]
    name = id[len(owner) + 1 :] if owner else id[len(SEPARATOR) :]
    if "~" in name:
        name = name.rpartition("~")[0]
    relation = "method" if owner and kind in kinds.MEMBERS else "contains"
    return name, (owner, relation, id)


def _node_row(id: str, node: Node, declared: Container[str], owning: set[_Row]) -> _Row:
    """Return a node's row, and take the edge that it implies out of `owning`."""
    name, containment = _implied(id, node.kind, declared)
    stated: Record = {}
    if node.name != name:
        stated["label"] = node.label
    if node.file_type != _FILE_TYPES.get(node.kind, "code"):
        stated["file_type"] = node.file_type
    if node.signature and node.is_modelled:
        stated["summary"] = node.signature
    if containment in owning:
        owning.remove(containment)
    else:
        stated["contained"] = False
    return (id, node.kind, stated) if stated else (id, node.kind)


@cache
def _use(relation: str, score: int, context: str) -> _Row:
    """Return the end of an edge's row. A whole project has only a few dozen of these."""
    stated = () if context == _CONTEXTS.get(relation, "") else (context,)
    return stated if score == EXTRACTED else (*stated, score / 100)


def _is_edge(row: Any) -> bool:
    return _starts_with_strings(row, 3)


def _starts_with_strings(row: Any, count: int) -> bool:
    return isinstance(row, list) and [*map(type, row[:count])] == [str] * count


def _edge_record(source: str, relation: str, target: str, *use: Any) -> Record:
    context = next((each for each in use if isinstance(each, str)), _CONTEXTS.get(relation, ""))
    score = next((each for each in use if isinstance(each, float)), 1.0)
    record = {"source": source, "target": target, "relation": relation}
    scored = {"confidence": confidence(_percent(score)), "confidence_score": score}
    return {**record, **scored, **({"context": context} if context else {})}


def _node(record: Record) -> Node:
    id, label, kind, summary, file_type = (
        str(record.get(name, "")) for name in ("id", "label", "node_kind", "summary", "file_type")
    )
    before, _, after = label_of("\0", kind).partition("\0")
    name = label.removeprefix(before).removesuffix(after)
    return Node(id, name, kind, 0, 0, summary, 0, file_type)


def _edge(record: Record) -> Edge:
    source, target, relation, context = (
        str(record.get(name, "")) for name in ("source", "target", "relation", "context")
    )
    return Edge(source, target, relation, _percent(record.get("confidence_score")), context, ())


def _percent(score: Any) -> int:
    return round(score * 100) if isinstance(score, float) and 0 <= score <= 1 else EXTRACTED
