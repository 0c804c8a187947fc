"""The generated files of a tracked graph, in a tree, in the index and on disk."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from graphify.model.errors import GraphifyError
from graphify.model.ids import escape_path, unescape_path
from graphify.project import layout, local, stamp
from graphify.project.folder import write_files
from graphify.project.project import Project
from graphify.snapshot import staging
from graphify.snapshot.pending import Pending, pending, staged_changes, start_pending

if TYPE_CHECKING:
    from graphify.store import GraphStore

#: Name under graphify-out/ -> content, or None for a file that is to go.
Files = dict[str, bytes | None]

_GITS_OWN = (layout.IGNORE, layout.ATTRIBUTES)
#: This many files are staged from the disk. More are quicker as one pack.
_FEW = 20


class TrackedFiles:
    """A project's graphify-out/ as git sees it. A *name* starts there, and a *path* at the top."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._repo = project.repository()
        self.folder = f"{project.prefix}{layout.FOLDER}/"
        self.on_disk = project.root / layout.FOLDER
        self._started: Callable[[], Pending] | None = None

    def path(self, name: str) -> str:
        return self.folder + escape_path(name.encode("utf-8", "surrogateescape"))

    def names(self, paths: Iterable[str]) -> list[str]:
        """Return the names of those paths that are generated files of this graph."""
        return [name for name in map(self._name, paths) if layout.is_generated(name)]

    def held_by(self, tree: str) -> dict[str, str]:
        """Return name -> blob id as a tree has them. Raises if a newer release wrote them."""
        entries = self._repo.list_tree(tree, self.folder).items()
        held = {name: id for path, id in entries if layout.is_generated(name := self._name(path))}
        if held.get(layout.STAMP) not in (None, self._repo.blob_id(stamp.CURRENT)):
            stamp.check(self._repo.read_file(tree, self.path(layout.STAMP)))
        return held

    def disturbed(self) -> list[str]:
        """Return the names that may differ between the index and the disk."""
        started, self._started = self._started, None
        found = started() if started else pending(self._repo, self.folder, staged=False)
        return self.names(found.edited) + self._strays(found.untracked)

    @contextmanager
    def looking_ahead(self) -> Iterator[None]:
        """Have git work out the next `disturbed` meanwhile. Write no file before that is known."""
        self._started = start_pending(self._repo, self.folder, staged=False)
        try:
            yield
        finally:
            if self._started is not None:
                with suppress(GraphifyError):
                    self.disturbed()

    def write(self, files: Files) -> list[str]:
        """Put files on disk, and return the names of those that changed."""
        return write_files(self.on_disk, files)

    def stage(self, files: Files) -> None:
        staging.stage(self._repo, {self.path(name): content for name, content in files.items()})

    def write_and_stage(self, difference: Difference) -> list[str]:
        """Give the disk and the index a graph, and return the names that changed on disk."""
        files = difference.files(also=self.disturbed())
        written = self.write(files)
        if not difference.names:
            return written
        # Where case is ignored, only `stage` is sure to give a new file its exact name.
        known = {name for name, content in files.items() if content} - {*difference.missing}
        quick = (known if len(known) <= _FEW else set()) | ({layout.GRAPH} & {*difference.names})
        ids = {self.path(name): difference.ids[name] for name in quick if files[name]}
        done = staging.stage_written(self._repo, ids)
        self.stage({name: files[name] for name in difference.names if self.path(name) not in done})
        return written

    def reset(self) -> None:
        """Make the generated files those of HEAD, in the index and on disk."""
        found = pending(self._repo, self.folder)
        self.write(dict.fromkeys(self._strays(found.untracked)))
        staged, edited = ([*map(self.path, self.names(paths))] for paths in found[:2])
        if staged:
            staging.restore(self._repo, "HEAD", staged + edited)
        else:
            staging.check_out(self._repo, edited)

    def alone_is_staged(self) -> bool:
        """Whether nothing under the root is staged or in conflict but generated files."""
        staged = staged_changes(self._repo, self._project.prefix)
        return all(root_of(path) is not None for path in staged)

    def drop_local_graph(self) -> None:
        """Remove what is left of a local graph after git has put a tracked one over it."""
        if files := local.leftovers(self.on_disk):
            untracked = pending(self._repo, self.folder, staged=False).untracked
            self.write(dict.fromkeys([*self._strays(untracked), *files]))

    def hide_leftovers(self) -> None:
        """On a branch older than the graph, keep reports and state out of `git status`."""
        folder = self.on_disk
        if folder.is_dir() and not any(os.path.lexists(folder / n) for n in _GITS_OWN):
            self.write({layout.IGNORE: layout.LOCAL_IGNORE})

    def remember(self, tracked: bool) -> None:
        """Note whether this clone's graph is tracked, for the branches that don't say so."""
        note = self._project.state_file("tracked", shared=True)
        with suppress(OSError):
            if not tracked:
                note.unlink()
            elif not note.exists():
                note.parent.mkdir(exist_ok=True)
                note.touch()

    def remembered(self) -> bool:
        return self._project.state_file("tracked", shared=True).exists()

    def _name(self, path: str) -> str:
        if not path.startswith(self.folder):
            return ""
        name = path[len(self.folder) :]
        return unescape_path(name).decode("utf-8", "surrogateescape") if "%" in name else name

    def _strays(self, untracked: Iterable[str]) -> list[str]:
        # Under `track=shards`, graph.json is untracked and belongs there.
        names = self.names(untracked)
        return [name for name in names if "/" in name and name.endswith(".json")]


class Difference:
    """A store's graph, set against the one that a tree holds. Use it before the store moves on."""

    def __init__(
        self, project: Project, store: GraphStore, track: str, held: dict[str, str]
    ) -> None:
        from graphify.project.output import generated

        self._wanted: dict[str, tuple[str, Callable[[], bytes]]] = generated(
            store, track, project.blob_id
        )
        self.ids = ids = {name: id for name, (id, _) in self._wanted.items()}
        self.missing = sorted(ids.keys() - held.keys())
        self.obsolete = sorted(held.keys() - ids.keys())
        self.outdated = sorted(name for name, id in ids.items() if held.get(name, id) != id)

    @property
    def names(self) -> list[str]:
        return [*self.outdated, *self.missing, *self.obsolete]

    def files(self, also: Iterable[str] = ()) -> Files:
        """Return the right content of the names that differ, and of some more."""
        return {
            name: self._wanted[name][1]() if name in self._wanted else None
            for name in {*self.names, *also}
        }


def root_of(path: str) -> str | None:
    """Return the prefix of the graph that a generated file belongs to; None for any other path."""
    above, found, name = f"/{path}".partition(f"/{layout.FOLDER}/")
    return f"{above}/"[1:] if found and layout.is_generated(name) else None
