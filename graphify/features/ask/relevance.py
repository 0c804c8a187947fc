"""Which symbols are worth their source: a question's matches, and a subject's neighbours."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from math import sqrt

from graphify.features.ask.ranking import Ranking
from graphify.model import ids, kinds
from graphify.model.graph import HANDLES, IMPORTING, OWNERSHIP, Node
from graphify.query.graph import Graph, nodes_by_id
from graphify.query.mentions import is_compound
from graphify.query.names import candidates
from graphify.query.testing import Tests

_FILES = 12
#: What is left of the score of a class, a variable or a section of a document.
_NO_ROUTINE = 0.6
#: The share of its class's score that a member gains.
_OWNER = 0.25
#: What a symbol gains if the question spells its name. Namesakes share it.
_SPELLED = 0.6
_MOST_NAMESAKES = 4
#: The best matches pass on this share of their score to what they use and what uses them.
_LEADERS, _PASSED_ON = 5, 0.3
#: The worth of what a subject runs, of another thing that it uses, and of what uses it.
_CALLED, _USED, _USER = 1.0, 0.6, 0.5

Scores = dict[Node, float]


def matching(graph: Graph, question: str, ranking: Ranking, tests: Tests) -> Scores:
    """Score symbols by their own words, and by those of their file, class and neighbours."""
    scores = _by_words(graph, ranking)
    for node, share in _spelled(graph, question):
        scores[node] = scores.get(node, 0) + _SPELLED * share
    scores = {node: score * _standing(node) for node, score in scores.items() if _has_source(node)}
    if "tests" not in ranking.words:  # They are listed anyway, without their source.
        scores = {node: score for node, score in scores.items() if node.id not in tests} or scores
    ranked = best_first(scores)
    if ranked and not ranked[0].is_prose:  # A question about code gets one section at most.
        for node in [node for node in ranked if node.is_prose][1:]:
            del scores[node]
    leaders = {node: scores[node] for node in best_first(scores)[:_LEADERS]}
    for node, score in neighbours(graph, leaders, tests).items():
        scores[node] = scores.get(node, 0) + _PASSED_ON * score * _standing(node)
    return scores


def _by_words(graph: Graph, ranking: Ranking) -> Scores:
    """A member gains from its class's match, and a route gives its score to its handlers."""
    scores: Scores = {}
    ranked = {file.path: file for file in ranking.files[:_FILES]}
    for file in graph.graphs(ranked):
        _, weight, symbols = ranked[file.path]
        own = {file.nodes[place].id: score for place, score in symbols.items()}
        for node in (file.nodes[place] for place in symbols):
            owner = own.get(node.id.rpartition(".")[0], 0) if node.kind in kinds.MEMBERS else 0
            scores[node] = (own[node.id] + _OWNER * owner) * sqrt(weight)
    routes = {node.id: score for node, score in scores.items() if node.kind == "route"}
    handled = {e.target: e.source for _, e in graph.outgoing(routes) if e.relation == HANDLES}
    for id, node in nodes_by_id(graph, handled).items():
        scores[node] = max(scores.get(node, 0), routes[handled[id]])
    return scores


def _standing(node: Node) -> float:
    return 1 if node.kind in kinds.ROUTINES else _NO_ROUTINE


def neighbours(graph: Graph, subjects: Mapping[Node, float], tests: Tests) -> Scores:
    """Score the product's symbols that some subjects use or are used by, given their scores."""
    given = {node.id: score for node, score in subjects.items()}
    ends = [
        (e, e.target, given[e.source] * (_CALLED if e.relation in ("calls", HANDLES) else _USED))
        for _, e in graph.outgoing(given)
    ]
    ends += [(e, e.source, given[e.target] * _USER) for _, e in graph.incoming(given)]
    scores: dict[str, float] = {}
    for edge, id, score in ends:
        is_use = edge.relation not in OWNERSHIP and edge.relation not in IMPORTING
        if is_use and edge.source != edge.target and ids.split_id(id)[0] and id not in tests:
            scores[id] = max(scores.get(id, 0), score * edge.score / 100)
    nodes = nodes_by_id(graph, scores).values()
    return {node: scores[node.id] for node in nodes if _has_source(node) and not node.is_prose}


def best_first(scores: Mapping[Node, float]) -> list[Node]:
    return sorted(scores, key=lambda node: (-scores[node], node.id))


def _has_source(node: Node) -> bool:
    return node.kind not in ("file", "route") and node.line > 0 and not node.is_modelled


def _spelled(graph: Graph, question: str) -> Iterable[tuple[Node, float]]:
    """Yield the symbols that a question names in a way that no sentence would by chance."""
    for tick, name, call in {*re.findall(r"(`?)(\w+(?:(?:\.|::|#)\w+)*)(\(?)", question)}:
        last = re.split(r"\W", name)[-1]
        if (tick or call or last != name or is_compound(name)) and graph.nodes_named(last):
            found = candidates(graph, name) or candidates(graph, last)
            if len(found) <= _MOST_NAMESAKES:
                yield from ((node, 1 / len(found)) for node in found)
