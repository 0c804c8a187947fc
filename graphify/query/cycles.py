"""Files that import each other while they load."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from graphify.model import ids, kinds
from graphify.model.graph import AMBIGUOUS, IMPORTING, FileGraph
from graphify.query.network import Network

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
    found = ((file.path, imports_at_load(file, network.paths)) for file in network.files)
    return {path: imports for path, imports in found if imports}


def imports_at_load(file: FileGraph, paths: Mapping[str, str] | None = None) -> dict[str, int]:
    """Leave out imports for types alone, dynamic ones and those in functions: none runs at load."""
    routines = {node.id for node in file.nodes if node.kind in kinds.ROUTINES}
    imports: dict[str, int] = {}
    passing = _lines_of_submodules(file)
    for source, target, relation, score, context, lines in file.edges:
        if relation not in IMPORTING or relation == "dynamic_import" or score <= AMBIGUOUS:
            continue
        if context == "type_import" or source in routines:
            continue
        if relation == "imports_from" and lines and passing.issuperset(lines):
            continue
        path = paths[target] if paths else ids.split_id(target)[0]
        if path and path != file.path:
            line = min(lines, default=0)
            imports[path] = min(line, imports.get(path, line))
    return imports


def _lines_of_submodules(file: FileGraph) -> set[int]:
    """Return the lines that take whole modules from a package, and so need nothing that it runs."""
    modules: set[int] = set()
    symbols: set[int] = set()
    packages = {edge.target for edge in file.edges if edge.relation == "imports_from"}
    for edge in file.edges:
        if edge.relation == "imports":
            path, symbol = ids.split_id(edge.target)
            is_below = not symbol and any(
                path != package and path.startswith(package[: package.rfind("/") + 1])
                for package in packages
            )
            (modules if is_below else symbols).update(edge.lines)
    return modules - symbols


def import_cycles(network: Network) -> list[Cycle]:
    """Return one cycle for each strongly connected set of files, the largest set first."""
    imports = load_time_imports(network)
    cycles = []
    for component in strong_components(imports):
        loop = _shortest_loop(imports, component)
        steps = zip(loop, (*loop[1:], loop[0]), strict=True)
        cycles.append(Cycle(tuple(sorted(component)), loop, tuple(imports[a][b] for a, b in steps)))
    return sorted(cycles, key=lambda cycle: (-len(cycle.files), cycle.files))


def strong_components(imports: Mapping[str, Iterable[str]]) -> Iterator[set[str]]:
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
        component, frontier = set(), {start} & seen
        while frontier:
            seen -= frontier
            component |= frontier
            frontier = {other for path in frontier for other in importers[path] if other in seen}
        if len(component) > 1:
            yield component


def _shortest_loop(imports: Imports, component: set[str]) -> tuple[str, ...]:
    """Search from each file in turn, and then drop it: no shorter loop can pass through it.

    Files that nothing else imports go with it, so one search does for a long ring.
    """
    left, best = set(component), (*component, "")
    importers = Counter(target for path in component for target in imports[path])
    for start in sorted(component):
        if start not in left or len(best) == 2:
            continue
        best = _loop_through(start, imports, left, len(best) - 1) or best
        left.remove(start)
        dropped = [start]
        for path in dropped:
            for target in imports[path]:
                importers[target] -= 1
                if target in left and not importers[target]:
                    left.remove(target)
                    dropped.append(target)
    return best


def _loop_through(start: str, imports: Imports, files: set[str], longest: int) -> tuple[str, ...]:
    """Return a shortest loop from `start` among these files, or () if all are too long."""
    reached_from, level = {start: ""}, [start]
    for _ in range(longest):
        following = []
        for path in level:
            if start in imports[path]:
                loop = [path]
                while loop[-1] != start:
                    loop.append(reached_from[loop[-1]])
                return tuple(reversed(loop))
            fresh = sorted(p for p in imports[path] if p in files and p not in reached_from)
            reached_from.update(dict.fromkeys(fresh, path))
            following += fresh
        if not (level := following):
            break
    return ()
