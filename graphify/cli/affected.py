"""`graphify affected`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Option
from graphify.cli.options import At, GraphFile, Json, Name
from graphify.cli.progress import progress
from graphify.cli.reading import Budget, open_reader, say_lines
from graphify.features.ask.budget import BUDGET


def command(
    name: Name,
    depth: Annotated[int, Option("--depth", "How many steps to follow.", "N", least=1)] = 2,
    relation: Annotated[
        list[str] | None,
        Option("--relation", "Follow only this relation, such as calls. May be repeated.", "R"),
    ] = None,
    budget: Budget = None,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """List what depends on a symbol or a file, with every use site."""
    budget = budget or BUDGET
    relations = [word for words in relation or () for word in words.replace(",", " ").split()]
    graph = open_reader(as_json, graph_file, at)
    from graphify.features.ask import affected_text, answers, records

    with graph as reader, progress() as show:
        answer = answers.affected(reader, name, depth, relations, show)
        lines = [] if as_json else affected_text.lines(answer, budget, reader.read)
    if as_json:
        terminal.say_json(records.affected(answer))
    else:
        say_lines(lines, budget)
