"""The one implementation of `Snapshot`, which trees, work trees and folders fill in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Protocol

from graphify.snapshot.objects import read_files
from graphify.snapshot.paths import escaped
from graphify.snapshot.repository import Repository

# Reasons in `Snapshot.skipped`.
SYMLINK = "symlink"
SUBMODULE = "submodule"
NESTED_REPOSITORY = "nested repository"
BUILD_OUTPUT = "untracked, and taken for build output"
SPECIAL = "not a regular file"
UNREADABLE = "unreadable"

#: The mode of a submodule, which is a folder to patterns although git lists it like a file.
GITLINK = "160000"
#: Git's modes for what is no regular file -> the reason.
MODES = {"120000": SYMLINK, GITLINK: SUBMODULE}


class Loose(Protocol):
    """Content that git's object database may not have."""

    @property
    def id(self) -> str: ...

    def read(self) -> bytes | None: ...


class Listing:
    """A `Snapshot`. Paths are added in plain form from the top, and stored relative to the root."""

    def __init__(self, repo: Repository | None, root: str) -> None:
        self.files: dict[str, str] = {}
        self.skipped: dict[str, str] = {}
        self._repo = repo
        self._cut = len(root)
        self._loose: dict[str, Loose] = {}

    def add_entries(self, entries: Iterable[tuple[str, str, str]]) -> None:
        """Add (path, mode, id) as git has them."""
        for path, mode, id in entries:
            if mode in MODES:
                self.skip(path, MODES[mode])
            else:
                self.files[escaped(path[self._cut :])] = id

    def add_loose(self, path: str, content: Loose) -> None:
        name = escaped(path[self._cut :])
        self.files[name] = content.id
        self._loose[name] = content

    def skip(self, path: str, reason: str) -> None:
        self.skipped[escaped(path[self._cut :].rstrip("/")) or "."] = reason

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        paths = list(paths)
        if self._repo is None:
            yield from ((path, self._loose[path].read()) for path in paths)
            return
        stored = [(path, self.files[path]) for path in paths if path not in self._loose]
        with closing(read_files(self._repo, stored)) as blobs:
            for path in paths:
                yield path, self._loose[path].read() if path in self._loose else next(blobs)
