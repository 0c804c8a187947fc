"""Listing a tree by its difference from the last one listed.

`ls-tree -r` opens every folder's object, which on a large project is slow. `diff-tree` opens
only those that changed.
"""

from __future__ import annotations

import marshal
import os
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from graphify.snapshot.paths import pathspec, records
from graphify.snapshot.repository import Repository

#: The new mode of a path that is gone.
ABSENT = "000000"
#: Plain path -> (plain path, mode, id).
_Entries = dict[str, tuple[str, str, str]]


def cached_entries(repo: Repository, id: str, root: str, cache: Path) -> list[tuple[str, str, str]]:
    """Return `repo.tree_entries(id, root)` in any order. `id` must be an object id, not a name."""
    last, entries = _load(cache, root)
    if last != id:
        changes = tree_changes(repo, last, id, root) if last else None
        if changes is None:
            entries, changes = {}, repo.tree_entries(id, root)
        for entry in changes:
            if entry[1] == ABSENT:
                entries.pop(entry[0], None)
            else:
                entries[entry[0]] = entry
        _save(cache, marshal.dumps((root, id, entries)))
    return [*entries.values()]


def tree_changes(
    repo: Repository, old: str, new: str, root: str
) -> list[tuple[str, str, str]] | None:
    """Return (plain path, new mode, new id) of what differs; None if git has pruned a tree."""
    options = ("-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none")
    # git would first load the whole index, which this does not need.
    env = {"GIT_NO_LAZY_FETCH": "1", "GIT_INDEX_FILE": str(repo.git_dir / "no index")}
    git = repo.start("diff-tree", *options, old, new, *pathspec(root), env=env)
    fields = records(git.output(check=False))
    if git.failed:
        return None
    changes = zip(map(str.split, fields[::2]), fields[1::2], strict=True)
    return [(path, change[1], change[3]) for change, path in changes]


def _load(cache: Path, root: str) -> tuple[str, _Entries]:
    with suppress(OSError, ValueError, EOFError):
        content = cache.read_bytes()
        if content[:4] == _checksum(content[4:]):
            stored_root, id, entries = marshal.loads(content[4:])
            if stored_root == root:
                return id, entries
    return "", {}


def _save(cache: Path, packed: bytes) -> None:
    draft = cache.with_name(f"{cache.name}.{os.getpid()}")
    with suppress(OSError):  # Without the cache it only takes longer.
        draft.write_bytes(_checksum(packed) + packed)
        draft.replace(cache)


def _checksum(packed: bytes) -> bytes:
    return crc32(packed).to_bytes(4, "little")
