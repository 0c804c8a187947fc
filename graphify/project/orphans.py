"""Sets aside the stored inputs whose source is gone, and brings them back when it returns."""

from __future__ import annotations

import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from graphify.model import inputs
from graphify.model.settings import Settings
from graphify.model.snapshot import Snapshot
from graphify.project.folder import read_file, write_files
from graphify.project.project import Project
from graphify.project.stored_inputs import keep
from graphify.snapshot.objects import present

#: As long as git's reflog keeps a commit.
KEPT_DAYS = 90


def tidy(project: Project, snapshot: Snapshot, settings: Settings) -> tuple[int, int]:
    """Fit the stored inputs to a snapshot. Return how many it gained and how many it lost."""
    attic, disk = project.cache_file("attic"), project.out / inputs.NAME
    held = {path for path in snapshot.files if inputs.source_of(path)}
    on_disk, aside = listed(disk), listed(attic) if attic else set()
    if not (held or on_disk or aside):
        return 0, 0
    sources = set(snapshot.files.values())
    found = {
        path: content
        for folder, paths in ((attic, aside), (disk, on_disk))
        for path in paths - held
        if folder and inputs.source_of(path) in sources
        if (content := read_file(folder, _name(path))) is not None
    }
    if found:
        keep(project, found)
    if attic is None:
        return len(found), 0
    _expire(attic, aside, found)
    gone = {path for path in held | on_disk if inputs.source_of(path) not in sources}
    if gone:
        wanted = _still_wanted(project, settings, {*map(inputs.source_of, gone)})
        gone = {path for path in gone if inputs.source_of(path) not in wanted}
    contents = dict(snapshot.read(sorted(gone - on_disk)))
    contents.update((path, read_file(disk, _name(path))) for path in gone & on_disk)
    if saved := {path: content for path, content in contents.items() if content is not None}:
        write_files(attic, {_name(path): content for path, content in saved.items()})
        keep(project, dict.fromkeys(saved))
    return len(found), len(saved)


def _still_wanted(project: Project, settings: Settings, blobs: set[str]) -> set[str]:
    """A tracked graph's other revisions hold their own inputs, but a local one's share these."""
    if settings.track:
        return set(project.work_tree(settings).files.values())
    return present(project.repo, blobs) if project.repo else set()


def _expire(attic: Path, paths: set[str], restored: Collection[str]) -> None:
    oldest = time.time() - KEPT_DAYS * 24 * 3600
    for path in paths:
        with suppress(OSError):
            file = attic / _name(path)
            if path in restored or file.lstat().st_mtime < oldest:
                file.unlink()


def listed(folder: Path) -> set[str]:
    """Return the inputs in a folder by their paths in a snapshot. No link is followed."""
    paths = set()
    for kind in inputs.KINDS:
        if not any(map(os.path.islink, (folder.parent, folder, folder / kind))):
            with suppress(OSError):
                paths |= {f"{inputs.FOLDER}{kind}/{name}" for name in os.listdir(folder / kind)}
    return {path for path in paths if inputs.source_of(path)}


def _name(path: str) -> str:
    return path.removeprefix(inputs.FOLDER)
