"""The merge driver: a three-way union of the records of a shard or a graph.json.

Both sides' additions are kept, either side's deletions are honoured, and an edge goes with either
of its ends. It never reports a conflict: what it cannot know, the next commit regenerates.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, TypeVar

from graphify.features.hooks import salvage
from graphify.features.hooks.salvage import Contents
from graphify.model import ids
from graphify.model.hyperedges import KIND, SMALLEST, drop_incomplete
from graphify.project import records, shards
from graphify.project.records import Record

_Key = TypeVar("_Key")
_Path = str | os.PathLike[str]

#: Fields that only make sense together, and so come from the same side.
_COUPLED = (("confidence", "confidence_score"), ("label", "node_kind"))


def merge_files(base: _Path, ours: _Path, theirs: _Path) -> str:
    """Merge git's `%O %A %B` into the file `ours`. Return what to tell the user, or ""."""
    texts = []
    for path in (base, ours, theirs):
        with open(path, "rb") as file:
            texts.append(file.read())
    merged = merge(*texts)
    if merged != texts[1]:
        # It is git's own scratch file. One of ours beside it could stay behind in the work tree.
        with open(ours, "r+b") as file:
            file.write(merged)
            file.truncate()
    if all(records.is_foreign(text) and b'"graphify_' not in text[:200] for text in texts[1:]):
        return "Graphify wrote both versions of graph.json, so yours is kept and theirs left out"
    return ""


def merge(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Return the merged file. A side that is not in our format counts as unchanged."""
    old, left, right = map(salvage.read, (base, ours, theirs))
    left, right = left or right or old, right or left or old
    if not left or not right:
        return ours  # Two stored readings of one source, or two graphs that Graphify wrote.
    return _text(_merge_contents(old or Contents(left.kind, {}, {}, {}), left, right))


def _merge_contents(old: Contents, left: Contents, right: Contents) -> Contents:
    nodes = _merge_table(old.nodes, left.nodes, right.nodes)
    # An outside package cannot be deleted: it is there for as long as an edge leads to it.
    gone = {id for id in old.nodes.keys() - nodes.keys() if not ids.is_external(id)}
    edges = {
        key: edge
        for key, edge in _merge_table(old.edges, left.edges, right.edges).items()
        if key[1] not in gone and key[2] not in gone
    }
    hyperedges = {}
    for id, hyperedge in _merge_table(old.hyperedges, left.hyperedges, right.hyperedges).items():
        members = [member for member in hyperedge["nodes"] if str(member) not in gone]
        if len(members) >= SMALLEST:
            hyperedges[id] = {**hyperedge, "nodes": members}
        elif nodes.get(id, {}).get("node_kind") == KIND:
            del nodes[id]
            edges = {key: edge for key, edge in edges.items() if id not in key[1:3]}
    return Contents(left.kind, nodes, edges, hyperedges)


def _merge_table(
    old: Mapping[_Key, Record], left: Mapping[_Key, Record], right: Mapping[_Key, Record]
) -> dict[_Key, Record]:
    merged = {}
    for key, record in left.items():
        other = right.get(key)
        if other is not None:
            same = other == record
            merged[key] = record if same else _merge_record(old.get(key, {}), record, other)
        elif key not in old:
            merged[key] = record
    merged.update((key, new) for key, new in right.items() if key not in left and key not in old)
    return merged


def _merge_record(old: Record, left: Record, right: Record) -> Record:
    """Take each field from the side that changed it, and from ours if both did."""
    merged: Record = {}
    order = records.EDGE_FIELDS if "target" in left else records.NODE_FIELDS
    known = () if "nodes" in left else order
    for field in dict.fromkeys((*known, *left, *right)):
        group = next((group for group in _COUPLED if field in group), (field,))
        changed = any(left.get(name) != old.get(name) for name in group)
        side = left if changed else right
        if field in side:
            merged[field] = side[field]
    if all(isinstance(side.get("nodes"), list) for side in (left, right)):
        merged["nodes"] = _merge_members(old.get("nodes", []), left["nodes"], right["nodes"])
    return merged


def _merge_members(old: list[Any], left: list[Any], right: list[Any]) -> list[Any]:
    if old in (left, right):
        return right if left == old else left
    kept = [member for member in left if member in right or member not in old]
    return sorted([*kept, *(new for new in right if new not in left and new not in old)], key=str)


def _text(merged: Contents) -> bytes:
    if merged.kind == salvage.SHARD:
        graph = shards.graph_of(merged.nodes.values(), merged.edges.values())
        return shards.text(drop_incomplete(graph)) or shards.EMPTY
    edges = records.lines(merged.edges[key] for key in sorted(merged.edges))
    inside = sorted(
        (str(node.get("source_file", "")), id)
        for id, node in merged.nodes.items()
        if not ids.is_external(id)
    )
    outside = filter(ids.is_external, {key[2] for key in merged.edges})
    nodes = [merged.nodes[id] for _, id in inside] + records.external_nodes(outside)
    hyperedges = sorted(
        merged.hyperedges.values(), key=lambda h: (str(h.get("source_file", "")), str(h["id"]))
    )
    return records.tracked_graph_text(records.lines(nodes), edges, records.lines(hyperedges))
