"""The stored inputs that lie on disk, where git may not see them."""

from __future__ import annotations

import os
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from graphify.model import inputs
from graphify.model.snapshot import Part, Snapshot, StoredTree
from graphify.snapshot.disk import Disk, DiskFile, fingerprint, is_link
from graphify.snapshot.paths import escaped, to_plain
from graphify.snapshot.repository import blob_id


def with_inputs(snapshot: Snapshot, out: Path, object_format: str) -> Snapshot:
    """Return a snapshot whose stored inputs are those in the output folder, and no others."""
    disk = Disk(out, object_format)
    stored = {
        inputs.FOLDER + escaped(path.partition("/")[2]): file
        for path, status in _listed(disk)
        if not isinstance(file := disk.examine(path, status), str)
    }
    if isinstance(snapshot, StoredTree):
        return _TreeWithInputs(snapshot, stored)
    if not stored and not any(path.startswith(inputs.FOLDER) for path in snapshot.files):
        return snapshot
    return _WithInputs(snapshot, stored)


def inputs_token(out: Path) -> str:
    """Return text that changes whenever a stored input does."""
    return "".join(f"{path} {fingerprint(status)}\n" for path, status in _listed(Disk(out)))


def _listed(disk: Disk) -> Iterator[tuple[str, os.stat_result]]:
    """Yield the regular files, by their paths from the output folder. No link is followed."""
    pending = [] if os.path.islink(disk.locate("")[:-1]) else [inputs.NAME]
    while pending:
        path = pending.pop()
        status = disk.status(path)
        if status is None or is_link(status):
            continue
        if stat.S_ISREG(status.st_mode) and path != inputs.NAME:
            yield path, status
        elif stat.S_ISDIR(status.st_mode) and os.access(disk.locate(path), os.R_OK):
            pending += sorted(f"{path}/{to_plain(name)}" for name in os.listdir(disk.locate(path)))


class _WithInputs:
    def __init__(self, tree: Snapshot, stored: dict[str, DiskFile]) -> None:
        self._tree, self._stored = tree, stored

    @property
    def skipped(self) -> Mapping[str, str]:
        return self._tree.skipped

    @cached_property
    def files(self) -> Mapping[str, str]:
        files = {p: id for p, id in self._tree.files.items() if not p.startswith(inputs.FOLDER)}
        return files | {path: file.id for path, file in self._stored.items()}

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        paths = list(paths)
        others = self._tree.read([path for path in paths if path not in self._stored])
        for path in paths:
            yield (path, self._stored[path].read()) if path in self._stored else next(others)


class _TreeWithInputs(_WithInputs, StoredTree):
    """A tree plus stored inputs. While the inputs stay the same, only the trees are compared."""

    def __init__(self, tree: StoredTree, stored: dict[str, DiskFile]) -> None:
        super().__init__(tree, stored)
        self._inner = tree
        ids = ascii([(path, file.id) for path, file in stored.items()])
        self._head = f"inputs {blob_id(ids.encode())}\n"

    def label(self) -> str:
        return self._head + self._inner.label()

    def since(self, label: str, also: Collection[str]) -> Part | None:
        if not label.startswith(self._head):
            return None
        part = self._inner.since(label.removeprefix(self._head), also)
        if part is None:
            return None
        snapshot = _WithInputs(part.snapshot, self._stored)
        return Part(part.paths.union(self._stored), snapshot, self._head + part.label)
