"""Follows a graph's edges backwards, from a symbol to its users."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from graphify.features.diff.sides import Side
from graphify.model import concepts, hyperedges, ids, kinds
from graphify.model.graph import IMPORTING, OWNERSHIP, Edge, Node
from graphify.query.dispatch import counterparts
from graphify.query.matching import owner_id
from graphify.query.testing import Tests

#: Only the source of one of these needs looking up, to tell a document from code.
_OF_PROSE = frozenset({*concepts.RELATIONS, hyperedges.MEMBER})


class Reached(NamedTuple):
    node: Node
    #: How many steps lie between it and `origin`.
    depth: int
    #: The id of the nearest changed symbol, or of the removed one that it still uses.
    origin: str


def nearest_first(each: Reached) -> tuple[int, str, str]:
    return each.depth, each.node.id, each.origin


class Walk:
    """Follows edges backwards, asking the graph once for each step of a search."""

    def __init__(self, side: Side, tests: Tests) -> None:
        self._side, self._tests = side, tests
        self._users: dict[str, set[str]] = {}
        #: Ids from which a whole search has found no test.
        self._barren: set[str] = set()

    def spread(self, seeds: list[Node], first: list[Reached], depth: int) -> list[Reached]:
        """Return the dependants of the seeds. `first` are known to be one step away."""
        seen = {node.id for node in seeds}
        frontier = [Reached(node, 0, node.id) for node in seeds]
        frontier.sort(key=lambda each: each.node.kind in kinds.CLASSES)
        found: list[Reached] = []
        # Methods are seeds of their own. The rest of a class is mostly its documentation, and
        # two steps from a central class lies the whole project.
        shallow = {node.id for node in seeds if node.kind in kinds.CLASSES}
        for step in range(1, depth + 1):
            self._load(each.node for each in frontier)
            level = {each.node.id: each for each in first if each.node.id not in seen}
            for each in frontier:
                for id in self._users[each.node.id] - seen - level.keys():
                    level[id] = Reached(self._side.node(id), step, each.origin)
            seen.update(level)
            found += level.values()
            frontier = sorted(
                (e for e in level.values() if e.origin not in shallow), key=nearest_first
            )
            if not frontier:
                break
        return found

    def dispatchers(self, seeds: list[Node]) -> list[Reached]:
        """Return the code that calls what a seed overrides, and so may run the seed."""
        found: dict[str, Reached] = {}
        for seed in sorted(seeds):
            bases = [c.node for c in counterparts(self._side.graph, seed) if c.role == "base"]
            self._load(bases)
            for id in {id for base in bases for id in self._users[base.id]}:
                # A namesake calls its own base, and a test some other subtype more often than not.
                if (user := self._side.node(id)).name != seed.name and id not in self._tests:
                    found.setdefault(id, Reached(user, 1, seed.id))
        return [*found.values()]

    def nearest_tests(self, subject: Node) -> list[Reached]:
        """Search until a step finds tests."""
        seen, frontier, step = {subject.id}, [subject], 0
        while frontier:
            step += 1
            self._load(frontier)
            level = {id for node in frontier for id in self.callers(node)}
            level -= seen | self._barren
            if tests := sorted(id for id in level if id in self._tests):
                return [Reached(self._side.node(id), step, subject.id) for id in tests]
            seen |= level
            frontier = [*map(self._side.node, level)]
        self._barren |= seen
        return []

    def users(self, id: str) -> set[str]:
        """Return the direct users of a symbol from which the walk has spread."""
        return self._users[id]

    def host(self, node: Node) -> Node | None:
        """Return the function in whose body a symbol is defined, if any."""
        while owner := self._side.find(owner_id(node)):
            if owner.kind in kinds.ROUTINES:
                return owner
            node = owner
        return None

    def enclosing(self, node: Node) -> list[str]:
        """Return the ids of a symbol and of the functions around it, the outermost last."""
        host = self.host(node)
        return [node.id, *(self.enclosing(host) if host else ())]

    def callers(self, node: Node) -> set[str]:
        """Return a symbol's users, and the function that it is defined in."""
        self._load([node])
        found = set(self._users[node.id])
        if host := self.host(node):
            found.add(host.id)
        return found

    def _load(self, nodes: Iterable[Node]) -> None:
        # Each id whose users count -> the nodes that they count for.
        wanted: dict[str, list[str]] = defaultdict(list)
        for node in nodes:
            if node.id not in self._users:
                self._users[node.id] = set()
                if node.kind != "file":  # Importing a file is no use of what changed in it.
                    wanted[node.id].append(node.id)
                if node.kind == "constructor":
                    wanted[owner_id(node)].append(node.id)
        for _, edge in self._side.graph.incoming(wanted) if wanted else ():
            is_use = edge.relation not in OWNERSHIP and edge.relation not in IMPORTING
            if is_use and not (edge.relation in _OF_PROSE and self._is_prose(edge.source)):
                for id in wanted[edge.target]:
                    if id == edge.target or edge.relation == "instantiates":
                        self._users[id].update(self._holders(edge))

    def _is_prose(self, id: str) -> bool:
        return self._side.node(id).is_prose

    def _holders(self, edge: Edge) -> set[str]:
        """Return an edge's source; for top-level code, the variables that it initialises."""
        if ids.SEPARATOR in edge.source or edge.source in self._tests:
            return {edge.source}
        variables = [n for n in self._side.file(edge.source).nodes if n.kind == "variable"]
        return {
            next((n.id for n in variables if n.line <= line <= n.end_line), edge.source)
            for line in edge.lines
        }
