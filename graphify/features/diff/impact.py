"""What depends on the changed symbols, and which tests reach them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from graphify.features.diff.breaks.findings import Finding
from graphify.features.diff.breaks.program import Version
from graphify.features.diff.sides import Side
from graphify.features.diff.untested import untested
from graphify.features.diff.walk import Reached, Walk, nearest_first
from graphify.model import kinds
from graphify.model.graph import Node
from graphify.query.testing import Tests


class Impact(NamedTuple):
    depth: int
    #: All that depends on a changed symbol within `depth` steps, tests included; the nearest first.
    affected: list[Reached]
    #: The tests within `depth` steps of a changed or added symbol. Failing that, its nearest ones.
    tests: list[Reached]
    #: (user, used), where both are changed or added.
    links: list[tuple[str, str]]
    #: Changed and added functions that a test may reach, in a way that the graph does not show.
    possibly_tested: list[Node]
    #: Those that no test can reach.
    untested: list[Node]


def impact(
    head: Side,
    version: Version,
    test_code: Tests,
    changed: list[Node],
    added: list[Node],
    broken: Sequence[Finding],
    depth: int,
) -> Impact:
    walk = Walk(head, test_code)
    changed, added = (
        [n for n in nodes if n.kind != "file" and not n.is_prose and n.id not in test_code]
        for nodes in (changed, added)
    )
    stranded = [Reached(head.node(each.source), 1, each.target) for each in broken]
    affected = walk.spread(changed, stranded, depth)
    near = walk.spread([*changed, *added], stranded, depth) if added else affected
    tests = [each for each in near if each.node.id in test_code]
    known = {each.node.id for each in affected}
    affected = affected + [each for each in walk.dispatchers(changed) if each.node.id not in known]
    # A function within a function runs with it, and is not worth a line of its own.
    routines = [n for n in (*changed, *added) if n.kind in kinds.ROUTINES and not walk.host(n)]
    has_tests = bool(routines or tests) and any(
        file.nodes and test_code.held_by(file.path) for file in head.graph.files()
    )
    unreached = []
    for node in sorted(routines) if has_tests else ():
        if nearest := walk.nearest_tests(node):
            tests += nearest
        else:
            unreached.append(node)
    out_of_reach = untested(unreached, head, version, walk, test_code)
    cases: dict[str, Reached] = {}
    for each in sorted(tests, key=nearest_first):
        case = head.node(walk.enclosing(each.node)[-1])
        cases.setdefault(case.id, each._replace(node=case))
    # What lies in the body of a changed function is part of the change, and no dependant.
    own = {node.id for node in (*changed, *added)}
    links = [(user, id) for id in own for user in walk.users(id) & own if user != id]
    return Impact(
        depth,
        sorted(
            (each for each in affected if own.isdisjoint(walk.enclosing(each.node))),
            key=nearest_first,
        ),
        sorted(cases.values(), key=nearest_first),
        sorted(links),
        [node for node in unreached if node not in out_of_reach],
        out_of_reach,
    )
