"""Where a project's caches are kept when their own folder cannot be written.

An agent's sandbox often keeps `.git` read-only and leaves the temporary folder open. Where that is
closed too, or the disk is full, they are in memory. Either way they start as copies of the last.
"""

from __future__ import annotations

import hashlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Caches(NamedTuple):
    """One place for a worktree's caches."""

    #: None for memory.
    folder: Path | None
    #: The facts, which all worktrees share where they can.
    facts: Path | None
    #: The folder that this one stands in for, which is only read.
    origin: Path | None = None

    def file(self, name: str) -> Path | None:
        return self.folder and self.folder / name

    def seed(self, name: str) -> Path | None:
        return self.origin and self.origin / name


def stand_ins(folder: Path, *, trusted: bool) -> Iterator[Caches]:
    """Yield the places to try in place of a folder. They start from its content if `trusted`."""
    origin = folder if trusted else None
    if private := _private_folder(hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]):
        yield Caches(private, private / "facts.db", origin)
    yield Caches(None, None, origin)


def _private_folder(name: str) -> Path | None:
    """Return a temporary folder that no other user can read, or can have prepared."""
    from tempfile import gettempdir

    user = os.getuid() if hasattr(os, "getuid") else 0  # On Windows each user has their own.
    try:
        if gettempdir() == os.getcwd():  # Its last resort, which here is the project.
            return None
        home = Path(gettempdir(), f"graphify-{user}")
        home.mkdir(mode=0o700, exist_ok=True)
        status = home.lstat()
        shared = os.name == "posix" and (status.st_uid != user or status.st_mode & 0o077)
        if shared or not stat.S_ISDIR(status.st_mode):
            return None
        (home / name).mkdir(exist_ok=True)
    except OSError:
        return None
    return home / name
