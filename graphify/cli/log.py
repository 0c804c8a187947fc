"""`graphify log`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.history import CUT_OFF
from graphify.cli.options import Json
from graphify.cli.progress import progress
from graphify.cli.reading import offering_names, say_lines
from graphify.project.project import Effort, Project


def command(
    symbol: Annotated[str, Argument("SYMBOL", "A symbol or a file, of today or of the past.")],
    target: Annotated[
        str | None,
        Argument("TARGET", "Follow SYMBOL's dependency on this instead."),
    ] = None,
    at: Annotated[str, Option("--at", "Where the history ends.", "REV")] = "HEAD",
    as_json: Json = False,
) -> None:
    """List the commits in which a symbol or a dependency appeared, moved and went away."""
    from graphify.features.history.log import log
    from graphify.features.history.views import events

    names = [symbol] if target is None else [symbol, target]
    with offering_names(as_json), Project.find() as project, progress() as show:
        found = log(project, names, at, Effort(progress=show))
    if found.cut_off:
        terminal.warn(CUT_OFF)
    if as_json:
        terminal.say_json(events.record(found))
    else:
        say_lines(events.lines(found))
