"""Reading the records of a shard or a graph.json, even one that a merge has mangled."""

from __future__ import annotations

from typing import Any, NamedTuple

import orjson

from graphify.project.records import Record, is_foreign

SHARD = "shard"
GRAPH = "graph"
FOREIGN = "foreign"


class Contents(NamedTuple):
    """Records by identity. Of several with one identity, as a union leaves, the first counts."""

    #: `SHARD`, `GRAPH`, or `FOREIGN` for a graph.json that Graphify wrote.
    kind: str
    nodes: dict[str, Record]
    #: By (source_file, source, target, relation), which is also the order they are written in.
    edges: dict[tuple[str, str, str, str], Record]
    hyperedges: dict[str, Record]
    #: A foreign graph's whole object.
    document: Record


def read(text: bytes) -> Contents | None:
    """Return what the text holds, or None if it is no graph file at all."""
    text = text.removeprefix(b"\xef\xbb\xbf")
    try:
        whole = orjson.loads(text)
    except ValueError:
        if b'{"graphify_shard":' in text:
            return _sorted_out(SHARD, _line_by_line(text), {})
        if b'"generator":"graphify-git"' in text:
            return _sorted_out(GRAPH, _line_by_line(text), {})
        return None
    if isinstance(whole, list):
        return _sorted_out(SHARD, whole, {}) if b'"graphify_shard"' in text[:200] else None
    if not isinstance(whole, dict) or not isinstance(whole.get("nodes"), list):
        return None
    tables = [whole.get(name) for name in ("nodes", "links", "edges", "hyperedges")]
    found = [record for table in tables if isinstance(table, list) for record in table]
    return (
        _sorted_out(FOREIGN, found, whole)
        if is_foreign(text[:200])
        else _sorted_out(GRAPH, found, {})
    )


def _line_by_line(text: bytes) -> list[Any]:
    found = []
    in_ancestor = False
    for line in text.splitlines():
        if line.startswith((b"|||||||", b"=======")):
            # Under `merge.conflictStyle=diff3` a conflict also shows what both sides replaced.
            in_ancestor = line.startswith(b"|")
        elif not in_ancestor:
            try:
                found.append(orjson.loads(line.strip(b", \t")))
            except ValueError:
                continue
    return found


def _sorted_out(kind: str, found: list[Any], document: Record) -> Contents:
    contents = Contents(kind, {}, {}, {}, document)
    for record in found:
        if not isinstance(record, dict):
            continue
        if "source" in record and "target" in record:
            key = (
                str(record.get("source_file", "")),
                str(record["source"]),
                str(record["target"]),
                str(record.get("relation", "")),
            )
            contents.edges.setdefault(key, record)
        elif "id" in record:
            table = contents.hyperedges if isinstance(record.get("nodes"), list) else contents.nodes
            table.setdefault(str(record["id"]), record)
    return contents
