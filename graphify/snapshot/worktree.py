"""Snapshots of the work tree, untracked files included. They write nothing to the repository."""

from __future__ import annotations

import hashlib
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from graphify.model.snapshot import Snapshot, max_bytes
from graphify.snapshot.disk import Disk, DiskFile, fingerprint, is_large_media, too_large
from graphify.snapshot.filters import as_stored, stored_ids
from graphify.snapshot.listing import GITLINK, NESTED_REPOSITORY, SUBMODULE, UNREADABLE, Listing
from graphify.snapshot.paths import plain_folder, to_bytes
from graphify.snapshot.repository import Repository
from graphify.snapshot.scope import Scope
from graphify.snapshot.stat_cache import StatCache
from graphify.snapshot.survey import Survey, start_survey

#: The token reads this many of the most recently changed files.
_NEWEST = 16


def work_tree_snapshot(
    repo: Repository, prefix: str, scope: Scope, stat_cache: Path | None = None
) -> Snapshot:
    """List the folder `prefix` as `git add --all` would stage it.

    With a file for `stat_cache`, large media that git has not staged are hashed only once.
    """
    root = plain_folder(prefix)
    disk = Disk(repo.top, repo.object_format)
    found = start_survey(repo, root, scope, disk)()
    listing = Listing(repo, root)
    suspects = set(found.suspects)
    staged: dict[str, tuple[str, str, str]] = {}
    clean = []
    for tag, mode, id, path in _index_entries(found, root):
        if path in suspects:
            staged[path] = tag, mode, id
        else:
            clean.append((path, mode, id))

    edited: dict[str, DiskFile] = {}
    media: dict[str, os.stat_result] = {}
    for path in found.suspects:
        tag, mode, id = staged.get(path, ("?", "", ""))
        status = disk.status(path)
        if status is None:
            if tag in "Ss":  # Outside a sparse checkout, not deleted.
                clean.append((path, mode, id))
        elif stat.S_ISDIR(status.st_mode):
            if mode == GITLINK:
                listing.skip(path, SUBMODULE)
            elif disk.status(f"{path.rstrip('/')}/.git"):
                listing.skip(path, NESTED_REPOSITORY)
        elif is_large_media(path, status):
            media[path] = status
        elif isinstance(file := disk.examine(path, status), str):
            listing.skip(path, file)
        elif file.id == id:
            clean.append((path, mode, id))
        elif status.st_size > max_bytes(path):
            listing.add_loose(path, file)
        else:
            edited[path] = file

    listing.add_entries(clean)
    for path, file in (edited | as_stored(repo, edited)).items():
        listing.add_loose(path, file)
    for folder, reason in found.skipped.items():
        listing.skip(folder, reason)
    if media:
        _add_media(repo, listing, media, StatCache(stat_cache))
    return listing


def _add_media(
    repo: Repository, listing: Listing, media: Mapping[str, os.stat_result], known: StatCache
) -> None:
    """Git does the hashing, since under Git LFS a file's id is that of its pointer."""
    ids = {path: id for path, status in media.items() if (id := known.get(path, status))}
    ids |= stored_ids(repo, [path for path in media if path not in ids])
    for path, status in media.items():
        if path in ids:
            listing.add_loose(path, too_large(ids[path]))
            known.put(path, status, ids[path])
        else:
            listing.skip(path, UNREADABLE)
    known.save()


def start_work_tree_token(repo: Repository, prefix: str, scope: Scope) -> Callable[[], str]:
    """Return a function giving a digest that changes whenever `work_tree_snapshot` would.

    Git works on it while the caller does something else, such as importing. Take it before the
    snapshot that it stands for, so that an edit in between outdates it.
    """
    root = plain_folder(prefix)
    disk = Disk(repo.top, repo.object_format)
    finish = start_survey(repo, root, scope, disk)
    return lambda: _digest(finish(), root, scope, disk)


def _digest(found: Survey, root: str, scope: Scope, disk: Disk) -> str:
    present = {path: status for path in found.suspects if (status := disk.status(path))}
    state = (
        (root, tuple(scope), found.ignore_files, found.suspects, found.skipped),
        [(path, fingerprint(status)) for path, status in present.items()],
    )
    digest = hashlib.sha256(to_bytes(f"{state!r}{found.entries}"))
    # A second edit within one tick of the file system's clock leaves the times as they were.
    for path in sorted(present, key=lambda path: present[path].st_mtime_ns)[-_NEWEST:]:
        digest.update(b"\0" + (disk.content(path) or b""))
    return digest.hexdigest()


def _index_entries(found: Survey, root: str) -> Iterator[tuple[str, str, str, str]]:
    """Yield (tag, mode, id, path) in scope, from records of `tag mode id stage<tab>path`."""
    selected = found.rules.selector()
    for record in found.entries.split("\0")[1:-1]:
        head, _, path = record.partition("\t")
        mode = head[2:8]
        if not path.startswith(root):
            continue
        if found.rules.is_open(f"{path}/") if mode == GITLINK else selected(path):
            yield head[0], mode, head[9:-2], path
