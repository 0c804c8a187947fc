"""The text index: which files and symbols hold a word, and how strongly."""

from __future__ import annotations

import marshal
import os
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager
from math import log
from typing import NamedTuple

from graphify.store.database import Database, seal

#: The fields of a whole file.
PATH, NAMES, TEXT = "path_words", "name_words", "text_words"
_SYMBOLS = "symbol_words"

_OPTIONS = "content = '', tokenize = 'porter unicode61'"
# These tables keep no text, and before SQLite 3.43 a row leaves such a table only if it is given
# its text again. That is what `documents` is for. Raising the revision drops every index: do so
# when `index.text` would make another document of the same file.
_SCHEMA = f"""
/* Revision 1 */
CREATE TABLE state (state TEXT, files INTEGER, symbols INTEGER);
INSERT INTO state VALUES ('', 0, 0);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, version TEXT, kind TEXT, size INTEGER, symbols INTEGER
);
CREATE TABLE documents (id INTEGER PRIMARY KEY, document BLOB);
CREATE VIRTUAL TABLE {PATH} USING fts5(words, {_OPTIONS});
CREATE VIRTUAL TABLE {NAMES} USING fts5(words, {_OPTIONS});
CREATE VIRTUAL TABLE {TEXT} USING fts5(words, {_OPTIONS});
CREATE VIRTUAL TABLE {_SYMBOLS} USING fts5(name, words, {_OPTIONS})
"""
#: A symbol's row is its file's, followed by this many bits for its place among the file's nodes.
_BITS = 24
#: How many mentions in its body a word in a symbol's name is worth.
_NAME_WEIGHT = 5


class Document(NamedTuple):
    """A file as it is indexed. Words are as `model.terms` gives them."""

    path: str
    #: Changes whenever another field does.
    version: str
    kind: str
    path_words: str
    name_words: str
    #: For each of the file's nodes in order, the words of its name and of its own lines.
    symbols: list[tuple[str, str]]


class IndexedFile(NamedTuple):
    path: str
    kind: str
    #: The length of its words.
    size: int


class TextStore:
    """An index in a file, or in memory if the path is None. It is shared as a `GraphStore` is.

    A word is matched by its stem, or as a prefix if it ends in `*`. Its strength in a row is BM25's
    without the word's rarity: 1 for one mention in a row of average length, and never above 2.2.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None, seed: os.PathLike[str] | None = None
    ) -> None:
        self._db = Database(path, _SCHEMA, seed)

    def reading(self) -> AbstractContextManager[None]:
        return self._db.transaction(write=False)

    def lock(self) -> AbstractContextManager[None]:
        return self._db.lock()

    def copy(self) -> TextStore:
        """Return a throwaway copy in memory."""
        other = TextStore(None)
        self._db.copy_to(other._db)
        return other

    def close(self) -> None:
        self._db.close()

    @property
    def state(self) -> str:
        """What the last `replace` was given; "" before the first."""
        return str(self._db.value("SELECT state FROM state"))

    def versions(self) -> dict[str, str]:
        return dict(self._db.rows("SELECT path, version FROM files"))

    def replace(self, gone: Iterable[str], documents: Iterable[Document], state: str) -> None:
        """Drop some paths and add some documents, all or nothing."""
        db = self._db
        with db.transaction(write=True):
            for path in gone:
                id = db.value("SELECT id FROM files WHERE path = ?", path)
                packed = db.unseal(db.value("SELECT document FROM documents WHERE id = ?", id))
                self._write(id, Document(*marshal.loads(zlib.decompress(packed))), remove=True)
                db.rows("DELETE FROM files WHERE id = ?", id)
                db.rows("DELETE FROM documents WHERE id = ?", id)
            for document in documents:
                self._add(document)
            db.rows(
                "UPDATE state SET (state, files, symbols) ="
                " (SELECT ?, count(*), total(symbols) FROM files)",
                state,
            )

    def count(self) -> int:
        """Count the files."""
        return int(self._db.value("SELECT files FROM state"))

    def files(self, ids: Collection[int]) -> dict[int, IndexedFile]:
        sql = f"SELECT id, path, kind, size FROM files WHERE id IN ({_listed(ids)})"
        return {row[0]: IndexedFile(*row[1:]) for row in self._db.rows(sql)}

    def files_with(self, word: str, field: str) -> dict[int, float]:
        """Return file id -> strength."""
        sql = f"SELECT rowid, bm25({field}) FROM {field} WHERE {field} MATCH ?"
        rows = self._db.rows(sql, _phrase(word))
        rarity = _fts_rarity(len(rows), self.count())
        return {id: -score / rarity for id, score in rows}

    def symbols_with(self, word: str, files: Collection[int]) -> dict[tuple[int, int], float]:
        """Return (file id, place among the file's nodes) -> strength, within some files."""
        matching = f"FROM {_SYMBOLS} WHERE {_SYMBOLS} MATCH ?"
        rows = self._db.rows(
            f"SELECT rowid, bm25({_SYMBOLS}, {_NAME_WEIGHT}, 1) {matching}"
            f" AND rowid >> {_BITS} IN ({_listed(files)})",
            _phrase(word),
        )
        if not rows:
            return {}
        found = self._db.value(f"SELECT count(*) {matching}", _phrase(word))
        rarity = _fts_rarity(found, self._db.value("SELECT symbols FROM state"))
        return {divmod(row, 1 << _BITS): -score / rarity for row, score in rows}

    def _add(self, document: Document) -> None:
        db = self._db
        id = db.value("SELECT coalesce(max(id), 0) + 1 FROM files")
        size = sum(len(words) for _, words in document.symbols)
        row = (id, document.path, document.version, document.kind, size, len(document.symbols))
        db.rows("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)", *row)
        packed = zlib.compress(marshal.dumps(tuple(document)), 1)
        db.rows("INSERT INTO documents VALUES (?, ?)", id, seal(packed))
        self._write(id, document, remove=False)

    def _write(self, id: int, document: Document, *, remove: bool) -> None:
        command = "'delete'" if remove else "NULL"
        for table, columns, rows in _rows(id, document):
            marks = ", ?" * len(columns)
            self._db.each(
                f"INSERT INTO {table} ({table}, {', '.join(columns)}) VALUES ({command}{marks})",
                rows,
            )


def _rows(
    id: int, document: Document
) -> Iterator[tuple[str, tuple[str, ...], list[tuple[int | str, ...]]]]:
    text = " ".join(words for _, words in document.symbols)
    for table, words in ((PATH, document.path_words), (NAMES, document.name_words), (TEXT, text)):
        yield table, ("rowid", "words"), [(id, words)]
    symbols = enumerate(document.symbols, id << _BITS)
    yield _SYMBOLS, ("rowid", "name", "words"), [(row, *symbol) for row, symbol in symbols]


def _fts_rarity(found: int, total: int) -> float:
    """Return FTS5's IDF, to divide it out: it nearly ignores words in half of the rows."""
    rarity = log((total - found + 0.5) / (found + 0.5))
    return rarity if rarity > 0 else 1e-6


def _phrase(word: str) -> str:
    quoted = word.removesuffix("*").replace('"', '""')
    return f'"{quoted}"*' if word.endswith("*") else f'"{quoted}"'


def _listed(ids: Collection[int]) -> str:
    return ",".join(f"{id:d}" for id in ids)
