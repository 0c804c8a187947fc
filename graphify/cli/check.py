"""`graphify check`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument
from graphify.cli.options import Json
from graphify.cli.progress import progress
from graphify.features.hooks.check import check
from graphify.features.hooks.installation import MEND_COMMAND
from graphify.model.text import one_line
from graphify.project.project import Project


def command(
    rev: Annotated[str, Argument("REV", "The commit to check.")] = "HEAD",
    as_json: Json = False,
) -> int:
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
            terminal.say(f"  {file.problem:<8}  {one_line(file.path)}")
        terminal.say(f"Run `{MEND_COMMAND}`; without hooks, `graphify resolve` first.")
    else:
        terminal.say(f"The graph in {rev} is current.")
    return 1 if stale else 0
