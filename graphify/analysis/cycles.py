"""Files that import each other while they load."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from graphify.analysis.network import Network
from graphify.model import kinds
from graphify.model.graph import AMBIGUOUS, IMPORTING

#: Importing file -> imported file -> the line of the first such import, or 0.
Imports = dict[str, dict[str, int]]


class Cycle(NamedTuple):
    #: Sorted paths, each of which reaches every other.
    files: tuple[str, ...]
    #: A shortest loop among them: each imports the next, and the last the first.
    loop: tuple[str, ...]
    #: The line of each of the loop's imports; 0 where the graph has no lines.
    lines: tuple[int, ...]


def load_time_imports(network: Network) -> Imports:
    """Leave out imports for types alone, dynamic ones and those in functions: none runs at load."""
    imports: Imports = defaultdict(dict)
    for file in network.files:
        for source, target, relation, score, context, lines in file.edges:
            if relation not in IMPORTING or relation == "dynamic_import" or score <= AMBIGUOUS:
                continue
            if context == "type_import" or network.nodes[source].kind in kinds.ROUTINES:
                continue
            if (path := network.paths[target]) and path != file.path:
                line = min(lines, default=0)
                imports[file.path][path] = min(line, imports[file.path].get(path, line))
    return dict(imports)


def import_cycles(network: Network) -> list[Cycle]:
    """Return each tangle of files once, the largest first. One can hold millions of loops."""
    imports = load_time_imports(network)
    cycles = []
    for tangle in _tangles(imports):
        loop = _shortest_loop(imports, tangle)
        steps = zip(loop, (*loop[1:], loop[0]), strict=True)
        cycles.append(Cycle(tuple(sorted(tangle)), loop, tuple(imports[a][b] for a, b in steps)))
    return sorted(cycles, key=lambda cycle: (-len(cycle.files), cycle.files))


def _tangles(imports: Imports) -> Iterator[set[str]]:
    """Yield the strongly connected components of several files, by Kosaraju's two passes.

    networkx has this, but takes longer to import than the whole report takes to compute.
    """
    finished, seen = [], set()
    stack = [("", iter(imports))]
    while stack:
        following = next((path for path in stack[-1][1] if path not in seen), None)
        if following is None:
            finished.append(stack.pop()[0])
        else:
            seen.add(following)
            stack.append((following, iter(imports.get(following, ()))))
    importers = defaultdict(set)
    for path, targets in imports.items():
        for target in targets:
            importers[target].add(path)
    for start in reversed(finished):
        tangle, frontier = set(), {start} & seen
        while frontier:
            seen -= frontier
            tangle |= frontier
            frontier = {other for path in frontier for other in importers[path] if other in seen}
        if len(tangle) > 1:
            yield tangle


def _shortest_loop(imports: Imports, tangle: set[str]) -> tuple[str, ...]:
    best: tuple[str, ...] = ()
    for start in sorted(tangle):
        queue: deque[tuple[str, ...]] = deque([(start,)])
        seen = {start}
        while queue and not (best and len(queue[0]) >= len(best)):
            way = queue.popleft()
            if start in imports[way[-1]]:
                best = way
            fresh = sorted(imports[way[-1]].keys() & tangle - seen)
            seen.update(fresh)
            queue.extend((*way, path) for path in fresh)
        if len(best) == 2:
            break
    return best
