"""Finding the files that spell a name, by an index that the first such question makes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from graphify.model.inputs import Parts
from graphify.model.text import decode, is_binary
from graphify.project.project import Project
from graphify.project.reader import Reader
from graphify.query.mentions import Search, may_hold_code
from graphify.store import GraphStore
from graphify.store.spellings import SpellingStore

if TYPE_CHECKING:
    from graphify.index import Progress


def searcher(reader: Reader, progress: Progress | None = None) -> Search | None:
    """Return the way to search a graph's files. A bare graph.json has none."""
    if (project := reader.project) is None:
        return None
    paths = partial(_files_spelling, reader, project, progress)
    return lambda name: reader.read(filter(may_hold_code, paths(name)))


def _files_spelling(
    reader: Reader, project: Project, progress: Progress | None, name: str
) -> list[str]:
    graph = reader.graph
    if reader.revision or not isinstance(graph, GraphStore):
        return [file.path for file in graph.files() if file.blob]

    def search(index: SpellingStore) -> list[str]:
        with index.reading():
            if index.state == graph.state:
                return index.files_with(name)
        # The search too is under the lock, or a reader of a newer tree could move the index first.
        with index.lock():
            held, wanted = index.blobs(), {p: blob for p, blob in graph.blobs().items() if blob}
            gone = held if index.is_mostly_dropped() else dict(held.items() - wanted.items())
            fresh = {p: blob for p, blob in wanted.items() if p in gone or p not in held}
            index.replace(gone, _texts(reader, project, progress, fresh), graph.state)
            return index.files_with(name)

    return project.with_cache("spellings.db", SpellingStore, search)


def _texts(
    reader: Reader, project: Project, progress: Progress | None, blobs: Mapping[str, str]
) -> Iterator[tuple[str, str, str | None]]:
    code = {path: blob for path, blob in blobs.items() if may_hold_code(path)}
    yield from ((path, blob, "") for path, blob in blobs.items() if path not in code)
    for done, (path, content) in enumerate(reader.read(code)):
        if progress:
            progress("Indexing names", done, len(code))
        # A file that was saved again meanwhile, or that a filter changes, is always searched.
        blob, text = code[path], None
        if content is not None and _is_blob(project, content, Parts.of(blob).source):
            text = decode(content)
        yield path, blob, "" if text and is_binary(text) else text


def _is_blob(project: Project, content: bytes, id: str) -> bool:
    return project.blob_id(content) == id or project.blob_id(content.replace(b"\r\n", b"\n")) == id
