"""Listing a tree by its difference from the last one listed.

`ls-tree -r` opens every folder's object, which on a large project is the slowest step of a commit
hook. `diff-tree` opens only those that changed.
"""

from __future__ import annotations

import marshal
import os
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from graphify.snapshot.paths import pathspec, records
from graphify.snapshot.repository import Repository

#: Plain path -> (plain path, mode, id).
_Entries = dict[str, tuple[str, str, str]]


def cached_entries(repo: Repository, id: str, root: str, cache: Path) -> list[tuple[str, str, str]]:
    """Return `repo.tree_entries(id, root)` in any order. `id` must be an object id, not a name."""
    last, entries = _load(cache, root)
    if last != id:
        if not (last and _advance(repo, entries, last, id, root)):
            entries = {entry[0]: entry for entry in repo.tree_entries(id, root)}
        _save(cache, marshal.dumps((root, id, entries)))
    return [*entries.values()]


def _advance(repo: Repository, entries: _Entries, old: str, new: str, root: str) -> bool:
    """Apply the changes between two trees. Fails if git has pruned the old one."""
    options = ("-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none")
    offline = {"GIT_NO_LAZY_FETCH": "1"}
    git = repo.start("diff-tree", *options, old, new, *pathspec(root), env=offline)
    fields = records(git.output(check=False))
    if git.failed:
        return False
    for change, path in zip(fields[::2], fields[1::2], strict=True):
        _, mode, _, id, kind = change.split()
        if kind == "D":
            entries.pop(path, None)
        else:
            entries[path] = path, mode, id
    return True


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
