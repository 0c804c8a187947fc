"""`graphify init`."""

from __future__ import annotations

from typing import Annotated, Literal

from graphify.cli import options, summary, terminal
from graphify.cli.arguments import Option
from graphify.cli.progress import progress
from graphify.features.hooks.init import init
from graphify.project.project import Effort


def command(
    path: options.Root = None,
    track: Annotated[
        Literal["graph", "shards"] | None,
        Option("--track", "`shards` leaves graph.json out of git: the default above 20 MB."),
    ] = None,
    code_only: options.CodeOnly = None,
    exclude: options.Exclude = None,
    gitignore: options.Gitignore = None,
    max_workers: options.Workers = None,
) -> None:
    """Start a graph that the team commits and reviews.

    Writes .graphifyrc, builds the graph, stages both, and installs the hooks.
    """
    choices = options.choices(code_only, exclude, gitignore)
    with options.open_project(path) as project, progress() as show:
        effort = Effort(workers=max_workers, progress=show)
        outcome, hooks = init(project, track or "", choices, effort)
    terminal.say("\n".join(summary.outcome_lines(outcome)))
    terminal.say(f"Hooks: {summary.hooks_line(hooks)}.")
    for note in hooks.notes:
        terminal.say(f"Note: {note}")
    terminal.say("Commit what is now staged. In every other clone, run `graphify hook install`.")
