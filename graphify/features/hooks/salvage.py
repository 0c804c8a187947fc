"""Reading the records of a shard or a graph.json, even one that a merge has mangled."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import orjson

from graphify.project import shards
from graphify.project.records import Record, is_foreign

SHARD = "shard"
GRAPH = "graph"

_LISTS = ("nodes", "links", "hyperedges")
#: What stands before a list's first record in a tracked graph.json.
_OPENING = re.compile(rb'\A(?:\],"\w+":\[)+')


class Contents(NamedTuple):
    """Records by identity. Of several with one identity, as a union leaves, the first counts."""

    #: `SHARD` or `GRAPH`.
    kind: str
    nodes: dict[str, Record]
    #: By (source_file, source, target, relation), which is also the order they are written in.
    edges: dict[tuple[str, str, str, str], Record]
    hyperedges: dict[str, Record]


def read(text: bytes) -> Contents | None:
    """Return what a shard of any format or our graph.json holds, or None for any other text."""
    text = text.removeprefix(b"\xef\xbb\xbf")
    if b'{"graphify_shard":' in text[:200]:
        return _classified(SHARD, shards.expanded(_records(text)))
    return _classified(GRAPH, _records(text)) if text.strip() and not is_foreign(text) else None


def _records(text: bytes) -> list[Any]:
    try:
        whole = orjson.loads(text)
    except ValueError:
        return _line_by_line(text)
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else []
    if any(text.count(b'],"%b":[' % name.encode()) > 1 for name in _LISTS):
        return _line_by_line(text)  # A union has repeated a key, and a parser keeps only the last.
    return [each for name in _LISTS if isinstance(whole.get(name), list) for each in whole[name]]


def _line_by_line(text: bytes) -> list[Any]:
    found = []
    in_ancestor = False
    for line in text.splitlines():
        if line.startswith((b"|||||||", b"=======")):
            # Under `merge.conflictStyle=diff3` a conflict also shows what both sides replaced.
            in_ancestor = line.startswith(b"|")
        elif not in_ancestor:
            try:
                found.append(orjson.loads(_OPENING.sub(b"", line).strip(b", \t")))
            except ValueError:
                continue
    return found


def _classified(kind: str, found: Iterable[Any]) -> Contents:
    contents = Contents(kind, {}, {}, {})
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
