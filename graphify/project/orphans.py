"""Sets aside the stored inputs whose source is gone, and brings them back when it returns."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from graphify.model import inputs
from graphify.model.errors import GraphifyError
from graphify.model.settings import Settings
from graphify.model.snapshot import Snapshot
from graphify.project import layout, stored_inputs
from graphify.project.folder import read_file, write_files
from graphify.project.project import Project
from graphify.snapshot.objects import present, read_blobs

#: How long a text stays set aside: as long as git's reflog keeps a commit. A reading cost money,
#: and stays for good.
KEPT_DAYS = 90


class SetAside:
    """The inputs that have no source at present, by their paths in a snapshot."""

    def __init__(self, project: Project) -> None:
        backup = project.backup.folder
        self._folder = backup / "set-aside" if backup else project.state_file("set-aside")
        self._writable = project.cache_file("set-aside") is not None
        # Earlier releases kept them among the worktree's caches.
        earlier = project.state_file("attic")
        if self._writable and (found := _read(earlier, listed(earlier))) and self.put(found):
            write_files(earlier, dict.fromkeys(map(_name, found)))

    def paths(self) -> set[str]:
        return listed(self._folder)

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        return _read(self._folder, paths)

    def put(self, files: Mapping[str, bytes | None]) -> bool:
        """Add files, or remove them for None. Return whether that could be done."""
        with suppress(GraphifyError):
            if self._writable:
                write_files(self._folder, {_name(path): new for path, new in files.items()})
                return True
        return False

    def expire(self) -> None:
        oldest = time.time() - KEPT_DAYS * 24 * 3600
        texts = (path for path in self.paths() if path == inputs.text_path(inputs.source_of(path)))
        with suppress(OSError):
            self.put({p: None for p in texts if (self._folder / _name(p)).stat().st_mtime < oldest})


def tidy(project: Project, snapshot: Snapshot, settings: Settings) -> tuple[int, int]:
    """Fit the stored inputs to a snapshot. Return how many it gained and how many it lost."""
    project.backup.sync()
    aside = SetAside(project)
    sources = set(snapshot.files.values())
    returned = aside.read(path for path in aside.paths() if inputs.source_of(path) in sources)
    on_disk = listed(project.out / inputs.NAME)
    if missing := {path: returned[path] for path in returned.keys() - on_disk}:
        stored_inputs.write(project, missing)
    aside.put(dict.fromkeys(returned))
    aside.expire()

    gained, lost = set(missing), set[str]()
    if gone := {path for path in on_disk if inputs.source_of(path) not in sources}:
        wanted = _still_wanted(project, settings, {*map(inputs.source_of, gone)})
        gone = {path for path in gone if inputs.source_of(path) not in wanted}
        if (contents := stored_inputs.on_disk(project, gone)) and aside.put(contents):
            stored_inputs.keep(project, dict.fromkeys(contents))
            lost.update(contents)
    if settings.track and project.repo:
        gained, unstaged = fit_index(project, project.repo.write_tree())
        lost |= unstaged
    return len(gained), len(lost)


def fit_index(project: Project, tree: str) -> tuple[set[str], set[str]]:
    """Make the index, whose tree is given, hold exactly the inputs that a commit may hold.

    Return those that were staged and those that were unstaged. No file on disk changes.
    """
    repo, disk = project.repository(), project.root / layout.FOLDER / inputs.NAME
    entries = repo.list_tree(tree, project.prefix + inputs.FOLDER).items()
    held = {p: id for path, id in entries if inputs.source_of(p := path[len(project.prefix) :])}
    barred = held.keys() - stored_inputs.committable(project, held)
    waiting = listed(disk) - held.keys()
    added = _read(disk, stored_inputs.committable(project, waiting, verify=True))
    if barred:
        contents = read_blobs(repo, [held[path] for path in barred], None)
        SetAside(project).put(dict(zip(barred, contents, strict=True)))
    stored_inputs.stage(project, {**added, **dict.fromkeys(barred)})
    return set(added), barred


def _still_wanted(project: Project, settings: Settings, blobs: set[str]) -> set[str]:
    """A tracked graph's other revisions hold their own inputs, but a local one's share these."""
    if settings.track:
        return set(project.work_tree(settings).files.values())
    return present(project.repo, blobs) if project.repo else set()


def listed(folder: Path) -> set[str]:
    """Return the inputs in a folder by their paths in a snapshot. No link is followed."""
    paths = set()
    for kind in inputs.KINDS:
        if not any(map(os.path.islink, (folder.parent, folder, folder / kind))):
            with suppress(OSError):
                paths |= {f"{inputs.FOLDER}{kind}/{name}" for name in os.listdir(folder / kind)}
    return {path for path in paths if inputs.source_of(path)}


def _read(folder: Path, paths: Iterable[str]) -> dict[str, bytes]:
    return {path: found for path in paths if (found := read_file(folder, _name(path))) is not None}


def _name(path: str) -> str:
    return path.removeprefix(inputs.FOLDER)
