"""The answer to a question: the files, the symbols that match, and what lies next to them."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from graphify.features.ask.ranking import RankedFile, Ranking
from graphify.features.memory.marks import NO_LESSONS, Lessons
from graphify.model import ids
from graphify.model.graph import IMPORTING, OWNERSHIP, Edge, FileGraph, Node
from graphify.model.roles import is_test
from graphify.query.coverage import unread_folders
from graphify.query.graph import Graph

_FEWEST_FILES, _MOST_FILES = 2, 4
#: A further file or seed is named if it has this share of the best one's score.
_CLOSE = 0.5
#: The same for seeds if the best is in a document, where the answer often lies beside a match.
_CLOSE_PROSE = 0.15
_SEEDS = 10
#: A concept is a seed if it matches this well, beside the best of all nodes.
_APT = 0.8
#: Seeds, and the uses of a node, are looked for in this many of the best files.
_SEARCHED_FILES = 10
#: How many new nodes one node may lead to.
_FAN_OUT = 3
#: A variable is so short that one word makes it look a perfect match.
_BODILESS = 0.6
#: Relations that say little, and are shown only for a node that has no other edge.
_MINOR = OWNERSHIP | {"references"}


class Link(NamedTuple):
    source: Node
    target: Node
    edge: Edge
    #: The file that holds the edge's lines.
    path: str


class Step(NamedTuple):
    """A node of the answer, with its edges to the nodes that come before it."""

    node: Node
    #: 0 for a seed.
    depth: int
    #: How well its own text matches the question, from 0 to 1.
    score: float
    links: list[Link]


class Walk(NamedTuple):
    """How to go on from the seeds."""

    depth: int = 2
    depth_first: bool = False
    #: Follow only edges with one of these contexts or relations; all if empty.
    contexts: Collection[str] = ()
    #: Start from these in place of the best matches.
    seeds: Sequence[Node] = ()


class Answer(NamedTuple):
    question: str
    files: list[RankedFile]
    steps: list[Step]
    #: The words of the question that occur nowhere.
    missing: list[str]
    #: How many further nodes were reached, but did not fit the budget.
    omitted: int = 0
    #: False if only names and paths could be searched.
    full_text: bool = True
    #: Node id -> the name of its community, where that is known.
    communities: Mapping[str, str] = MappingProxyType({})
    #: What working memory says of the nodes in this answer.
    lessons: Lessons = NO_LESSONS
    #: The folders that were not read, such as submodules, and why.
    unread: Mapping[str, str] = MappingProxyType({})


def top_files(ranking: Ranking) -> list[RankedFile]:
    close = [file for file in ranking.files[:_MOST_FILES] if file.score >= _CLOSE]
    return ranking.files[: max(len(close), _FEWEST_FILES)]


def search(graph: Graph, question: str, ranking: Ranking, walk: Walk) -> Answer:
    """Return the whole answer, with what matters most first. `search_text.within` cuts it."""
    files = top_files(ranking)
    area = _Area(graph, ranking.files[:_SEARCHED_FILES], walk)
    area.add_concepts(ranking.files)
    seeds = list(dict.fromkeys(walk.seeds)) or area.seeds([file.path for file in files])
    chosen: dict[str, Node] = {}
    steps = []
    for node, depth in _traverse(area, seeds, walk):
        links = [
            Link(*((node, other) if edge.source == node.id else (other, node)), edge, path)
            for id, path, edge in area.edges(node)
            if (other := chosen.get(id))
        ]
        if not walk.contexts:
            links = [link for link in links if link.edge.relation not in _MINOR] or links[:1]
        chosen[node.id] = node
        steps.append(Step(node, depth, area.scores.get(node.id, 0.0), links))
    return Answer(question, files, steps, ranking.missing, unread=unread_folders(graph))


class _Area:
    """The files that have been read. Reading every user of a popular name would take too long."""

    def __init__(self, graph: Graph, ranked: Sequence[RankedFile], walk: Walk) -> None:
        self._graph, self._contexts = graph, set(walk.contexts)
        self._files: dict[str, FileGraph | None] = {}
        self._nodes: dict[str, Node] = {}
        self._edges: defaultdict[str, list[tuple[str, str, Edge]]] = defaultdict(list)
        self.scores: dict[str, float] = {}
        for file in ranked:
            if found := self._read(file.path):
                for place, score in file.symbols.items():
                    node = found.nodes[place]
                    share = _BODILESS if node.kind in ("variable", "field", "typevar") else 1
                    # Squared, so that the best files supply most of the seeds.
                    self.scores[node.id] = share * score * file.score**2
        for path, edge in graph.incoming(seed.id for seed in walk.seeds):
            self._add(path, edge)

    def add_concepts(self, ranked: Sequence[RankedFile]) -> None:
        """A concept that answers the question does so however low its document ranks."""
        for file in ranked:
            places = {place: score for place, score in file.symbols.items() if score >= _APT}
            if not places:
                continue
            found = self._files.get(file.path) or next(iter(self._graph.graphs([file.path])), None)
            for place, score in places.items():
                if found and found.nodes[place].is_modelled:
                    self._read(file.path)
                    self.scores[found.nodes[place].id] = score

    def seeds(self, paths: Sequence[str]) -> list[Node]:
        """Return the best symbol of each of these files, and others that match as well."""
        matches = sorted(self.scores, key=lambda id: (-self.scores[id], id))
        symbols = [id for id in matches if self._nodes[id].kind != "file"]
        least = _CLOSE_PROSE if symbols and self._nodes[symbols[0]].is_prose else _CLOSE
        wanted = {
            id for id in symbols[:_SEEDS] if self.scores[id] >= least * self.scores[symbols[0]]
        }
        for path in paths:
            wanted.add(next((id for id in symbols if ids.split_id(id)[0] == path), path))
        ordered = sorted(wanted, key=lambda id: (id in paths, -self.scores.get(id, 0), id))
        return [self._nodes[id] for id in ordered if id in self._nodes]

    def edges(self, node: Node) -> list[tuple[str, str, Edge]]:
        """Return (the other end, the path of the sites, edge) for the edges in either direction."""
        self._read(ids.split_id(node.id)[0])
        return list(dict.fromkeys(self._edges[node.id]))  # Those to a given seed are there twice.

    def neighbours(self, node: Node, only_matches: bool) -> Iterator[Node]:
        """Yield where to go next: matches first, then what the node uses, then its users."""
        order: dict[str, tuple[bool, float, bool, bool, int]] = {}
        for id, _, edge in self.edges(node):
            score = self.scores.get(id, 0.0)
            mere_member = edge.relation in OWNERSHIP and not (score and ids.split_id(id)[1])
            mere_import = edge.relation in IMPORTING and node.kind != "file" and not self._contexts
            if not (mere_member or mere_import) and (score or not only_matches):
                test = is_test(ids.split_id(id)[0])
                key = (test, -score, edge.target != id, edge.relation != "calls", -edge.score)
                order[id] = min(key, order.get(id, key))
        for id in sorted(order, key=lambda id: (order[id], id)):
            self._read(ids.split_id(id)[0])
            if id in self._nodes:
                yield self._nodes[id]

    def _read(self, path: str) -> FileGraph | None:
        if path not in self._files:
            file = self._files[path] = next(iter(self._graph.graphs([path])), None)
            if file:
                self._nodes.update((node.id, node) for node in file.nodes)
                for edge in file.edges:
                    self._add(path, edge)
        return self._files[path]

    def _add(self, path: str, edge: Edge) -> None:
        if not self._contexts or self._contexts & {edge.context, edge.relation}:
            self._edges[edge.source].append((edge.target, path, edge))
            self._edges[edge.target].append((edge.source, path, edge))


def _traverse(area: _Area, seeds: Sequence[Node], walk: Walk) -> Iterator[tuple[Node, int]]:
    seen = {seed.id for seed in seeds}
    waiting = deque((seed, 0) for seed in seeds)
    while waiting:
        node, depth = waiting.popleft()
        yield node, depth
        if depth >= walk.depth:
            continue
        # Breadth first, a second step that no longer matches the question is mostly noise.
        only_matches = depth > 0 and not walk.depth_first and not walk.seeds
        further: list[tuple[Node, int]] = []
        for other in area.neighbours(node, only_matches):
            if other.id not in seen:
                seen.add(other.id)
                further.append((other, depth + 1))
                if len(further) == _FAN_OUT and (depth or not walk.seeds):
                    break
        if walk.depth_first:
            waiting.extendleft(reversed(further))
        else:
            waiting.extend(further)
