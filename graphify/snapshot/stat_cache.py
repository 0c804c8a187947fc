"""Remembers the blob ids of files on disk, so that an unchanged one is not hashed again."""

from __future__ import annotations

import marshal
import os
import time
from contextlib import suppress
from pathlib import Path

from graphify.snapshot.disk import fingerprint

#: A file younger than this could change again without its times showing it. FAT counts in 2 s.
SETTLING_NS = 2_000_000_000


class StatCache:
    """Each listing replaces the entries of the last. Without a file, nothing is saved."""

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._known: dict[str, tuple[str, str]] = {}
        self._settled: dict[str, tuple[str, str]] = {}
        self._settled_before = time.time_ns() - SETTLING_NS
        with suppress(OSError, ValueError, EOFError, TypeError, AttributeError):
            if file:  # A damaged cache is an empty one.
                rows = marshal.loads(file.read_bytes())
                self._known = {path: (mark, id) for path, (mark, id) in rows.items()}

    def get(self, path: str, status: os.stat_result) -> str:
        """Return the file's id, or "" if it may have changed."""
        mark, id = self._known.get(path, ("", ""))
        return id if mark == fingerprint(status) else ""

    def put(self, path: str, status: os.stat_result, id: str) -> None:
        if max(status.st_mtime_ns, status.st_ctime_ns) < self._settled_before:
            self._settled[path] = fingerprint(status), id

    def save(self) -> None:
        if self._file is None or self._settled == self._known:
            return
        draft = self._file.with_name(f"{self._file.name}.{os.getpid()}")
        with suppress(OSError):  # A read-only folder only costs time.
            self._file.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(marshal.dumps(self._settled))
            draft.replace(self._file)
