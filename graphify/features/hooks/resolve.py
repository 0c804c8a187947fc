"""`resolve`: end the conflicts in generated files by generating them again."""

from __future__ import annotations

from typing import NamedTuple

from graphify.features.update.update import Outcome, write_tracked
from graphify.model import inputs
from graphify.model.errors import GraphifyError, UsageError
from graphify.project.project import Effort, Project
from graphify.project.tracked import TrackedFiles, root_of
from graphify.snapshot.repository import Repository
from graphify.snapshot.staging import check_out, stage, unmerged

_NAMED = 5


class Resolution(NamedTuple):
    #: The generated files that were in conflict.
    conflicts: list[str]
    #: One for each graph that was generated and staged.
    outcomes: list[Outcome]


def resolve(project: Project, effort: Effort) -> Resolution:
    """Regenerate and stage the project's graph, and any other that is in conflict."""
    repo = project.repository(work_tree=True)
    conflicts = unmerged(repo)
    roots = {path: root_of(path) for path in conflicts if not _is_stored(path)}
    if sources := [path for path, root in roots.items() if root is None]:
        more = f" and {len(sources) - _NAMED} more" if len(sources) > _NAMED else ""
        raise GraphifyError(
            f"The graph follows from the other files, so resolve and `git add` these first: "
            f"{', '.join(sources[:_NAMED])}{more}."
        )
    for path in filter(_is_stored, conflicts):
        _take_a_side(repo, path)
    prefixes = {project.prefix, *(root for root in roots.values() if root is not None)}
    projects = [Project.within(repo, prefix) for prefix in sorted(prefixes)]
    settings = {each: each.settings_in("") for each in projects}
    for each in projects:
        tracked = TrackedFiles(each)
        dropped = dict.fromkeys(tracked.names(conflicts))
        tracked.write(dropped)
        tracked.stage(dropped)
    outcomes = []
    for each in projects:
        if settings[each].track:
            with each:
                tree = repo.write_tree()
                outcomes.append(write_tracked(each, tree, settings[each], effort, stage=True))
    if not conflicts and not outcomes:
        raise UsageError("No graph is tracked here, and nothing conflicts.")
    return Resolution(conflicts, outcomes)


def _is_stored(path: str) -> bool:
    _, found, name = f"/{path}".partition(f"/{inputs.FOLDER}")
    return bool(found and inputs.source_of(inputs.FOLDER + name))


def _take_a_side(repo: Repository, path: str) -> None:
    """Both sides' text or reading is of the same content, so either will do."""
    content = repo.read_file(":2", path) or repo.read_file(":3", path)
    stage(repo, {path: content})
    if content is not None:
        check_out(repo, [path])
