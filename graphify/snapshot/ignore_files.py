"""The work tree's ignore files, committed or not."""

from __future__ import annotations

from collections.abc import Callable

from graphify.snapshot.disk import Disk
from graphify.snapshot.paths import parents, plain_folder, records
from graphify.snapshot.repository import Repository
from graphify.snapshot.scope import IGNORE_FILE, OUTPUT_FOLDER, TOOL_FOLDERS

#: (plain path, content)
IgnoreFiles = tuple[tuple[str, bytes], ...]


def start_ignore_files(repo: Repository, prefix: str) -> Callable[[], IgnoreFiles]:
    """Have git look for those in and above a folder. The function returned waits for it."""
    patterns = [*(f"{name}/" for name in (*TOOL_FOLDERS, OUTPUT_FOLDER)), f"!{IGNORE_FILE}"]
    options = ["--cached", "--others", "--exclude-standard", *(f"--exclude={p}" for p in patterns)]
    git = repo.start("ls-files", "-z", *options, "--", f":(glob)**/{IGNORE_FILE}")
    return lambda: _read(Disk(repo.top), plain_folder(prefix), records(git.output()))


def _read(disk: Disk, root: str, listed: list[str]) -> IgnoreFiles:
    paths = {folder + IGNORE_FILE for folder in (root, *parents(root))}
    paths.update(path for path in listed if path.startswith(root))
    return tuple((path, text) for path in sorted(paths) if (text := disk.content(path)) is not None)
