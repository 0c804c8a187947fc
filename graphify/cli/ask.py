"""`graphify explain`, `section`, `path`, `find`, `god-nodes` and `stats`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.options import At, GraphFile, Json, Name
from graphify.cli.reading import Budget, open_reader, say_lines
from graphify.features.ask import answers, records, text
from graphify.features.ask.budget import BUDGET, CHARACTERS_PER_TOKEN
from graphify.features.ask.section import MAX_CHARS
from graphify.query.coverage import unread_folders

_LINKS, _FOUND, _HUBS = 20, 50, 10


def _limit(budget: int | None, asked_for_more: bool = False) -> int | None:
    """The default budget does not take back what another option has asked for."""
    return budget or (None if asked_for_more else BUDGET)


def explain_command(
    name: Name,
    everything: Annotated[bool, Option("--all", f"List every link, not just {_LINKS}.")] = False,
    budget: Budget = None,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """Show a symbol or a file, what it uses and what uses it."""
    with open_reader(as_json, graph_file, at) as reader:
        answer = answers.explain(reader, name)
    if as_json:
        terminal.say_json(records.explanation(answer))
    else:
        say_lines(
            text.explanation(answer, None if everything else _LINKS), _limit(budget, everything)
        )


def section_command(
    name: Name,
    max_chars: Annotated[
        int, Option("--max-chars", "How much text to print.", "N", least=1)
    ] = MAX_CHARS,
    budget: Budget = None,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """Print the text under a heading, or the source of a symbol."""
    room = budget * CHARACTERS_PER_TOKEN if budget and max_chars == MAX_CHARS else max_chars
    with open_reader(as_json, graph_file, at) as reader:
        answer = answers.section(reader, name, room)
    if as_json:
        terminal.say_json(records.section(answer))
    else:
        terminal.say(text.section(answer))


def path_command(
    source: Annotated[str, Argument("FROM", "The name to start at.")],
    target: Annotated[str, Argument("TO", "The name to reach.")],
    undirected: Annotated[
        bool, Option("--undirected/--directed", "Follow edges backwards too.")
    ] = False,
    budget: Budget = None,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """Show a shortest chain of edges from one symbol or file to another."""
    with open_reader(as_json, graph_file, at) as reader:
        answer = answers.route(reader, source, target, undirected)
    if as_json:
        terminal.say_json(records.route(answer))
    else:
        say_lines(text.route(answer), _limit(budget))


def find_command(
    name: Annotated[str, Argument("NAME", "A name, or a part of one.")],
    kind: Annotated[
        list[str] | None, Option("--kind", "Only this kind, such as class. May be repeated.", "K")
    ] = None,
    top: Annotated[int, Option("--top", "How many to list.", "N", least=1)] = _FOUND,
    budget: Budget = None,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """List the symbols and files whose name holds some text."""
    with open_reader(as_json, graph_file, at) as reader:
        nodes = answers.named(reader, name, kind or ())
        unread = unread_folders(reader.graph)
    if as_json:
        shown = [*map(records.node, nodes[:top])]
        terminal.say_json({"total": len(nodes), "nodes": shown, **records.not_read(unread)})
    else:
        say_lines([*text.found(nodes, top), *text.not_read(unread)], _limit(budget, top > _FOUND))


def god_nodes_command(
    top: Annotated[int, Option("--top", "How many to list.", "N", least=1)] = _HUBS,
    budget: Budget = None,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """List the symbols with the most edges."""
    from graphify.query.hubs import god_nodes
    from graphify.query.network import load

    with open_reader(as_json, graph_file, at) as reader:
        hubs = god_nodes(load(reader.graph), top)
    if as_json:
        terminal.say_json([{**records.node(node), "degree": degree} for node, degree in hubs])
    else:
        say_lines(text.hubs(hubs), _limit(budget, top > _HUBS))


def stats_command(
    budget: Budget = None, as_json: Json = False, graph_file: GraphFile = None, at: At = None
) -> None:
    """Count the graph's files, nodes and edges."""
    with open_reader(as_json, graph_file, at) as reader:
        answer = answers.stats(reader)
    if as_json:
        terminal.say_json(records.stats(answer))
    else:
        say_lines(text.stats(answer), _limit(budget))
