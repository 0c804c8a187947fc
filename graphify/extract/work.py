"""Bounds tree-sitter by the work that it does, which unlike time is the same on every machine."""

from __future__ import annotations

from tree_sitter import Node, Parser, Query, QueryCursor

from graphify.extract.source import Unreadable

#: A step is a chunk that the lexer reads, or one of tree-sitter's regular reports of progress.
#: Ordinary source takes some 8 steps for each KiB, and the densest about 50.
MAX_STEPS = 150_000
_CHUNK = 1024


class Work:
    """The steps spent on one file. Its methods raise `Unreadable` once there are too many."""

    def __init__(self) -> None:
        self.steps = 0

    def parse(self, parser: Parser, source: bytes) -> Node:
        def read(offset: int, _: object) -> bytes:
            return b"" if self._step() else source[offset : offset + _CHUNK]

        try:
            return parser.parse(read, progress_callback=self._step).root_node
        finally:
            parser.reset()  # It would otherwise resume a cancelled parse with the next file.
            self._check()

    def matches(self, query: Query, root: Node) -> list[tuple[int, dict[str, list[Node]]]]:
        found = QueryCursor(query).matches(root, progress_callback=self._step)
        self._check()
        return found

    def _step(self, *_: object) -> bool:
        """Count a step, and return whether to stop."""
        self.steps += 1
        return self.steps > MAX_STEPS

    def _check(self) -> None:
        if self.steps > MAX_STEPS:
            raise Unreadable(f"too complex: over {MAX_STEPS:,} steps to parse")
