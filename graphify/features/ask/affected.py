"""What depends on a node: the known dependants, the possible ones, and what was not read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from graphify.features.memory.marks import NO_LESSONS, Lessons
from graphify.model import ids, kinds
from graphify.model.graph import IMPORTING, OWNERSHIP, Node
from graphify.query.coverage import Coverage, coverage
from graphify.query.dispatch import Counterpart, counterparts
from graphify.query.graph import Graph, fields_of, nodes_by_id
from graphify.query.mentions import Mentions, Search, mentions
from graphify.query.testing import Tests


class Dependant(NamedTuple):
    """The uses of one node by another, in one relation."""

    node: Node
    #: The subject, one of its members, or a dependant that is one step nearer.
    target: Node
    relation: str
    score: int
    path: str
    lines: tuple[int, ...]
    depth: int


class Possible(NamedTuple):
    """Uses of the subject's name, or a member's, that could not be resolved."""

    node: Node
    name: str
    relation: str
    reason: str
    path: str
    lines: tuple[int, ...]


class Affected(NamedTuple):
    subject: Node
    depth: int
    #: The relations that were followed; empty for all.
    relations: tuple[str, ...]
    #: The other relations that lead to the subject, so that a misspelt one cannot hide them.
    left_out: tuple[str, ...]
    #: By depth, then by place.
    dependants: list[Dependant]
    possible: list[Possible]
    coverage: Coverage
    #: For a method: what it overrides or implements, and what overrides it.
    counterparts: list[Counterpart]
    #: The uses of the methods above it, any of which may reach it at run time.
    dispatched: list[Dependant]
    #: The other lines that spell its name; None if no source files were at hand.
    mentions: Mentions | None
    #: The sections that link to the subject or name it, or one of its members.
    documents: list[Dependant]
    #: The files of the tests in this answer, and whether each is certain, not just possible.
    tests: dict[str, bool]
    #: What working memory says of the nodes in this answer.
    lessons: Lessons = NO_LESSONS
    #: The ids of the symbols and files in this answer that are tests.
    test_code: frozenset[str] = frozenset()


def affected(
    graph: Graph,
    subject: Node,
    depth: int = 2,
    relations: Collection[str] = (),
    search: Search | None = None,
) -> Affected:
    """Follow edges backwards from the subject and its members, up to `depth` steps."""
    members = _members(graph, subject)
    edges = graph.incoming(node.id for node in (subject, *members)) if relations else ()
    others = counterparts(graph, subject)
    uses = _dependants(graph, subject, members, depth, relations)
    shared = {(use.node.id, use.lines) for use in uses}
    dispatched = [
        use
        for other in others
        if other.role != "override"
        for use in _dependants(graph, other.node, [], 1, relations)
        if use.node.id != subject.id and not use.node.is_prose
        if other.role == "base" or (use.node.id, use.lines) not in shared
    ]
    possible = _possible(graph, subject, members, relations)
    named = [use for use in possible if use.name in own_names(subject)]
    listed = _lines([*(use for use in uses if use.depth == 1), *dispatched, *named], others)
    answer = Affected(
        subject,
        depth,
        tuple(sorted(set(relations))),
        tuple(sorted({edge.relation for _, edge in edges} - {*relations, *OWNERSHIP})),
        [use for use in uses if not use.node.is_prose],
        possible,
        coverage(graph),
        others,
        dispatched,
        mentions(graph, subject, search, listed) if search else None,
        [use for use in uses if use.node.is_prose and use.depth == 1],
        {},
    )
    tests = Tests(graph)
    users = {use.node.id for use in (*uses, *dispatched)} | {use.node.id for use in named}
    users.update(other.node.id for other in others)
    users.update(mention.path for mention in (answer.mentions.found if answer.mentions else ()))
    answer = answer._replace(test_code=frozenset(id for id in users if id in tests))
    return answer._replace(tests=_tests(answer))


def _tests(answer: Affected) -> dict[str, bool]:
    tests = answer.test_code
    maybe = [use.node.id for use in answer.dispatched]
    maybe += [use.node.id for use in answer.possible if use.name in own_names(answer.subject)]
    maybe += [other.node.id for other in answer.counterparts]
    named = [mention.path for mention in answer.mentions.found] if answer.mentions else []
    # Hidden folders hold the settings that run tests, such as .github/workflows/tests.yaml.
    maybe += [path for path in named if not path.startswith(".")]
    found = {ids.split_id(id)[0]: False for id in maybe if id in tests}
    found |= {use.path: True for use in answer.dependants if use.node.id in tests}
    return dict(sorted(found.items()))


def _lines(uses: list[Dependant | Possible], others: list[Counterpart]) -> dict[str, set[int]]:
    lines = defaultdict(set)
    for other in others:
        lines[ids.split_id(other.node.id)[0]].add(other.node.line)
    for use in uses:
        lines[use.path].update(use.lines)
    return dict(lines)


def _members(graph: Graph, subject: Node) -> list[Node]:
    """Return all that a file or a class holds, at any depth."""
    if subject.kind not in ("file", "heading", "table", *kinds.CONTAINERS):
        return []
    held: set[str] = set()
    owners = {subject.id}
    while owners:
        owned = {edge.target for _, edge in graph.outgoing(owners) if edge.relation in OWNERSHIP}
        owners = owned - held - {subject.id}
        held |= owners
    return [*nodes_by_id(graph, held).values(), *fields_of(graph, {subject.id, *held})]


def _dependants(
    graph: Graph, subject: Node, members: list[Node], depth: int, relations: Collection[str]
) -> list[Dependant]:
    frontier = {node.id: node for node in (subject, *members)}
    # A class that uses itself is no news, but a recursive call is a call site like any other.
    known = set(frontier) if members else set()
    found: list[Dependant] = []
    for step in range(1, depth + 1):
        uses = [
            (path, edge)
            for path, edge in graph.incoming(frontier)
            if edge.source not in known
            and (edge.relation in relations if relations else edge.relation not in OWNERSHIP)
        ]
        nodes = nodes_by_id(graph, {edge.source for _, edge in uses})
        level = [
            Dependant(nodes[e.source], frontier[e.target], e.relation, e.score, path, e.lines, step)
            for path, e in uses
        ]
        found += sorted(level, key=lambda use: (use.path, use.lines, use.relation, use.target.id))
        known.update(frontier)
        frontier = {u.node.id: u.node for u in level if u.node.id not in known and _spreads(u)}
        known.update(frontier)
        if not frontier:
            break
    return found


def _spreads(use: Dependant) -> bool:
    """Importing a symbol does nothing to the file's own importers. Its uses are other edges."""
    if use.node.is_prose:
        return False
    return use.relation not in IMPORTING or use.target.kind in ("file", "package")


def _possible(
    graph: Graph, subject: Node, members: list[Node], relations: Collection[str]
) -> list[Possible]:
    if ids.is_external(subject.id) or subject.is_modelled:
        return []
    inside = {node.id for node in (subject, *members)} if members else set()
    uses = [
        (path, use)
        for name in own_names(subject) | {m.name for m in members if not m.is_modelled}
        for path, use in graph.unresolved(name)
        if use.source not in inside and (not relations or use.relation in relations)
    ]
    nodes = nodes_by_id(graph, {use.source for _, use in uses})
    found = [Possible(nodes[u.source], u.name, u.relation, u.reason, p, u.lines) for p, u in uses]
    return sorted(found, key=lambda use: (use.path, use.lines, use.name, use.relation, use.reason))


def own_names(node: Node) -> set[str]:
    """Return the names by which source code may mention a node."""
    return {node.name, node.name.rsplit(".", 1)[0]} if node.kind == "file" else {node.name}
