"""`graphify export`."""

from __future__ import annotations

from typing import Annotated

import typer

from graphify.cli import options, summary, terminal
from graphify.cli.reading import open_reader
from graphify.features.report.exports import FORMATS


def command(
    name: Annotated[
        str,
        typer.Argument(
            metavar="FORMAT", help=f"{', '.join(FORMATS)}.", autocompletion=lambda: [*FORMATS]
        ),
    ],
    out: Annotated[
        str | None,
        typer.Option(
            "--out",
            "--output",
            "--dir",
            metavar="PATH",
            help="The file or folder to write. By default, one in graphify-out/.",
        ),
    ] = None,
    as_json: options.Json = False,
    graph_file: options.GraphFile = None,
    at: options.At = None,
) -> None:
    """Write the graph, with lines and communities, in another format."""
    from graphify.features.report.export import export, format_named

    format = format_named(name)
    with open_reader(as_json, graph_file, at) as reader:
        path = export(reader, format, out)
    if as_json:
        terminal.say_json({"format": name, "path": terminal.json_path(path)})
    else:
        terminal.say(f"Wrote {summary.shown(path)}{'/' if path.is_dir() else ''}")
