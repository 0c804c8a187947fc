"""The cache of each blob's facts, shared by all worktrees and revisions of a clone."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping
from contextlib import suppress

from graphify.store.database import Database, StoreDamaged, StoreUnwritable, seal
from graphify.store.packing import PackedFacts

#: Facts that nobody asked for in this many days are dropped.
KEEP_DAYS = 30
#: A cache larger than this keeps only the facts of the last two days.
ROOMY_BYTES = 512 * 1024 * 1024

# `uses` is a separate table because SQLite rewrites a whole row to change one column.
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE facts (key TEXT PRIMARY KEY, status TEXT, problem TEXT, interface BLOB, body BLOB);
CREATE TABLE uses (key TEXT PRIMARY KEY, day INTEGER) WITHOUT ROWID;
CREATE TABLE pruned (day INTEGER PRIMARY KEY)
"""


class FactStore:
    """Facts by a key that names the blob, its language and the extractor.

    A damaged entry is a cache miss, and a failed write is ignored.
    """

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._db = Database(path, _SCHEMA)
        self._used: list[str] = []

    def __contains__(self, key: str) -> bool:
        with suppress(StoreDamaged, StoreUnwritable):
            return bool(self._db.rows("SELECT 1 FROM uses WHERE key = ?", key))
        return False

    def get(self, key: str) -> PackedFacts | None:
        sql = "SELECT day, status, problem, interface, body FROM facts JOIN uses USING (key)"
        with suppress(StoreDamaged, StoreUnwritable):
            for day, status, problem, interface, body in self._db.rows(f"{sql} WHERE key = ?", key):
                if day != _today():
                    self._used.append(key)
                unseal = self._db.unseal
                return PackedFacts(status, problem, unseal(interface), unseal(body))
        return None

    def put(self, facts: Mapping[str, PackedFacts]) -> None:
        """Add facts and record which were used, in one short transaction. Prunes once a day."""
        used, self._used = [*self._used, *facts], []
        if not used:
            return
        today = _today()
        with suppress(StoreDamaged, StoreUnwritable), self._db.transaction(write=True):
            self._db.each(
                "INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?, ?)",
                (
                    (key, status, problem, seal(interface), seal(body))
                    for key, (status, problem, interface, body) in facts.items()
                ),
            )
            self._db.each("INSERT OR REPLACE INTO uses VALUES (?, ?)", ((k, today) for k in used))
            if self._db.value("SELECT day FROM pruned") != today:
                self._prune(today)

    def settle(self) -> None:
        self._db.settle()

    def close(self) -> None:
        self._db.close()

    def _prune(self, today: int) -> None:
        size = self._db.value("PRAGMA page_count") * self._db.value("PRAGMA page_size")
        oldest = today - (1 if size > ROOMY_BYTES else KEEP_DAYS)
        self._db.rows("DELETE FROM facts WHERE key IN (SELECT key FROM uses WHERE day < ?)", oldest)
        self._db.rows("DELETE FROM uses WHERE day < ?", oldest)
        self._db.rows("DELETE FROM pruned")
        self._db.rows("INSERT INTO pruned VALUES (?)", today)


def _today() -> int:
    return int(time.time() // 86400)
