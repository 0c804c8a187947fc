"""`status`: what kind of graph a project has, and whether anything needs attention."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from graphify.features.hooks import installation
from graphify.features.hooks.check import Stale, stale_files
from graphify.features.semantic import readings
from graphify.index import Progress
from graphify.model.settings import Settings
from graphify.project import layout, local
from graphify.project.commits import build_commit
from graphify.project.folder import read_file
from graphify.project.project import Project
from graphify.project.tracked import root_of
from graphify.snapshot.staging import unmerged
from graphify.store.graph import Counts


class Status(NamedTuple):
    root: Path
    out: Path
    settings: Settings
    #: Local: `missing`, `current` (of the work tree), `head` (of HEAD) or `stale`.
    #: Tracked, as HEAD holds it: `uncommitted`, `current` or `stale`.
    output: str
    stale: list[Stale]
    #: GRAPH_REPORT.md: `missing`, `current` (of the work tree) or `stale`.
    report: str
    #: Generated files in conflict.
    conflicts: list[str]
    #: None outside a repository.
    hooks: installation.HookStatus | None
    #: These three describe the work tree, as answers do.
    counts: Counts
    problems: dict[str, tuple[str, str]]
    unsupported: dict[str, int]
    #: The sources that the semantic pass has yet to read, where it is in use.
    pending: list[str]


def status(project: Project, progress: Progress | None = None) -> Status:
    """Look at the graph, its files and the hooks. Only the store is written."""
    settings, repo = project.settings, project.repo
    with project.reading(progress) as store:
        state = store.state
        contents = (
            store.counts(),
            store.problems(),
            store.unsupported(),
            readings.outstanding(project),
        )
    head = repo and repo.head()
    out, stale = project.out, None
    if repo and settings.track:
        out = project.root / layout.FOLDER
        stale = stale_files(project, head, progress) if head else None
        output = "uncommitted" if stale is None else "stale" if stale else "current"
    elif not (out / layout.GRAPH).exists():
        output = "missing"
    elif (written := local.written_from(out)) == state:
        output = "current"
    else:
        output = "head" if head and written == _state_of(project, head) else "stale"
    conflicts = [path for path in unmerged(repo) if root_of(path) == project.prefix] if repo else []
    hooks = installation.status(repo, project.prefix) if repo else None
    report = _report_status(project.out, state)
    return Status(
        project.root, out, settings, output, stale or [], report, conflicts, hooks, *contents
    )


def _state_of(project: Project, head: str) -> str:
    """Return the `GraphStore.state` of the local graph that a hook would write for a commit."""
    index = project.overlay()
    build_commit(project, head, project.settings, lambda _: None, index)
    return index.store.state


def _report_status(out: Path, state: str) -> str:
    if not (out / layout.REPORT).exists():
        return "missing"
    return "current" if read_file(out, local.REPORT_STATE) == state.encode() else "stale"
