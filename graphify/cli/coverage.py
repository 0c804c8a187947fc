"""`graphify coverage`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Option
from graphify.cli.options import At, GraphFile, Json
from graphify.cli.reading import open_reader, say_lines
from graphify.features.ask import coverage
from graphify.model.errors import GraphifyError


def command(
    unknown: Annotated[bool, Option("--unknown", "List every unknown reference too.")] = False,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """Show how much of each language was resolved, and which files were not read."""
    with open_reader(as_json, graph_file, at) as reader:
        if reader.project is None:
            raise GraphifyError(
                f"{graph_file} does not record what was left unresolved or unread. "
                "Run this in the project, without --graph."
            )
        found = coverage.measure(reader, unknown)
    if as_json:
        terminal.say_json(coverage.record(found))
    else:
        say_lines(coverage.lines(found))
