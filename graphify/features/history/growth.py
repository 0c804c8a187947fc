"""A graph's figures, updated incrementally from the files that change."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from graphify.features.history.contribution import (
    NOTHING,
    PRODUCTION,
    ROLES,
    SITES,
    SIZES,
    Contribution,
    Item,
    Measurer,
)
from graphify.model import ids
from graphify.model.roles import is_test
from graphify.model.settings import Rule
from graphify.query.cycles import strong_components
from graphify.query.graph import Graph
from graphify.query.testing import Tests

#: Raised whenever a figure is added or changes its meaning, so that cached ones are not reused.
REVISION = 3
HUBS = HOT_SPOTS = 10


class Tally:
    """Starts as the figures of an empty graph. Top folders are those just below the `roots`."""

    def __init__(self, roots: Sequence[str] = (), rules: Sequence[Rule] = ()) -> None:
        self._measurer = Measurer(roots, rules)
        self._contributions: dict[str, Contribution] = {}
        self._sums: Counter[tuple[str, str, str]] = Counter()
        #: How many files give rise to each item, and how many depend on each file.
        self._items: Counter[Item] = Counter()
        self._dependants: Counter[str] = Counter()
        self._degrees = _Degrees()
        self._cycles = _Cycles()

    def update(self, graph: Graph, paths: Iterable[str]) -> dict[str, dict[str, int]]:
        """Take in the files that were added, relinked or removed, and return what changed.

        Under `files` is each one's change in nodes. Elsewhere 1 is what came, and -1 what went.
        """
        changes: dict[str, dict[str, int]] = defaultdict(dict)
        moved: Counter[str] = Counter()
        items: Counter[Item] = Counter()
        imports: dict[str, set[str]] = {}
        tests = Tests(graph)
        for path in sorted(paths):
            old = self._contributions.pop(path, NOTHING)
            new = self._measurer.measure(graph, tests, path)
            if new is not NOTHING:
                self._contributions[path] = new
            if new.nodes != old.nodes:
                changes["files"][path] = new.nodes - old.nodes
            imports[path] = new.imports
            self._sums.subtract(old.sums)
            self._sums.update(new.sums)
            self._dependants.subtract(old.uses - new.uses)
            self._dependants.update(new.uses - old.uses)
            items.subtract(old.items - new.items)
            items.update(new.items - old.items)
            for id, degree in old.degrees.items() - new.degrees.items():
                moved[id] -= degree
            for id, degree in new.degrees.items() - old.degrees.items():
                moved[id] += degree
        self._sums = +self._sums
        self._degrees.shift(moved)
        tangled = set(self._cycles.tangle_of)
        self._cycles.update(imports)
        for path in sorted(self._cycles.tangle_of.keys() ^ tangled):
            changes["cycles"][path] = -1 if path in tangled else 1
        for item, change in sorted(items.items()):
            was = self._items.pop(item, 0)
            if now := was + change:
                self._items[item] = now
            if came := bool(now) - bool(was):
                changes[item[0]][" → ".join(item[1:])] = came
        return dict(changes)

    def figures(self) -> dict[str, Any]:
        """Return plain values, as docs/history.md describes them."""
        splits: dict[str, dict[str, dict[str, int]]] = {}
        for (split, name, measure), number in sorted(self._sums.items()):
            splits.setdefault(split, {}).setdefault(name, {})[measure] = number

        def sizes(split: str) -> dict[str, dict[str, int]]:
            parts = splits.get(split, {}).items()
            return {name: {size: part.get(size, 0) for size in SIZES} for name, part in parts}

        languages = sizes("language")
        total = {size: sum(part[size] for part in languages.values()) for size in SIZES}
        total["nodes"] += self._degrees.packages
        sites = {kind: self._sums["sites", "", kind] for kind in SITES}
        cycles = set(self._cycles.tangle_of.values())
        return {
            **total,
            "packages": self._degrees.packages,
            "cycles": len(cycles),
            "files_in_cycles": sum(map(len, cycles)),
            **self._architecture(),
            "unknown_share": _share(sites["unknown"], sum(sites.values())),
            "references": sites,
            "roles": {
                role: {size: self._sums["role", role, size] for size in ("files", "nodes", "lines")}
                for role in ROLES
            },
            "languages": languages,
            "folders": sizes("folder"),
            "relations": {name: part["edges"] for name, part in splits.get("relation", {}).items()},
            "hubs": [{"id": id, "degree": degree} for id, degree in self._degrees.top(HUBS)],
        }

    def hot_spots(self, changes: Mapping[str, int]) -> list[dict[str, Any]]:
        """Return the production files with the highest product of changes and dependants."""
        ranked = sorted(
            (-score, path)
            for path, number in changes.items()
            if (score := number * self._dependants[path])
            and self._contributions.get(path, NOTHING).role == PRODUCTION
        )
        return [
            {"path": path, "changes": changes[path], "dependants": self._dependants[path]}
            for _, path in ranked[:HOT_SPOTS]
        ]

    def _architecture(self) -> dict[str, float]:
        def counted(name: str) -> int:
            return self._sums["count", "", name]

        pairs = {item[1:] for item in self._items if item[0] == "dependencies"}
        return {
            "routes": counted("routes"),
            "tables": sum(item[0] == "tables" for item in self._items),
            "folder_dependencies": len(pairs),
            "mutual_dependencies": sum(pair[::-1] in pairs for pair in pairs) // 2,
            "cross_folder_share": _share(counted("uses across folders"), counted("uses")),
            "violations": counted("violations"),
        }


def _share(part: int, whole: int) -> float:
    return round(part / (whole or 1), 4)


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
