"""A diff in the viewer: its verdict, and the head's graph with what was removed put back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise

from graphify.features.diff.comparison import Diff, path_of
from graphify.features.diff.revisions import Comparison, Revision, Versions
from graphify.features.diff.sides import key
from graphify.features.diff.views import focus
from graphify.features.diff.views.excerpts import Excerpts
from graphify.features.diff.views.review import review
from graphify.model import ids
from graphify.model.graph import EXTRACTED, IMPORTING, Edge, FileGraph
from graphify.pages.insights import examine
from graphify.pages.page import graph_html, node_limit
from graphify.pages.payload import Mark, Marks
from graphify.project.links import Links, forge
from graphify.project.project import Project
from graphify.query.communities import communities
from graphify.query.graph import Graph
from graphify.query.matching import owner_id
from graphify.query.network import Network, of_files


def html(found: Comparison, versions: Versions, title: str, project: Project) -> bytes:
    diff, (base, head) = found.diff, versions
    network, insights = examine(head.graph, _network(diff, head.graph))
    forges = [_forge(project, revision) for revision in (found.base, found.head)]
    told = review(diff, Excerpts(diff, base.tree, head.tree), network.nodes)
    told["forges"] = [links and links._asdict() for links in forges]
    # In the picture, an edited file has lines of both sides, so only its excerpts link to them.
    insights = insights._replace(
        rules=project.settings.forbid, forge=forges[1] or forges[0], unpushed=set(diff.files)
    )
    limit, marks = node_limit(project.settings), _marks(diff, network)
    return graph_html(network, communities(network), title, limit, marks, insights, told)


def _forge(project: Project, revision: Revision) -> Links | None:
    """Return links to a commit's lines, if the forge has that very commit."""
    links = forge(project.repository(), project.prefix, revision.id) if revision.id else None
    return links if links and links.commit == revision.id else None


def _network(diff: Diff, head: Graph) -> Network:
    moves = _moves(diff)
    files = defaultdict(lambda: FileGraph("", [], [], [], 0), {f.path: f for f in head.graphs()})
    for node in diff.removed:
        if node.kind != "field":
            files[path_of(node)].nodes.append(node)
    # Fields are drawn only where the change names them.
    renamed = [pair.new for pair in focus.own_moves(diff.moved)]
    for node in sorted({*chain(renamed, *focus.edits(diff).values())}):
        if node.kind == "field":
            owner = moves.get(owner_id(node), owner_id(node))
            file = files[ids.split_id(owner)[0]]
            file.nodes.append(node)
            file.edges.append(Edge(owner, node.id, "contains", EXTRACTED, "", (node.line,)))
    for path, edge in _removed_edges(diff):
        files[path].edges.append(edge)
    # A use of what is gone has no edge in the head, and a new one had none in the base.
    gone = {node.id for node in diff.removed if node.kind != "field"} | moves.keys()
    for each in (*diff.broken, *diff.to_check):
        ends = each.source, each.moved_to or each.target
        if each.target in gone and all(edge[:2] != ends for edge in files[each.path].edges):
            files[each.path].edges.append(Edge(*ends, each.relation, EXTRACTED, "", each.lines))
    return of_files([file._replace(path=path) for path, file in sorted(files.items())])


def _marks(diff: Diff, network: Network) -> Marks:
    """Later marks replace earlier ones, so problems come last."""
    marks: dict[str | tuple[str, str, str], Mark] = {}
    marks.update((each.node.id, "affected") for each in diff.impact.affected)
    changed = {pair.new.id for pair in diff.changed} - focus.told_by_fields(diff)
    marks.update((id, "changed") for id in sorted({*_moves(diff).values(), *changed}))
    marks.update((node.id, "added") for node in diff.added)
    marks.update((each.target, "added") for each in diff.new_packages)
    marks.update((key(use.edge), "added") for use in diff.added_edges)
    marks.update((id, "removed") for id in (*(n.id for n in diff.removed), *diff.dropped_packages))
    marks.update((key(edge), "removed") for _, edge in _removed_edges(diff))
    problems = {(source, target): mark for source, target, mark in _problems(diff, network)}
    marks.update((source, mark) for (source, _), mark in problems.items())
    marks.update((key(edge), problems[edge[:2]]) for edge in network.edges if edge[:2] in problems)
    return marks


def _problems(diff: Diff, network: Network) -> Iterator[tuple[str, str, Mark]]:
    """Yield (source, target, mark), the gravest last."""
    yield from ((each.source, each.moved_to or each.target, "to check") for each in diff.to_check)
    steps = {step for cycle in diff.new_cycles for step in pairwise((*cycle.loop, cycle.loop[0]))}
    for edge in network.edges if steps else ():
        if edge.relation in IMPORTING and (edge.source, network.paths[edge.target]) in steps:
            yield edge.source, edge.target, "cyclic"
    yield from ((use.edge.source, use.edge.target, "forbidden") for _, use in diff.forbidden)
    yield from ((each.source, each.moved_to or each.target, "broken") for each in diff.broken)


def _removed_edges(diff: Diff) -> Iterator[tuple[str, Edge]]:
    """Yield them under the head's paths and ids."""
    moves = _moves(diff)
    for path, old in diff.removed_edges:
        source, target = (moves.get(id, id) for id in (old.source, old.target))
        yield moves.get(path, path), old._replace(source=source, target=target)


def _moves(diff: Diff) -> dict[str, str]:
    return {pair.old.id: pair.new.id for pair in diff.moved}
