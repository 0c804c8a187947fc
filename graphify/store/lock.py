"""A lock between processes and threads, which is released if its holder dies."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager


class FileLock:
    """A reentrant lock, held as an exclusive transaction on an empty database.

    SQLite's locks behave alike on every system and, unlike `flock`, forked workers don't inherit
    them.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        self._held = False

    @contextmanager
    def hold(self, timeout: float) -> Iterator[None]:
        """Wait for the lock. Raises `sqlite3.Error` or `OSError` if it cannot be had."""
        if self._held:
            yield
            return
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        if os.path.exists(self._path) and os.path.getsize(self._path):
            os.truncate(self._path, 0)  # We never write to it, so any content is damage.
        connection = sqlite3.connect(self._path, timeout, isolation_level=None)
        try:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
            self._held = True
            yield
        finally:
            self._held = False
            connection.close()
