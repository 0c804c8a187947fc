"""The lines of source around a place or a symbol, before and after a change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from graphify.features.diff.comparison import Diff, path_of
from graphify.features.diff.views.focus import cut
from graphify.features.diff.views.masking import masked_lines
from graphify.model.graph import Node
from graphify.model.snapshot import Snapshot
from graphify.model.text import decode

_CONTEXT = 2
_MOST_LINES = 30

#: Its number in the base and in the head, 0 where it is absent, and its text.
Line = tuple[int, int, str]


class Excerpt(NamedTuple):
    old_path: str
    path: str
    lines: tuple[Line, ...]
    #: The head's lines to point at.
    marked: tuple[int, ...]
    #: How many more lines there are.
    cut: int


class Excerpts:
    def __init__(self, diff: Diff, base: Snapshot, head: Snapshot) -> None:
        self._base, self._head = base, head
        self._edited = set(diff.files)
        self._old_paths = {new.id: old.id for old, new, _ in diff.moved if new.kind == "file"}
        self._new_paths = {old: new for new, old in self._old_paths.items()}
        #: By its id on either side, what a symbol was and what it is.
        self._sides: dict[str, tuple[Node | None, Node | None]] = {
            **{n.id: (p.old, p.new) for p in (*diff.moved, *diff.changed) for n in (p.old, p.new)},
            **{node.id: (None, node) for node in diff.added},
            **{node.id: (node, None) for node in diff.removed},
        }
        self._merged = cache(self._merge)

    def at(self, path: str, lines: Sequence[int]) -> Iterator[Excerpt]:
        """Yield the surroundings of some of the head's lines."""
        rows = [n for n, (_, new, _) in enumerate(self._merged(path)) if new and new in lines]
        return self._around(path, rows, tuple(lines))

    def of(self, id: str) -> Iterator[Excerpt]:
        """Yield what changed in a symbol or a file: once, or twice if it went to another file."""
        if id in self._edited:
            changed = [n for n, (a, b, _) in enumerate(self._merged(id)) if not (a and b)]
            yield from self._around(id, changed)
            return
        rows: dict[str, set[int]] = {}
        for side, node in enumerate(self._sides.get(id, ())):
            if node:
                path = path_of(node) if side else self._new_paths.get(path_of(node), path_of(node))
                rows.setdefault(path, set()).update(
                    n
                    for n, (old, new, _) in enumerate(self._merged(path))
                    if node.line <= (number := new if side else old) <= node.end_line
                    and (number == node.line or not (old and new))
                )
        for path, found in rows.items():
            yield from self._around(path, sorted(found))

    def _around(
        self, path: str, rows: list[int], marked: tuple[int, ...] = ()
    ) -> Iterator[Excerpt]:
        """Add some lines to either side, but no blank ones at the ends."""
        merged = self._merged(path)
        near = {n for row in rows for n in range(row - _CONTEXT, row + _CONTEXT + 1)}
        telling = [n for n in sorted(near) if 0 <= n < len(merged) and merged[n][2].strip()]
        if lines := [merged[n] for n in sorted(near) if telling and telling[0] <= n <= telling[-1]]:
            rest = max(0, len(lines) - _MOST_LINES)
            old_path = self._old_paths.get(path, path)
            yield Excerpt(old_path, path, tuple(lines[:_MOST_LINES]), marked, rest)

    def _merge(self, path: str) -> list[Line]:
        """Interleave a file's two versions. They are compared before they are masked."""
        old, old_shown = _read(self._base, self._old_paths.get(path, path))
        new, new_shown = _read(self._head, path)
        merged: list[Line] = []
        for verb, a, a_end, b, b_end in SequenceMatcher(None, old, new).get_opcodes():
            if verb == "equal":
                merged += [(a - b + n + 1, n + 1, new_shown.get(n, "")) for n in range(b, b_end)]
            else:
                merged += [(n + 1, 0, old_shown.get(n, "")) for n in range(a, a_end)]
                merged += [(0, n + 1, new_shown.get(n, "")) for n in range(b, b_end)]
        return merged


def _read(tree: Snapshot, path: str) -> tuple[list[str], dict[int, str]]:
    """Return a file's lines as they are, and as they may be shown."""
    contents = tree.read([path] if path in tree.files else [])
    text = "".join(decode(content or b"") for _, content in contents).replace("\r\n", "\n")
    lines = text.removesuffix("\n").split("\n") if text else []
    return lines, dict(enumerate(map(cut, masked_lines(path, text))))
