"""`graphify export`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import summary, terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.options import At, GraphFile, Json
from graphify.cli.reading import open_reader
from graphify.features.report.exports import FORMATS
from graphify.model.text import json_path


def command(
    name: Annotated[str, Argument("FORMAT", f"{', '.join(FORMATS)}.", offers=[*FORMATS])],
    out: Annotated[
        str | None,
        Option(
            "--out --output --dir",
            "The file or folder to write. By default, one in graphify-out/.",
            "PATH",
        ),
    ] = None,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """Write the graph, with lines and communities, in another format."""
    from graphify.features.report.export import export, format_named

    format = format_named(name)
    with open_reader(as_json, graph_file, at) as reader:
        path = export(reader, format, out)
    if as_json:
        terminal.say_json({"format": name, "path": json_path(path)})
    else:
        terminal.say(f"Wrote {summary.shown(path)}{'/' if path.is_dir() else ''}")
