"""`graphify query`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.options import At, GraphFile, Json
from graphify.cli.progress import progress
from graphify.cli.reading import open_reader, say_lines


def command(
    question: Annotated[str, Argument("QUESTION", "What you want to know, or some words.")],
    budget: Annotated[
        int | None, Option("--budget", "At most this many tokens; by default 2000.", "N", least=1)
    ] = None,
    depth: Annotated[
        int | None, Option("--depth", "Steps to follow, 1 to 6; by default 2.", "N", least=1)
    ] = None,
    dfs: Annotated[bool, Option("--dfs", "Follow each chain to its end before the next.")] = False,
    context: Annotated[
        list[str] | None,
        Option("--context", "Follow only such edges, as in call. May be repeated.", "C"),
    ] = None,
    seed: Annotated[
        list[str] | None,
        Option("--seed", "Start from this node, not the best matches. May be repeated.", "NAME"),
    ] = None,
    graph: GraphFile = None,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Find the files and symbols that a question is about."""
    contexts = [word for words in context or () for word in words.replace(",", " ").split()]
    opening = open_reader(as_json, graph, at)
    from graphify.features.ask import search_text, searching

    with opening as reader, progress() as show:
        answer = searching.ask(
            reader,
            question,
            budget=budget,
            depth=depth,
            depth_first=dfs,
            contexts=contexts,
            seeds=seed or (),
            progress=show,
        )
    if as_json:
        terminal.say_json(search_text.record(answer))
    else:
        say_lines(search_text.lines(answer))
