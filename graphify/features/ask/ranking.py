"""Which files and symbols a question is about. docs/search.md outlines the signals."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from math import isqrt, log
from posixpath import splitext
from typing import NamedTuple, TypeVar

from graphify.features.ask.question import Spellings, spellings, words
from graphify.model import ids, kinds
from graphify.model.graph import Node
from graphify.model.roles import is_test
from graphify.model.terms import terms
from graphify.query.graph import Graph
from graphify.store.text import FIELDS, NAMES, PATH, TEXT, IndexedFile, TextStore, stem

_Key = TypeVar("_Key")

#: How much of the question a file holds at all, however long the file is.
_COVERAGE = "coverage"
_SIGNALS = {TEXT: 2.0, PATH: 2.0, NAMES: 0.5, _COVERAGE: 3.0}
_BEST_SYMBOL = 4.0
_SIZE = 3.0
_FILE_NAME = 1.0
#: What is left of the score of a file that is not the product's own code.
_DEMOTED = 0.6
#: A name that more files define is ranked like any other word.
_MOST_DEFINERS = 3
#: What is left of the score of a file that only mentions the name that was asked for.
_USER = 0.7
#: How many files have their symbols scored.
_CANDIDATES = 40
#: A spelling that weighs less, beside the question's rarest, is not looked up among symbols: the
#: commonest words take longest and decide least.
_NEGLIGIBLE = 0.1
#: The share of its score that a section of a document gives to those before and after it.
_NEIGHBOUR = 0.25
_ASIDE = re.compile(
    r"(^|/)(docs?|examples?|samples?|benchmarks?|vendor|third_party)/|\.d\.[cm]?ts$"
)


class RankedFile(NamedTuple):
    path: str
    #: The best file has 1.
    score: float
    #: Place among the file's nodes -> how well that node's own text matches; at best 1.
    symbols: Mapping[int, float]


class Ranking(NamedTuple):
    files: list[RankedFile]
    words: list[str]
    #: Those of the words that no file holds in any spelling.
    missing: list[str]


def rank(index: TextStore, question: str, demote: bool = True) -> Ranking:
    """Return the files that match, the best first. `demote` puts tests and documents lower."""
    asked = words(question)
    signals: dict[str, dict[int, float]] = {name: {} for name in _SIGNALS}
    weighted: dict[str, Spellings] = {}
    for word in asked:
        if found := _look_up(index, word, signals):
            weighted[word] = found
    files = index.files(set().union(*signals.values()))
    standing = {id: _standing(file, asked) if demote else 1 for id, file in files.items()}
    scores = dict.fromkeys(files, 0.0)

    def add(signal: Mapping[int, float], weight: float) -> None:
        best = max((value * standing[id] for id, value in signal.items()), default=0) or 1
        for id, value in signal.items():
            scores[id] += weight * min(value / best, 1) * standing[id]

    def leaders() -> list[int]:
        return sorted(scores, key=lambda id: (-scores[id], files[id].path))[:_CANDIDATES]

    for name, weight in _SIGNALS.items():
        add(signals[name], weight)
    add({id: log(2 + file.size) for id, file in files.items()}, _SIZE)
    symbols = _symbols(index, weighted.values(), {id: files[id] for id in leaders()})
    add({id: max(found.values()) for id, found in symbols.items()}, _BEST_SYMBOL)
    stems = {*map(stem, asked)}
    for id in leaders():
        scores[id] += _FILE_NAME * _share_asked(files[id].path, stems) * standing[id]
    best = max(scores.values(), default=1)
    ranked = [
        RankedFile(files[id].path, scores[id] / best, symbols.get(id, {})) for id in leaders()
    ]
    return Ranking(ranked, asked, [word for word in asked if word not in weighted])


def with_definitions_first(ranking: Ranking, graph: Graph, question: str) -> Ranking:
    """A question that is just a name means its definition, however often others use the name."""
    name = question.strip().strip("`").removesuffix("()")
    nodes = graph.nodes_named(name) if name.isidentifier() else ()
    # A plain word is as likely a subject as the name of some variable.
    exact = {n.id for n in nodes if n.name == name and not n.is_prose and _is_distinct(n)}
    paths = {ids.split_id(id)[0] for id in exact}
    paths = {path for path in paths if not is_test(path)} or paths
    if not 0 < len(paths) <= _MOST_DEFINERS:
        return ranking
    first = [
        RankedFile(file.path, 1.0, {at: 1.0 for at, n in enumerate(file.nodes) if n.id in exact})
        for file in graph.graphs(paths)
    ]
    rest = [f._replace(score=f.score * _USER) for f in ranking.files if f.path not in paths]
    return ranking._replace(files=first + rest)


def _is_distinct(node: Node) -> bool:
    return node.kind not in kinds.VARIABLES or not (node.name.isalpha() and node.name.islower())


def _look_up(index: TextStore, word: str, signals: dict[str, dict[int, float]]) -> Spellings:
    """Add a word to each signal. Return its spellings, weighted for scoring symbols."""
    shares, totals = spellings(word), index.totals()
    hits = {spelling: index.files_with(spelling) for spelling in shares}
    holders = {s: len(h.strengths[TEXT].keys() | h.strengths[PATH].keys()) for s, h in hits.items()}

    def weights(counts: Mapping[str, int], total: int) -> Spellings:
        # A stand-in is never taken for rarer than the word itself.
        return {
            spelling: share * _rarity(min(max(counts[spelling], counts[word]), total), total)
            for spelling, share in shares.items()
            if holders[spelling]
        }

    for field in FIELDS:
        found = {spelling: each.strengths[field] for spelling, each in hits.items()}
        _add_best(signals[field], weights(holders, totals.files), found.__getitem__)
    # How many symbols hold a word is not kept. It is at least the files, and at most the mentions.
    symbols = weights({s: isqrt(hits[s].mentions * holders[s]) for s in shares}, totals.symbols)
    _add_best(signals[_COVERAGE], symbols, lambda s: dict.fromkeys(hits[s].strengths[TEXT], 1))
    return symbols


def _share_asked(path: str, stems: Collection[str]) -> float:
    """Return how much of a file's own name is among the question's words."""
    name = splitext(path)[0].removesuffix("/__init__").rpartition("/")[2]
    own = terms(name).split()
    own = own[:-1] or own  # The last is all the others joined.
    initials = {each[0] for each in stems}  # Stemming is slow.
    return sum(word[0] in initials and stem(word) in stems for word in own) / (len(own) or 1)


def _symbols(
    index: TextStore, asked: Collection[Spellings], files: Mapping[int, IndexedFile]
) -> dict[int, dict[int, float]]:
    """Return file id -> place -> score. A section gains from the matches next to it."""
    layouts = index.layouts(files)
    own: dict[tuple[int, int], float] = {}
    least = _NEGLIGIBLE * max((max(weights.values()) for weights in asked), default=0)
    for weights in asked:
        telling = {spelling: weight for spelling, weight in weights.items() if weight >= least}
        _add_best(own, telling, partial(index.symbols_with, files=layouts))
    scores: dict[int, dict[int, float]] = {}
    for (id, at), score in own.items():
        places, found = layouts[id].places, scores.setdefault(id, {})
        found[places[at]] = found.get(places[at], 0) + score
        if files[id].kind != "code":
            for place in (*places[max(at - 1, 0) : at], *places[at + 1 : at + 2]):
                found[place] = found.get(place, 0) + _NEIGHBOUR * score
    best = max((max(found.values()) for found in scores.values()), default=1)
    return {id: {at: score / best for at, score in found.items()} for id, found in scores.items()}


def _add_best(
    scores: dict[_Key, float], weights: Spellings, find: Callable[[str], Mapping[_Key, float]]
) -> None:
    """Count one word once in each row, by whichever spelling does best there."""
    best: dict[_Key, float] = {}
    for spelling, weight in weights.items():
        for key, strength in find(spelling).items():
            if weight * strength > best.get(key, 0):
                best[key] = weight * strength
    for key, score in best.items():
        scores[key] = scores.get(key, 0) + score


def _rarity(found: int, total: int) -> float:
    return log(1 + (total - found + 0.5) / (found + 0.5))


def _standing(file: IndexedFile, asked: list[str]) -> float:
    aside = file.kind != "code" or _ASIDE.search(file.path)
    test = "tests" not in asked and is_test(file.path)
    return (_DEMOTED if aside else 1) * (_DEMOTED if test else 1)
