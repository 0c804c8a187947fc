"""Which files each commit edited, and so how often a file has changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from graphify.query.matching import same_content
from graphify.snapshot.moving import MovingTree

_YEAR = 365 * 24 * 60 * 60


class Walk:
    """Moves a tree, and says what differs. Nothing is parsed."""

    def __init__(self, tree: MovingTree) -> None:
        self._tree = tree
        self._files: dict[str, str] = {}

    def between(self, old: str, new: str) -> tuple[dict[str, str], dict[str, str]]:
        """Return path -> blob id of the files that differ, in one tree and in the other."""
        self._move(old)
        before, after = self._move(new)
        return dict(before.items() - after.items()), dict(after.items() - before.items())

    def _move(self, id: str) -> tuple[dict[str, str], dict[str, str]]:
        paths, now = self._tree.move(id), self._tree.files
        before = {path: self._files.pop(path) for path in paths if path in self._files}
        after = {path: now[path] for path in paths if path in now}
        self._files.update(after)
        return before, after


def renames(before: dict[str, str], after: dict[str, str]) -> dict[str, str]:
    """Return old path -> new path, for files that kept their content or else their name."""
    gone = {path: before[path] for path in sorted(before.keys() - after.keys())}
    new = {path: after[path] for path in sorted(after.keys() - before.keys())}
    if not gone or not new:
        return {}
    found = same_content(gone, new)
    names = (
        {path: path.rpartition("/")[2] for path in side if path not in paired}
        for side, paired in ((gone, found.keys()), (new, set(found.values())))
    )
    return found | same_content(*names)


class Edit(NamedTuple):
    #: The files that were there before, and now have other content.
    edited: list[str]
    #: New path -> old path; "" for a file that the commit added.
    came_from: dict[str, str]
    #: How many files it edited, added, moved or removed.
    size: int


class Edits:
    """Commits go by their position in `line`, which holds each one's tree and time."""

    def __init__(self, tree: MovingTree, line: Sequence[tuple[str, int]]) -> None:
        self._walk, self._line = Walk(tree), line
        self._known = {0: Edit([], {}, 0)}

    def of(self, at: int) -> Edit:
        if at not in self._known:
            before, after = self._walk.between(self._line[at - 1][0], self._line[at][0])
            moves = renames(before, after)
            came_from = dict.fromkeys(after.keys() - before.keys(), "")
            came_from.update((new, old) for old, new in moves.items())
            old_blobs = {path: before.get(came_from.get(path, path)) for path in after}
            edited = [path for path, old in old_blobs.items() if old not in (None, after[path])]
            self._known[at] = Edit(edited, came_from, len(before.keys() | after) - len(moves))
        return self._known[at]

    def in_year_to(self, end: int) -> Counter[str]:
        """Count the commits that edited each file, under the path that it has at `end`."""
        start = end
        while start and self._line[start - 1][1] > self._line[end][1] - _YEAR:
            start -= 1
        counts: Counter[str] = Counter()
        for edited, came_from, _ in map(self.of, range(start, end + 1)):
            for new, old in came_from.items():
                counts[new] = counts.pop(old, 0)
            counts.update(edited)
        return counts
