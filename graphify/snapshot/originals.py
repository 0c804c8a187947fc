"""A source of any size as a file on disk, for a converter that has to open it itself."""

from __future__ import annotations

import os
import shutil
import stat
from pathlib import Path
from typing import NamedTuple

from graphify.model.ids import unescape_path
from graphify.model.snapshot import LFS_POINTER
from graphify.snapshot.disk import Disk, fingerprint
from graphify.snapshot.filters import stored_ids
from graphify.snapshot.paths import to_plain
from graphify.snapshot.repository import Repository


class Original(NamedTuple):
    file: str
    mark: str

    def is_unchanged(self) -> bool:
        try:
            return fingerprint(os.lstat(self.file)) == self.mark
        except OSError:
            return False

    def is_pointer(self) -> bool:
        """Whether the file is a Git LFS pointer, whose content was not fetched."""
        with open(self.file, "rb") as stream:
            return stream.read(64).startswith(LFS_POINTER)


def original(
    repo: Repository | None, top: Path, path: str, blob: str, scratch: Path
) -> Original | None:
    """Return the work tree's file if it has this blob id, else git's copy of it in `scratch`.

    The path starts at `top`. None means that neither has that content any more.
    """
    disk, plain = Disk(top, repo.object_format if repo else "sha1"), to_plain(unescape_path(path))
    status = disk.status(plain)
    if (
        status
        and stat.S_ISREG(status.st_mode)
        and (disk.hash(plain) == blob or (repo and stored_ids(repo, [plain]).get(plain) == blob))
    ):
        return Original(os.fsdecode(disk.locate(plain)), fingerprint(status))
    if repo is None:
        return None
    copy = scratch / f"{blob}{os.path.splitext(path)[1]}"
    with repo.start("cat-file", "blob", blob).process as git, open(copy, "wb") as stream:
        assert git.stdout
        shutil.copyfileobj(git.stdout, stream)
    return None if git.returncode else Original(str(copy), fingerprint(os.lstat(copy)))
