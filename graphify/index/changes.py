"""Applies changed files to the store, and works out whose linking they could have changed."""

from __future__ import annotations

from typing import Any

from graphify.languages.registry import Language
from graphify.model.facts import DERIVED, FILES, INCLUDED, SYMBOLS, Interface, Key, named, passed_on
from graphify.store import FileInfo, GraphStore, PackedFacts
from graphify.store.packing import unpack_interface
from graphify.store.writer import Writer


class Changes:
    """The changes of one update. A row counts as changed only if its value ends up different."""

    def __init__(self, store: GraphStore, writer: Writer, *, cold: bool) -> None:
        self._store, self._writer = store, writer
        # An empty store has no readers to find, so nothing needs comparing.
        self._cold = cold
        self._records: list[tuple[FileInfo | None, FileInfo]] = []
        #: The paths whose record was set or removed.
        self.touched: list[str] = []
        self._relink: set[str] = set()
        self._keys: set[Key] = set()
        self._derived: dict[str, list[tuple[Key, Any]]] = {}
        self._published_before: dict[Key, tuple[Any, ...]] = {}

    def remove(self, path: str) -> None:
        self._replace(path, None)

    def put_unread(self, file: FileInfo) -> None:
        """Record a file that has no facts."""
        self._records.append((self._replace(file.path, file), file))

    def put(self, path: str, blob: str, language: Language, facts: PackedFacts) -> None:
        from graphify.link import publish

        file = FileInfo(path, blob, language.name, facts.status, facts.problem)
        old = self._replace(path, file)
        self._records.append((old, file))
        interface = unpack_interface(facts.interface)
        rows: dict[Key, set[Any]] = {}
        for key, value in publish(path, language, interface):
            rows.setdefault(key, set()).add(value)
        self._show(path, interface, rows, keep_derived=True)
        self._writer.put_facts(path, facts)
        if language.file_type:
            self._relink.add(path)

    def finish(self) -> list[str]:
        """Return the sorted paths to link: the changed files, and the readers of changed rows."""
        self._writer.put_files(self._records)
        return sorted(self._relink | self._readers())

    def put_derived(self, path: str, rows: list[tuple[Key, Any]]) -> None:
        """Keep what linking a file has published, until the round of linking is over."""
        if rows or not self._cold:
            self._derived[path] = rows

    def next_round(self) -> list[str]:
        """Publish the derived rows, and return the sorted paths that have read one that changed."""
        self._cold = False
        for path, listed in self._derived.items():
            rows: dict[Key, set[Any]] = {}
            for key, value in listed:
                rows.setdefault(key, set()).add(value)
            before = self._writer.published_by(path)
            self._publish(path, {k: v for k, v in before.items() if _is_derived(k)}, rows)
        self._derived = {}
        return sorted(self._readers())

    def _readers(self) -> set[str]:
        """Return the files that have read a row which has changed since the last call."""
        for key, before in self._published_before.items():
            if self._writer.published(key) != before:
                self._keys.add(key)
        keys, self._keys, self._published_before = self._keys, set(), {}
        further = keys
        while further:
            paths = self._writer.readers(map(passed_on, further))
            further = {(INCLUDED, path) for path in paths} - keys
            keys = keys | further
        return self._writer.readers(keys) if keys else set()

    def _replace(self, path: str, new: FileInfo | None) -> FileInfo | None:
        """Return the path's record if it stays in its language. Otherwise forget all about it."""
        self.touched.append(path)
        if self._cold:
            return None
        old = self._store.file(path)
        if _files_row(old) != _files_row(new):
            self._keys.add((FILES, path))
        elif new:
            return old
        if old:
            self._show(path, {}, {}, keep_derived=False)
            self._writer.remove(old)
        return None

    def _show(
        self, path: str, interface: Interface, rows: dict[Key, set[Any]], *, keep_derived: bool
    ) -> None:
        """Note how what others can see of a file changes, and publish its rows."""
        if not self._cold:
            before = unpack_interface(self._writer.interface(path))
            differing = _differing(before, interface)
            self._keys.update((path, name) for name in differing)
            if differing:
                symbols = {*named(path, before)} ^ {*named(path, interface)}
                self._keys.update((SYMBOLS, name) for name, _ in symbols)
            own = self._writer.published_by(path).items()
            self._publish(
                path, {k: v for k, v in own if not (keep_derived and _is_derived(k))}, rows
            )
        else:
            self._writer.publish(path, rows)

    def _publish(self, path: str, before: dict[Key, set[Any]], after: dict[Key, set[Any]]) -> None:
        rows = {key: after.get(key, set()) for key in _differing(before, after)}
        for key in (key for key in rows if key not in self._published_before):
            self._published_before[key] = self._writer.published(key)
        self._writer.publish(path, rows)


def _is_derived(key: Key) -> bool:
    return key[0].startswith(DERIVED)


def _files_row(file: FileInfo | None) -> str | None:
    return file.language if file and file.blob else None


def _differing(before: dict[Any, Any], after: dict[Any, Any]) -> list[Any]:
    return [key for key in before.keys() | after.keys() if before.get(key) != after.get(key)]
