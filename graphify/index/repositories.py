"""Makes one graph of several repositories, and links each to the packages of the others.

Each keeps its own edges, with its name before every path. Its references are then linked once
more, by the languages' own rules, in a tree that holds all the repositories. Of what that gives,
only requests, and edges into a repository that it imports from, are added: a shared name alone
joins nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from graphify.frameworks import signs
from graphify.index.linking import MAX_ROUNDS, ProjectView
from graphify.languages.packages import names as packages
from graphify.languages.registry import LANGUAGES, language_of
from graphify.link import Linker, publish
from graphify.link.references import Linked
from graphify.model import ids
from graphify.model.facts import Key
from graphify.model.graph import AMBIGUOUS, IMPORTING, REQUESTS, STRONG, Edge, FileGraph
from graphify.model.roles import is_test
from graphify.store import PackedFacts
from graphify.store.packing import unpack_interface

Rows = dict[Key, set[Any]]


class Member(NamedTuple):
    name: str
    files: list[FileGraph]
    #: Path -> language, for every file. This and `facts` are empty for a bare graph.json.
    languages: Mapping[str, str]
    facts: Mapping[str, PackedFacts]


def merge(members: Sequence[Member]) -> list[FileGraph]:
    """Return all files by path. The members' order does not matter."""
    files = {
        graph.path: graph
        for member in members
        for graph in (_prefixed(member.name, file) for file in member.files)
    }
    crossing = _crossing(members, files) if sum(bool(m.facts) for m in members) > 1 else {}
    providers = _providers(files.values())
    return [_joined(files[path], crossing.get(path, []), providers) for path in sorted(files)]


def repository_of(id: str) -> str:
    """The member that an id of a merged graph belongs to; "" for an outside package."""
    return "" if ids.is_external(id) else id.partition("/")[0]


def _prefixed(name: str, file: FileGraph) -> FileGraph:
    def moved(id: str) -> str:
        return id if ids.is_external(id) else f"{name}/{id}"

    nodes = [node._replace(id=moved(node.id)) for node in file.nodes]
    edges = [Edge(moved(edge.source), moved(edge.target), *edge[2:]) for edge in file.edges]
    return FileGraph(f"{name}/{file.path}", nodes, edges, [], 0)


def _crossing(members: Sequence[Member], files: Mapping[str, FileGraph]) -> dict[str, list[Edge]]:
    """Path -> its edges into the repositories that its own imports from."""
    languages = {f"{m.name}/{path}": kind for m in members for path, kind in m.languages.items()}
    facts = {f"{m.name}/{path}": packed for m in members for path, packed in m.facts.items()}
    code = [p for p in sorted(facts.keys() & files.keys()) if not files[p].nodes[0].is_prose]
    rows = _published(languages, facts)
    requests = _requests(languages, facts, rows, code)
    linker = Linker(_view(languages, facts, rows))
    nodes = {node.id for file in files.values() for node in file.nodes}
    found: dict[str, list[Edge]] = {}

    def link(path: str) -> list[Edge]:
        own = repository_of(path)
        found[path] = [
            edge._replace(score=min(edge.score, STRONG))
            for edge in linker.link(path, facts[path].for_linking())[0].edges
            if repository_of(edge.source) == own != repository_of(edge.target)
            and edge.score > AMBIGUOUS
            and edge.source in nodes
            and edge.target in nodes
            and not is_test(ids.split_id(edge.target)[0].partition("/")[2])
        ]
        return found[path]

    imported: dict[str, set[str]] = defaultdict(set)
    for path in code:
        outward = _import_lines(edge for edge in files[path].edges if ids.is_external(edge.target))
        for edge in link(path) if outward else ():
            if outward & _import_lines([edge]):
                imported[repository_of(path)].add(repository_of(edge.target))
    for path in code:
        if path not in found and repository_of(path) in imported:
            link(path)
    crossing = {
        path: [edge for edge in edges if nodes.issuperset(edge[:2])]
        for path, edges in requests.items()
    }
    for path, edges in found.items():
        targets = imported[repository_of(path)]
        crossing.setdefault(path, []).extend(e for e in edges if repository_of(e.target) in targets)
    return crossing


def _requests(
    languages: Mapping[str, str], facts: Mapping[str, PackedFacts], rows: Rows, code: list[str]
) -> dict[str, list[Edge]]:
    """Path -> its requests that another repository answers. Adds the derived rows to `rows`."""
    paths = [p for p in code if rows.get((signs.IN_USE, signs.folder_of(LANGUAGES[languages[p]])))]
    linked: dict[str, Linked] = {}
    derived: Rows = {}
    for _ in range(MAX_ROUNDS):
        linker = Linker(_view(languages, facts, {**rows, **derived}))
        linked.update((path, linker.link(path, facts[path].for_linking())) for path in paths)
        before, derived = derived, defaultdict(set)
        for key, value in (row for each in linked.values() for row in each.rows):
            derived[key].add(value)
        changed = {key for key in {*before, *derived} if before.get(key) != derived.get(key)}
        paths = [path for path, each in linked.items() if not changed.isdisjoint(each.reads)]
    rows.update(derived)
    return {
        path: [
            edge
            for edge in each.graph.edges
            if edge.relation == REQUESTS and repository_of(edge.target) != repository_of(path)
        ]
        for path, each in linked.items()
    }


def _published(languages: Mapping[str, str], facts: Mapping[str, PackedFacts]) -> Rows:
    rows: Rows = defaultdict(set, {packages.MERGED: {""}})
    for path, packed in facts.items():
        language = LANGUAGES[languages[path]]
        for key, value in publish(path, language, unpack_interface(packed.interface)):
            rows[key].add(value)
    return rows


def _view(
    languages: Mapping[str, str], facts: Mapping[str, PackedFacts], rows: Rows
) -> ProjectView:
    return ProjectView(
        languages.get,
        lambda path: facts[path].interface if path in facts else None,
        lambda key: tuple(sorted(rows.get(key, ()), key=lambda v: (not isinstance(v, str), v))),
    )


def _import_lines(edges: Iterable[Edge]) -> set[int]:
    return {line for edge in edges if edge.relation in IMPORTING for line in edge.lines}


def _providers(files: Iterable[FileGraph]) -> dict[str, list[str]]:
    """The id that others know a package by -> the nodes of the packages of that name."""
    found: dict[str, list[str]] = defaultdict(list)
    for file in files:
        language = language_of(file.path)
        ecosystem = packages.ECOSYSTEMS.get(language.name if language else "")
        if ecosystem and not is_test(file.path.partition("/")[2]):
            named = [(node.name, node.id) for node in file.nodes if node.kind == "package"]
            if file.path.endswith(".csproj") and not named:
                named = [(file.nodes[0].name.removesuffix(".csproj"), file.path)]
            for name, id in named:
                found[ids.external_id(f"{ecosystem}/{packages.normal(ecosystem, name)}")].append(id)
    return found


def _joined(file: FileGraph, crossing: list[Edge], providers: Mapping[str, list[str]]) -> FileGraph:
    edges: dict[tuple[str, str, str], Edge] = {}
    for edge in (*crossing, *_remaining(file, _import_lines(crossing), providers)):
        edges.setdefault(edge[:3], edge)
    return file._replace(edges=sorted(edges.values()))


def _remaining(
    file: FileGraph, settled: set[int], providers: Mapping[str, list[str]]
) -> Iterator[Edge]:
    """A file's edges, with those to a package led to the member that provides it."""
    own = repository_of(file.path)
    for edge in file.edges:
        if not ids.is_external(edge.target):
            yield edge
            continue
        targets = [id for id in providers.get(edge.target, ()) if repository_of(id) != own]
        if edge.relation in IMPORTING and edge.lines and settled.issuperset(edge.lines):
            continue
        if not targets:
            yield edge
        for id in targets:
            yield edge._replace(target=id, score=STRONG if len(targets) == 1 else AMBIGUOUS)
