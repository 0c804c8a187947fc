"""Communities, kept beside the store for as long as its state stays the same."""

from __future__ import annotations

import marshal
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from graphify.project import layout
from graphify.project.folder import fingerprint, read_file, replace_file, write_files
from graphify.query import communities as leiden
from graphify.query.communities import Community, Partition
from graphify.query.network import Network, load

if TYPE_CHECKING:
    from graphify.project.project import Project
    from graphify.query.given_names import GivenName
    from graphify.query.graph import Graph

_FILE = "communities"
#: In the output folder, since they were paid for and the store is disposable.
NAMES = layout.COMMUNITY_NAMES


class _Cache(NamedTuple):
    key: str
    resolution: float
    #: Name, cohesion, and the members between zero bytes: a look-up need not unpack those.
    rows: list[tuple[str, float, bytes]]


def partition(
    project: Project | None,
    graph: Graph,
    network: Network | None = None,
    resolution: float | None = None,
) -> Partition:
    """Return a graph's communities, by default at the resolution that was last used.

    Pass no project for a graph file or another revision, so that the work tree's stay cached.
    """
    cache, key = _read(project), _key(project, graph)
    if resolution is None:
        resolution = cache.resolution if cache else leiden.DEFAULT_RESOLUTION
    if key and cache and (cache.key, cache.resolution) == (key, resolution):
        kept = [
            Community(number, name, cohesion, members.decode().split("\0")[1:-1])
            for number, (name, cohesion, members) in enumerate(cache.rows)
        ]
        return Partition.of(kept, resolution)
    found = leiden.communities(network or load(graph), resolution)
    if project and (names := read_names(project)):
        from graphify.query.given_names import renamed

        found = renamed(found, names)
    if project and key and (path := project.caches.file(project.state_name(_FILE))):
        rows = [(each.name, each.cohesion, _packed(each.members)) for each in found.communities]
        with suppress(OSError):  # A full disk only costs time.
            content = marshal.dumps((key, resolution, rows))
            replace_file(path, content)
    return found


def known_communities(
    project: Project | None, graph: Graph, ids: Iterable[str]
) -> Mapping[str, tuple[int, str]]:
    """Return those that a graph file came with, or else `cached_communities`."""
    given: Mapping[str, tuple[int, str]] = getattr(graph, "communities", {})
    return given or cached_communities(project, graph, ids)


def cached_communities(
    project: Project | None, graph: Graph, ids: Iterable[str]
) -> dict[str, tuple[int, str]]:
    """Return id -> (community, its name) if `partition` has seen this very graph; else nothing."""
    cache = _read(project)
    if cache is None or cache.key != _key(project, graph):
        return {}
    found = {}
    for id in ids:
        wanted = _packed([id])
        for number, (name, _, members) in enumerate(cache.rows):
            if wanted in members:
                found[id] = (number, name)
                break
    return found


def cached_count(project: Project | None, graph: Graph) -> int:
    """Return how many communities `partition` has found in this very graph; else 0."""
    cache = _read(project)
    return len(cache.rows) if cache and cache.key == _key(project, graph) else 0


def read_names(project: Project) -> list[GivenName]:
    """Return the names that `label` has given; none if their file is damaged."""
    if not (content := read_file(project.out, NAMES)):
        return []
    import json

    from graphify.query.given_names import GivenName, clean

    try:
        found = [
            GivenName(clean(row["name"]), int(row["size"]), [*map(str, row["sample"])])
            for row in json.loads(content)
        ]
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return []
    return [given for given in found if given.name]


def write_names(project: Project, names: Iterable[GivenName]) -> None:
    import json

    rows = "\n,".join(json.dumps(given._asdict(), ensure_ascii=False) for given in names)
    write_files(project.out, {NAMES: f"[{rows}\n]\n".encode()})


def _packed(ids: list[str]) -> bytes:
    return "\0".join(("", *ids, "")).encode()


def _key(project: Project | None, graph: Graph) -> str:
    state = getattr(graph, "state", "")  # A graph file has none.
    names = fingerprint(project.out, NAMES) if project else ""
    return state and f"{leiden.REVISION} {state} {names}"


def _read(project: Project | None) -> _Cache | None:
    if project is None:
        return None
    caches, name = project.caches, project.state_name(_FILE)
    try:
        files = (file for file in (caches.file(name), caches.seed(name)) if file and file.exists())
        newest = max(files, key=lambda file: file.stat().st_mtime_ns)
        return _Cache(*marshal.loads(newest.read_bytes()))
    except (OSError, EOFError, ValueError, TypeError):
        return None
