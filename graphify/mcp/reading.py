"""The tools that ask the graph. A docstring here is what a model reads about the tool."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from graphify.features.ask import affected_text, answers, search_text, text
from graphify.features.ask.searching import ask
from graphify.features.ask.section import MAX_CHARS
from graphify.features.ask.stats import stats
from graphify.mcp.graphs import View
from graphify.mcp.parameters import (
    BUDGET,
    Budget,
    Depth,
    Label,
    Name,
    NodeId,
    Question,
    either,
)
from graphify.mcp.replies import reply, verbatim
from graphify.model.graph import Node
from graphify.model.roles import is_test
from graphify.project import clusters
from graphify.query import hubs
from graphify.query.coverage import unread_folders

_LINKS = 20


def query_graph(
    view: View,
    question: Question,
    mode: Annotated[
        Literal["bfs", "dfs"], Field(description="bfs for context, dfs to trace a chain.")
    ] = "bfs",
    depth: Annotated[int, Field(description="How many steps to follow, 1 to 6.")] = 3,
    token_budget: Budget = BUDGET,
    context_filter: Annotated[
        Sequence[str], Field(description="Follow only such edges, as call.")
    ] = (),
    demote_docs: Annotated[bool, Field(description="Rank tests and documents lower.")] = True,
) -> str:
    """Find the files, symbols and edges that a question is about. Start here, before grep."""
    answer = ask(
        view.reader,
        question,
        budget=token_budget,
        depth=min(max(depth, 1), 6),
        depth_first=mode == "dfs",
        contexts=context_filter,
        demote=demote_docs,
    )
    return reply(search_text.lines(answer), token_budget)


def get_node(view: View, label: Label = "", node_id: NodeId = "") -> str:
    """Show a symbol or a file: its place, its signature and its first edges."""
    return reply(text.explanation(answers.explain(view.reader, either(label, node_id)), _LINKS))


def get_neighbors(
    view: View,
    label: Label = "",
    node_id: NodeId = "",
    relation_filter: Annotated[str, Field(description="Only this relation, as calls.")] = "",
    token_budget: Budget = BUDGET,
) -> str:
    """List what a symbol or a file uses and what uses it, with the line of each use."""
    answer = answers.explain(view.reader, either(label, node_id))
    wanted = relation_filter.strip().lower()
    links = [link for link in answer.links if wanted in link.edge.relation]
    lines = [*text.explanation(answer._replace(links=links))]
    if others := sorted({link.edge.relation for link in answer.links if wanted}):
        lines += ["", f"Only `{wanted}` is shown. Its relations: {', '.join(others)}."]
    return reply(lines, token_budget)


def get_section(
    view: View,
    label: Label = "",
    node_id: NodeId = "",
    max_chars: Annotated[int, Field(ge=1, description="How much text to return.")] = MAX_CHARS,
) -> str:
    """Read the text under a document's heading, or the source of a symbol."""
    return verbatim(text.section(answers.section(view.reader, either(label, node_id), max_chars)))


def get_community(
    view: View,
    community_id: Annotated[int, Field(description="Its number. 0 is the largest.")],
    token_budget: Budget = BUDGET,
) -> str:
    """List a group of closely connected symbols, the best connected first."""
    found = _communities(view)
    if community_id not in found:
        known = f"They run from {min(found)} to {max(found)}." if found else "The graph is empty."
        return f"There is no community {community_id}. {known}"
    name, members = found[community_id]
    network = view.network()

    def order(node: Node) -> tuple[object, ...]:
        return is_test(network.paths[node.id]), node.kind == "file", -network.degrees[node.id]

    nodes = sorted((network.nodes[id] for id in members if id in network.nodes), key=order)
    title = f"Community {community_id} {name}".rstrip()
    return reply([f"{title} ({len(nodes):,}):", *text.found(nodes, len(nodes))], token_budget)


def _communities(view: View) -> dict[int, tuple[str, list[str]]]:
    """Return number -> (name, members). A graph file's own numbers are those that answers show."""
    graph, project = view.reader.graph, view.reader.project
    found: dict[int, tuple[str, list[str]]] = {}
    for id, (number, name) in getattr(graph, "communities", {}).items():
        found.setdefault(number, (name, []))[1].append(id)
    if found:
        return found
    with view.cache.lock:
        if project:  # Its own cache follows a change of resolution.
            partition = clusters.partition(project, graph, view.network())
        else:
            partition = view.once("groups", lambda: clusters.partition(None, graph, view.network()))
    return {each.id: (each.name, each.members) for each in partition.communities}


def god_nodes(
    view: View,
    top_n: Annotated[int, Field(ge=1, description="How many to list.")] = 10,
    exclude_hubs_percentile: Annotated[
        float, Field(ge=0, le=100, description="Leave out symbols above this percentile of degree.")
    ] = 100,
) -> str:
    """List the symbols with the most edges, which most of the project hangs on."""
    network = view.network()
    ranked = view.once("hubs", lambda: hubs.god_nodes(network, len(network.nodes)))
    if ranked:
        most = ranked[-max(math.ceil(len(ranked) * exclude_hubs_percentile / 100), 1)].degree
        ranked = [hub for hub in ranked if hub.degree <= most]
    return reply(text.hubs(ranked[:top_n]))


def graph_stats(view: View) -> str:
    """Count the files, nodes and edges, and say what could not be parsed."""
    counted = view.once("stats", lambda: stats(view.reader.graph))
    return reply(text.stats(counted._replace(communities=answers.community_count(view.reader))))


def shortest_path(
    view: View,
    source: Name,
    target: Name,
    max_hops: Annotated[int, Field(ge=1, description="The longest chain to show.")] = 8,
    undirected: Annotated[bool, Field(description="Follow edges backwards too.")] = False,
) -> str:
    """Show a shortest chain of edges from one symbol or file to another."""
    route = answers.route(view.reader, source, target, undirected)
    if route.hops and len(route.hops) > max_hops:
        return f"The shortest path has {len(route.hops)} hops. Raise max_hops to see it."
    return reply(text.route(route))


def affected(
    view: View,
    label: Label = "",
    node_id: NodeId = "",
    depth: Depth = 2,
    relations: Annotated[Sequence[str], Field(description="Follow only these, as calls.")] = (),
    token_budget: Budget = BUDGET,
) -> str:
    """List what depends on a symbol or a file, with use sites and tests. Ask before changing it."""
    answer = answers.affected(view.reader, either(label, node_id), depth, relations)
    return reply(affected_text.lines(answer, token_budget, view.reader.read), token_budget)


def find_symbol(
    view: View,
    name: Annotated[str, Field(description="A name, or a part of one.")],
    kinds: Annotated[
        Sequence[str], Field(description="Only these kinds, as class or function.")
    ] = (),
    limit: Annotated[int, Field(ge=1, description="How many to list.")] = 50,
) -> str:
    """Find where symbols and files are defined, by name: whole names first, then parts."""
    nodes = answers.named(view.reader, name, kinds, view.network().files)
    return reply([*text.found(nodes, limit), *text.not_read(unread_folders(view.reader.graph))])
