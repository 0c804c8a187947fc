"""Changes a `GraphStore`."""

from __future__ import annotations

import marshal
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any, NamedTuple

from graphify.model.facts import Key
from graphify.model.graph import EXTERNAL, INTERNAL_ERROR, TOO_COMPLEX, FileGraph, Unresolved
from graphify.model.ids import SEPARATOR, is_external
from graphify.store import postings
from graphify.store.database import CACHE_KIB, seal
from graphify.store.graph import STATE, FileInfo, GraphStore
from graphify.store.packing import PackedFacts
from graphify.store.sources import Sources, published_key

_CHECKSUM = ":checksum"
_PER_FILE = ("sources", "published", "graphs", "externals", "rendered")
# A batch is large enough to gain from sorted inserts, and small enough to overlap with linking.
# Each touches every page of the table, so they grow with it.
_FEWEST_POSTINGS, _MOST_POSTINGS = 40_000, 3_000_000
_MOST_CACHE_KIB = 400_000


class PackedGraph(NamedTuple):
    """A linked file, made ready to store by the worker that linked it."""

    graph: bytes
    terms: bytes
    externals: list[str]
    counts: tuple[int, int, int, int, int]
    #: The first reference that the linker failed on, or "".
    problem: str
    #: What it publishes in the `DERIVED` spaces.
    rows: list[tuple[Key, Any]]

    @staticmethod
    def of(
        graph: FileGraph, reads: Iterable[Key], rows: Iterable[tuple[Key, Any]] = ()
    ) -> PackedGraph:
        own = (graph.path, graph.path + SEPARATOR)
        targets = _foreign({edge.target for edge in (*graph.edges, *graph.accesses)}, *own)
        sources = _foreign({edge.source for edge in graph.edges}, *own)
        unknown = [use for use in graph.unresolved if use.reason != EXTERNAL]
        terms = postings.terms(postings.READS, map(postings.key_text, reads))
        names = {node.name.casefold() for node in (*graph.nodes, *graph.fields)}
        terms |= postings.terms(postings.DEFINES, names)
        terms |= postings.terms(postings.HAS_KIND, {node.kind for node in graph.nodes})
        terms |= postings.terms(postings.POINTS_AT, targets)
        terms |= postings.terms(postings.POINTS_FROM, sources)
        terms |= postings.terms(postings.MISSES, {use.name for use in unknown})
        unknown_sites = sum(len(use.lines) for use in unknown)
        external_sites = sum(len(use.lines) for use in graph.unresolved) - unknown_sites
        return PackedGraph(
            graph.pack(),
            array("q", sorted(terms)).tobytes(),
            [*filter(is_external, targets)],
            (len(graph.nodes), len(graph.edges), graph.resolved, external_sites, unknown_sites),
            _link_problem(unknown),
            [*rows],
        )


def _link_problem(unresolved: list[Unresolved]) -> str:
    for reason in (INTERNAL_ERROR, TOO_COMPLEX):
        if uses := [(use.lines[:1], use.name) for use in unresolved if use.reason == reason]:
            lines, name = min(uses)
            return f"{reason}: cannot link `{name}` on line {max(lines, default=1)}"
    return ""


def _foreign(ids: set[str], path: str, prefix: str) -> list[str]:
    return [id for id in ids if id != path and not id.startswith(prefix)]


@contextmanager
def writing(store: GraphStore, settings: str) -> Iterator[Writer]:
    """Change the store all at once or not at all. `settings` becomes part of its state."""
    with store.lock(), store.db.large_transaction():
        writer = Writer(store)
        yield writer
        writer.finish(settings)
        writer.expect(0)


class Writer(Sources):
    def __init__(self, store: GraphStore) -> None:
        super().__init__(store)
        try:
            # The XOR of a hash of each file, so that keeping it current costs only the change.
            self._checksum = int(store.meta(_CHECKSUM) or "0", 16)
        except ValueError:
            raise self.db.discard() from None
        self._added: list[int] = []
        self._flushed = 0

    def clear(self) -> None:
        for table in ("files", "postings", *_PER_FILE):
            self.db.rows(f"DELETE FROM {table}")
        self._checksum = 0

    def unlink_all(self) -> list[str]:
        """Delete all results of linking, and return the files that were linked."""
        paths = [path for (path,) in self.db.rows("SELECT path FROM files WHERE nodes")]
        for table in ("graphs", "postings", "externals", "rendered"):
            self.db.rows(f"DELETE FROM {table}")
        return paths

    def finish(self, settings: str) -> None:
        self._flush()
        state = f"{self._checksum ^ _hash(settings):032x}"
        if state != self._store.state:
            self._store.set_meta(_CHECKSUM, f"{self._checksum:x}")
            self._store.set_meta(STATE, state)

    def expect(self, files: int) -> None:
        """Make room in memory for a change of so many files, whose rows go all over the indexes."""
        self.db.rows(f"PRAGMA cache_size = -{min(max(CACHE_KIB, 6 * files), _MOST_CACHE_KIB)}")

    # Files

    def count_files(self) -> int:
        """Count the readable files, by the indexes alone."""
        unreadable = "SELECT count(*) FROM files WHERE problem != '' AND blob = ''"
        return int(self.db.value(f"SELECT (SELECT count(*) FROM files) - ({unreadable})"))

    def put_files(self, changes: Iterable[tuple[FileInfo | None, FileInfo]]) -> None:
        """Store pairs of a file's previous and new record. Linked graphs are left unchanged."""
        rows = []
        for old, new in changes:
            self._checksum ^= _file_hash(new) ^ (_file_hash(old) if old else 0)
            stem, dot, extension = new.path.rpartition("/")[2].rpartition(".")
            rows.append((*new[:5], (dot + extension).lower() if stem else ""))
        self.db.each(
            "INSERT INTO files (path, blob, language, status, problem, extension)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (path)"
            " DO UPDATE SET blob = ?2, language = ?3, status = ?4, problem = ?5",
            rows,
        )

    def remove(self, file: FileInfo) -> None:
        """Delete a file and everything derived from it."""
        self._checksum ^= _file_hash(file)
        self._flush()
        number = self._number(file.path)
        for (terms,) in self.db.rows("SELECT terms FROM graphs WHERE path = ?", file.path):
            postings.remove(self.db, [t | number for t in array("q", self.db.unseal(terms))])
        for table in ("files", *_PER_FILE):
            self.db.rows(f"DELETE FROM {table} WHERE path = ?", file.path)

    # Facts

    def put_facts(self, path: str, facts: PackedFacts) -> None:
        row = (path, facts.status, facts.problem, seal(facts.interface), seal(facts.body))
        self.db.rows("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?)", *row)

    # Global spaces

    def published_by(self, path: str) -> dict[Key, set[Any]]:
        rows = self.db.rows("SELECT entries FROM published WHERE path = ?", path)
        return dict(marshal.loads(self.db.unseal(entries)) for (entries,) in rows)

    def publish(self, path: str, changes: Mapping[Key, set[Any]]) -> None:
        """Set what a file publishes under some keys. An empty set withdraws one."""
        rows = [
            (published_key(k), path, seal(marshal.dumps((k, v)))) for k, v in changes.items() if v
        ]
        self.db.each("INSERT OR REPLACE INTO published VALUES (?, ?, ?)", rows)
        if gone := [(published_key(key), path) for key, values in changes.items() if not values]:
            self.db.each("DELETE FROM published WHERE key = ? AND path = ?", gone)

    # Graphs

    def readers(self, keys: Iterable[Key]) -> set[str]:
        """Return the files whose linking read any of these keys."""
        self._flush()
        return postings.paths_with(self.db, postings.READS, map(postings.key_text, keys))

    def definers(self, name: str) -> set[str]:
        """Return the linked files that may have a node of this name."""
        self._flush()
        return postings.paths_with(self.db, postings.DEFINES, [name.casefold()])

    def put_graph(self, path: str, new: PackedGraph) -> bool:
        """Store a file's graph, once for each round of linking, and return whether it changed."""
        rows = self.db.rows("SELECT graph, terms FROM graphs WHERE path = ?", path)
        graph, terms = map(self.db.unseal, rows[0]) if rows else (b"", b"")
        # Equal values may marshal to different bytes.
        same = graph == new.graph or (graph and marshal.loads(graph) == marshal.loads(new.graph))
        if same and terms == new.terms:
            return False
        row = (path, seal(new.graph), seal(new.terms))
        self.db.rows("INSERT OR REPLACE INTO graphs VALUES (?, ?, ?)", *row)
        self._repost(self._number(path), terms, new.terms)
        if same:
            return False
        if graph:
            self.db.rows("DELETE FROM rendered WHERE path = ?", path)
            self.db.rows("DELETE FROM externals WHERE path = ?", path)
        for id in new.externals:
            self.db.rows("INSERT INTO externals VALUES (?, ?)", path, id)
        columns = "nodes, edges, resolved, external, unknown, link_problem"
        sql = f"UPDATE files SET ({columns}) = (?, ?, ?, ?, ?, ?) WHERE path = ?"
        self.db.rows(sql, *new.counts, new.problem, path)
        return True

    def _repost(self, number: int, before: bytes, after: bytes) -> None:
        added: Iterable[int] = array("q", after)
        if before:
            old, new = set(array("q", before)), set(added)
            postings.remove(self.db, [term | number for term in old - new])
            added = new - old
        self._added += [term | number for term in added]
        if len(self._added) > min(_FEWEST_POSTINGS + self._flushed // 4, _MOST_POSTINGS):
            self._flush()

    def _flush(self) -> None:
        if self._added:
            postings.add(self.db, self._added)
            self._flushed += len(self._added)
            self._added = []

    def _number(self, path: str) -> int:
        number: int | None = self.db.value("SELECT id FROM files WHERE path = ?", path)
        if number is None:
            raise self.db.discard()
        return number


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(postings.encode(text), digest_size=16).digest())


def _file_hash(file: FileInfo) -> int:
    return _hash(f"{file.path}\0{file.blob}\0{file.language}\0{file.problem}")
