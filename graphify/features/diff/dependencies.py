"""Dependencies that a change brings in: between folders, on packages, in a circle, or forbidden."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from graphify.features.diff.sides import Side, Sides, key
from graphify.model import ids
from graphify.model.graph import Edge
from graphify.model.settings import Rule, Settings, unknown_keys
from graphify.query.cycles import Cycle, imports_at_load
from graphify.query.graph import Graph
from graphify.query.network import folder_of
from graphify.query.rules import is_dependency, place_of, selector, violation_test

_Imports = Callable[[str], dict[str, int]]


class Use(NamedTuple):
    #: The file that holds the edge's lines.
    path: str
    edge: Edge


class Dependency(NamedTuple):
    #: A folder; "" for the top one, and for the project as a whole where the target is a package.
    source: str
    #: A folder, or an outside package's id.
    target: str
    uses: list[Use]


class Forbidden(NamedTuple):
    rule: Rule
    use: Use


class IneffectiveRule(NamedTuple):
    #: Its line in the settings, and the key or the glob that is at fault.
    line: str
    part: str
    fault: str
    #: What probably belongs in the part's place, or "".
    meant: str = ""


def between_folders(sides: Sides, added: Iterable[Use]) -> list[Dependency]:
    """Return the pairs of folders that no edge of the base joined. Tests may use anything."""
    found: dict[tuple[str, str], list[Use]] = defaultdict(list)
    for use in added:
        target = place_of(use.edge.target)
        if is_dependency(use.edge) and not ids.is_external(target):
            is_code = not any(sides.head.node(id).is_prose for id in (use.path, use.edge.source))
            if is_code and folder_of(use.path) != folder_of(target):
                found[folder_of(use.path), folder_of(target)].append(use)
    sources = {source for source, _ in found}
    for path in _base_files(sides):
        if not found:
            break
        if (folder := folder_of(sides.now(path))) in sources:
            for edge in filter(is_dependency, sides.base.file(path).edges):
                if not ids.is_external(edge.target):
                    found.pop((folder, folder_of(place_of(edge.target))), None)
                    found.pop((folder, folder_of(sides.now(place_of(edge.target)))), None)
            sources = {source for source, _ in found}
    return [Dependency(*pair, uses) for pair, uses in sorted(found.items())]


def _base_files(sides: Sides) -> Iterator[str]:
    """The changed files come first: they are at hand, and usually had the dependency already."""
    changed = sides.base.files
    yield from changed
    yield from (f.path for f in sides.base.graph.files() if f.edges and f.path not in changed)


def packages(sides: Sides) -> tuple[list[Dependency], list[str]]:
    """Return the outside packages that the project did not use before, and those it dropped."""
    before, after = set(sides.base.graph.externals()), set(sides.head.graph.externals())
    new = [
        Dependency("", id, [Use(*use) for use in sides.head.edges if use[1].target == id])
        for id in sorted(after - before)
    ]
    return new, sorted(before - after)


def forbidden(sides: Sides, rules: Sequence[Rule]) -> list[Forbidden]:
    """Return the edges that break a rule and did not before, be they new or moved under it."""
    found = []
    for rule in rules:
        breaks = violation_test(rule)
        old = {sides.key_now(edge) for path, edge in sides.base.edges if breaks(path, edge)}
        found += [
            Forbidden(rule, Use(path, edge))
            for path, edge in sides.head.edges
            if breaks(path, edge) and key(edge) not in old
            # A model's opinion must not fail a build.
            if not sides.head.node(edge.source).is_modelled
        ]
    return found


def ineffective_rules(head: Graph, settings: Settings) -> list[IneffectiveRule]:
    """Return the rules that no edge could break, and which so would pass any change."""
    found = [
        IneffectiveRule(f"{key}={value}", key, "is an unknown key", meant)
        for key, meant in unknown_keys(settings).items()
        if meant == "forbid"
        for value in settings.values[key]
    ]
    paths = [file.path for file in head.files()] if settings.forbid else []
    for rule in settings.forbid:
        line = f"forbid={rule}"
        for glob in dict.fromkeys(rule):
            if glob != rule.source and ids.is_external(glob):
                if meant := _meant_package(glob, head.externals()):
                    found.append(IneffectiveRule(line, glob, "matches no package", meant))
            elif not any(map(selector(glob), paths)):
                found.append(IneffectiveRule(line, glob, "matches no file"))
    return found


def _meant_package(glob: str, used: Iterable[str]) -> str:
    """A forbidden package is rightly absent, so only an id that misses a used one is a mistake."""
    used = sorted(used)
    if any(map(selector(glob), used)):
        return ""
    ecosystem = glob.partition("/")[0] + "/"
    if any(id.startswith(ecosystem) for id in used):
        return next((id for id in used if _loosely(id) == _loosely(glob)), "")
    name = _loosely(glob.partition("/")[2] or glob.partition(":")[2])
    return next((id for id in used if _loosely(id.partition("/")[2]) == name), "")


def _loosely(name: str) -> str:
    return name.lower().replace("_", "-")


def new_cycles(sides: Sides) -> list[Cycle]:
    """Return a shortest loop for each new import that ties files together which were not yet.

    One more import within a tangle is no news, and would be reported on most changes to it.
    """
    before, after = _imports(sides.base), _imports(sides.head)
    found: dict[tuple[str, ...], Cycle] = {}
    for path in sides.head.files:
        old = sides.then(path)
        for target in sorted(after(path).keys() - map(sides.now, before(old))):
            if not (back := _way(after, target, path)):
                continue
            if _way(before, old, sides.then(target)) and _way(before, sides.then(target), old):
                continue
            loop = (path, *back[:-1])
            lines = tuple(after(a)[b] for a, b in zip(loop, back, strict=True))
            found.setdefault(tuple(sorted(loop)), Cycle(tuple(sorted(loop)), loop, lines))
    return [found[files] for files in sorted(found)]


def _imports(side: Side) -> _Imports:
    return cache(lambda path: imports_at_load(side.file(path)))


def _way(imports: _Imports, start: str, end: str) -> tuple[str, ...]:
    """Return a shortest chain of imports, with both ends; () if there is none."""
    queue: deque[tuple[str, ...]] = deque([(start,)])
    seen = {start}
    while queue:
        way = queue.popleft()
        fresh = sorted(imports(way[-1]).keys() - seen)
        if end in fresh:
            return (*way, end)
        seen.update(fresh)
        queue.extend((*way, path) for path in fresh)
    return ()
