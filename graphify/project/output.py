"""The content of the generated files, at a cost that follows the change. Nothing here is on disk.

Each source file's records are rendered once and cached in the store, so graph.json is a join of
bytes. `local` and `tracked` put them on disk. Callers hold the store's lock.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain

from graphify.model.graph import FileGraph
from graphify.project import layout, records, shards, shipped, stamp
from graphify.project.records import LOCAL, TRACKED
from graphify.store.graph import GraphStore

__all__ = ["LOCAL", "TRACKED", "generated", "graph_json", "graph_parts", "refresh", "renderer"]

#: Gives the id that git would give these bytes.
BlobId = Callable[[bytes], str]
#: Node id -> further fields of its record in graph.json.
NodeFields = Mapping[str, records.Record]
#: A file's path, its shard's blob id and text (both empty if it has none), its nodes and its links.
Rendered = tuple[str, str, bytes, bytes, bytes]


def refresh(store: GraphStore, form: str, blob_id: BlobId) -> None:
    """Render the files whose graph changed since they were last rendered in this form."""
    if paths := store.unrendered(form):
        store.put_rendered(form, (_render(graph, form, blob_id) for graph in store.graphs(paths)))


def renderer(form: str, blob_id: BlobId) -> Callable[[GraphStore, FileGraph], None]:
    """Return what does the work of `refresh` for one file, while others are still being linked."""
    return lambda store, graph: store.put_rendered(form, [_render(graph, form, blob_id)])


def graph_json(store: GraphStore, form: str, fields: NodeFields | None = None) -> bytes:
    """Return graph.json as of the last `refresh`."""
    return b"".join(graph_parts(store, form, fields))


def graph_parts(store: GraphStore, form: str, fields: NodeFields | None) -> Iterator[bytes]:
    """Yield `graph_json` piece by piece."""
    nodes = store.node_chunks(form)
    if fields:
        nodes = (records.with_fields(chunk, fields) for chunk in nodes)
    nodes = chain(nodes, [records.lines(records.external_nodes(store.externals()))])
    links = store.link_chunks(form)
    groups = records.hyperedge_lines(store.graphs(store.with_concepts()))
    if form == TRACKED:
        yield records.tracked_graph_text(b"".join(nodes), b"".join(links), groups)
    else:
        yield from records.graph_parts(nodes, links, [groups])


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
        layout.SEARCH_IGNORE: layout.UNSEARCHED,
        layout.STAMP: stamp.CURRENT,
    }
    if track != "shards":
        whole[layout.GRAPH] = graph_json(store, TRACKED)
    files: dict[str, tuple[str, Callable[[], bytes]]] = {
        name: (blob_id(content), partial(bytes, content)) for name, content in whole.items()
    }
    for path, id in store.shard_ids(TRACKED).items():
        if id:
            files[layout.shard_name(path)] = (id, partial(store.shard, TRACKED, path))
    return files


def _render(graph: FileGraph, form: str, blob_id: BlobId) -> Rendered:
    shard = shards.text(graph)
    return graph.path, blob_id(shard) if shard else "", shard, *records.file_lines(graph, form)
