"""Puts a local graph on disk, writing only what differs from the last time."""

from __future__ import annotations

import os
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import orjson

from graphify.project import layout, output, stamp
from graphify.project.folder import (
    Folder,
    fingerprint,
    holds,
    read_file,
    shards_on_disk,
    write_files,
    write_stream,
)
from graphify.project.records import LOCAL
from graphify.project.splice import Damaged, Outline, Plan
from graphify.store.graph import GraphStore

#: What `write_local` last wrote. It lies with the files, so that it is deleted with them.
_WRITTEN = ".written"
_SHARDS_IN_MEMORY = 1000


class _Written(NamedTuple):
    """What the folder is known to hold. A field is None where only the disk can tell."""

    #: Source path -> its shard's blob id.
    shard_ids: dict[str, str] | None = None
    outline: Outline | None = None


def write_local(
    store: GraphStore,
    out_dir: Folder,
    blob_id: output.BlobId,
    verify: bool,
    fields: output.NodeFields | None = None,
    with_graph: bool = True,
) -> list[str]:
    """Write a local graph, and return the paths under `out_dir` that changed.

    With `verify` every file is compared with the disk. Without, the files are trusted to be as
    they were last written, unless there is a sign that something else has changed the folder.
    """
    output.refresh(store, LOCAL, blob_id)
    renderings = store.renderings(LOCAL)
    shard_ids = {path: id for path, id, _, _, _ in renderings if id}
    plan = Plan(store, LOCAL, renderings) if with_graph and not fields else None
    last = _Written() if verify else _last_written(out_dir)

    files: dict[str, bytes | None] = {
        layout.IGNORE: layout.LOCAL_IGNORE,
        layout.SEARCH_IGNORE: layout.UNSEARCHED,  # Outside git, search tools skip .gitignore.
        layout.ATTRIBUTES: None,
    }
    if last.shard_ids is None:
        files |= dict.fromkeys(shards_on_disk(out_dir))
    old_ids = last.shard_ids or {}
    files |= {layout.shard_name(path): None for path in old_ids.keys() - shard_ids.keys()}
    shards = {layout.shard_name(p): p for p, id in shard_ids.items() if old_ids.get(p) != id}

    # The record is gone while files change, so the run after an interrupted one verifies.
    write_files(out_dir, {_WRITTEN: None})
    changed = write_files(out_dir, {name: files[name] for name in files if name not in shards})
    contents = ((name, store.shard(LOCAL, path)) for name, path in shards.items())
    while batch := dict(islice(contents, _SHARDS_IN_MEMORY)):
        changed += write_files(out_dir, batch)
    changed += write_files(out_dir, {layout.STAMP: stamp.CURRENT})
    if with_graph and _write_graph(store, out_dir, fields, plan, last.outline):
        changed.append(layout.GRAPH)
    graph = fingerprint(out_dir, layout.GRAPH)
    record = [_fingerprints(out_dir), shard_ids, graph, [*plan.outline] if plan else None]
    write_files(out_dir, {_WRITTEN: orjson.dumps(record)})
    return changed


def _write_graph(
    store: GraphStore,
    out_dir: Folder,
    fields: output.NodeFields | None,
    plan: Plan | None,
    last: Outline | None,
) -> bool:
    """Write graph.json, and return whether it changed."""
    size = sum(plan.outline.lengths) if plan else 0
    if plan and last:
        if plan.outline == last:
            return False
        with suppress(Damaged):
            blocks = plan.blocks(os.path.join(out_dir, layout.GRAPH), last)
            write_stream(out_dir, layout.GRAPH, blocks, size)
            return True
    elif holds(out_dir, layout.GRAPH, output.graph_parts(store, LOCAL, fields)):
        return False
    write_stream(out_dir, layout.GRAPH, output.graph_parts(store, LOCAL, fields), size)
    return True


def _fingerprints(out_dir: Folder) -> list[str]:
    """Return what changes if the shards are deleted, or git checks out a tracked graph here."""
    return [fingerprint(out_dir, name) for name in (layout.IGNORE, layout.SHARDS, layout.STAMP)]


def _last_written(out_dir: Folder) -> _Written:
    try:
        fingerprints, shard_ids, graph, outline = orjson.loads(read_file(out_dir, _WRITTEN) or b"")
        if fingerprints != _fingerprints(out_dir) or not isinstance(shard_ids, dict):
            return _Written()
        untouched = outline and graph == fingerprint(out_dir, layout.GRAPH)
        return _Written(shard_ids, Outline(*outline) if untouched else None)
    except (ValueError, TypeError):
        return _Written()
