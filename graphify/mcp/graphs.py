"""Which graph a call means, whether it may be read, and what is kept of it between calls.

Calls run on threads. Each opens the store for itself, so that no SQLite connection is shared, and
sees one state of it throughout. Only values that never change are kept in memory.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock, RLock
from typing import Any, NamedTuple, TypeVar

from graphify.model.errors import GraphifyError, UsageError
from graphify.project import layout
from graphify.project.project import Project
from graphify.project.reader import Reader, load_file, project_of
from graphify.query.network import Network, load

_Value = TypeVar("_Value")

#: How many graphs stay in memory.
_WARM = 4


class Cache:
    """A cache of values computed from a whole graph. It empties when the graph changes."""

    def __init__(self) -> None:
        #: Held while a value is computed, so that concurrent calls compute it once.
        self.lock = RLock()
        self._state = ""
        self._values: dict[str, Any] = {}

    def get(self, state: str, name: str, make: Callable[[], _Value]) -> _Value:
        with self.lock:
            if state != self._state:
                self._state, self._values = state, {}
            if name not in self._values:
                self._values[name] = make()
            value: _Value = self._values[name]
            return value


class View(NamedTuple):
    """An open graph, with its cache."""

    reader: Reader
    cache: Cache

    def once(self, name: str, make: Callable[[], _Value]) -> _Value:
        return self.cache.get(self.reader.graph.state, name, make)

    def network(self) -> Network:
        return self.once("network", lambda: load(self.reader.graph))


class Graphs:
    """The graphs that one server offers."""

    def __init__(
        self, default: str | None = None, roots: Sequence[str] = (), confined: bool = False
    ) -> None:
        """`default` is a folder or a graph.json. Roots, or `confined`, limit the other projects."""
        self._default = Path(os.path.expanduser(default or ".")).resolve()
        self._cache = lru_cache(_WARM)(lambda root: Cache())
        self._loaded = lru_cache(_WARM)(lambda file, *version: load_file(file))
        self._lock = Lock()
        for root in roots:
            if not os.path.isdir(root):
                raise UsageError(f"--root names {root}, which is not a folder. Check the path.")
        self._roots = [Path(root).resolve() for root in roots]
        self._confined = confined or bool(roots)
        found = _locate(self._default)
        if isinstance(found, Path):
            self._file(found)  # A file that is no graph is better reported now than in each call.
        elif not _is_too_wide(found):
            self._roots.append(found.root)

    def locate(self, project_path: str = "") -> Project | Path:
        """Return a project, which the caller closes, or a graph file that has none."""
        found = self._named(project_path) if project_path else _locate(self._default)
        if isinstance(found, Project) and _is_too_wide(found):
            raise GraphifyError(f"{found.root} is not a project. Name one with project_path.")
        return found

    @contextmanager
    def view(self, project_path: str = "") -> Iterator[View]:
        """Yield the graph of the work tree as it is now, built if need be."""
        found = self.locate(project_path)
        if isinstance(found, Path):
            yield View(self._file(found), self._cache(found))
            return
        with found, found.reading() as store:
            yield View(Reader(store, found.root, found), self._cache(found.root))

    def project(self, project_path: str = "") -> Project:
        """Return the project, for a job that a graph file cannot do."""
        if isinstance(found := self.locate(project_path), Path):
            raise GraphifyError(
                f"{found} is a graph without its sources. Name a project with project_path."
            )
        found.repo = found.repo and found.repo.for_many_reads()
        return found

    def _named(self, project_path: str) -> Project | Path:
        if "\0" in project_path:
            raise UsageError("The project's path holds a zero byte. Name a folder.")
        path = Path(os.path.realpath(os.path.expanduser(project_path)))
        # Check before looking at the disk, so that a refusal does not reveal what exists there.
        self._admit(path, project_path)
        found = _locate(path)
        # The project around a folder may start above the root, and a file may be a link.
        self._admit(found.resolve() if isinstance(found, Path) else found.root, project_path)
        return found

    def _admit(self, path: Path, given: str) -> None:
        if self._confined and not any(map(path.is_relative_to, self._roots)):
            raise GraphifyError(
                f"The project at {given} is outside this server's roots. "
                "Start the server with --root for it."
            )

    def _file(self, file: Path) -> Reader:
        if not file.is_file():
            raise GraphifyError(f"{file} does not exist. Name a folder or a graph.json.")
        status = file.stat()
        with self._lock:
            return self._loaded(file, status.st_ino, status.st_mtime_ns, status.st_size)


def _locate(path: Path) -> Project | Path:
    """Prefer a project to its graph.json, even one that Graphify wrote: only a project is fresh."""
    if path.is_dir():
        file = path / layout.FOLDER / layout.GRAPH
        if not file.is_file() or _has_sources(path):
            return Project.find(path)
        path = file
    holder = path.parent.parent
    if project := project_of(path):
        return project
    if path.name == layout.GRAPH and holder.is_dir() and _has_sources(holder):
        project = Project.find(holder)
        if project.out == path.parent and (project.repo or not path.exists()):
            return project
    return path


def _has_sources(folder: Path) -> bool:
    return any(name[0] != "." and name != layout.FOLDER for name in os.listdir(folder))


def _is_too_wide(project: Project) -> bool:
    """Desktop clients start their servers in the home folder or at the top of the disk."""
    home = Path(os.path.realpath(os.path.expanduser("~")))
    return project.repo is None and project.root in (home, project.root.parent)
