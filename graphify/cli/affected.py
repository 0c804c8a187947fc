"""`graphify affected`."""

from __future__ import annotations

from typing import Annotated

import typer

from graphify.cli import options, terminal
from graphify.cli.reading import open_reader, say_lines
from graphify.query import records, text
from graphify.query.affected import affected


def command(
    name: Annotated[
        str,
        typer.Argument(metavar="NAME", help="An id, a name, a path, Class.method or path::symbol."),
    ],
    depth: Annotated[int, typer.Option(min=1, metavar="N", help="How many steps to follow.")] = 2,
    relation: Annotated[
        list[str] | None,
        typer.Option(
            metavar="R", help="Follow only this relation, such as calls. May be repeated."
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List what depends on a symbol or a file, with every use site."""
    relations = [word for words in relation or () for word in words.replace(",", " ").split()]
    with open_reader(as_json) as reader:
        answer = affected(reader.graph, reader.node(name), depth, relations)
    if as_json:
        terminal.say_json(records.affected(answer))
    else:
        say_lines(text.affected(answer))
