"""A stored graph with the calls that flow adds. The linker is imported only to follow one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from graphify.model import ids
from graphify.model.collector import without_gc
from graphify.model.graph import EXTERNAL, Edge, FileGraph, Unresolved
from graphify.query.graph import Graph
from graphify.store import GraphStore

if TYPE_CHECKING:
    from graphify.query.flow.edges import Calls

#: A question takes up no further call once it has read this many files.
FILES_PER_QUESTION = 12
#: A name that is unresolved in more files than this is not followed.
FILES_PER_NAME = 40

_Graph = TypeVar("_Graph", bound=Graph)


def with_flow(graph: _Graph) -> _Graph | FlowGraph:
    """Return the graph to ask one question of. A bare graph.json has no facts to follow."""
    return FlowGraph(graph) if isinstance(graph, GraphStore) else graph


def files_with_flow(
    graph: Graph, files: list[FileGraph], limit: int | None = None
) -> list[FileGraph]:
    """Add every such call to all the files of a graph, unless more than `limit` are to follow."""
    if not isinstance(graph, GraphStore):
        return files
    flow, added = FlowGraph(graph.resident(), limit=None), defaultdict(list)
    methods = {node.name for file in files for node in file.nodes if node.kind == "method"}
    names = [u.name for file in files for u in file.unresolved if u.name in methods and _is_open(u)]
    if limit is not None and len(names) > limit:
        return files
    with without_gc():
        for path, edge in (use for name in sorted({*names}) for use in flow.calls_of(name)):
            added[path].append(edge)
    return [_extended(file, added[file.path]) if file.path in added else file for file in files]


class FlowGraph(GraphStore):
    def __init__(self, store: GraphStore, limit: int | None = FILES_PER_QUESTION) -> None:
        self.db, self._store, self._limit = store.db, store, limit
        self._is_spent = False
        self._found: dict[str, list[tuple[str, Edge]]] = {}

    def incoming(self, ids: Iterable[str]) -> list[tuple[str, Edge]]:
        wanted = set(ids)
        found = [use for name in _member_names(wanted) for use in self.calls_of(name)]
        return _merged(super().incoming(wanted), [u for u in found if u[1].target in wanted])

    def outgoing(self, ids: Iterable[str]) -> list[tuple[str, Edge]]:
        wanted = set(ids)
        uses = (use for file in self.graphs(map(_path, wanted)) for use in file.unresolved)
        names = sorted({use.name for use in uses if use.source in wanted and _is_open(use)})
        found = [use for name in names for use in self.calls_of(name) if use[1].source in wanted]
        return _merged(super().outgoing(wanted), found)

    def unresolved(self, name: str) -> list[tuple[str, Unresolved]]:
        """Leave out the lines that have been explained so far."""
        known = {(path, line) for path, edge in self._found.get(name, ()) for line in edge.lines}
        uses = (
            (path, use._replace(lines=tuple(n for n in use.lines if (path, n) not in known)))
            for path, use in super().unresolved(name)
        )
        return [(path, use) for path, use in uses if use.lines]

    def calls_of(self, name: str) -> list[tuple[str, Edge]]:
        """Return the calls of a name that flow explains, each after the path of its file."""
        if name not in self._found:
            self._found[name] = [] if self._is_spent else self._follow(name)
        return self._found[name]

    def _follow(self, name: str) -> list[tuple[str, Edge]]:
        if len(self.files_missing(name)) > FILES_PER_NAME:
            return []
        uses = [(path, use) for path, use in self._store.unresolved(name) if _is_open(use)]
        paths = sorted({path for path, _ in uses})
        if not paths or not any(node.kind == "method" for node in self._store.nodes_named(name)):
            return []
        with without_gc():
            found = self._calls.of_name(name, paths)
        self._is_spent = self._calls.is_spent
        # The facts do not know that a route owns the code of its handler.
        owners = {(path, line): use.source for path, use in uses for line in use.lines}
        return [
            (path, edge._replace(source=owners[path, edge.lines[0]]))
            for path, edge in found
            if (path, edge.lines[0]) in owners
        ]

    @cached_property
    def _calls(self) -> Calls:
        from graphify.query.flow.edges import Calls

        return Calls(self._store, self._limit)


def _is_open(use: Unresolved) -> bool:
    return use.relation == "calls" and use.reason != EXTERNAL


def _path(id: str) -> str:
    return ids.split_id(id)[0]


def _member_names(nodes: Iterable[str]) -> list[str]:
    qualified = (ids.split_id(id)[1] for id in nodes)
    return sorted({each.rpartition(".")[2].partition("~")[0] for each in qualified if "." in each})


def _merged(known: list[tuple[str, Edge]], more: list[tuple[str, Edge]]) -> list[tuple[str, Edge]]:
    """Two nodes have one edge of a relation. It has all the lines, and its surest score."""
    if not more:
        return known
    edges = {(path, *edge[:3]): edge for path, edge in known}
    for path, edge in more:
        first = edges.setdefault((path, *edge[:3]), edge)
        edges[path, *edge[:3]] = first._replace(lines=tuple(sorted({*first.lines, *edge.lines})))
    return [(key[0], edge) for key, edge in sorted(edges.items())]


def _extended(file: FileGraph, more: list[Edge]) -> FileGraph:
    edges = _merged([("", edge) for edge in file.edges], [("", edge) for edge in more])
    return file._replace(edges=[edge for _, edge in edges])
