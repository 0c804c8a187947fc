"""The facts of a store's tree, as the linker reads them."""

from __future__ import annotations

import marshal
from typing import Any

from graphify.model.facts import Key
from graphify.store import postings
from graphify.store.graph import GraphStore
from graphify.store.packing import PackedFacts


class Sources:
    def __init__(self, store: GraphStore) -> None:
        self._store = store
        #: For this package alone.
        self.db = store.db

    def language(self, path: str) -> str | None:
        file = self._store.file(path)
        return file.language if file and file.blob else None

    def languages(self) -> dict[str, str]:
        return dict(self.db.rows("SELECT path, language FROM files WHERE blob != ''"))

    def facts(self, path: str) -> PackedFacts:
        sql = "SELECT status, problem, interface, body FROM sources WHERE path = ?"
        for status, problem, interface, body in self.db.rows(sql, path):
            return PackedFacts(status, problem, self.db.unseal(interface), self.db.unseal(body))
        raise self.db.discard()

    def interface(self, path: str) -> bytes | None:
        rows = self.db.rows("SELECT interface FROM sources WHERE path = ?", path)
        return self.db.unseal(rows[0][0]) if rows else None

    def published(self, key: Key) -> tuple[Any, ...]:
        rows = self.db.rows("SELECT entries FROM published WHERE key = ?", published_key(key))
        return merged([self.db.unseal(entries) for (entries,) in rows])


def merged(entries: list[bytes]) -> tuple[Any, ...]:
    """Return the distinct values, in order, that several files published under one key."""
    values = {value for each in entries for value in marshal.loads(each)[1]}
    return tuple(sorted(values, key=_strings_first))


def published_key(key: Key) -> bytes:
    return postings.encode(postings.key_text(key))


def _strings_first(value: Any) -> tuple[bool, Any]:
    return isinstance(value, tuple), value
