"""The code's symbols by bare name, for the documents that mention them.

Publishing a row for every symbol would tax each build for the few names that documents ask for.
Documents are linked after the code instead, when the store's own index of names is complete.
"""

from __future__ import annotations

from typing import Any

from graphify.languages.registry import LANGUAGES
from graphify.model.facts import SYMBOLS, Key, named
from graphify.store.packing import unpack_interface
from graphify.store.writer import Writer


class Names:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._files: dict[str, dict[str, list[tuple[str, ...]]]] = {}

    def published(self, key: Key) -> tuple[Any, ...]:
        """`Writer.published`, with the space `SYMBOLS` added."""
        space, name = key
        if space != SYMBOLS:
            return self._writer.published(key)
        paths = sorted(self._writer.definers(name))
        return tuple([row for path in paths for row in self._symbols(path).get(name, ())])

    def _symbols(self, path: str) -> dict[str, list[tuple[str, ...]]]:
        if path not in self._files:
            rows = self._files[path] = {}
            language = LANGUAGES.get(self._writer.language(path) or "")
            if language and not language.is_prose and (packed := self._writer.interface(path)):
                for name, row in named(path, unpack_interface(packed)):
                    rows.setdefault(name, []).append(row)
        return self._files[path]
