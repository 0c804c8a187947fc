"""Leaving a project: its git hooks and, if asked, its output."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from pathlib import Path

from graphify.features.hooks import installation
from graphify.model import inputs
from graphify.project import layout
from graphify.project.folder import shards_on_disk, write_files
from graphify.project.project import Project

#: What is deleted from a folder that GRAPHIFY_OUT names, where the user may keep files too.
_OUR_FILES = (
    *(layout.IGNORE, layout.SEARCH_IGNORE, layout.STAMP, layout.GRAPH, layout.REPORT),
    *(layout.VIEWER, ".state", ".written"),
    *(layout.SCOPE, layout.CARRIED, layout.COMMUNITY_NAMES, layout.USAGE, layout.BACKED_UP),
    *(layout.LEARNING, f"{layout.REFLECTIONS}/{layout.LESSONS}", f"{layout.MEMORY}/query_*.md"),
)


def leave_project(purge: bool, dry_run: bool) -> list[str]:
    """Return what was removed, or would be, for the graph of the current folder."""
    gone = []
    with Project.at(".") as project:
        if project.repo and installation.serves(project.repo, project.prefix):
            gone.append("the git hooks and the merge driver of this graph")
            if not dry_run:
                installation.uninstall(project.repo, project.prefix)
    if not purge:
        return gone
    out, backup = project.out, project.backup.folder
    if out.is_symlink() or out.is_dir():
        is_ours = out.is_symlink() or out.name == layout.FOLDER
        gone.append(f"{out}{os.sep}" if is_ours else f"the graph's files in {out}{os.sep}")
        if not dry_run:
            (_delete if is_ours else _delete_our_files)(out)
    if backup and backup.is_dir():
        gone.append(f"the backup in {backup}{os.sep}")
        if not dry_run:
            _delete(backup)
    return gone


def _delete(folder: Path) -> None:
    (os.unlink if folder.is_symlink() else shutil.rmtree)(folder)


def _delete_our_files(out: Path) -> None:
    from graphify.project.orphans import listed

    names = [file.relative_to(out).as_posix() for glob in _OUR_FILES for file in out.glob(glob)]
    names += map(inputs.in_output, listed(out / inputs.NAME))
    write_files(out, dict.fromkeys([*shards_on_disk(out), *names]))
    if (out / layout.PLAIN_STORE / layout.IGNORE).exists():
        _delete(out / layout.PLAIN_STORE)
    with suppress(OSError):
        out.rmdir()
