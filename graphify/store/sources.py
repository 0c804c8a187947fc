"""The facts of a store's tree, as the linker reads them."""

from __future__ import annotations

import marshal
from collections.abc import Iterable
from typing import Any

from graphify.model.facts import Key
from graphify.store import postings
from graphify.store.graph import GraphStore
from graphify.store.packing import PackedFacts


class Sources:
    def __init__(self, store: GraphStore) -> None:
        self._store = store
        self._db = store.db

    def language(self, path: str) -> str | None:
        file = self._store.file(path)
        return file.language if file and file.blob else None

    def languages(self) -> dict[str, str]:
        return dict(self._db.rows("SELECT path, language FROM files WHERE blob != ''"))

    def facts(self, path: str) -> PackedFacts:
        sql = "SELECT status, problem, interface, body FROM sources WHERE path = ?"
        for status, problem, interface, body in self._db.rows(sql, path):
            return PackedFacts(status, problem, self._db.unseal(interface), self._db.unseal(body))
        raise self._db.discard()

    def interface(self, path: str) -> bytes | None:
        rows = self._db.rows("SELECT interface FROM sources WHERE path = ?", path)
        return self._db.unseal(rows[0][0]) if rows else None

    def interfaces(self) -> dict[str, bytes]:
        rows = self._db.stream("SELECT path, interface FROM sources")
        return {path: self._db.unseal(interface) for path, interface in rows}

    def published(self, key: Key) -> tuple[Any, ...]:
        rows = self._db.rows("SELECT entries FROM published WHERE key = ?", published_key(key))
        return self._merge(rows).get(key, ())

    def all_published(self) -> dict[Key, tuple[Any, ...]]:
        return self._merge(self._db.stream("SELECT entries FROM published"))

    def _merge(self, rows: Iterable[tuple[bytes]]) -> dict[Key, tuple[Any, ...]]:
        merged: dict[Key, set[Any]] = {}
        for (entries,) in rows:
            key, values = marshal.loads(self._db.unseal(entries))
            merged.setdefault(key, set()).update(values)
        return {key: tuple(sorted(values, key=_strings_first)) for key, values in merged.items()}


def published_key(key: Key) -> bytes:
    return postings.encode(postings.key_text(key))


def _strings_first(value: Any) -> tuple[bool, Any]:
    return isinstance(value, tuple), value
