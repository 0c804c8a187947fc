"""All that a linker may read of a store, for workers, which cannot see an open transaction.

It is kept packed and in few objects, so that it is small, and forked workers share its memory.
"""

from __future__ import annotations

import marshal
from bisect import bisect_left, bisect_right
from itertools import islice
from typing import Any, NamedTuple

from graphify.model.facts import Key
from graphify.store.database import opened, seal
from graphify.store.sources import Sources, merged, published_key

_ROWS_PER_BLOCK = 24


class SharedSources(NamedTuple):
    """It answers as `Sources` does. As a plain tuple it suits `marshal`."""

    languages: dict[str, str]
    interfaces: dict[str, bytes]
    #: Runs of published rows in the order of their keys, and the first key of each.
    blocks: list[bytes]
    first_keys: list[bytes]

    @staticmethod
    def of(sources: Sources) -> SharedSources:
        db, languages = sources.db, sources.languages()
        sealed = db.stream("SELECT path, interface FROM sources")
        shared = SharedSources(languages, {p: db.checked(each) for p, each in sealed}, [], [])
        rows = db.stream("SELECT key, entries FROM published ORDER BY key")
        while block := [(key, db.checked(each)) for key, each in islice(rows, _ROWS_PER_BLOCK)]:
            shared.blocks.append(seal(marshal.dumps(block)))
            shared.first_keys.append(block[0][0])
        return shared

    def language(self, path: str) -> str | None:
        return self.languages.get(path)

    def interface(self, path: str) -> bytes | None:
        return opened(self.interfaces[path]) if path in self.interfaces else None

    def published(self, key: Key) -> tuple[Any, ...]:
        wanted, firsts = published_key(key), self.first_keys
        blocks = self.blocks[max(bisect_left(firsts, wanted) - 1, 0) : bisect_right(firsts, wanted)]
        rows = (row for block in blocks for row in marshal.loads(opened(block)))
        return merged([opened(entries) for each, entries in rows if each == wanted])
