"""A graph's figures, updated incrementally from the files that change."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from graphify.model import ids
from graphify.model.roles import is_test
from graphify.query.cycles import imports_at_load, strong_components
from graphify.query.graph import Graph
from graphify.query.network import is_prose

#: Raised whenever a figure's meaning changes, so that cached figures are not reused.
REVISION = 1
HUBS = 10
#: The folder name for top-level files.
TOP = "."

_SIZES = ("files", "nodes", "edges")
_SITES = ("resolved", "external", "unknown")


class _Contribution(NamedTuple):
    """What one file adds to the figures."""

    #: By (split, name, measure).
    sums: dict[tuple[str, str, str], int]
    degrees: dict[str, int]


_NOTHING = _Contribution({}, {})


class Tally:
    """Starts as the figures of an empty graph. Top folders are those just below the `roots`."""

    def __init__(self, roots: Sequence[str] = ()) -> None:
        self._roots = sorted((f"{root}/" for root in roots), key=len, reverse=True)
        self._contributions: dict[str, _Contribution] = {}
        self._sums: Counter[tuple[str, str, str]] = Counter()
        self._degrees = _Degrees()
        self._cycles = _Cycles()

    def update(self, graph: Graph, paths: Iterable[str]) -> None:
        """Take in the files that were added, relinked or removed."""
        moved: Counter[str] = Counter()
        imports: dict[str, set[str]] = {}
        for path in paths:
            old = self._contributions.pop(path, _NOTHING)
            new, imports[path] = self._contribution(graph, path)
            if new is not _NOTHING:
                self._contributions[path] = new
            self._sums.subtract(old.sums)
            self._sums.update(new.sums)
            for id, degree in old.degrees.items() - new.degrees.items():
                moved[id] -= degree
            for id, degree in new.degrees.items() - old.degrees.items():
                moved[id] += degree
        self._sums = +self._sums
        self._degrees.shift(moved)
        self._cycles.update(imports)

    def figures(self) -> dict[str, Any]:
        """Return plain values, as docs/history.md describes them."""
        splits: dict[str, dict[str, dict[str, int]]] = {}
        for (split, name, measure), number in sorted(self._sums.items()):
            splits.setdefault(split, {}).setdefault(name, {})[measure] = number

        def sizes(split: str) -> dict[str, dict[str, int]]:
            parts = splits.get(split, {}).items()
            return {name: {size: part.get(size, 0) for size in _SIZES} for name, part in parts}

        languages = sizes("language")
        total = {size: sum(part[size] for part in languages.values()) for size in _SIZES}
        total["nodes"] += self._degrees.packages
        sites = {kind: self._sums["sites", "", kind] for kind in _SITES}
        cycles = set(self._cycles.tangle_of.values())
        return {
            **total,
            "packages": self._degrees.packages,
            "cycles": len(cycles),
            "files_in_cycles": sum(map(len, cycles)),
            "unknown_share": round(sites["unknown"] / (sum(sites.values()) or 1), 4),
            "references": sites,
            "languages": languages,
            "folders": sizes("folder"),
            "relations": {name: part["edges"] for name, part in splits.get("relation", {}).items()},
            "hubs": [{"id": id, "degree": degree} for id, degree in self._degrees.top(HUBS)],
        }

    def _contribution(self, graph: Graph, path: str) -> tuple[_Contribution, set[str]]:
        info = graph.file(path)
        if info is None or not info.nodes:
            return _NOTHING, set()
        (file,) = graph.graphs([path])
        sums = {("sites", "", kind): getattr(info, kind) for kind in _SITES}
        for split in (("language", info.language), ("folder", self._folder(path))):
            for size, number in zip(_SIZES, (1, info.nodes, info.edges), strict=True):
                sums[*split, size] = number
        for relation, number in Counter([edge.relation for edge in file.edges]).items():
            sums["relation", relation, "edges"] = number
        edges = [] if is_prose(file) else file.edges
        degrees = Counter([edge.source for edge in edges])
        degrees.update([edge.target for edge in edges])
        return _Contribution(sums, degrees), set(imports_at_load(file))

    def _folder(self, path: str) -> str:
        root = next((root for root in self._roots if path.startswith(root)), "")
        folder, slash, _ = path[len(root) :].partition("/")
        return root + folder if slash else root[:-1] or TOP


class _Degrees:
    """How many edges touch each node. Outdated heap entries are dropped when popped."""

    def __init__(self) -> None:
        self.packages = 0
        self._degrees: dict[str, int] = {}
        self._heap: list[tuple[int, str]] = []

    def shift(self, moved: Counter[str]) -> None:
        for id, change in moved.items():
            if not change:
                continue
            old = self._degrees.pop(id, 0)
            if new := old + change:
                self._degrees[id] = new
            if ids.is_external(id):
                self.packages += bool(new) - bool(old)
            elif new and ids.SEPARATOR in id:
                heapq.heappush(self._heap, (-new, id))
        if len(self._heap) > 4 * len(self._degrees):
            self._heap = sorted({e for e in self._heap if self._degrees.get(e[1]) == -e[0]})

    def top(self, count: int) -> list[tuple[str, int]]:
        """Return the best connected symbols outside tests, as `hubs.god_nodes` does."""
        found: dict[str, int] = {}
        while self._heap and len(found) < count:
            negative, id = heapq.heappop(self._heap)
            if self._degrees.get(id) == -negative and not is_test(ids.split_id(id)[0]):
                found[id] = -negative
        for id, degree in found.items():
            heapq.heappush(self._heap, (-degree, id))
        return [*found.items()]


class _Cycles:
    """The groups of files that import each other (strongly connected components).

    Only a removed import can split a group and only a new one can join groups, so an update
    searches just the files that those imports reach.
    """

    def __init__(self) -> None:
        self.tangle_of: dict[str, frozenset[str]] = {}
        self._imports: dict[str, set[str]] = {}

    def update(self, imports: dict[str, set[str]]) -> None:
        weakened: set[frozenset[str]] = set()
        frontier: set[str] = set()
        for path, new in imports.items():
            old, tangle = self._imports.pop(path, set()), self.tangle_of.get(path, frozenset())
            if new:
                self._imports[path] = new
            if not tangle.isdisjoint(old - new):
                weakened.add(tangle)
            frontier |= new - old - tangle
        region: set[str] = set()
        while frontier:
            region |= frontier
            frontier = {to for path in frontier for to in self._imports.get(path, ())} - region
        region.update(*weakened)
        for path in region:
            self.tangle_of.pop(path, None)
        within = {path: self._imports.get(path, set()) & region for path in region}
        for found in map(frozenset, strong_components(within)):
            self.tangle_of.update(dict.fromkeys(found, found))
