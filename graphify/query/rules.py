"""Which edges are dependencies, and which of them break a `forbid` rule."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from graphify.model import ids
from graphify.model.graph import AMBIGUOUS, OWNERSHIP, Edge
from graphify.model.settings import Rule
from graphify.snapshot.patterns import Matcher, parse


def violation_test(rule: Rule) -> Callable[[str, Edge], bool]:
    """Return a test of whether an edge, given with the path of its file, breaks a rule."""
    is_source, is_target = selector(rule.source), selector(rule.target)

    def breaks(path: str, edge: Edge) -> bool:
        target = place_of(edge.target)
        if not (is_dependency(edge) and target != path and is_source(path) and is_target(target)):
            return False
        # `core -> *` keeps core from all the rest, and not from itself.
        return not (is_source(target) and is_target(path))

    return breaks


def selector(glob: str) -> Callable[[str], bool]:
    """Match as .gitignore does: a folder stands for all that is in it."""
    matcher, outside = (
        Matcher(parse([glob.removeprefix(".") if glob[:2] == "./" else glob])),
        ids.is_external(glob),
    )

    @cache
    def selects(place: str) -> bool:
        folders = (place[: at + 1] for at, letter in enumerate(place) if letter == "/")
        return ids.is_external(place) == outside and any(map(matcher.ignores, (place, *folders)))

    return selects


def place_of(id: str) -> str:
    """Return a node's path, or a package's id."""
    return ids.split_id(id)[0] or id


def is_dependency(edge: Edge) -> bool:
    return edge.relation not in OWNERSHIP and edge.score > AMBIGUOUS
