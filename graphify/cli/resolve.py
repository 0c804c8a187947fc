"""`graphify resolve`."""

from __future__ import annotations

from graphify.cli import summary, terminal
from graphify.cli.progress import progress
from graphify.features.hooks.resolve import resolve
from graphify.model.text import count
from graphify.project.project import Effort, Project


def command() -> None:
    """Regenerate and stage a tracked graph, ending its conflicts.

    Resolve and `git add` any other conflicts first.
    """
    with Project.find() as project, progress() as show:
        conflicts, outcomes = resolve(project, Effort(progress=show))
    if conflicts:
        terminal.say(f"Resolved {count(len(conflicts), 'conflict')} in generated files.")
    for outcome in outcomes:
        terminal.say(f"Staged {summary.shown(outcome.out)}/: {summary.size(outcome.counts)}.")
