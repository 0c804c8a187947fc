"""Keeping stored inputs, which `model.inputs` describes."""

from __future__ import annotations

from collections.abc import Mapping

from graphify.model import inputs
from graphify.model.settings import Settings
from graphify.project import layout
from graphify.project.folder import read_file, write_files
from graphify.project.project import Project
from graphify.project.tracked import TrackedFiles


def keep(project: Project, files: Mapping[str, bytes | None]) -> None:
    """Store inputs by their paths in a snapshot, or remove them for None.

    A tracked graph is built from the staged tree, so its inputs are staged too.
    """
    named = {inputs.in_output(path): content for path, content in files.items()}
    tracked = bool(project.settings.track) and project.out == project.root / layout.FOLDER
    if not tracked and read_file(project.out, layout.IGNORE) is None:
        write_files(project.out, {layout.IGNORE: layout.LOCAL_IGNORE})
    write_files(project.out, named)
    if tracked and project.repo:
        TrackedFiles(project).stage(named)


def stage_unnamed(project: Project, settings: Settings) -> None:
    """Stage the inputs on disk that are sources themselves, and named after no other."""
    snapshot = project.with_inputs(project.tree(project.repository().write_tree(), settings))
    stored = (path for path in snapshot.files if path.startswith(inputs.FOLDER))
    found = snapshot.read([path for path in stored if not inputs.source_of(path)])
    if files := {path: content for path, content in found if content is not None}:
        keep(project, files)
