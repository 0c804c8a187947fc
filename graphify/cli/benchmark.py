"""`graphify benchmark`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.options import At, GraphFile, Json
from graphify.cli.progress import progress
from graphify.cli.reading import open_reader, say_lines
from graphify.features.ask import benchmark_text
from graphify.features.ask.benchmark import benchmark


def command(
    file: Annotated[str | None, Argument("GRAPH", "The same as --graph.")] = None,
    question: Annotated[
        list[str] | None,
        Option("--question", "Ask this in place of the five samples. May be repeated.", "TEXT"),
    ] = None,
    graph: GraphFile = None,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Compare the size of answers with that of the files behind them."""
    with open_reader(as_json, graph or file, at) as reader, progress() as show:
        result = benchmark(reader, question or (), show)
    if as_json:
        terminal.say_json(benchmark_text.record(result))
    else:
        say_lines(benchmark_text.lines(result))
