"""Graphs and files of the commits in a first-parent history, read on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from graphify.index import Index
from graphify.model.graph import Node
from graphify.model.snapshot import Snapshot
from graphify.project.project import Effort, Project
from graphify.query.graph import Graph
from graphify.query.matching import match, same_content
from graphify.snapshot import timeline
from graphify.snapshot.moving import MovingTree, stored_files


class Commits:
    """Methods take a commit's index in `line`. A returned graph is valid until the next one."""

    def __init__(self, project: Project, rev: str, effort: Effort) -> None:
        self._project, self._effort = project, effort
        self._repo, self._settings = project.repository().for_many_reads(), project.settings
        self.line = timeline.first_parents(self._repo, self._repo.resolve(rev))
        self.tip = len(self.line) - 1
        self._positions = {commit.id: at for at, commit in enumerate(self.line)}
        self._tree = MovingTree(self._repo, project.prefix, project.scope(self._settings))
        self._whole = project.overlay()
        self._part = Index(project.facts_file, None)

    def close(self) -> None:
        self._tree.close()
        self._part.close()

    def graph(self, at: int) -> Graph:
        self._tree.move(self.line[at].tree)
        return self._built(self._tree, self._whole)

    def partial_graph(self, files: dict[str, str]) -> Graph:
        """Return a graph of some blobs alone: it has all of their nodes, but not their edges."""
        return self._built(stored_files(self._repo, files), self._part)

    def blobs(self, at: int, paths: Iterable[str]) -> dict[str, str]:
        self._tree.move(self.line[at].tree)
        return {path: self._tree.files[path] for path in paths if path in self._tree.files}

    def changed(self, at: int) -> tuple[dict[str, str], dict[str, str]]:
        """Return path -> blob id of the files that a commit changed, before it and after."""
        if not at:
            return {}, {}
        self._tree.move(self.line[at - 1].tree)
        paths = self._tree.move(self.line[at].tree)
        after, before = self.blobs(at, paths), self.blobs(at - 1, paths)
        return dict(before.items() - after.items()), dict(after.items() - before.items())

    def containing(self, word: str, files: dict[str, str]) -> dict[str, str]:
        """Narrow path -> blob id to the files that have a word in their path or their text."""
        contents, raw = stored_files(self._repo, files).read(files), word.encode(errors="replace")
        return {
            path: files[path] for path, text in contents if word in path or raw in (text or b"")
        }

    def moves(self, at: int) -> dict[str, str]:
        """Return old id -> new id for all that a commit moved or renamed."""
        before, after = self.changed(at)
        gone = {path: blob for path, blob in sorted(before.items()) if path not in after}
        new = {path: blob for path, blob in sorted(after.items()) if path not in before}
        return match(self._nodes(before), self._nodes(after), same_content(gone, new))

    def mentions(self, words: Sequence[str], paths: Sequence[str]) -> list[int]:
        """Return the commits, newest first, that change a line with a word in one of the paths."""
        places = [self._project.prefix + path for path in paths or [""]]
        found = timeline.mentions(self._repo, self.line[-1].id, words, places)
        return [self._positions[id] for id in found]

    def _nodes(self, files: dict[str, str]) -> list[Node]:
        return [node for file in self.partial_graph(files).graphs() for node in file.nodes]

    def _built(self, snapshot: Snapshot, index: Index) -> Graph:
        return self._project.build(
            snapshot, self._settings, lambda store, _: store, self._effort, index
        )


def last_change(holds: Callable[[int], bool], end: int, hints: Iterable[int]) -> int | None:
    """Return the last commit up to `end` that made something true or false; None if never true.

    Only the hinted commits and their parents are looked at. A change that none of them made is
    found by bisection, unless it was undone before the next hint.
    """
    now, same = holds(end), end
    places = {at for hint in hints for at in (hint, hint - 1) if 0 <= at < end}
    for other in sorted({0, *places}, reverse=True):
        if holds(other) != now:
            while same - other > 1:
                middle = (same + other) // 2
                same, other = (middle, other) if holds(middle) == now else (same, middle)
            return same
        same = other
    return 0 if now else None
