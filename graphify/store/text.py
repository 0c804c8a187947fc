"""The text index: which files and symbols hold a word, and how strongly."""

from __future__ import annotations

import marshal
import re
import sqlite3
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import accumulate, count, islice
from typing import NamedTuple

from graphify.store.database import seal
from graphify.store.follower import Follower

#: The fields of a file: the words of its path, of the names that it defines, and of its text.
FIELDS = PATH, NAMES, TEXT = "path_words", "name_words", "text_words"

_TOKENIZER = "tokenize = 'porter ascii'"
# Each word is indexed once, with its offset, from which its symbol follows. `words` keeps no text,
# so its rows cannot be deleted: a row without one in `files` is ignored. Raising the revision
# drops every index: do so when `index.text` would make another document of the same file.
_SCHEMA = f"""
/* Revision 2 */
CREATE TABLE state (state TEXT, last_id INTEGER, dropped_words INTEGER, totals BLOB);
INSERT INTO state VALUES ('', 0, 0, NULL);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, version TEXT, kind TEXT, symbols INTEGER,
    {PATH} INTEGER, {NAMES} INTEGER, {TEXT} INTEGER
);
CREATE TABLE layouts (id INTEGER PRIMARY KEY, layout BLOB);
CREATE VIRTUAL TABLE words USING fts5(
    {PATH}, {NAMES}, {TEXT}, content = '', columnsize = 0, {_TOKENIZER}
);
INSERT INTO words (words, rank) VALUES ('hashsize', {32 << 20});
CREATE VIRTUAL TABLE instances USING fts5vocab(words, instance)
"""
_BATCH = 32
#: How many mentions in its body a word in a symbol's name is worth.
_NAME_WEIGHT = 5
# BM25's usual constants.
_SATURATION, _LENGTH_SHARE = 1.2, 0.75


class Document(NamedTuple):
    """A file as it is indexed."""

    path: str
    #: Changes whenever another field does.
    version: str
    kind: str
    #: For each of `FIELDS`, its words as `model.terms` gives them.
    words: tuple[str, ...]
    #: The number of symbols, and of words in each field.
    sizes: tuple[int, ...]
    #: A packed `Layout`.
    layout: bytes

    @staticmethod
    def of(
        path: str, version: str, kind: str, path_words: str, symbols: Sequence[tuple[int, str, str]]
    ) -> Document:
        """`symbols` are in the order of the text: a place, and the words of a name and a body."""
        places, names, bodies = zip(*symbols, strict=True)
        name_ends, text_ends = (
            [*accumulate(words.count(" ") + bool(words) for words in field)]
            for field in (names, bodies)
        )
        words = tuple(" ".join(map(_folded, field)) for field in ([path_words], names, bodies))
        sizes = (len(places), len(path_words.split()), name_ends[-1], text_ends[-1])
        layout = seal(marshal.dumps((places, name_ends, text_ends)))
        return Document(path, version, kind, words, sizes, layout)


class Layout(NamedTuple):
    """A file's symbols, in the order of its text."""

    #: Each one's place among the file's nodes.
    places: Sequence[int]
    #: The offset at which its words end, in the file's names and in the file's text.
    name_ends: Sequence[int]
    text_ends: Sequence[int]

    def length(self, symbol: int) -> int:
        return self.text_ends[symbol] - (self.text_ends[symbol - 1] if symbol else 0)


class IndexedFile(NamedTuple):
    path: str
    kind: str
    #: The number of its words.
    size: int


class Totals(NamedTuple):
    files: int
    symbols: int
    #: Field -> its mean number of words, in the files where it has any.
    mean_lengths: Mapping[str, float]
    words: int


class Hits(NamedTuple):
    #: Field -> file id -> strength.
    strengths: dict[str, dict[int, float]]
    #: How often the word occurs in all texts.
    mentions: int


class TextStore(Follower):
    """Where each word occurs.

    A word is matched by its stem, or as a prefix if it ends in `*`. Its strength in a text is
    BM25's without the word's rarity: 1 for one mention at the mean length, and never above 2.2.
    """

    schema = _SCHEMA

    def copy(self) -> TextStore:
        """Return a throwaway copy in memory."""
        other = TextStore(None)
        self._db.copy_to(other._db)
        return other

    def versions(self) -> dict[str, str]:
        return dict(self._db.rows("SELECT path, version FROM files"))

    def is_mostly_dropped(self) -> bool:
        """Whether the words of dropped files outnumber the others, so that all should be redone."""
        dropped = int(self._db.value("SELECT dropped_words FROM state"))
        return dropped > 0 and dropped > max(self.totals().words, 100_000)

    def replace(self, gone: Iterable[str], documents: Iterable[Document], state: str) -> None:
        """Drop some paths and add some documents, all or nothing."""
        db, documents = self._db, iter(documents)
        with db.transaction(write=True):
            for path in gone:
                ((id, size),) = db.rows(f"SELECT id, {TEXT} FROM files WHERE path = ?", path)
                db.rows("DELETE FROM files WHERE id = ?", id)
                db.rows("DELETE FROM layouts WHERE id = ?", id)
                db.rows("UPDATE state SET dropped_words = dropped_words + ?", size)
            if not db.value("SELECT 1 FROM files LIMIT 1"):
                db.rows("INSERT INTO words (words) VALUES ('delete-all')")
                db.rows("UPDATE state SET dropped_words = 0")
            ids = count(db.value("SELECT last_id FROM state") + 1)
            while batch := [(next(ids), each) for each in islice(documents, _BATCH)]:
                self._add(batch)
            means = ", ".join(f"coalesce(avg(nullif({field}, 0)), 1)" for field in FIELDS)
            (totals,) = db.rows(
                f"SELECT count(*), total(symbols), total({TEXT}), {means} FROM files"
            )
            row = (state, next(ids), seal(marshal.dumps(totals)))
            db.rows("UPDATE state SET state = ?, last_id = ?, totals = ?", *row)

    def totals(self) -> Totals:
        packed = self._db.unseal(self._db.value("SELECT totals FROM state"))
        files, symbols, words, *means = marshal.loads(packed)
        return Totals(files, int(symbols), dict(zip(FIELDS, means, strict=True)), int(words))

    def files(self, ids: Collection[int]) -> dict[int, IndexedFile]:
        sql = f"SELECT id, path, kind, {TEXT} FROM files WHERE id IN ({_listed(ids)})"
        return {row[0]: IndexedFile(*row[1:]) for row in self._db.rows(sql)}

    def layouts(self, ids: Collection[int]) -> dict[int, Layout]:
        rows = self._db.rows(f"SELECT id, layout FROM layouts WHERE id IN ({_listed(ids)})")
        return {id: Layout(*marshal.loads(self._db.unseal(packed))) for id, packed in rows}

    def files_with(self, word: str) -> Hits:
        lengths = " ".join(f"WHEN '{field}' THEN {field}" for field in FIELDS)
        rows = self._db.rows(
            f"SELECT id, col, found, CASE col {lengths} END FROM (SELECT doc, col, count(*) found"
            " FROM instances WHERE term BETWEEN ? AND ? GROUP BY 1, 2)"
            " CROSS JOIN files ON id = doc",
            *_term_range(word),
        )
        means = self.totals().mean_lengths
        strengths: dict[str, dict[int, float]] = {field: {} for field in FIELDS}
        for id, field, found, length in rows:
            strengths[field][id] = _strength(found, length / means[field])
        return Hits(strengths, sum(found for _, field, found, _ in rows if field == TEXT))

    def symbols_with(self, word: str, files: Mapping[int, Layout]) -> dict[tuple[int, int], float]:
        """Return (file id, position in its layout) -> strength, within some files."""
        rows = self._db.rows(
            "SELECT doc, col, offset FROM instances WHERE term BETWEEN ? AND ?"
            f" AND doc IN ({_listed(files)})",
            *_term_range(word),
        )
        found: Counter[tuple[int, int]] = Counter()
        for id, field, offset in rows:
            if field == TEXT:
                found[id, bisect_right(files[id].text_ends, offset)] += 1
            elif field == NAMES:
                found[id, bisect_right(files[id].name_ends, offset)] += _NAME_WEIGHT
        totals = self.totals()
        mean = (totals.words or 1) / (totals.symbols or 1)
        return {
            (id, at): _strength(times, files[id].length(at) / mean)
            for (id, at), times in found.items()
        }

    def _add(self, batch: list[tuple[int, Document]]) -> None:
        self._db.each(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [(id, each.path, each.version, each.kind, *each.sizes) for id, each in batch],
        )
        self._db.each("INSERT INTO layouts VALUES (?, ?)", [(id, d.layout) for id, d in batch])
        self._db.each(
            f"INSERT INTO words (rowid, {', '.join(FIELDS)}) VALUES (?, ?, ?, ?)",
            [(id, *each.words) for id, each in batch],
        )


def _strength(mentions: int, relative_length: float) -> float:
    damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * relative_length)
    return mentions * (_SATURATION + 1) / (mentions + damping)


def _folded(words: str) -> str:
    """Remove accents, so that `cafe` finds `café`."""
    if words.isascii():
        return words
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", words))


def _term_range(word: str) -> tuple[str, str]:
    """Return the first and the last term that a word matches."""
    first = stem(word)
    return first, first + "\U0010ffff" * word.endswith("*")


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Return a word as the index holds it. SQLite runs its stemmer only for a table."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIRTUAL TABLE t USING fts5(word, {_TOKENIZER})")
        db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(t, row)")
        db.execute("INSERT INTO t VALUES (?)", [_folded(word)])
        return str(db.execute("SELECT min(term) FROM stems").fetchone()[0] or word)


def _listed(ids: Collection[int]) -> str:
    return ",".join(f"{id:d}" for id in ids)
