"""Snapshots of a folder that is in no repository."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from graphify.model.errors import GraphifyError
from graphify.model.snapshot import Snapshot, max_bytes
from graphify.model.text import decode
from graphify.snapshot.disk import Disk, DiskFile, is_link, too_large
from graphify.snapshot.listing import BUILD_OUTPUT, NESTED_REPOSITORY, UNREADABLE, Listing
from graphify.snapshot.paths import to_plain
from graphify.snapshot.patterns import Matcher, parse
from graphify.snapshot.scope import (
    IGNORE_FILE,
    MARKER_FILES,
    PACKAGE_FILE,
    SECRET_FILES,
    TOOL_FOLDERS,
    Rules,
    Scope,
    is_build_output,
)
from graphify.snapshot.stat_cache import StatCache


def folder_snapshot(root: Path, scope: Scope, stat_cache: Path | None = None) -> Snapshot:
    """List a plain folder. With a file for `stat_cache`, unchanged files are not hashed again."""
    disk = Disk(root)
    listing = Listing(None, "")
    known = StatCache(stat_cache)
    for path, status in _walk(disk, scope, listing):
        small = status.st_size <= max_bytes(path)
        file: DiskFile | str
        if id := known.get(path, status):
            file = disk.expect(path, id) if small else too_large(id)
        else:
            file = disk.examine(path, status)
        if isinstance(file, str):
            listing.skip(path, file)
            continue
        listing.add_loose(path, file)
        known.put(path, status, file.id)
    known.save()
    return listing


def _walk(disk: Disk, scope: Scope, listing: Listing) -> Iterator[tuple[str, os.stat_result]]:
    """Yield everything in scope except folders, and report the folders that are not entered."""
    rules = Rules(scope, "", {})
    secrets = Matcher(parse(SECRET_FILES))
    pending: list[tuple[str, tuple[Matcher, ...]]] = [("", ())]
    while pending:
        folder, gitignores = pending.pop()
        try:
            names = sorted(map(to_plain, os.listdir(disk.locate(folder))))
        except OSError as error:
            if not folder:
                place = os.fsdecode(disk.locate(""))
                raise GraphifyError(f"Cannot read {place}: {error.strerror}.") from None
            listing.skip(folder, UNREADABLE)
            continue
        if folder and ".git" in names:
            listing.skip(folder, NESTED_REPOSITORY)
            continue
        if IGNORE_FILE in names:
            rules.add(folder, disk.content(folder + IGNORE_FILE) or b"")
        if scope.gitignore and ".gitignore" in names:
            lines = decode(disk.content(f"{folder}.gitignore") or b"").split("\n")
            gitignores = (Matcher(parse(lines, folder)), *gitignores)
        for name in names:
            if name == ".git" or (status := disk.status(folder + name)) is None:
                continue
            is_folder = stat.S_ISDIR(status.st_mode) and not is_link(status)
            path = folder + name + "/" * is_folder
            excluded = rules.verdict(path)
            if excluded is None and name != IGNORE_FILE:
                excluded = _first_verdict((secrets, *gitignores), path) or (
                    is_folder and _is_junk(disk, path, name)
                )
                if is_folder and not excluded and is_build_output(path, "", disk.status):
                    listing.skip(path, BUILD_OUTPUT)
                    continue
            if not excluded and is_folder:
                pending.append((path, gitignores))
            elif not excluded:
                yield path, status


def _is_junk(disk: Disk, folder: str, name: str) -> bool:
    if name in TOOL_FOLDERS:
        return True
    suspect = any(disk.status(folder + file) for file in MARKER_FILES)
    return suspect and not disk.status(folder + PACKAGE_FILE)


def _first_verdict(matchers: tuple[Matcher, ...], path: str) -> bool:
    for matcher in matchers:
        if (verdict := matcher.ignores(path)) is not None:
            return verdict
    return False
