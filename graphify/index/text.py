"""Keeps the text index in step with a graph. Only files whose blob changed are read again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise, starmap
from posixpath import splitext
from typing import Any

from graphify.index import pool
from graphify.index.fingerprint import fingerprint
from graphify.languages.shown import shown
from graphify.model import ids
from graphify.model.errors import GraphifyError
from graphify.model.graph import FileGraph, Node
from graphify.model.inputs import has_text, joined
from graphify.model.snapshot import Snapshot
from graphify.model.terms import terms
from graphify.model.text import decode, is_binary
from graphify.store import GraphStore
from graphify.store.text import Document, TextStore

#: Files that programs write, and translations. They are found by their path alone.
_UNREAD = (
    *(".min.js", ".min.css", ".map", ".svg", ".lock", "-lock.json", "-lock.yaml", ".sum"),
    *(".po", ".pot", ".mo", ".ico", ".woff", ".woff2", ".gz"),
)
#: How much is read of a file that has no nodes.
_PLAIN_BYTES = 128 * 1024
#: Lines that belong to the definition below them: comments, decorators and attributes.
_PREAMBLE = ("#", "//", "/*", "*", "--", "@")
#: Fewer files are not worth starting a worker for.
_FILES_PER_WORKER = 150
_BATCH_BYTES = 256 * 1024
#: What a file weighs in a batch beyond its content.
_FILE_BYTES = 1024

#: A path, its version, its packed graph if it has one, and its content.
_Item = tuple[str, str, bytes | None, bytes]


def update_text(
    index: TextStore,
    graph: GraphStore,
    snapshot: Snapshot,
    progress: Callable[[str, int, int], None] | None = None,
    workers: int | None = None,
) -> list[str]:
    """Bring the index to the graph of a snapshot, and return the paths that were indexed anew."""
    snapshot, revision = joined(snapshot), fingerprint()
    files = [file for file in graph.files() if file.blob]
    wanted = {f.path: f"{revision} {f.language} {f.status} {f.blob}" for f in files}
    # A file that was saved since the graph was built is left to the next update.
    moved = {file.path for file in files if snapshot.files.get(file.path) != file.blob}
    held = index.versions()
    if index.is_mostly_dropped():
        held = dict.fromkeys(held, "")
    gone = [path for path, version in held.items() if wanted.get(path) != version]
    fresh = [path for path in wanted if held.get(path) != wanted[path] and path not in moved]
    linked = {file.path for file in files if file.nodes}
    read = [p for p in fresh if not p.endswith(_UNREAD) and has_text(p, snapshot.files[p])]

    def items() -> Iterator[_Item]:
        unread = ((path, None) for path in sorted({*fresh} - {*read}))
        for done, (path, content) in enumerate(chain(snapshot.read(read), unread)):
            if progress:
                progress("Indexing text", done, len(fresh))
            packed = graph.packed_graph(path) if path in linked else None
            yield path, wanted[path], packed, (content or b"")[: None if packed else _PLAIN_BYTES]

    size = min(workers or pool.cores(), len(read) // _FILES_PER_WORKER)
    if size < 2:
        index.replace(gone, map(_document_of, items()), "" if moved else graph.state)
        return fresh
    with pool.Pool(indexing, None, size) as running:
        weighed = ((item[0], item, len(item[3]) + _FILE_BYTES) for item in items())
        results = running.map(pool.batched(weighed, _BATCH_BYTES))
        index.replace(gone, starmap(_received, results), "" if moved else graph.state)
    return fresh


def indexing(_: None) -> Callable[[_Item], tuple[Any, ...]]:
    """The workers' job."""
    return lambda item: tuple(_document_of(item))


def _received(path: str, result: Any) -> Document:
    if isinstance(result, pool.Death):
        raise GraphifyError(
            f"A worker died while indexing {path}, probably for lack of memory. Free some, or set "
            "GRAPHIFY_MAX_WORKERS=1, and try again."
        )
    return Document(*result)


def _document_of(item: _Item) -> Document:
    path, version, packed, content = item
    nodes = FileGraph.nodes_of(packed) if packed else []
    text = decode(content) if content else ""
    return document(path, version, nodes, shown(path, text) if text and not is_binary(text) else "")


def index_of_names(graphs: Iterable[FileGraph]) -> TextStore:
    """Return an index in memory for a graph whose sources are not at hand."""
    index = TextStore(None)
    index.replace((), (document(file.path, "", file.nodes, None) for file in graphs), "")
    return index


def document(path: str, version: str, nodes: Sequence[Node], text: str | None) -> Document:
    """Share out a file's words among its nodes. Without a text, their names stand in for it."""
    path_words = terms(splitext(path)[0])
    if not nodes:
        return Document.of(path, version, "text", path_words, [(0, "", terms(text or ""))])
    own = [ids.split_id(node.id)[1] for node in nodes] if text is None else _own_text(nodes, text)
    symbols = [
        (
            place,
            "" if node.kind == "file" else terms(node.name),
            terms(f"{node.name} {node.signature}" if node.is_modelled else own[place]),
        )
        for place, node in sorted(enumerate(nodes), key=lambda pair: pair[1].line)
    ]
    return Document.of(path, version, nodes[0].file_type, path_words, symbols)


def first_line(node: Node, lines: Sequence[str]) -> int:
    """Return the line where the comments, decorators and attributes above a definition start."""
    start = max(min(node.line - 1, len(lines)), 0)
    while start and not node.is_prose and lines[start - 1].lstrip().startswith(_PREAMBLE):
        start -= 1
    return start + 1


def _own_text(nodes: Sequence[Node], text: str) -> list[str]:
    """Give each line to the innermost node around it. The first node, the file, has the rest."""
    if len(nodes) < 2:
        return [text]
    lines = text.split("\n")
    owners, cuts = [0] * len(lines), {0, len(lines)}
    for place in sorted(range(1, len(nodes)), key=lambda n: nodes[n].line - nodes[n].end_line):
        node = nodes[place]
        start, end = node.line - 1, min(node.end_line, len(lines))
        if node.is_modelled or not 0 <= start < end:
            continue
        start = first_line(node, lines) - 1
        owners[start:end] = [place] * (end - start)
        cuts.update((start, end))
    own: list[list[str]] = [[] for _ in nodes]
    for start, end in pairwise(sorted(cuts)):
        own[owners[start]] += lines[start:end]
    return ["\n".join(part) for part in own]
