"""`graphify tree`."""

from __future__ import annotations

from typing import Annotated

import typer

from graphify.cli import options, summary, terminal
from graphify.cli.reading import open_reader


def command(
    out: Annotated[
        str | None,
        typer.Option(
            "--out",
            "--output",
            metavar="FILE",
            help="The file to write. By default, graphify-out/GRAPH_TREE.html.",
        ),
    ] = None,
    as_json: options.Json = False,
    graph_file: options.GraphFile = None,
    at: options.At = None,
) -> None:
    """Write a page with the folders, files and symbols as an outline."""
    from graphify.features.report.export import export
    from graphify.features.report.exports import TREE

    with open_reader(as_json, graph_file, at) as reader:
        path = export(reader, TREE, out)
    if as_json:
        terminal.say_json({"format": "tree", "path": terminal.json_path(path)})
    else:
        terminal.say(f"Wrote {summary.shown(path)}")
