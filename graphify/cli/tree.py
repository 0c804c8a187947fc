"""`graphify tree`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import summary, terminal
from graphify.cli.arguments import Option
from graphify.cli.options import At, GraphFile, Json
from graphify.cli.reading import open_reader
from graphify.model.text import json_path


def command(
    out: Annotated[
        str | None,
        Option(
            "--out --output", "The file to write. By default, graphify-out/GRAPH_TREE.html.", "FILE"
        ),
    ] = None,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """Write a page with the folders, files and symbols as an outline."""
    from graphify.features.report.export import export
    from graphify.features.report.exports import TREE

    with open_reader(as_json, graph_file, at) as reader:
        path = export(reader, TREE, out)
    if as_json:
        terminal.say_json({"format": "tree", "path": json_path(path)})
    else:
        terminal.say(f"Wrote {summary.shown(path)}")
