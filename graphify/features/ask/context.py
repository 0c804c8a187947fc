"""`context`: what one needs to start an edit. docs/search.md describes the answer."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from graphify.features.ask import relevance
from graphify.features.ask.affected import Affected, affected
from graphify.features.ask.approaches import Approaches, approaches
from graphify.features.ask.budget import CHARACTERS_PER_TOKEN
from graphify.features.ask.excerpts import Excerpt, Excerpts
from graphify.features.ask.query_log import log_query
from graphify.features.ask.question import words
from graphify.features.ask.searching import rankings
from graphify.model import ids, kinds
from graphify.model.errors import GraphifyError, UsageError
from graphify.model.graph import HANDLES, IMPORTING, OWNERSHIP, Edge, Node
from graphify.project.reader import Reader
from graphify.project.spellings import searcher
from graphify.query.coverage import unread_folders
from graphify.query.flow.graph import with_flow
from graphify.query.graph import Graph, nodes_by_id
from graphify.query.mentions import is_compound
from graphify.query.names import Ambiguous, candidates
from graphify.query.testing import Tests

if TYPE_CHECKING:
    from graphify.index import Progress

#: A name that fits more symbols than this is ambiguous. Otherwise it means them all.
_MOST_NAMESAKES = 3
#: The shares of the budget that source may take: that of named symbols, and that of matches.
_NAMED, _MATCHED = 0.75, 0.85
#: The share that a function which matches may take, and any other symbol that was not named.
_ONE_MATCH, _ONE_OTHER = 0.6, 0.15
#: So many of the best matches are the subjects of a question.
_SUBJECTS = 2
_CANDIDATES = 40
#: A match is left out if it has less than this share of the best one's score.
_WEAK = 0.2


class Context(NamedTuple):
    #: The words that were not names; "" if all were.
    question: str
    #: The symbols that were named, or else the best matches.
    subjects: list[Node]
    excerpts: list[Excerpt]
    #: The uses by a subject or an excerpt's symbol, of another or of a symbol that is left out.
    links: list[tuple[Node, Edge, Node]]
    #: The direct uses of each subject. Lines that only spell its name are sought if it was named.
    uses: list[Affected]
    approaches: Approaches
    #: Further symbols that matter and had no room, the best first.
    left_out: list[Node]
    #: The words of the question that occur nowhere.
    missing: list[str]
    #: The folders that were not read, such as submodules, and why.
    unread: Mapping[str, str]


#: Returns how many characters all but the source of an answer would like to take.
Measure = Callable[[Context], int]


def context(
    reader: Reader,
    asked: Sequence[str],
    budget: int,
    measure: Measure,
    progress: Progress | None = None,
) -> Context:
    """Answer for some names, a question, or both."""
    if reader.project is None:
        raise GraphifyError("A graph file holds no source. Ask the project that it was made of.")
    graph, tests, room = reader.graph, Tests(reader.graph), budget * CHARACTERS_PER_TOKEN
    named, question = _understood(reader, asked, tests)
    source = Excerpts(reader, words(question))
    for done, node in enumerate(sorted(named, key=lambda node: node.end_line - node.line)):
        share = (int(room * _NAMED) - source.size()) // (len(named) - done)
        source.add(node, share, in_full=True, may_cut=True)
    missing: list[str] = []
    if question:
        (ranking,) = rankings(reader, [question], progress=progress)
        scores, missing = relevance.matching(graph, question, ranking, tests), ranking.missing
    else:
        scores = relevance.neighbours(graph, dict.fromkeys(named, 1.0), tests)
        cut = [excerpt.node for excerpt in source.shown if not excerpt.is_whole]
        scores |= dict.fromkeys(_members(graph, cut), 1.0)
    best = max(scores.values(), default=0)
    ranked = [n for n in relevance.best_first(scores)[:_CANDIDATES] if scores[n] >= _WEAK * best]
    subjects, flowing = named or ranked[:_SUBJECTS], with_flow(graph)
    search = searcher(reader, progress) if named else None
    answer = Context(
        question.encode(errors="replace").decode(),
        subjects,
        source.shown,
        _links(graph, subjects, ranked),
        [affected(flowing, node, 1, (), search) for node in subjects],
        approaches(flowing, [*subjects, *_members(graph, subjects)], tests),
        ranked,
        missing,
        unread_folders(graph),
    )
    log_query("context", " ".join(asked), reader.root, len(ranked))
    left = room - source.size() - measure(answer) if named else int(room * _MATCHED)
    return _filled(graph, answer, source, left, room)


def _filled(graph: Graph, answer: Context, source: Excerpts, left: int, room: int) -> Context:
    """Add the source of the symbols that are left out so far, while some of the room is left."""
    subjects, ranked = answer.subjects, answer.left_out
    for node in ranked:
        is_main = node.kind in kinds.ROUTINES or node in subjects
        share = _ONE_MATCH if answer.question and is_main else _ONE_OTHER
        left -= source.add(node, min(left, int(room * share)), may_cut=node in subjects)
    paths = [ids.split_id(node.id)[0] for node in (*subjects, *ranked)]
    excerpts = sorted(
        source.shown, key=lambda e: (e.node not in subjects, paths.index(e.path), e.node.line)
    )
    shown = [*dict.fromkeys([*subjects, *(excerpt.node for excerpt in excerpts)])]
    return answer._replace(
        excerpts=excerpts,
        links=_links(graph, shown, [] if answer.question else ranked),
        left_out=[node for node in dict.fromkeys([*subjects, *ranked]) if not source.holds(node)],
    )


def _understood(reader: Reader, asked: Sequence[str], tests: Tests) -> tuple[list[Node], str]:
    """Return the symbols that are named, and the question that the other words make."""
    if not (asked := [text for text in map(str.strip, asked) if text]):
        raise UsageError('Name a symbol, or ask a question such as "how are errors handled".')
    graph = reader.graph
    phrases = [
        text
        for text in asked
        if " " in text and not (re.search(r"/|::|\.\w+$", text) and candidates(graph, text))
    ]
    names = [text for text in asked if text not in phrases]
    plain = (
        name for name in names if re.fullmatch(r"[^\W_]+[?,]?", name) and not is_compound(name)
    )
    if not all(candidates(graph, word) for word in plain):  # It is a question without its quotes.
        return [], " ".join(asked)
    named = [node for name in names for node in _meant(reader, name, tests)]
    routes = [node.id for node in named if node.kind == "route"]
    handlers = [edge.target for _, edge in graph.outgoing(routes) if edge.relation == HANDLES]
    named += nodes_by_id(graph, handlers).values()
    return [*dict.fromkeys(named)], " ".join(phrases)


def _meant(reader: Reader, name: str, tests: Tests) -> list[Node]:
    try:
        return [reader.node(name)]
    except Ambiguous as error:
        nodes = [node for node in error.nodes if node.id not in tests] or [*error.nodes]
        if len(nodes) > _MOST_NAMESAKES:
            raise
        return nodes


def _members(graph: Graph, subjects: Sequence[Node]) -> list[Node]:
    owners = [node.id for node in subjects if node.kind in ("file", *kinds.CONTAINERS)]
    members = [edge.target for _, edge in graph.outgoing(owners) if edge.relation in OWNERSHIP]
    return sorted(nodes_by_id(graph, members).values())


def _links(
    graph: Graph, shown: Sequence[Node], others: Sequence[Node]
) -> list[tuple[Node, Edge, Node]]:
    nodes = {node.id: node for node in (*shown, *others)}
    order = {id: place for place, id in enumerate(nodes)}
    edges = [
        edge
        for path, edge in graph.outgoing(node.id for node in shown)
        if edge.target in nodes and path == ids.split_id(edge.source)[0]
        if edge.relation not in OWNERSHIP and edge.relation not in IMPORTING
    ]
    edges.sort(key=lambda edge: (order[edge.source], edge.lines, edge.target))
    return [(nodes[edge.source], edge, nodes[edge.target]) for edge in edges]
