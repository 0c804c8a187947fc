"""Reading files that may be links, pipes, huge, unreadable, or changing while we look."""

from __future__ import annotations

import hashlib
import os
import stat
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from graphify.model.errors import GraphifyError
from graphify.model.media import is_media
from graphify.model.snapshot import max_bytes
from graphify.snapshot.listing import SPECIAL, SYMLINK, UNREADABLE
from graphify.snapshot.paths import escaped, parent, to_bytes
from graphify.snapshot.repository import blob_id

#: Content is kept from the moment it is hashed, up to this much, so that a later edit is harmless.
KEPT_BYTES = 32 * 1024 * 1024

# The flags matter only if the file is swapped for a link or a pipe after it was examined.
_OPEN = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
#: Windows' junctions link folders, but are not symlinks to `stat`.
_JUNCTION = 0xA0000003


class FileChanged(GraphifyError):
    """A file no longer has the content that its snapshot listed. Take a new snapshot."""


class DiskFile(NamedTuple):
    id: str
    #: Returns the content that has this id, or None if it is too large.
    read: Callable[[], bytes | None]


def fingerprint(status: os.stat_result) -> str:
    """Return text that changes whenever the file does, within the clock's resolution."""
    times = f"{status.st_mtime_ns} {status.st_ctime_ns}"
    return f"{status.st_mode} {status.st_size} {status.st_ino} {times}"


def is_large_media(path: str, status: os.stat_result) -> bool:
    """Whether a file is never read, but needs its true id to be found by its stored inputs."""
    return status.st_size > max_bytes(path) and stat.S_ISREG(status.st_mode) and is_media(path)


def too_large(id: str) -> DiskFile:
    return DiskFile(id, lambda: None)


def is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


class Disk:
    """The files under one folder, by plain path. No link is followed."""

    def __init__(self, top: Path, object_format: str = "sha1") -> None:
        self._top = os.path.join(os.fsencode(top), b"")
        self._format = object_format
        self._room = KEPT_BYTES
        self._real_folders = {"": True}

    def locate(self, path: str) -> bytes:
        return self._top + to_bytes(path)

    def status(self, path: str) -> os.stat_result | None:
        """Return `lstat`'s answer, or None if nothing is there or it lies behind a link."""
        if not self._is_real(parent(path)):
            return None
        try:
            return os.lstat(self.locate(path.rstrip("/")))
        except OSError:
            return None

    def _is_real(self, folder: str) -> bool:
        unknown = []
        while folder not in self._real_folders:
            unknown.append(folder)
            folder = parent(folder)
        for below in reversed(unknown):
            found = self.status(below)
            real = found is not None and stat.S_ISDIR(found.st_mode) and not is_link(found)
            self._real_folders[folder := below] = real
        return self._real_folders[folder]

    def content(self, path: str) -> bytes | None:
        """Return a regular file's content; None for anything else, unreadable or too large."""
        status = self.status(path)
        if not status or not stat.S_ISREG(status.st_mode) or status.st_size > max_bytes(path):
            return None
        try:
            with open(os.open(self.locate(path), _OPEN), "rb") as file:
                content = file.read(status.st_size + 1)
                if len(content) > status.st_size:
                    content += file.read(max_bytes(path))
        except OSError:
            return None
        return content if len(content) <= max_bytes(path) else None

    def examine(self, path: str, status: os.stat_result) -> DiskFile | str:
        """Return the file, or the reason why it is skipped."""
        if is_link(status):
            return SYMLINK
        if not stat.S_ISREG(status.st_mode):
            return SPECIAL
        if is_large_media(path, status):
            id = self.hash(path)
            return too_large(id) if id else UNREADABLE
        if status.st_size > max_bytes(path):
            # The file is never read, so it gets a placeholder id that changes with the file.
            stand_in = to_bytes(f"\0too large\0{path}\0{fingerprint(status)}")
            return too_large(blob_id(stand_in, self._format))
        content = self.content(path)
        if content is None:
            return UNREADABLE
        id = blob_id(content, self._format)
        if len(content) > self._room:
            return self.expect(path, id)
        self._room -= len(content)
        return DiskFile(id, lambda: content)

    def hash(self, path: str) -> str:
        """Return the blob id of a regular file of any size; "" if it cannot be read."""
        try:
            with open(os.open(self.locate(path), _OPEN), "rb") as file:
                header = b"blob %d\0" % os.fstat(file.fileno()).st_size
                digest = hashlib.new(self._format, header, usedforsecurity=False)
                return hashlib.file_digest(file, lambda: digest).hexdigest()
        except OSError:
            return ""

    def expect(self, path: str, id: str) -> DiskFile:
        """Return a file that is read on demand, and must then still have this id."""

        def read() -> bytes:
            content = self.content(path)
            if content is None or blob_id(content, self._format) != id:
                raise FileChanged(f"{escaped(path)} changed while it was read. Try again.")
            return content

        return DiskFile(id, read)
