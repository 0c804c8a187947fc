"""Adding results up: which nodes have proved useful, and whether that still holds."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from graphify.features.memory.anchors import Symbols
from graphify.features.memory.marks import CONTESTED, PREFERRED, TENTATIVE, Citation, Lesson
from graphify.features.memory.results import USEFUL, Anchor, Result
from graphify.model.graph import Node
from graphify.query.graph import Graph
from graphify.query.names import Ambiguous, NoMatch, candidates


class Policy(NamedTuple):
    half_life_days: float = 30.0
    #: How many useful results make a node preferred.
    min_corroboration: int = 2


class Lost(NamedTuple):
    """A cited name that is not one node of today's graph."""

    name: str
    #: `no_match` or `ambiguous`.
    cause: str
    results: list[Result]

    @property
    def why(self) -> str:
        return "fits several nodes" if self.cause == Ambiguous.cause else "is not in the graph"


class Reflection(NamedTuple):
    #: The best score first.
    lessons: list[Lesson]
    lost: list[Lost]
    #: Newest first, as in all lists of results.
    results: list[Result]
    #: File name -> why it could not be read.
    skipped: dict[str, str]
    policy: Policy


def reflect(
    graph: Graph,
    results: Iterable[Result],
    policy: Policy,
    now: datetime,
    about: Collection[Node] | None = None,
) -> Reflection:
    """Sum up the results. `about` spares finding what cannot be one of these nodes."""
    ordered = sorted(results, key=lambda result: (result.date, result.file), reverse=True)
    symbols = Symbols(graph)

    @cache
    def locate(cited: Anchor | str) -> Node | str:
        # A bare graph.json may have ids of any form.
        if about is not None and graph.complete and not any(_may_be(cited, node) for node in about):
            return NoMatch.cause
        if isinstance(cited, Anchor):
            node = symbols.find(cited)
            # A bare graph.json has no code to compare, and perhaps another tool's ids.
            if node or (cited.digest and graph.complete):
                return node or NoMatch.cause
            return locate(cited.cited)
        nodes = candidates(graph, cited)
        return nodes[0] if len(nodes) == 1 else Ambiguous.cause if nodes else NoMatch.cause

    found: dict[Node, dict[Result, Citation]] = defaultdict(dict)
    lost: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result, cited in _citations(ordered):
        node = locate(cited)
        if isinstance(node, str):
            lost[cited if isinstance(cited, str) else cited.id, node].append(result)
        elif result.outcome:
            stale = None if isinstance(cited, str) else symbols.has_changed(cited, node)
            found[node].setdefault(result, Citation(result, stale))
    lessons = [_lesson(node, [*each.values()], policy, now) for node, each in found.items()]
    lessons.sort(key=lambda lesson: (-lesson.score, lesson.node.id))
    missing = [Lost(name, cause, lost[name, cause]) for name, cause in sorted(lost)]
    return Reflection(lessons, missing, ordered, {}, policy)


def _citations(results: Iterable[Result]) -> Iterator[tuple[Result, Anchor | str]]:
    for result in results:
        anchors = {anchor.cited: anchor for anchor in result.anchors}
        yield from ((result, anchors.get(name, name)) for name in dict.fromkeys(result.nodes))


def _may_be(cited: Anchor | str, node: Node) -> bool:
    if isinstance(cited, Anchor):
        both_files = cited.kind == node.kind == "file"
        return (
            both_files
            or cited.id == node.id
            or cited.name == node.name
            or cited.digest == node.digest
            or _may_be(cited.cited, node)
        )
    # Every form of a name ends with the node's own, a file's perhaps without its extension.
    stem = node.name.rpartition(".")[0] if node.kind == "file" else ""
    return _letters(cited).endswith((_letters(node.name), _letters(stem or node.name)))


@cache
def _letters(name: str) -> str:
    """Return a name without what its spellings differ in, such as a namesake's number."""
    return re.sub(r"[\W\d_]+", "", name).casefold()


def _lesson(node: Node, citations: Sequence[Citation], policy: Policy, now: datetime) -> Lesson:
    # Once today's code has been judged, what was said of earlier code no longer counts.
    current = any(each.stale is False for each in citations)
    stale = False if current else any(each.stale for each in citations) or None
    counted = [each.result for each in citations if not (current and each.stale)]
    useful = sum(result.outcome == USEFUL for result in counted)
    # Today's score may be too small for a float, while that of the newest result's day is not.
    then = _score(counted, min(counted[0].date, now), policy)
    if useful < len(counted):
        status = CONTESTED
    else:
        status = PREFERRED if useful >= policy.min_corroboration else TENTATIVE
    leaning = "" if not then else "useful" if then > 0 else "against"
    score, against = _score(counted, now, policy), len(counted) - useful
    return Lesson(node, status, score, leaning, useful, against, stale, tuple(citations))


def _score(results: Iterable[Result], at: datetime, policy: Policy) -> float:
    return sum(
        (1 if result.outcome == USEFUL else -1)
        * 0.5 ** (max((at - result.date) / timedelta(days=1), 0) / policy.half_life_days)
        for result in results
    )
