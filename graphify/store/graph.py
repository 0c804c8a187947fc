"""The linked graph of one tree, as its readers see it."""

from __future__ import annotations

import marshal
import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from functools import cache, lru_cache
from typing import Any, NamedTuple

from graphify.model.graph import EXTERNAL, Edge, FileGraph, Node, Unresolved
from graphify.model.ids import split_id
from graphify.store import postings
from graphify.store.database import PATIENCE, Database, seal

# `sources` repeats the facts of the current tree, so that the shared cache may be pruned or lost
# at any time. Large values have tables of their own, so that listing the files reads few pages.
_SCHEMA = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, blob TEXT, language TEXT, status TEXT, problem TEXT,
    extension TEXT, nodes INTEGER DEFAULT 0, edges INTEGER DEFAULT 0, resolved INTEGER DEFAULT 0,
    external INTEGER DEFAULT 0, unknown INTEGER DEFAULT 0, link_problem TEXT DEFAULT ''
);
CREATE INDEX troubled ON files (path) WHERE problem != '' OR link_problem != '';
CREATE INDEX unsupported ON files (extension) WHERE status = 'unsupported';
CREATE INDEX modelled ON files (path) WHERE blob GLOB '*+*+*';
CREATE TABLE sources (path TEXT PRIMARY KEY, status TEXT, problem TEXT, interface BLOB, body BLOB);
CREATE TABLE published (key BLOB, path TEXT, entries BLOB, PRIMARY KEY (key, path)) WITHOUT ROWID;
CREATE INDEX publishers ON published (path);
CREATE TABLE graphs (path TEXT PRIMARY KEY, graph BLOB, terms BLOB);
CREATE TABLE postings (posting INTEGER PRIMARY KEY);
CREATE TABLE externals (path TEXT, id TEXT, PRIMARY KEY (path, id)) WITHOUT ROWID;
CREATE TABLE rendered (
    path TEXT, form TEXT, shard_id TEXT, digest TEXT, node_bytes INTEGER, link_bytes INTEGER,
    nodes BLOB, links BLOB, shard BLOB, UNIQUE (path, form)
);
CREATE INDEX shards ON rendered (form, path, shard_id, digest, node_bytes, link_bytes)
"""
_COPIED = ("meta", "files", "sources", "published", "graphs", "postings", "externals")
_FILE = (
    "SELECT path, blob, language, status, problem, nodes, edges, resolved, external, unknown"
    " FROM files"
)
# Positions in a packed `FileGraph`.
_NODES, _EDGES, _UNRESOLVED, _FIELDS, _ACCESSES = range(1, 6)
#: The `meta` key of `GraphStore.state`. Keys that start with a colon are the store's own.
STATE = ":state"
#: A path, its shard's blob id, a digest of its nodes and links, and the length of each of those.
Rendering = tuple[str, str, str, int, int]


class FileInfo(NamedTuple):
    path: str
    #: "" for what is no readable file, such as a symlink.
    blob: str
    language: str
    #: `parsed`, `partial`, `skipped` or `unsupported`.
    status: str
    problem: str = ""
    #: 0 unless the file is linked, as manifests and unsupported files are not.
    nodes: int = 0
    edges: int = 0
    #: The numbers of resolved, external and unknown use sites.
    resolved: int = 0
    external: int = 0
    unknown: int = 0


class Counts(NamedTuple):
    """Sums over the linked files. `nodes` leaves out the outside packages."""

    files: int
    nodes: int
    edges: int
    resolved: int
    external: int
    unknown: int
    packages: int


class GraphStore:
    """A graph in a file, or in memory if the path is None. Use it from one thread at a time.

    Readers neither wait for a writer nor see half of its work. A missing or foreign file reads as
    an empty graph whose `state` is "". Damage found later raises `StoreDamaged` and does the same.
    """

    #: It records what was left unresolved or unread.
    complete = True

    def __init__(
        self, path: str | os.PathLike[str] | None, seed: os.PathLike[str] | None = None
    ) -> None:
        #: For this package alone.
        self.db = Database(path, _SCHEMA, seed)

    @contextmanager
    def reading(self) -> Iterator[GraphStore]:
        """Make all calls inside see one state, whatever other processes write meanwhile."""
        with self.db.transaction(write=False):
            yield self

    def lock(self, timeout: float = PATIENCE) -> AbstractContextManager[None]:
        """Take the writers' lock, which is reentrant."""
        return self.db.lock(timeout)

    def copy(self, *, rendered: bool = True) -> GraphStore:
        """Return a throwaway copy in memory. The `rendered` text is half of its size."""
        other = GraphStore(None)
        if self.db.path and not rendered:
            self.db.copy_tables_to(other.db, _COPIED)
        else:
            self.db.copy_to(other.db)
        return other

    def resident(self) -> GraphStore:
        """Return a view that keeps each file's graph once read, for work on most of them."""
        view = copy(self)
        view._files = cache(self._files)  # type: ignore[method-assign]
        return view

    def settle(self) -> None:
        self.db.settle()

    def close(self) -> None:
        self.db.close()

    @property
    def state(self) -> str:
        """A digest of the files, options and extractor behind the graph; "" if there is none."""
        return self.meta(STATE) or ""

    def meta(self, key: str) -> str | None:
        """Return a caller's metadata. It survives updates, but not the loss of the store."""
        value: str | None = self.db.value("SELECT value FROM meta WHERE key = ?", key)
        return value

    def set_meta(self, key: str, value: str) -> None:
        self.db.rows("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    # Files

    def files(self) -> list[FileInfo]:
        """Return everything in scope, sorted by path."""
        return [*map(FileInfo._make, self.db.rows(f"{_FILE} ORDER BY path"))]

    def blobs(self) -> dict[str, str]:
        """Return path -> blob id, which is "" for what is no readable file."""
        return dict(self.db.rows("SELECT path, blob FROM files"))

    def folders(self) -> set[str]:
        """Return the folders, each with its last slash, that hold a file with facts."""
        rows = self.db.rows("SELECT path FROM sources")
        return {path[: path.rfind("/") + 1] for (path,) in rows}

    def file(self, path: str) -> FileInfo | None:
        rows = self.db.rows(f"{_FILE} WHERE path = ?", path) if _storable(path) else []
        return FileInfo._make(rows[0]) if rows else None

    def problems(self) -> dict[str, tuple[str, str]]:
        """Return path -> (status, reason) for the files that were skipped or partly read."""
        rows = self.db.rows(
            "SELECT path, status, problem, link_problem FROM files"
            " WHERE problem != '' OR link_problem != '' ORDER BY path"
        )
        return {
            path: ("partial", "; ".join(filter(None, (linked, read)))) if linked else (status, read)
            for path, status, read, linked in rows
        }

    def unsupported(self) -> dict[str, int]:
        """Count the files without a language by extension, which has its dot or is ""."""
        sql = "SELECT extension, count(*) FROM files WHERE status = 'unsupported' GROUP BY 1"
        return dict(self.db.rows(sql))

    def unsupported_files(self) -> list[str]:
        """Return the sorted paths of the files without a language."""
        sql = "SELECT path FROM files WHERE status = 'unsupported'"
        return sorted(path for (path,) in self.db.rows(sql))

    def with_concepts(self) -> list[str]:
        """Return the sorted paths of the files whose id has all three `Parts`."""
        return sorted(p for (p,) in self.db.rows("SELECT path FROM files WHERE blob GLOB '*+*+*'"))

    def counts(self) -> Counts:
        (row,) = self.db.rows(
            "SELECT count(*), sum(nodes), sum(edges), sum(resolved), sum(external), sum(unknown),"
            " (SELECT count(DISTINCT id) FROM externals) FROM files WHERE nodes"
        )
        return Counts._make(number or 0 for number in row)

    # Nodes and edges

    def graph(self, path: str) -> FileGraph | None:
        return next(map(FileGraph.of_rows, self._files(path)), None)

    def graphs(self, paths: Iterable[str] | None = None) -> Iterator[FileGraph]:
        """Yield the graphs of these files, or of all, sorted by path."""
        if paths is not None:
            yield from filter(None, map(self.graph, sorted(set(paths))))
            return
        for (sealed,) in self.db.stream("SELECT graph FROM graphs ORDER BY path"):
            yield FileGraph.unpack(self.db.unseal(sealed))

    def sources(self) -> Iterator[tuple[str, tuple[str, str, bytes, bytes]]]:
        """Yield each path that has facts, with the fields of its `PackedFacts`."""
        unseal = self.db.unseal
        sql = "SELECT path, status, problem, interface, body FROM sources"
        for path, status, problem, interface, body in self.db.stream(sql):
            yield path, (status, problem, unseal(interface), unseal(body))

    def node(self, id: str) -> Node | None:
        """Return a file's, a symbol's or a field's node. An outside package has none here."""
        paths = [split_id(id)[0]]
        found = self._select(paths, _NODES, 0, {id}) or self._select(paths, _FIELDS, 0, {id})
        return Node._make(found[0][1]) if found else None

    def nodes_named(self, name: str) -> list[Node]:
        """Return the nodes with this bare name in any case, sorted by path and id."""
        return self._named(name, _NODES)

    def nodes_of_kind(self, kind: str) -> list[Node]:
        """Return the nodes of a kind, sorted by path and id."""
        with self.reading():
            paths = postings.paths_with(self.db, postings.HAS_KIND, [kind])
            rows = self._select(paths, _NODES, Node._fields.index("kind"), {kind})
        return [Node._make(row) for _, row in rows]

    def fields_named(self, name: str) -> list[Node]:
        """Like `nodes_named`, for fields and enum members."""
        return self._named(name, _FIELDS)

    def incoming(self, ids: Iterable[str]) -> list[tuple[str, Edge]]:
        """Return (path of the use sites, edge) for the edges to these nodes or fields."""
        return self._edges(set(ids), postings.POINTS_AT, "target", (_EDGES, _ACCESSES))

    def outgoing(self, ids: Iterable[str]) -> list[tuple[str, Edge]]:
        """Return (path of the use sites, edge) for the edges from these nodes."""
        return self._edges(set(ids), postings.POINTS_FROM, "source", (_EDGES,))

    def unresolved(self, name: str) -> list[tuple[str, Unresolved]]:
        """Return the uses of exactly this name that may lead into the project, with their paths."""
        with self.reading():
            paths = self.files_missing(name)
            rows = self._select(paths, _UNRESOLVED, Unresolved._fields.index("name"), {name})
        uses = ((path, Unresolved._make(row)) for path, row in rows)
        return [(path, use) for path, use in uses if use.reason != EXTERNAL]

    def files_defining(self, name: str) -> set[str]:
        """Return the files that may have a node or a field of a name, by the index alone."""
        return postings.paths_with(self.db, postings.DEFINES, [name.casefold()])

    def files_missing(self, name: str) -> set[str]:
        """Return the files that may have an unresolved use of a name, by the index alone."""
        return postings.paths_with(self.db, postings.MISSES, [name])

    def externals(self) -> list[str]:
        """Return the sorted ids of the outside packages that some edge leads to."""
        return [id for (id,) in self.db.rows("SELECT DISTINCT id FROM externals ORDER BY id")]

    def _named(self, name: str, table: int) -> list[Node]:
        name, column = name.casefold(), Node._fields.index("name")
        with self.reading():
            return [
                Node._make(row)
                for path in sorted(self.files_defining(name))
                for row in self._table(path, table)
                if row[column].casefold() == name
            ]

    def _edges(
        self, ids: set[str], role: int, end: str, tables: tuple[int, ...]
    ) -> list[tuple[str, Edge]]:
        column = Edge._fields.index(end)
        with self.reading():
            # A file has no postings for its own nodes.
            paths = postings.paths_with(self.db, role, ids) | {split_id(id)[0] for id in ids}
            return [
                (path, Edge._make(row))
                for path in sorted(paths)
                for file in self._files(path)
                for table in tables
                for row in file[table]
                if row[column] in ids
            ]

    def _select(
        self, paths: Iterable[str], table: int, column: int, wanted: set[str]
    ) -> list[tuple[str, Any]]:
        return [
            (path, row)
            for path in sorted(paths)
            for row in self._table(path, table)
            if row[column] in wanted
        ]

    def _table(self, path: str, table: int) -> Any:
        return next((file[table] for file in self._files(path)), ())

    def _files(self, path: str) -> list[Any]:
        """Return a file's graph as plain rows, if it has one."""
        packed = self.packed_graph(path)
        return [_loaded(packed)] if packed else []

    def packed_graph(self, path: str) -> bytes | None:
        """Return what `FileGraph.unpack` takes."""
        sql = "SELECT graph FROM graphs WHERE path = ?"
        rows = self.db.rows(sql, path) if _storable(path) else []
        return self.db.unseal(rows[0][0]) if rows else None

    # Rendered text, kept for each file until its graph changes. A form names one way to render.

    def unrendered(self, form: str) -> list[str]:
        """Return the sorted paths of the linked files that have no text in this form."""
        sql = "SELECT path FROM graphs EXCEPT SELECT path FROM rendered WHERE form = ? ORDER BY 1"
        return [path for (path,) in self.db.rows(sql, form)]

    def put_rendered(self, form: str, rows: Iterable[tuple[str, str, bytes, bytes, bytes]]) -> None:
        """Keep (path, shard's blob id, shard, nodes, links). Hold the lock since reading them."""
        with self.db.transaction(write=True):
            self.db.each(
                "INSERT OR REPLACE INTO rendered VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    (
                        path,
                        form,
                        shard_id,
                        *_measured(nodes, links),
                        *map(seal, (nodes, links, shard)),
                    )
                    for path, shard_id, shard, nodes, links in rows
                ),
            )

    def shard_ids(self, form: str) -> dict[str, str]:
        """Return path -> blob id as given to `put_rendered`, in path order."""
        sql = "SELECT path, shard_id FROM rendered WHERE form = ? ORDER BY path"
        return dict(self.db.rows(sql, form))

    def renderings(self, form: str) -> list[Rendering]:
        """Describe each rendered file, in path order, without reading its text."""
        columns = "path, shard_id, digest, node_bytes, link_bytes"
        return self.db.rows(f"SELECT {columns} FROM rendered WHERE form = ? ORDER BY path", form)

    def chunks(self, form: str, path: str) -> tuple[bytes, bytes]:
        """Return the nodes and the links of a file that `renderings` has named."""
        sql = "SELECT nodes, links FROM rendered WHERE form = ? AND path = ?"
        for nodes, links in self.db.rows(sql, form, path):
            return self.db.unseal(nodes), self.db.unseal(links)
        raise self.db.discard()

    def shard(self, form: str, path: str) -> bytes:
        """Return a rendered file's shard. Raises `KeyError` for any other file."""
        rows = self.db.rows("SELECT shard FROM rendered WHERE form = ? AND path = ?", form, path)
        if not rows:
            raise KeyError(path)
        return self.db.unseal(rows[0][0])

    def node_chunks(self, form: str) -> Iterator[bytes]:
        return self._chunks("nodes", form)

    def link_chunks(self, form: str) -> Iterator[bytes]:
        return self._chunks("links", form)

    def _chunks(self, column: str, form: str) -> Iterator[bytes]:
        sql = f"SELECT {column} FROM rendered WHERE form = ? ORDER BY path"
        return (self.db.unseal(chunk) for (chunk,) in self.db.stream(sql, form))


@lru_cache(maxsize=96)
def _loaded(packed: bytes) -> Any:
    """Cached, since a traversal loads the same large files at every step."""
    return marshal.loads(packed)


def _measured(nodes: bytes, links: bytes) -> tuple[str, int, int]:
    from hashlib import sha1

    digest = sha1(nodes, usedforsecurity=False)
    digest.update(links)
    return digest.hexdigest()[:20], len(nodes), len(links)


def _storable(path: str) -> bool:
    """A command-line argument may hold undecodable bytes. No stored path does."""
    return path.isascii() or not any("\ud800" <= letter <= "\udfff" for letter in path)
