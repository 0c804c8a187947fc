"""Keeps the text index in step with a graph. Only files whose blob changed are read again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from posixpath import splitext

from graphify.index.fingerprint import fingerprint
from graphify.languages.shown import shown
from graphify.model import ids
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


def update_text(
    index: TextStore,
    graph: GraphStore,
    snapshot: Snapshot,
    progress: Callable[[str, int, int], None] | None = None,
) -> list[str]:
    """Bring the index to the graph of a snapshot, and return the paths that were indexed anew."""
    snapshot = joined(snapshot)
    files = [file for file in graph.files() if file.blob]
    wanted = {f.path: f"{fingerprint()} {f.language} {f.status} {f.blob}" for f in files}
    # A file that was saved since the graph was built is left to the next update.
    moved = {file.path for file in files if snapshot.files.get(file.path) != file.blob}
    held = index.versions()
    gone = [path for path, version in held.items() if wanted.get(path) != version]
    fresh = [path for path in wanted if held.get(path) != wanted[path] and path not in moved]

    def documents() -> Iterable[Document]:
        read = []
        for path in fresh:
            if has_text(path, snapshot.files[path]) and not path.endswith(_UNREAD):
                read.append(path)
            else:
                yield document(path, wanted[path], _nodes(graph, path), "")
        for done, (path, content) in enumerate(snapshot.read(read)):
            if progress:
                progress("Indexing text", done, len(read))
            nodes = _nodes(graph, path)
            text = decode((content or b"")[: None if nodes else _PLAIN_BYTES])
            yield document(path, wanted[path], nodes, "" if is_binary(text) else shown(path, text))

    index.replace(gone, documents(), "" if moved else graph.state)
    return fresh


def index_of_names(graphs: Iterable[FileGraph]) -> TextStore:
    """Return an index in memory for a graph whose sources are not at hand."""
    index = TextStore(None)
    index.replace((), (document(file.path, "", file.nodes, None) for file in graphs), "")
    return index


def document(path: str, version: str, nodes: Sequence[Node], text: str | None) -> Document:
    """Share out a file's words among its nodes. Without a text, their names stand in for it."""
    names = ["" if node.kind == "file" else terms(node.name) for node in nodes]
    if text is None:
        bodies = [terms(ids.split_id(node.id)[1]) for node in nodes]
    else:
        bodies = [terms(own) for own in _own_text(nodes, text)]
    for place, node in enumerate(nodes):
        if node.is_modelled:
            bodies[place] = terms(f"{node.name} {node.signature}")
    kind = nodes[0].file_type if nodes else "text"
    symbols = list(zip(names or [""], bodies or [""], strict=True))
    return Document(path, version, kind, terms(splitext(path)[0]), " ".join(names), symbols)


def _nodes(graph: GraphStore, path: str) -> list[Node]:
    file = graph.graph(path)
    return file.nodes if file else []


def _own_text(nodes: Sequence[Node], text: str) -> list[str]:
    """Give each line to the innermost node around it. The first node, the file, has the rest."""
    if len(nodes) < 2:
        return [text]
    lines = text.split("\n")
    owners = [0] * len(lines)
    for place in sorted(range(1, len(nodes)), key=lambda n: nodes[n].line - nodes[n].end_line):
        node = nodes[place]
        start, end = node.line - 1, min(node.end_line, len(lines))
        if node.is_modelled or not 0 <= start < end:
            continue
        while (
            start and node.file_type == "code" and lines[start - 1].lstrip().startswith(_PREAMBLE)
        ):
            start -= 1
        owners[start:end] = [place] * (end - start)
    own: list[list[str]] = [[] for _ in nodes]
    for owner, line in zip(owners, lines, strict=True):
        own[owner].append(line)
    return ["\n".join(part) for part in own]
