"""A diff in the viewer: the head's graph with what was removed put back, coloured by the change."""

from __future__ import annotations

from collections import defaultdict
from itertools import chain

from graphify.features.diff.comparison import Diff, path_of
from graphify.features.diff.sides import key
from graphify.features.diff.views import focus
from graphify.model import ids
from graphify.model.graph import EXTRACTED, Edge, FileGraph
from graphify.pages.page import graph_html
from graphify.pages.payload import Mark
from graphify.query import communities, network
from graphify.query.graph import Graph
from graphify.query.matching import owner_id


def html(diff: Diff, head: Graph, title: str, node_limit: int) -> bytes:
    moves = {pair.old.id: pair.new.id for pair in diff.moved}
    marks: dict[str | tuple[str, str, str], Mark] = {}
    marks.update((each.node.id, "affected") for each in diff.impact.affected)
    changed = {pair.new.id for pair in diff.changed} - focus.told_by_fields(diff)
    marks.update((id, "changed") for id in sorted({*moves.values(), *changed}))
    marks.update((node.id, "added") for node in diff.added)
    marks.update((each.target, "added") for each in diff.new_packages)
    marks.update((key(use.edge), "added") for use in diff.added_edges)
    marks.update((id, "removed") for id in (*(n.id for n in diff.removed), *diff.dropped_packages))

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
    for path, old in diff.removed_edges:
        source, target = (moves.get(id, id) for id in (old.source, old.target))
        edge = old._replace(source=source, target=target)
        files[moves.get(path, path)].edges.append(edge)
        marks[key(edge)] = "removed"
    both = network.of_files([file._replace(path=path) for path, file in sorted(files.items())])
    return graph_html(both, communities.communities(both), title, node_limit, marks)
