"""`check`: whether the graph that a revision holds is the graph of that revision."""

from __future__ import annotations

from typing import NamedTuple

from graphify.index import Progress, Update
from graphify.model.errors import UsageError
from graphify.project import layout
from graphify.project.project import Effort, Project
from graphify.project.tracked import Difference, TrackedFiles, root_of
from graphify.store import GraphStore


class Stale(NamedTuple):
    """A generated file that is not as it should be."""

    #: From the top of the repository.
    path: str
    #: `outdated`, `missing` or `obsolete`.
    problem: str


def check(project: Project, rev: str, progress: Progress | None = None) -> list[Stale]:
    """Check the project's graph or, if it tracks none, those in its subfolders."""
    repo = project.repository()
    tree = repo.resolve(rev, "tree")
    verdicts = [stale_files(project, tree, progress)]
    if verdicts == [None]:
        stamps = (p for p in repo.list_tree(tree, project.prefix) if p.endswith(f"/{layout.STAMP}"))
        for prefix in sorted({root for path in stamps if (root := root_of(path))}):
            with Project.within(repo, prefix) as below:
                verdicts.append(stale_files(below, tree, progress))
    if all(verdict is None for verdict in verdicts):
        raise UsageError(
            f"{rev} tracks no graph, so there is nothing to check. `graphify init` and a commit "
            "start one; `graphify status` tells of a local graph."
        )
    return [stale for verdict in verdicts for stale in verdict or ()]


def stale_files(
    project: Project, tree: str, progress: Progress | None = None
) -> list[Stale] | None:
    """Compare a tree's graph with what its own settings give. None if it tracks no graph."""
    settings = project.settings_in(tree)
    if not settings.track:
        return None
    tracked = TrackedFiles(project)
    held = tracked.held_by(tree)

    def compare(store: GraphStore, update: Update) -> list[Stale]:
        found = Difference(project, store, settings.track, held)
        kinds = {"outdated": found.outdated, "missing": found.missing, "obsolete": found.obsolete}
        return sorted(Stale(tracked.path(n), kind) for kind, names in kinds.items() for n in names)

    snapshot, effort = project.tree(tree, settings), Effort(progress=progress)
    return project.build(snapshot, settings, compare, effort, project.index.overlay())
