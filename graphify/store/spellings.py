"""The index of spellings: which files may hold a name, so that a search need not read the rest."""

from __future__ import annotations

import re
from collections.abc import Iterable

from graphify.store.follower import Follower

# `words` keeps no text, so its rows cannot be deleted: a row without one in `files` is ignored.
_SCHEMA = f"""
CREATE TABLE state (state TEXT, last_id INTEGER);
INSERT INTO state VALUES ('', 0);
CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, blob TEXT, indexed INTEGER);
CREATE INDEX unindexed ON files (path) WHERE NOT indexed;
CREATE VIRTUAL TABLE words USING fts5(
    text, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '_'"
);
INSERT INTO words (words, rank) VALUES ('hashsize', {32 << 20})
"""


class SpellingStore(Follower):
    """Which files hold a word.

    A word is a run of ASCII letters, digits and underscores, in any case. Whatever else a language
    allows in names, a file that spells one has all its words.
    """

    schema = _SCHEMA

    def blobs(self) -> dict[str, str]:
        return dict(self._db.rows("SELECT path, blob FROM files"))

    def is_mostly_dropped(self) -> bool:
        """Whether the words of dropped files are so many that all should be redone."""
        sql = "SELECT last_id > 2 * (SELECT count(*) FROM files) + 1000 FROM state"
        return bool(self._db.value(sql))

    def replace(
        self, gone: Iterable[str], texts: Iterable[tuple[str, str, str | None]], state: str
    ) -> None:
        """Drop some paths and add (path, blob id, text). Without a text, it may hold any name."""
        db = self._db
        with db.transaction(write=True):
            db.each("DELETE FROM files WHERE path = ?", zip(gone))
            id = db.value("SELECT last_id FROM state WHERE EXISTS (SELECT 1 FROM files)") or 0
            if not id:
                db.rows("INSERT INTO words (words) VALUES ('delete-all')")
            files = []
            for path, blob, text in texts:
                id += 1
                files.append((id, path, blob, text is not None))
                if text:
                    words = text.encode("ascii", "replace")
                    db.rows("INSERT INTO words (rowid, text) VALUES (?, ?)", id, words)
            db.each("INSERT INTO files VALUES (?, ?, ?, ?)", files)
            db.rows("UPDATE state SET state = ?, last_id = ?", state, id)

    def files_with(self, name: str) -> list[str]:
        """Return the sorted paths of the files that may spell a name."""
        if not (words := re.findall(r"\w+", name, re.ASCII)):
            return sorted(self.blobs())
        rows = self._db.rows(
            "SELECT path FROM files WHERE id IN (SELECT rowid FROM words WHERE words MATCH ?)"
            " UNION SELECT path FROM files WHERE NOT indexed",
            " ".join(f'"{word}"' for word in words),
        )
        return sorted(path for (path,) in rows)
