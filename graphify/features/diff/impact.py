"""What depends on the changed symbols, and which tests reach them."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graphify.features.diff.breaks.findings import Finding
from graphify.features.diff.sides import Side
from graphify.model import concepts, hyperedges, ids, kinds
from graphify.model.graph import IMPORTING, OWNERSHIP, SUBTYPING, Edge, Node
from graphify.model.roles import is_test
from graphify.query.dispatch import counterparts
from graphify.query.matching import owner_id

#: Only the source of one of these needs looking up, to tell a document from code.
_OF_PROSE = frozenset({*concepts.RELATIONS, hyperedges.MEMBER})


class Reached(NamedTuple):
    node: Node
    #: How many steps lie between it and `origin`.
    depth: int
    #: The id of the nearest changed symbol, or of the removed one that it still uses.
    origin: str


class Impact(NamedTuple):
    depth: int
    #: All that depends on a changed symbol within `depth` steps, tests included; the nearest first.
    affected: list[Reached]
    #: The tests within `depth` steps of a changed or added symbol. Failing that, its nearest ones.
    tests: list[Reached]
    #: (user, used), where both are changed or added.
    links: list[tuple[str, str]]
    #: Changed and added functions that a test may reach, through a use that was not resolved.
    possibly_tested: list[Node]
    #: Those that no test reaches in any number of steps.
    untested: list[Node]
    #: Whether the graph holds any test file.
    has_tests: bool


def impact(
    head: Side, changed: list[Node], added: list[Node], broken: Sequence[Finding], depth: int
) -> Impact:
    walk = _Walk(head)
    changed, added = ([n for n in nodes if _is_product(n)] for nodes in (changed, added))
    stranded = [Reached(head.node(each.source), 1, each.target) for each in broken]
    affected = walk.spread(changed, stranded, depth)
    near = walk.spread([*changed, *added], stranded, depth) if added else affected
    tests = [each for each in near if _in_test(each.node.id)]
    known = {each.node.id for each in affected}
    affected = affected + [each for each in walk.dispatchers(changed) if each.node.id not in known]
    # A function within a function runs with it, and is not worth a line of its own.
    routines = [n for n in (*changed, *added) if n.kind in kinds.ROUTINES and not walk.host(n)]
    has_tests = bool(routines or tests) and any(
        file.nodes and is_test(file.path) for file in head.graph.files()
    )
    possible, untested = [], []
    for node in sorted(routines) if has_tests else ():
        if nearest := walk.nearest_tests(node):
            tests += nearest
        elif walk.may_be_tested(node):
            possible.append(node)
        else:
            untested.append(node)
    cases: dict[str, Reached] = {}
    for each in sorted(tests, key=_order):
        case = head.node(walk.enclosing(each.node)[-1])
        cases.setdefault(case.id, each._replace(node=case))
    # What lies in the body of a changed function is part of the change, and no dependant.
    own = {node.id for node in (*changed, *added)}
    links = [(user, id) for id in own for user in walk.users(id) & own if user != id]
    return Impact(
        depth,
        sorted(
            (each for each in affected if own.isdisjoint(walk.enclosing(each.node))), key=_order
        ),
        sorted(cases.values(), key=_order),
        sorted(links),
        possible,
        untested,
        has_tests,
    )


class _Walk:
    """Follows edges backwards, asking the graph once for each step of a search."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._users: dict[str, set[str]] = {}
        self._namers: dict[str, set[str]] = {}
        #: Ids from which a whole search has found no test.
        self._barren: set[str] = set()
        #: What earlier searches have settled for `may_be_tested`.
        self._may_reach: dict[str, bool] = {}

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
            frontier = sorted((e for e in level.values() if e.origin not in shallow), key=_order)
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
                if (user := self._side.node(id)).name != seed.name and not _in_test(id):
                    found.setdefault(id, Reached(user, 1, seed.id))
        return [*found.values()]

    def nearest_tests(self, subject: Node) -> list[Reached]:
        """Search until a step finds tests."""
        seen, frontier, step = {subject.id}, [subject], 0
        while frontier:
            step += 1
            self._load(frontier)
            level = {id for node in frontier for id in self._callers(node)}
            level -= seen | self._barren
            if tests := sorted(filter(_in_test, level)):
                return [Reached(self._side.node(id), step, subject.id) for id in tests]
            seen |= level
            frontier = [*map(self._side.node, level)]
        self._barren |= seen
        return []

    def may_be_tested(self, subject: Node) -> bool:
        """Follow names and dispatch too. That soon spans the project, so any one way will do."""
        before, queue = {subject.id: ""}, deque([subject.id])
        while queue:
            id = queue.popleft()
            node = self._side.node(id)
            self._load([node])
            callers = self._callers(node) | self._possible_callers(node)
            if any(self._may_reach.get(each) or _in_test(each) for each in callers):
                while id:
                    self._may_reach[id], id = True, before[id]
                return True
            fresh = sorted(e for e in callers if e not in before and e not in self._may_reach)
            before.update(dict.fromkeys(fresh, id))
            queue += fresh
        self._may_reach.update(dict.fromkeys(before, False))
        return False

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

    def _callers(self, node: Node) -> set[str]:
        found = set(self._users[node.id])
        if host := self.host(node):
            found.add(host.id)
        return found

    def _possible_callers(self, node: Node) -> set[str]:
        found: set[str] = set()
        if node.kind != "file":
            if node.name not in self._namers:
                uses = self._side.graph.unresolved(node.name)
                self._namers[node.name] = {use.source for _, use in uses}
            found |= self._namers[node.name]
            if node.kind in kinds.MEMBERS and self._is_called_for_it(node):
                found.add(owner_id(node))
        return found

    def _is_called_for_it(self, member: Node) -> bool:
        """Whether using its class may run a method: as an operator, or as an override."""
        owner, file = owner_id(member), self._side.file(ids.split_id(member.id)[0])
        return member.name.startswith("__") or any(
            link.source == owner and link.relation in SUBTYPING
            for links in (file.edges, file.unresolved)
            for link in links
        )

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
        if ids.SEPARATOR in edge.source or _in_test(edge.source):
            return {edge.source}
        variables = [n for n in self._side.file(edge.source).nodes if n.kind == "variable"]
        return {
            next((n.id for n in variables if n.line <= line <= n.end_line), edge.source)
            for line in edge.lines
        }


def _is_product(node: Node) -> bool:
    return node.kind != "file" and node.file_type == "code" and not _in_test(node.id)


def _in_test(id: str) -> bool:
    return is_test(ids.split_id(id)[0])


def _order(each: Reached) -> tuple[int, str, str]:
    return each.depth, each.node.id, each.origin
