"""`graphify unused`."""

from __future__ import annotations

from graphify.cli import terminal
from graphify.cli.options import At, GraphFile, Json
from graphify.cli.reading import Budget, open_reader, say_lines
from graphify.features.ask import unused
from graphify.features.ask.budget import BUDGET


def command(
    budget: Budget = None, as_json: Json = False, graph_file: GraphFile = None, at: At = None
) -> None:
    """List the code, routes, templates and settings that nothing uses or names."""
    with open_reader(as_json, graph_file, at) as reader:
        found = unused.find(reader)
    if as_json:
        terminal.say_json(unused.record(found))
    else:
        say_lines(unused.lines(found), budget or BUDGET)
