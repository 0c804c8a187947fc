"""One disposable SQLite file: made on demand, dropped when damaged, with errors put into words."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any
from zlib import crc32

from lz4.block import compress, decompress

from graphify.model.errors import GraphifyError
from graphify.model.files import replace
from graphify.store.lock import FileLock

if TYPE_CHECKING:
    from threading import Thread

#: How many seconds to wait for another writer.
PATIENCE = 120.0
CACHE_KIB = 8000

_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT)
# How damage looks when it leaves the pages readable, but not the schema or a string.
_GARBLED = ("no such table", "no such column", "unsupported file format", "Could not decode")
_COMPRESSION = "lz4"
# The CRC of any bytes that are followed by their own CRC.
_SEALED = 0x2144DF1C
# The size from which SQLite's log is copied into the database, as it does itself by default.
_LOG_PAGES = 1000
_MANY_ROWS = 50_000
#: A file of no more pages than this holds a schema and little else.
_EMPTY_PAGES = 32


class StoreDamaged(GraphifyError):
    """A store was found damaged and has been emptied. Updating it again is the whole mend."""


class StoreUnwritable(GraphifyError):
    """A store's folder is read-only, or its disk is full."""


def seal(data: bytes) -> bytes:
    """Compress, and append a checksum: neither SQLite nor `marshal` notices damage in a value."""
    packed: bytes = compress(data)
    return packed + crc32(packed).to_bytes(4, "little")


def opened(sealed: bytes) -> bytes:
    """Undo `seal`, for a value that has been checked."""
    data: bytes = decompress(sealed[:-4])
    return data


class Database:
    """A connection for one thread at a time. Without a path, the database is in memory.

    One that has to be made starts as a copy of the file `seed`, if that can be read.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None, schema: str, seed: os.PathLike[str] | None = None
    ) -> None:
        self._seed = seed
        self.path = "" if path is None else os.path.abspath(path)
        self._schema = schema
        # Derived from the schema, so that nobody has to remember to raise it.
        self._version = crc32(f"{_COMPRESSION} {schema}".encode()) >> 1
        self._lock = FileLock(self.path + ".lock")
        self._connection: sqlite3.Connection | None = None
        self._opened: tuple[int, int] | None = None
        self._copying: Thread | None = None

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        """Run one statement and return all its rows."""
        try:
            return self._connect().execute(sql, parameters).fetchall()
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            raise self._explain(error) from error

    def value(self, sql: str, *parameters: Any) -> Any:
        """Return the first column of the first row, or None."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def stream(self, sql: str, *parameters: Any) -> Iterator[Any]:
        """Yield the rows of a result that is too large to hold."""
        with self._explaining():
            yield from self._connect().execute(sql, parameters)

    def each(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run one statement for each row."""
        with self._explaining():
            self._connect().executemany(sql, rows)

    def checked(self, sealed: object) -> bytes:
        if not isinstance(sealed, bytes) or crc32(sealed) != _SEALED:
            raise self.discard()
        return sealed

    def unseal(self, sealed: object) -> bytes:
        return opened(self.checked(sealed))

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[None]:
        """See one state throughout, and write all or nothing. An inner one joins the outer."""
        if self._connection and self._connection.in_transaction:
            yield
            return
        if write:
            self._await_copy()
        if self.path and self._opened != self._identity():
            self.close()  # It was deleted or replaced while a long-lived process held it open.
        self.rows("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            if self._connection:
                self.rows("COMMIT")
        except BaseException:
            if self._connection:
                with suppress(sqlite3.Error):
                    self._connection.rollback()
            raise

    @contextmanager
    def large_transaction(self) -> Iterator[None]:
        """Write all or nothing, and copy a long log into the file while the caller carries on."""
        with self.transaction(write=True):
            before = self._connect().total_changes
            first = self.value("PRAGMA page_count") <= _EMPTY_PAGES
            yield
            large = bool(self.path) and self._connect().total_changes - before > _MANY_ROWS
            self.rows(f"PRAGMA wal_autocheckpoint = {0 if large else _LOG_PAGES}")
        if large:
            from threading import Thread

            with self._explaining():
                self._copying = Thread(target=_copy_log, args=(_connection(self.path), first))
            self._copying.start()

    def settle(self) -> None:
        """Copy the log into the file now, and not on closing.

        That waits for the disk, which takes far longer once a large graph.json is on its way there.
        """
        if self.path and self._connection and not self._copying:
            with suppress(sqlite3.Error):
                self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def _await_copy(self) -> None:
        if self._copying:
            self._copying.join()
            self._copying = None

    @contextmanager
    def lock(self, timeout: float = PATIENCE) -> Iterator[None]:
        with ExitStack() as stack:
            if self.path:
                with self._explaining():
                    stack.enter_context(self._lock.hold(timeout))
            yield

    def copy_to(self, other: Database) -> None:
        with self._explaining(), self.transaction(write=False):
            self._connect().backup(other._connect())

    def copy_tables_to(self, other: Database, tables: Iterable[str]) -> None:
        """Fill some tables of an empty database, from one state of this one's file."""
        with self._explaining():
            self._connect()
            target = other._connect()
            target.execute("ATTACH ? AS origin", (self.path,))
            fill = "".join(f"INSERT INTO main.{t} SELECT * FROM origin.{t};" for t in tables)
            target.executescript(f"BEGIN; {fill} COMMIT; DETACH origin")

    def close(self) -> None:
        self._await_copy()
        if self._connection:
            self._connection.close()
        self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = self._open() if self.path else self._create(":memory:")
        if self._connection is None:
            with self.lock():
                self._connection = self._open() or self._replace()
        return self._connection

    def _open(self) -> sqlite3.Connection | None:
        """Connect to the file, unless it is missing, unreadable as ours, or of another version."""
        self._opened = self._identity()
        if self._opened is None:
            return None
        connection = _connection(self.path)
        try:
            if connection.execute("PRAGMA user_version").fetchone()[0] == self._version:
                connection.execute("PRAGMA synchronous = NORMAL")
                connection.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
                return connection
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if not _is_damage(error):
                connection.close()
                raise
        connection.close()
        return None

    def _create(self, path: str) -> sqlite3.Connection:
        connection = _connection(path)
        connection.executescript(
            "PRAGMA page_size = 8192; PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY"
        )
        if not (self._seed and _copy_unwritable(self._seed, self._version, connection)):
            connection.executescript(f"{self._schema}; PRAGMA user_version = {self._version}")
        connection.executescript("PRAGMA journal_mode = WAL")
        return connection

    def _replace(self) -> sqlite3.Connection:
        """Rename an empty database into place, so that nobody sees half a schema."""
        fresh = self.path + ".new"
        _remove(fresh)
        self._create(fresh).close()
        _remove(self.path)
        replace(fresh, self.path)
        connection = self._open()
        if connection is None:
            raise OSError("it was removed while being created")
        return connection

    def _identity(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self.path)
        except OSError:
            return None
        return (status.st_dev, status.st_ino) if status.st_size else None

    def discard(self) -> StoreDamaged:
        """Drop the file, and return the error that says so."""
        self.close()
        self._seed = None  # The damage may have come from there.
        with self.lock(), self._explaining():
            if self.path and self._opened == self._identity():  # Else another has rebuilt it.
                _remove(self.path)
        return StoreDamaged(
            f"The cache {self.path} was damaged and has been dropped. Run the command again."
        )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise self._explain(error) from error

    def _explain(self, error: Exception) -> Exception:
        if _is_damage(error):
            return self.discard()
        if _code(error) in _BUSY:
            return GraphifyError(
                f"Another graphify process is still writing {self.path}. Try again when it is done."
            )
        cause = getattr(error, "strerror", None) or error
        return StoreUnwritable(
            f"Cannot use the cache {self.path}: {cause}. "
            "Check that its folder is writable and that the disk has room."
        )


def _connection(path: str) -> sqlite3.Connection:
    return sqlite3.connect(path, PATIENCE, isolation_level=None, check_same_thread=False)


def _copy_unwritable(path: os.PathLike[str], version: int, target: sqlite3.Connection) -> bool:
    """Fill an empty database from a file beside which nothing can be written, if that works."""
    from pathlib import Path

    file = Path(path).absolute()
    with suppress(sqlite3.Error, OSError, UnicodeDecodeError):
        log, written = Path(f"{file}-wal"), file.stat().st_mtime_ns
        # To take a lock SQLite needs a log, which it cannot make here.
        locking = log.exists() and log.stat().st_size > 0
        address = f"{file.as_uri()}?{'mode=ro' if locking else 'immutable=1'}"
        with closing(sqlite3.connect(address, uri=True)) as source:
            if source.execute("PRAGMA user_version").fetchone()[0] != version:
                return False
            source.backup(target)
        if locking or file.stat().st_mtime_ns == written:
            return True
        with closing(_connection(":memory:")) as empty:  # A writer came in between.
            empty.executescript("PRAGMA page_size = 8192; PRAGMA user_version = 0")
            empty.backup(target)
    return False


def _copy_log(connection: sqlite3.Connection, first: bool) -> None:
    # If this fails, the log stays valid, and a later commit or the last to close copies it.
    with closing(connection), suppress(sqlite3.Error):
        # A first filling waits for no disk. It has no older content to get mixed up with, so a
        # power cut leaves a file that is empty or short of pages, and either is built anew.
        connection.execute(f"PRAGMA synchronous = {'OFF' if first else 'NORMAL'}")
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_damage(error: Exception) -> bool:
    # SQLite quotes a damaged schema in its message, which Python then fails to decode.
    garbled = isinstance(error, UnicodeDecodeError) or str(error).startswith(_GARBLED)
    return garbled or _code(error) in _DAMAGED


def _remove(path: str) -> None:
    for suffix in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            os.remove(path + suffix)
