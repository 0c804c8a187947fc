"""The tools that ask the graph. A docstring here is what a model reads about the tool."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from graphify.features.ask import affected_text, answers, context_text, search_text, text
from graphify.features.ask.budget import BUDGET
from graphify.features.ask.routes import lines as route_lines
from graphify.features.ask.routes import routes as find_routes
from graphify.features.ask.searching import ask
from graphify.features.ask.section import MAX_CHARS
from graphify.features.ask.stats import stats
from graphify.mcp.graphs import View
from graphify.mcp.parameters import Positive, either
from graphify.mcp.replies import reply, verbatim
from graphify.model.graph import Node
from graphify.model.roles import is_test
from graphify.project import clusters
from graphify.query import hubs
from graphify.query.coverage import unread_folders

_LINKS = 20


def context(
    view: View, names: Sequence[str] = (), question: str = "", token_budget: Positive = BUDGET
) -> str:
    """Start here: source, use sites, routes and tests for names or a question."""
    answer = context_text.fitted(view.reader, [*names, question], token_budget)
    lines = context_text.lines(answer, token_budget, view.reader.read, "token_budget")
    return verbatim("\n".join(lines))


def routes(view: View, text: str = "", token_budget: Positive = BUDGET) -> str:
    """List HTTP routes."""
    return reply(route_lines(find_routes(view.reader.graph, text)), token_budget)


def query_graph(
    view: View,
    question: str,
    mode: Literal["bfs", "dfs"] = "bfs",
    depth: int = 3,
    token_budget: Positive = BUDGET,
    context_filter: Sequence[str] = (),
    demote_docs: bool = True,
) -> str:
    """Search code and documents."""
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


def get_node(view: View, label: str = "", node_id: str = "") -> str:
    """Describe a symbol."""
    return reply(text.explanation(answers.explain(view.reader, either(label, node_id)), _LINKS))


def get_neighbors(
    view: View,
    label: str = "",
    node_id: str = "",
    relation_filter: str = "",
    token_budget: Positive = BUDGET,
) -> str:
    """List all of a symbol's edges."""
    answer = answers.explain(view.reader, either(label, node_id))
    wanted = relation_filter.strip().lower()
    links = [link for link in answer.links if wanted in link.edge.relation]
    lines = [*text.explanation(answer._replace(links=links))]
    if others := sorted({link.edge.relation for link in answer.links if wanted}):
        lines += ["", f"Only `{wanted}` is shown. Its relations: {', '.join(others)}."]
    return reply(lines, token_budget)


def get_section(
    view: View,
    label: str = "",
    node_id: str = "",
    max_chars: Positive = MAX_CHARS,
) -> str:
    """Read a symbol or a heading."""
    return verbatim(text.section(answers.section(view.reader, either(label, node_id), max_chars)))


def get_community(
    view: View,
    community_id: int,
    token_budget: Positive = BUDGET,
) -> str:
    """List a cluster; 0 is largest."""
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
    top_n: Positive = 10,
    exclude_hubs_percentile: Annotated[float, Field(ge=0, le=100)] = 100,
) -> str:
    """List the best connected symbols."""
    network = view.network()
    ranked = view.once("hubs", lambda: hubs.god_nodes(network, len(network.nodes)))
    if ranked:
        most = ranked[-max(math.ceil(len(ranked) * exclude_hubs_percentile / 100), 1)].degree
        ranked = [hub for hub in ranked if hub.degree <= most]
    return reply(text.hubs(ranked[:top_n]))


def graph_stats(view: View) -> str:
    """Count nodes and edges."""
    counted = view.once("stats", lambda: stats(view.reader.graph))
    return reply(text.stats(counted._replace(communities=answers.community_count(view.reader))))


def shortest_path(
    view: View,
    source: str,
    target: str,
    max_hops: Positive = 8,
    undirected: bool = False,
) -> str:
    """Trace how symbols connect."""
    route = answers.route(view.reader, source, target, undirected)
    if route.hops and len(route.hops) > max_hops:
        return f"The shortest path has {len(route.hops)} hops. Raise max_hops to see it."
    return reply(text.route(route))


def affected(
    view: View,
    label: str = "",
    node_id: str = "",
    depth: Positive = 2,
    relations: Sequence[str] = (),
    token_budget: Positive = BUDGET,
) -> str:
    """List every use of a symbol or file."""
    answer = answers.affected(view.reader, either(label, node_id), depth, relations)
    return reply(affected_text.lines(answer, token_budget, view.reader.read), token_budget)


def find_symbol(
    view: View,
    name: str,
    kinds: Sequence[str] = (),
    limit: Positive = 50,
) -> str:
    """Find symbols by name."""
    nodes = answers.named(view.reader, name, kinds, view.network().files)
    return reply([*text.found(nodes, limit), *text.not_read(unread_folders(view.reader.graph))])
