"""A tree of files, as the layers above git see it."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol

#: A larger file is skipped without being read.
MAX_FILE_BYTES = 2 * 1024 * 1024
#: Most of a notebook is its outputs. Its code is held to `MAX_FILE_BYTES` once it is cut out.
MAX_NOTEBOOK_BYTES = 100 * 1024 * 1024
#: How the blob starts that stands for a file which Git LFS keeps.
LFS_POINTER = b"version https://git-lfs"


def max_bytes(path: str) -> int:
    return MAX_NOTEBOOK_BYTES if path[-6:].lower() == ".ipynb" else MAX_FILE_BYTES


class Snapshot(Protocol):
    """A commit, the staged tree, the work tree or a plain folder, narrowed to the graph's scope."""

    @property
    def files(self) -> Mapping[str, str]:
        """Escaped path from the graph's root -> blob id, for every regular file in scope."""

    @property
    def skipped(self) -> Mapping[str, str]:
        """Path -> reason, for what is in scope but is no readable file: a symlink, a submodule."""

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        """Yield (path, content) lazily, in order; None if it exceeds `max_bytes`."""


class Part(NamedTuple):
    """Some paths of a tree. Those that `snapshot` lacks are not in the tree, or not in scope."""

    paths: set[str]
    snapshot: Snapshot
    #: The whole tree's.
    label: str


class StoredTree(Snapshot):
    """A snapshot that can tell how it differs from an earlier one without being listed."""

    @abstractmethod
    def label(self) -> str:
        """Return what another's `since` takes to mean this one."""

    @abstractmethod
    def since(self, label: str, also: Collection[str]) -> Part | None:
        """Return the paths that may differ from that snapshot, and `also`; None if any may."""
