"""From the store to the files of graphify-out/, at a cost that follows the change.

Each file's records are rendered once and kept in the store, so graph.json is a join of bytes.
Callers hold the store's lock.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain

from graphify.model.graph import FileGraph
from graphify.project import layout, records, shipped, stamp
from graphify.project.folder import (
    Folder,
    fingerprint,
    read_file,
    shards_on_disk,
    write_files,
    write_stream,
)
from graphify.project.records import LOCAL, TRACKED, is_foreign
from graphify.project.splice import Outline, Plan
from graphify.store.graph import GraphStore

__all__ = [
    "LOCAL",
    "TRACKED",
    "generated",
    "graph_json",
    "is_foreign",
    "refresh",
    "renderer",
    "write_files",
    "write_local",
]

#: Gives the id that git would give these bytes.
BlobId = Callable[[bytes], str]
#: Node id -> further fields of its record in graph.json.
NodeFields = Mapping[str, records.Record]
#: A file's path, its shard's blob id and text (both empty if it has none), its nodes and its links.
Rendered = tuple[str, str, bytes, bytes, bytes]

#: What `write_local` last wrote. It lies with the files, so that it is deleted with them.
_WRITTEN = ".written"


def refresh(store: GraphStore, form: str, blob_id: BlobId) -> None:
    """Render the files whose graph changed since they were last rendered in this form."""
    if paths := store.unrendered(form):
        store.put_rendered(form, (_render(graph, form, blob_id) for graph in store.graphs(paths)))


def renderer(form: str, blob_id: BlobId) -> Callable[[GraphStore, FileGraph], None]:
    """Return what does the work of `refresh` for one file, while others are still being linked."""
    return lambda store, graph: store.put_rendered(form, [_render(graph, form, blob_id)])


def graph_json(store: GraphStore, form: str, fields: NodeFields | None = None) -> bytes:
    """Return graph.json as of the last `refresh`."""
    return b"".join(_graph_parts(store, form, fields))


def generated(
    store: GraphStore, track: str, blob_id: BlobId
) -> dict[str, tuple[str, Callable[[], bytes]]]:
    """Return a tracked graph: path under graphify-out/ -> (blob id, a way to get the content).

    `track` is `graph`, or `shards` to leave graph.json out. Fetch any content that is needed
    before the store moves on to another tree.
    """
    refresh(store, TRACKED, blob_id)
    whole = {
        layout.ATTRIBUTES: shipped.read("gitattributes.template"),
        layout.IGNORE: layout.tracked_ignore(with_graph=track != "shards"),
        layout.STAMP: stamp.CURRENT,
    }
    if track != "shards":
        whole[layout.GRAPH] = graph_json(store, TRACKED)
    files: dict[str, tuple[str, Callable[[], bytes]]] = {
        name: (blob_id(content), partial(bytes, content)) for name, content in whole.items()
    }
    for path, id in _shard_ids(store, TRACKED).items():
        files[layout.shard_name(path)] = (id, partial(store.shard, TRACKED, path))
    return files


def write_local(
    store: GraphStore,
    out_dir: Folder,
    blob_id: BlobId,
    verify: bool,
    fields: NodeFields | None = None,
) -> list[str]:
    """Write a local graph, and return the paths under `out_dir` that changed.

    With `verify` every file is compared with the disk. Without, the files are trusted to be as
    they were last written, unless there is a sign that something else has been at the folder.
    """
    refresh(store, LOCAL, blob_id)
    renderings = store.renderings(LOCAL)
    shard_ids = {path: id for path, id, _, _, _ in renderings if id}
    plan = None if fields else Plan(store, LOCAL, renderings)
    written, last = (None, None) if verify else _last_written(out_dir)
    files: dict[str, bytes | None] = {layout.IGNORE: layout.LOCAL_IGNORE, layout.ATTRIBUTES: None}
    if written is None:
        files |= dict.fromkeys(shards_on_disk(out_dir))
        written = {}
    files |= {layout.shard_name(path): None for path in written.keys() - shard_ids.keys()}
    for path, id in shard_ids.items():
        if written.get(path) != id:
            files[layout.shard_name(path)] = store.shard(LOCAL, path)
    files[layout.STAMP] = stamp.CURRENT
    is_first = not fingerprint(out_dir, layout.GRAPH)
    if not (plan and last) and not is_first:
        files[layout.GRAPH] = graph_json(store, LOCAL, fields)

    # The record is gone while files change, so the run after an interrupted one verifies.
    write_files(out_dir, {_WRITTEN: None})
    changed = write_files(out_dir, files)
    if plan and last and plan.outline != last:
        plan.write(out_dir, last)
        changed.append(layout.GRAPH)
    elif is_first:  # There is nothing to compare it with, so it need not be held in memory.
        write_stream(out_dir, layout.GRAPH, _graph_parts(store, LOCAL, fields))
        changed.append(layout.GRAPH)
    graph = fingerprint(out_dir, layout.GRAPH)
    record = [_marks(out_dir), shard_ids, graph, plan.outline if plan else None]
    write_files(out_dir, {_WRITTEN: json.dumps(record).encode()})
    return changed


def _graph_parts(store: GraphStore, form: str, fields: NodeFields | None) -> Iterator[bytes]:
    nodes = store.node_chunks(form)
    if fields:
        nodes = (records.with_fields(chunk, fields) for chunk in nodes)
    externals = records.lines(records.external_nodes(store.externals()))
    groups = records.hyperedge_lines(store.graphs(store.with_concepts()))
    return records.graph_parts(chain(nodes, [externals]), store.link_chunks(form), [groups])


def _render(graph: FileGraph, form: str, blob_id: BlobId) -> Rendered:
    shard = records.shard(graph)
    return graph.path, blob_id(shard) if shard else "", shard, *records.file_lines(graph, form)


def _shard_ids(store: GraphStore, form: str) -> dict[str, str]:
    return {path: id for path, id in store.shard_ids(form).items() if id}


def _marks(out_dir: Folder) -> list[str]:
    """Return what changes if the shards are deleted, or a branch with a tracked graph came by."""
    return [fingerprint(out_dir, name) for name in (layout.IGNORE, layout.SHARDS, layout.STAMP)]


def _last_written(out_dir: Folder) -> tuple[dict[str, str] | None, Outline | None]:
    """Return the shards' ids and the outline of graph.json, each if it can still be trusted."""
    try:
        marks, shard_ids, graph, outline = json.loads(read_file(out_dir, _WRITTEN) or b"")
        if marks != _marks(out_dir) or not isinstance(shard_ids, dict):
            return None, None
        untouched = outline and graph == fingerprint(out_dir, layout.GRAPH)
        return shard_ids, Outline(*outline) if untouched else None
    except (ValueError, TypeError, RecursionError):
        return None, None
