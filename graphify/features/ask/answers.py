"""The answers that need more than the graph: its source files, or its cached communities."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from graphify.features.ask import affected as dependants
from graphify.features.ask import explain as explanations
from graphify.features.ask import section as sections
from graphify.features.ask import stats as statistics
from graphify.features.ask.find import find
from graphify.features.ask.path import Route, shortest_path
from graphify.features.ask.query_log import log_query
from graphify.features.ask.rationale import Rationale, rationale
from graphify.features.memory.recall import lessons_about
from graphify.model import ids
from graphify.model.errors import GraphifyError
from graphify.model.graph import FileGraph, Node
from graphify.project.reader import Reader
from graphify.project.spellings import searcher
from graphify.query.flow.graph import with_flow

if TYPE_CHECKING:
    from graphify.index import Progress


def affected(
    reader: Reader,
    name: str,
    depth: int = 2,
    relations: Collection[str] = (),
    progress: Progress | None = None,
) -> dependants.Affected:
    graph, search = with_flow(reader.graph), searcher(reader, progress)
    answer = dependants.affected(graph, reader.node(name), depth, relations, search)
    nodes = [answer.subject, *(use.node for use in (*answer.dependants, *answer.dispatched))]
    log_query("affected", name, reader.root, len(nodes))
    return answer._replace(lessons=lessons_about(reader, nodes))


def explain(reader: Reader, name: str) -> explanations.Explanation:
    node = reader.node(name)
    answer = explanations.explain(with_flow(reader.graph), node)
    nodes = [node, *(link.node for link in answer.links)]
    log_query("explain", name, reader.root, len(nodes))
    community = _communities(reader, [node]).get(node.id)
    lessons = lessons_about(reader, nodes)
    return answer._replace(community=community, lessons=lessons, rationale=_rationale(reader, node))


def route(reader: Reader, source: str, target: str, undirected: bool = False) -> Route:
    ends = (reader.node(source), reader.node(target))
    answer = shortest_path(reader.graph, *ends, undirected)
    if answer.hops is None:
        answer = shortest_path(with_flow(reader.graph), *ends, undirected)
    nodes = [] if answer.hops is None else [answer.source, *(hop.node for hop in answer.hops)]
    log_query("path", f"{source} -> {target}", reader.root, len(nodes))
    return answer._replace(lessons=lessons_about(reader, nodes))


def section(reader: Reader, name: str, max_chars: int = sections.MAX_CHARS) -> sections.Section:
    if reader.project is None:
        raise GraphifyError("A graph file holds no text. Ask the project that it was made of.")
    node = reader.node(name)
    path = ids.split_id(node.id)[0]
    if not path:
        raise GraphifyError(f"{node.id} is outside the project, and so is its text.")
    if node.is_modelled:  # It has no text but that of the section which speaks of it.
        owners = (e.source for _, e in reader.graph.incoming([node.id]) if e.relation == "contains")
        node = reader.node(next(owners, path))
    ((_, content),) = reader.read([path])
    if content is None:
        raise GraphifyError(f"{path} is too large, unreadable or no text. Open the file itself.")
    log_query("section", name, reader.root, 1)
    return sections.section(node, content, max_chars)


def stats(reader: Reader) -> statistics.Stats:
    return statistics.stats(reader.graph)._replace(communities=community_count(reader))


def community_count(reader: Reader) -> int | None:
    """Return how many communities there are, if that is known already."""
    from graphify.project.clusters import cached_count

    known: Mapping[str, tuple[int, str]] = getattr(reader.graph, "communities", {})
    count = len({number for number, _ in known.values()})
    return count or cached_count(reader.project, reader.graph) or None


def named(
    reader: Reader, name: str, kinds: Collection[str] = (), files: list[FileGraph] | None = None
) -> list[Node]:
    """Search by name, and failing that resolve it. Pass the graph's `files` if they are at hand."""
    nodes = find(reader.graph, name, kinds, files)
    if not nodes and not (kinds and find(reader.graph, name, (), files)):
        return [node for node in [reader.node(name)] if not kinds or node.kind in kinds]
    return nodes


def _rationale(reader: Reader, node: Node) -> list[Rationale]:
    path = ids.split_id(node.id)[0]
    if not path or node.is_prose:
        return []
    ((_, content),) = reader.read([path])
    nodes = [each for file in reader.graph.graphs([path]) for each in (*file.nodes, *file.fields)]
    return rationale(node, nodes, content or b"")


def _communities(reader: Reader, nodes: list[Node]) -> Mapping[str, tuple[int, str]]:
    from graphify.project.clusters import known_communities

    return known_communities(reader.project, reader.graph, [node.id for node in nodes])
