"""`graphify routes`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument
from graphify.cli.options import At, GraphFile, Json
from graphify.cli.reading import open_reader, say_lines
from graphify.features.ask import routes


def command(
    part: Annotated[str | None, Argument("TEXT", "Only routes whose URL or file holds it.")] = None,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """List the HTTP routes, with their handlers and their callers."""
    with open_reader(as_json, graph_file, at) as reader:
        found = routes.routes(reader.graph, part or "")
    if as_json:
        terminal.say_json(routes.record(found))
    else:
        say_lines(routes.lines(found))
