"""Saving stored inputs (see `model.inputs`), and deciding which of them a commit may hold.

An input tells what its source says. So git ignores them all, and one is staged only while its
source is staged too, readable by everyone who can read the commit.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from graphify.model import inputs
from graphify.model.settings import Settings
from graphify.project import layout
from graphify.project.folder import read_file, write_files
from graphify.project.project import Project
from graphify.project.tracked import TrackedFiles
from graphify.snapshot.attributes import filtered
from graphify.snapshot.filters import stored_ids
from graphify.snapshot.paths import plain_folder
from graphify.snapshot.staging import staged_entries

#: The document that holds what Graphify's model found in files that have changed or are gone.
CARRIED_OVER = f"{inputs.FOLDER}carried-over.md"


def keep(project: Project, files: Mapping[str, bytes | None]) -> None:
    """Store inputs by their paths in a snapshot, or remove them for None.

    A tracked graph is built from the staged tree, so those that a commit may hold are staged too.
    """
    write(project, files)
    if project.repo and project.settings.track and project.out == project.root / layout.FOLDER:
        allowed = committable(project, [path for path in files if files[path] is not None])
        stage(project, {p: new for p, new in files.items() if new is None or p in allowed})


def write(project: Project, files: Mapping[str, bytes | None]) -> None:
    """Put inputs on disk, where git does not see them."""
    if read_file(project.out, layout.IGNORE) is None:
        write_files(project.out, {layout.IGNORE: layout.LOCAL_IGNORE})
    write_files(project.out, {inputs.in_output(path): new for path, new in files.items()})


def stage(project: Project, files: Mapping[str, bytes | None]) -> None:
    TrackedFiles(project).stage({inputs.in_output(path): new for path, new in files.items()})


def committable(project: Project, paths: Collection[str], *, verify: bool = False) -> set[str]:
    """Return those of the inputs that a commit of the index may hold.

    With `verify`, git must also make the staged blob of the source on disk. That catches an
    encrypted blob whose filter no longer applies, as after `git mv`.
    """
    repo, blobs = project.repository(), {*map(inputs.source_of, paths)} - {""}
    staged = staged_entries(repo, project.prefix) if blobs else {}
    sources = {plain_folder(path)[:-1]: id for path, id in staged.items() if id in blobs}
    readable = sorted(sources.keys() - filtered(repo, sources))
    ids = stored_ids(repo, readable) if verify else sources
    allowed = {"", *(sources[path] for path in readable if ids.get(path) == sources[path])}
    # What was carried over comes from files that are gone, so only the user can vouch for it.
    return {p for p in paths if inputs.source_of(p) in allowed and p != CARRIED_OVER}


def on_disk(project: Project, paths: Iterable[str]) -> dict[str, bytes]:
    """Return the content of those of the inputs that the output folder has."""
    found = ((path, read_file(project.out, inputs.in_output(path))) for path in paths)
    return {path: content for path, content in found if content is not None}


def stage_unnamed(project: Project, settings: Settings) -> None:
    """Stage the inputs on disk that are sources themselves, such as a database's schema."""
    snapshot = project.with_inputs(project.tree(project.repository().write_tree(), settings))
    stored = (path for path in snapshot.files if path.startswith(inputs.FOLDER))
    found = snapshot.read([path for path in stored if not inputs.source_of(path)])
    if files := {path: content for path, content in found if content is not None}:
        keep(project, files)
