"""The stored inputs that lie on disk, where git may not see them."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from graphify.model import inputs
from graphify.model.snapshot import Snapshot
from graphify.snapshot.disk import Disk, fingerprint, is_link
from graphify.snapshot.paths import escaped, to_plain


def with_inputs(snapshot: Snapshot, out: Path, object_format: str) -> Snapshot:
    """Return a snapshot whose stored inputs are those in the output folder, and no others."""
    disk = Disk(out, object_format)
    found = dict(_listed(disk))
    if not found and not any(path.startswith(inputs.FOLDER) for path in snapshot.files):
        return snapshot
    return _WithInputs(snapshot, disk, found)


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
    def __init__(self, tree: Snapshot, disk: Disk, found: dict[str, os.stat_result]) -> None:
        self._tree = tree
        self._stored = {
            inputs.FOLDER + escaped(path.partition("/")[2]): file
            for path, status in found.items()
            if not isinstance(file := disk.examine(path, status), str)
        }
        self.skipped = tree.skipped
        self.files = {p: id for p, id in tree.files.items() if not p.startswith(inputs.FOLDER)}
        self.files.update((path, file.id) for path, file in self._stored.items())

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        paths = list(paths)
        others = self._tree.read([path for path in paths if path not in self._stored])
        for path in paths:
            yield (path, self._stored[path].read()) if path in self._stored else next(others)
