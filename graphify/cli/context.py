"""`graphify context`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument
from graphify.cli.options import At, GraphFile, Json
from graphify.cli.progress import progress
from graphify.cli.reading import Budget, open_reader
from graphify.features.ask.budget import BUDGET


def command(
    asked: Annotated[list[str], Argument("NAME...|QUESTION", "Names, a question, or both.")],
    budget: Budget = None,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """Show the source to start an edit, with its use sites, routes and tests."""
    budget = budget or BUDGET
    graph = open_reader(as_json, graph_file, at)
    from graphify.features.ask import context_text

    with graph as reader, progress() as show:
        answer = context_text.fitted(reader, asked, budget, show)
        lines = [] if as_json else context_text.lines(answer, budget, reader.read)
    if as_json:
        terminal.say_json(context_text.record(answer))
    else:
        terminal.say("\n".join(lines))
