"""From the store to the files of graphify-out/, at a cost that follows the change.

Each file's records are rendered once and kept in the store, so graph.json is a join of bytes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Protocol

import orjson

from graphify.model.graph import FileGraph
from graphify.render import layout, records, shipped, stamp
from graphify.render.folder import Folder, fingerprint, read_file, shards_on_disk, write_files
from graphify.render.records import LOCAL, TRACKED, is_foreign

__all__ = [
    "LOCAL",
    "TRACKED",
    "generated",
    "graph_json",
    "is_foreign",
    "refresh",
    "write_files",
    "write_local",
]

#: Gives the id that git would give these bytes.
BlobId = Callable[[bytes], str]
#: A file's path, its shard's blob id and text (None if it has none), its nodes and its links.
Rendered = tuple[str, str | None, bytes | None, bytes, bytes]

#: What `write_local` last wrote. It lies with the files, so that it is deleted with them.
_WRITTEN = ".written"


class Store(Protocol):
    """What rendering needs of the graph store."""

    def graphs(self, paths: Iterable[str] | None = None) -> Iterable[FileGraph]: ...
    def externals(self) -> Iterable[str]: ...
    def unrendered(self, form: str) -> Iterable[str]: ...
    def put_rendered(self, form: str, rows: Iterable[Rendered]) -> None: ...
    def shard_ids(self, form: str) -> Mapping[str, str]: ...
    def shard(self, form: str, path: str) -> bytes | None: ...
    def node_chunks(self, form: str) -> Iterable[bytes]: ...
    def link_chunks(self, form: str) -> Iterable[bytes]: ...


def refresh(store: Store, form: str, blob_id: BlobId) -> None:
    """Render the files whose graph changed since they were last rendered in this form."""
    if paths := list(store.unrendered(form)):
        store.put_rendered(form, [_render(graph, form, blob_id) for graph in store.graphs(paths)])


def graph_json(store: Store, form: str) -> bytes:
    """Return graph.json as of the last `refresh`."""
    externals = records.lines(records.external_nodes(store.externals()))
    return records.graph_text([*store.node_chunks(form), externals], store.link_chunks(form))


def generated(
    store: Store, track: str, blob_id: BlobId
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
    for path, id in store.shard_ids(TRACKED).items():
        files[layout.shard_name(path)] = (id, partial(_shard, store, TRACKED, path))
    return files


def write_local(store: Store, out_dir: Folder, blob_id: BlobId, verify: bool) -> list[str]:
    """Write a local graph, and return the paths under `out_dir` that changed.

    With `verify` every shard is compared with the disk. Without, the shards are trusted to be as
    they were last written, unless there is a sign that something else has been at the folder.
    """
    refresh(store, LOCAL, blob_id)
    shard_ids = dict(store.shard_ids(LOCAL))
    written = None if verify else _last_written(out_dir)
    files: dict[str, bytes | None] = {layout.IGNORE: layout.LOCAL_IGNORE, layout.ATTRIBUTES: None}
    if written is None:
        files |= dict.fromkeys(shards_on_disk(out_dir))
        written = {}
    files |= {layout.shard_name(path): None for path in written.keys() - shard_ids.keys()}
    for path, id in shard_ids.items():
        if written.get(path) != id:
            files[layout.shard_name(path)] = _shard(store, LOCAL, path)
    files[layout.STAMP] = stamp.CURRENT
    files[layout.GRAPH] = graph_json(store, LOCAL)

    # The record is gone while files change, so the run after an interrupted one verifies.
    write_files(out_dir, {_WRITTEN: None})
    changed = write_files(out_dir, files)
    write_files(out_dir, {_WRITTEN: orjson.dumps([_marks(out_dir), shard_ids])})
    return changed


def _render(graph: FileGraph, form: str, blob_id: BlobId) -> Rendered:
    shard = records.shard(graph)
    nodes, links = records.file_records(graph, form)
    shard_id = None if shard is None else blob_id(shard)
    return graph.path, shard_id, shard, records.lines(nodes), records.lines(links)


def _shard(store: Store, form: str, path: str) -> bytes:
    content = store.shard(form, path)
    if content is None:
        raise LookupError(f"the store no longer holds the shard of {path}")
    return content


def _marks(out_dir: Folder) -> list[str]:
    """Return what changes if the shards are deleted, or a branch with a tracked graph came by."""
    return [fingerprint(out_dir, name) for name in (layout.IGNORE, layout.SHARDS, layout.STAMP)]


def _last_written(out_dir: Folder) -> dict[str, str] | None:
    try:
        marks, shard_ids = orjson.loads(read_file(out_dir, _WRITTEN) or b"")
    except (ValueError, TypeError):
        return None
    return shard_ids if marks == _marks(out_dir) and isinstance(shard_ids, dict) else None
