"""Leaving a project: its git hooks and, if asked, its output."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from graphify.features.hooks import installation
from graphify.model.errors import UsageError
from graphify.project import layout
from graphify.project.folder import read_file
from graphify.project.project import Project


def leave_project(purge: bool, dry_run: bool) -> list[str]:
    """Return what was removed, or would be, for the graph of the current folder."""
    gone = []
    with Project.at(".") as project:
        out = project.out
        purge = purge and (out.is_symlink() or out.is_dir())
        if purge and not _is_all_ours(out):
            raise UsageError(
                f"GRAPHIFY_OUT names {out}, which may hold other files. "
                "Leave out --purge, and delete it yourself."
            )
        if project.repo and installation.serves(project.repo, project.prefix):
            gone.append("the git hooks and the merge driver of this graph")
            if not dry_run:
                installation.uninstall(project.repo, project.prefix)
    if purge:
        gone.append(f"{out}{os.sep}")
        if not dry_run:
            (os.unlink if out.is_symlink() else shutil.rmtree)(out)
    return gone


def _is_all_ours(out: Path) -> bool:
    return out.name == layout.FOLDER or read_file(out, layout.IGNORE) == layout.LOCAL_IGNORE
