"""Opening a graph to ask it questions: the work tree's, a revision's, or a bare graph.json."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from graphify.model import inputs
from graphify.model.errors import GraphifyError, UsageError
from graphify.model.graph import Node
from graphify.model.ids import SEPARATOR, unescape_path
from graphify.model.media import is_media
from graphify.project import layout
from graphify.project.project import Project
from graphify.query.graph import Graph
from graphify.query.names import resolve
from graphify.snapshot.paths import escaped, to_plain

if TYPE_CHECKING:
    from graphify.index import Progress

_Path = str | os.PathLike[str]


class Reader(NamedTuple):
    """One graph, which does not change while it is open, and the tree that it was made from."""

    graph: Graph
    #: Where the graph's paths start. For a bare file, the folder that holds it.
    root: Path
    #: None for a bare file.
    project: Project | None = None
    #: The revision as it was named; "" for the work tree or a bare file.
    revision: str = ""

    def node(self, name: str) -> Node:
        """Resolve a name, whose path may be absolute or start at the current folder."""
        path, separator, symbol = name.partition(SEPARATOR)
        if os.path.isabs(path) and (inside := self._from_root(path)):
            return resolve(self.graph, f"{inside}{separator}{symbol}")
        return resolve(self.graph, name, escaped(self._from_root(".")))

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        """Yield (path, content) for paths of the graph, lazily and in order.

        The content is None if it is too large, unreadable or no text, and always for a bare file.
        """
        if self.project is None:
            yield from ((path, None) for path in paths)
            return
        from graphify.snapshot.disk import Disk
        from graphify.snapshot.objects import read_files

        places = [self._place(self.project, path) for path in paths]
        sources, out = Disk(self.root), Disk(self.project.out)
        wanted = [(path, blob) for path, _, blob in places if blob]
        blobs = read_files(self.project.repository(), wanted) if wanted else None
        with closing(blobs) if blobs else nullcontext():
            for path, place, blob in places:
                if blobs and blob:
                    yield path, next(blobs)
                elif place.startswith(inputs.FOLDER):
                    yield path, out.content(to_plain(unescape_path(inputs.in_output(place))))
                else:
                    yield path, sources.content(to_plain(unescape_path(place))) if place else None

    def _place(self, project: Project, path: str) -> tuple[str, str, str]:
        """Return the path, and either where on disk its text lies or the blob that holds it."""
        if not self.revision and not is_media(path):
            return path, path, ""
        file = self.graph.file(path)
        parts = inputs.Parts.of(file.blob if file else "")
        if not inputs.has_text(path, parts.id):
            return path, "", ""
        place = inputs.text_path(parts.source) if parts.text else path
        # No revision holds a local graph's stored inputs.
        if not self.revision or (place.startswith(inputs.FOLDER) and not project.settings.track):
            return path, place, ""
        return path, "", parts.text or parts.source

    def _from_root(self, path: str) -> str:
        whole = Path(os.path.realpath(path))
        return whole.relative_to(self.root).as_posix() if whole.is_relative_to(self.root) else ""


def read_graph(
    folder: _Path = ".",
    graph_file: _Path | None = None,
    at: str | None = None,
    progress: Progress | None = None,
) -> AbstractContextManager[Reader]:
    """Open the graph of the project around a folder, at a revision if one is named, or a file's.

    A project's own graph.json stands for the project, whose store is fresher and knows more. Git
    looks at the work tree between this call and entering its result.
    """
    project = Project.find(folder) if graph_file is None else project_of(graph_file)
    if project is None:
        assert graph_file is not None
        if at is not None:
            raise UsageError(f"{os.fspath(graph_file)} has no history. Leave out --graph or --at.")
        return nullcontext(load_file(graph_file))
    if at is None:
        project.look_ahead()
    return _read_project(project, at, progress)


@contextmanager
def _read_project(project: Project, at: str | None, progress: Progress | None) -> Iterator[Reader]:
    with project:
        if at is None:
            with project.reading(progress) as store:
                yield Reader(store, project.root, project)
        else:
            with closing(project.at_revision(at, progress)) as store:
                yield Reader(store, project.root, project, at)


def load_file(graph_file: _Path) -> Reader:
    """Read a graph.json, ours or Graphify's, as it is."""
    import orjson

    from graphify.query.loaded import LoadedGraph, NotAGraph

    file, name = Path(graph_file), os.fspath(graph_file)
    if not file.is_file():
        raise GraphifyError(f"{name} is not a file. Name a graph.json, or leave out --graph.")
    if file.stat().st_size > layout.MAX_GRAPH_BYTES:
        raise GraphifyError(
            f"{name} is over 1 GiB, too large to load. Ask in its project, without --graph."
        )
    content = file.read_bytes()
    try:
        value = orjson.loads(content.removeprefix(b"\xef\xbb\xbf"))
        graph = LoadedGraph(value, hashlib.sha256(content).hexdigest())
    except (orjson.JSONDecodeError, NotAGraph) as error:
        raise GraphifyError(
            f"{name} is not a graph: {error}. Write it again with `graphify update`."
        ) from None
    return Reader(graph, file.resolve().parent)


def project_of(graph_file: _Path) -> Project | None:
    """Return the project whose own output this file is; None for a copy or another tool's."""
    file = Path(os.path.realpath(graph_file))
    if file.name != layout.GRAPH or not file.parent.parent.is_dir():
        return None
    project = Project.find(file.parent.parent)
    if project.out != file.parent:
        return None
    if not file.exists():
        return project if project.repo else None
    from graphify.project.folder import holds_foreign_graph

    if not holds_foreign_graph(project.out) and _was_built_here(project):
        return project
    project.close()
    return None


def _was_built_here(project: Project) -> bool:
    """Tell a project from a folder that only holds another's output, as after `--out`."""
    if project.repo and project.settings.track:
        return True
    if not project.state_file("graph.db").exists():
        return False
    files = project.index.store.files() if project.repo is None else None
    return files is None or any(os.path.exists(project.root / file.path) for file in files)
