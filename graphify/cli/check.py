"""`graphify check`."""

from __future__ import annotations

from typing import Annotated

import typer

from graphify.cli import options, terminal
from graphify.cli.progress import progress
from graphify.features.hooks.check import check
from graphify.project.project import Project


def command(
    rev: Annotated[str, typer.Argument(metavar="REV", help="The commit to check.")] = "HEAD",
    as_json: options.Json = False,
) -> None:
    """Check that a commit holds its own graph.

    Exits with 0 if it does, 1 if the graph is stale, and 2 if the commit tracks none.
    """
    with Project.find() as project, progress() as show:
        stale = check(project, rev, show)
    if as_json:
        files = [file._asdict() for file in stale]
        terminal.say_json({"revision": rev, "current": not stale, "stale": files})
    elif stale:
        terminal.say(f"The graph in {rev} is stale:")
        for file in stale:
            terminal.say(f"  {file.problem:<8}  {terminal.one_line(file.path)}")
        terminal.say("The next commit with hooks mends it. Or run `graphify resolve`, and commit.")
    else:
        terminal.say(f"The graph in {rev} is current.")
    if stale:
        raise typer.Exit(1)
