"""The local graph of a commit, which obeys the work tree's ignore files, committed or not.

Asking git for those would walk the whole work tree in every commit. So the graph is built by the
ones that were there last time, and again if a folder that it covers has another.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from graphify.model.settings import Settings
from graphify.project.project import Project
from graphify.snapshot.disk import Disk
from graphify.snapshot.paths import parent, parents, plain_folder, records, to_bytes
from graphify.snapshot.scope import IGNORE_FILE

if TYPE_CHECKING:
    from graphify.index import Index, Linked, Update
    from graphify.store import GraphStore


def build_commit(
    project: Project,
    commit: str,
    settings: Settings,
    use: Callable[[GraphStore], object],
    index: Index,
    linked: Linked | None = None,
) -> None:
    """Bring an index to a commit, and call `use` before it can move."""
    disk, root = Disk(project.repository().top), plain_folder(project.prefix)
    cache = project.cache_file("ignore-files")
    known = {root, *parents(root)}
    with suppress(OSError):
        known.update(records(cache.read_bytes()) if cache else ())

    def check(store: GraphStore, _: Update) -> set[str]:
        covered = _with_parents(root + plain_folder(folder) for folder in store.folders())
        places = ((folder, disk.locate(folder + IGNORE_FILE)) for folder in covered - known)
        if not (further := {folder for folder, file in places if os.access(file, os.F_OK)}):
            use(store)
        return further

    while True:
        contents = ((f + IGNORE_FILE, disk.content(f + IGNORE_FILE)) for f in sorted(known))
        ignore_files = tuple((path, text) for path, text in contents if text is not None)
        snapshot = project.tree(commit, settings, ignore_files)
        if not (further := project.build(snapshot, settings, check, index=index, linked=linked)):
            return
        known |= further
        with suppress(OSError):
            if cache:
                cache.write_bytes(b"".join(to_bytes(folder) + b"\0" for folder in known))


def _with_parents(folders: Iterable[str]) -> set[str]:
    found = set()
    for folder in folders:
        while folder not in found:
            found.add(folder)
            folder = parent(folder)
    return found
