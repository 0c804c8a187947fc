"""Builds a local graph.json by copying the unchanged parts of the previous one.

Taking every file's lines out of the store, and checking them, costs five times as much.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import IO, NamedTuple

from graphify.project import records
from graphify.store.graph import GraphStore, Rendering

_BLOCK = 256 * 1024


class Damaged(Exception):
    """The previous graph.json is not as it was written."""


class Outline(NamedTuple):
    """The parts of a graph.json, in order."""

    #: Equal keys stand for equal bytes. "" is for a part that is never copied.
    keys: list[str]
    lengths: list[int]


class Plan:
    """How the store's graph.json is put together. Valid until the store is updated."""

    def __init__(self, store: GraphStore, form: str, files: Sequence[Rendering]) -> None:
        self._store, self._form = store, form
        self.outline = Outline([], [])
        #: For each part, its bytes or the path of the file whose lines it holds.
        self._sources: list[bytes | str] = []
        groups = records.hyperedge_lines(store.graphs(store.with_concepts()))
        head, middle, tail = records.graph_text([b",\0"], [b",\0"], [groups]).split(b"\0")
        externals = records.lines(records.external_nodes(store.externals()))
        self._add_bytes(head)
        self._add_lines("n", [(path, digest, n) for path, _, digest, n, _ in files if n])
        self._add_bytes(externals + middle)
        self._add_lines("l", [(path, digest, n) for path, _, digest, _, n in files if n])
        self._add_bytes(tail)

    def blocks(self, path: str, last: Outline) -> Iterator[bytes]:
        """Yield the new graph.json, given the old one's path and outline."""
        offsets = dict(zip(last.keys, accumulate(last.lengths, initial=0), strict=False))
        offsets.pop("", None)
        start = end = 0
        with open(path, "rb", buffering=0) as old:
            for key, length, source in zip(*self.outline, self._sources, strict=True):
                offset = offsets.get(key)
                if offset != end:
                    yield from _copied(old, start, end)
                    start = end = offset or 0
                if offset is not None:
                    end += length
                elif isinstance(source, bytes):
                    yield source
                else:
                    nodes, links = self._store.chunks(self._form, source)
                    yield (nodes if key[0] == "n" else links)[-length:]
            yield from _copied(old, start, end)

    def _add_bytes(self, text: bytes) -> None:
        self.outline.keys.append("")
        self.outline.lengths.append(len(text))
        self._sources.append(text)

    def _add_lines(self, kind: str, runs: list[tuple[str, str, int]]) -> None:
        if not runs:
            return
        keys, lengths = self.outline
        first = len(keys)
        keys += [kind + digest for _, digest, _ in runs]
        lengths += [length for _, _, length in runs]
        self._sources += [path for path, _, _ in runs]
        # A list's first line has no comma.
        keys[first] += "-"
        lengths[first] -= 1


def _copied(file: IO[bytes], start: int, end: int) -> Iterator[bytes]:
    file.seek(start)
    while start < end:
        block = file.read(min(_BLOCK, end - start))
        if not block or b"\0" in block:
            raise Damaged
        start += len(block)
        yield block
