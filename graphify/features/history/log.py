"""The commits in which a symbol, or a dependency between two, appeared, moved and went away."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import cache
from typing import NamedTuple

from graphify.features.history.commits import Commits, last_change
from graphify.model import ids
from graphify.model.errors import UsageError
from graphify.model.graph import OWNERSHIP
from graphify.project.project import Effort, Project
from graphify.query.graph import Graph
from graphify.query.names import NoMatch, resolve
from graphify.snapshot.timeline import Commit, is_shallow_boundary

APPEARED, MOVED, RENAMED, REMOVED = "appeared", "moved", "renamed", "removed"


class Event(NamedTuple):
    commit: Commit
    change: str
    #: The symbol's id, or those of a dependency's two ends; empty where there was none.
    before: tuple[str, ...]
    after: tuple[str, ...]
    #: The relations that make up a dependency.
    relations: tuple[str, ...] = ()


class Log(NamedTuple):
    #: The last ids of the symbol, or of the dependency's two ends.
    subject: tuple[str, ...]
    #: Newest first.
    events: list[Event]
    #: Whether a shallow clone lacks older commits.
    cut_off: bool


class _Step(NamedTuple):
    """A commit that changed a symbol's id, which is "" while it does not exist."""

    at: int
    before: str
    after: str


def log(project: Project, names: list[str], rev: str, effort: Effort | None = None) -> Log:
    """Follow one name, or the dependency of a first on a second."""
    with closing(Commits(project, rev, effort or Effort())) as commits:
        subject = tuple(_latest_id(commits, _find(commits, name)) for name in names)
        if ids.is_external(subject[0]):
            raise UsageError(
                f"{subject[0]} is an outside package. Name a file or a symbol before it, "
                "to see when that came to depend on it."
            )
        changes = [list(_id_changes(commits, id)) for id in subject]
        if len(changes) == 2:
            events = list(_dependency(commits, *changes))
        else:
            events = [_event(commits.line[at], [old], [new]) for at, old, new in changes[0]]
        return Log(subject, events, is_shallow_boundary(project.repository(), commits.line[0]))


def _find(commits: Commits, name: str) -> str:
    """Resolve a name in the last commit, or else just before the last change that mentions it."""
    try:
        return resolve(commits.graph(commits.tip), name).id
    except NoMatch as error:
        path, separator, _ = name.partition(ids.SEPARATOR)
        word = "".join(re.findall(r"[\w$]+", name)[-1:])
        by_path = [] if path.startswith(("/", "..")) or separator else commits.mentions([], [path])
        for at in (by_path or commits.mentions([word], [])) if word else ():
            before = commits.containing(word, commits.changed(at)[0])
            with suppress(NoMatch):
                return resolve(commits.partial_graph(before), name).id
        raise error


def _presence(commits: Commits, id: str) -> tuple[Callable[[int], bool], list[int]]:
    """Return a test of whether a commit has the node, and the commits likely to change that."""
    path, qualified = ids.split_id(id)

    @cache
    def exists(at: int) -> bool:
        blobs = commits.blobs(at, [path])
        return bool(blobs and (not qualified or commits.partial_graph(blobs).node(id)))

    return exists, commits.mentions([_name(id)] if qualified else [], [path])


def _latest_id(commits: Commits, id: str) -> str:
    """Follow an old name forwards, to what it is called now or was when it went away."""
    reached = 0
    while not ids.is_external(id):
        exists, hints = _presence(commits, id)
        at = 0 if exists(commits.tip) else last_change(exists, commits.tip, hints) or 0
        if at <= reached or not (new := commits.moves(at).get(id)):
            break
        id, reached = new, at
    return id


def _id_changes(commits: Commits, id: str) -> Iterator[_Step]:
    """Follow a symbol backwards from the last commit."""
    if ids.is_external(id):
        yield _Step(0, "", id)
        return
    end, (exists, hints) = commits.tip, _presence(commits, id)
    while end >= 0 and (at := last_change(exists, end, hints)) is not None:
        moves = commits.moves(at)
        if exists(at):
            old = next((old for old, new in moves.items() if new == id), "")
            yield _Step(at, old, id)
            if old:
                id, (exists, hints) = old, _presence(commits, old)
        elif id in moves and end < commits.tip:
            return  # What had this name before is another thing, which changes on elsewhere.
        else:
            yield _Step(at, id, "")
        end = at - 1


def _dependency(commits: Commits, source: list[_Step], target: list[_Step]) -> Iterator[Event]:
    def ends(at: int) -> list[str]:
        return [next((s.after for s in steps if s.at <= at), "") for steps in (source, target)]

    @cache
    def relations(at: int) -> tuple[str, ...]:
        return _relations(commits.graph(at), *ends(at)) if all(ends(at)) else ()

    steps = {step.at for step in (*source, *target)}
    words = sorted({_name(step.after) for step in target if step.after})
    paths = sorted({ids.split_id(step.after)[0] for step in source if step.after})
    hints = steps.union(commits.mentions(words, paths))
    changes, end = set(steps), commits.tip
    while end >= 0 and (at := last_change(lambda n: bool(relations(n)), end, hints)) is not None:
        changes.add(at)
        end = at - 1
    for at in sorted(changes, reverse=True):
        old, new = (ends(n) if relations(n) else [] for n in (at - 1, at))
        if old != new:
            found = relations(at) or relations(at - 1)
            yield _event(commits.line[at], old, new)._replace(relations=found)


def _relations(graph: Graph, source: str, target: str) -> tuple[str, ...]:
    """Return how one node or its members use another or its members."""
    files = graph.graphs([ids.split_id(source)[0]])
    inside = [node.id for file in files for node in file.nodes if _within(node.id, source)]
    found = {edge.relation for _, edge in graph.outgoing(inside) if _within(edge.target, target)}
    return tuple(sorted(found - OWNERSHIP))


def _within(id: str, owner: str) -> bool:
    is_symbol = ids.SEPARATOR in owner
    return id == owner or id.startswith(owner + ("." if is_symbol else ids.SEPARATOR))


def _name(id: str) -> str:
    """Return the word by which source code is likely to name a node."""
    path, qualified = ids.split_id(id)
    if qualified:
        return qualified.rpartition(".")[2].partition("~")[0]
    return path.rpartition("/")[2].rpartition(".")[0] or path


def _event(commit: Commit, old: list[str], new: list[str]) -> Event:
    before, after = tuple(filter(None, old)), tuple(filter(None, new))
    if not (before and after):
        return Event(commit, APPEARED if after else REMOVED, before, after)
    renamed = [*map(_name, before)] != [*map(_name, after)]
    return Event(commit, RENAMED if renamed else MOVED, before, after)
