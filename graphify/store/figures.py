"""The cached figures of each tree that `history` has replayed, so that none is replayed twice."""

from __future__ import annotations

import marshal
import os
from contextlib import suppress
from typing import Any

from graphify.store.database import Database, StoreDamaged, seal

_SCHEMA = "CREATE TABLE figures (code TEXT, key TEXT PRIMARY KEY, value BLOB)"


class FigureCache:
    """Values by key, valid for one version of the `code`. A damaged entry is a cache miss."""

    def __init__(self, path: str | os.PathLike[str] | None, code: str) -> None:
        self._db, self._code = Database(path, _SCHEMA), code
        with suppress(StoreDamaged):
            self._db.rows("DELETE FROM figures WHERE code != ?", code)

    def get(self, key: str) -> Any:
        sql = "SELECT value FROM figures WHERE key = ? AND code = ?"
        with suppress(StoreDamaged):
            for (value,) in self._db.rows(sql, key, self._code):
                return marshal.loads(self._db.unseal(value))
        return None

    def put(self, key: str, value: Any) -> None:
        row = (self._code, key, seal(marshal.dumps(value)))
        with suppress(StoreDamaged):
            self._db.rows("INSERT OR REPLACE INTO figures VALUES (?, ?, ?)", *row)

    def close(self) -> None:
        self._db.close()
