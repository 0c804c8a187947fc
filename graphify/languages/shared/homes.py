"""Choosing among the files that declare one module, where no path says which is meant."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq
from typing import Any

from graphify.languages.shared.globals import MAX_CANDIDATES
from graphify.languages.values import Values, alternatives
from graphify.model.graph import AMBIGUOUS


def nearest(path: str, rows: Sequence[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Of rows that start with a path, those that share the most folders with `path`."""
    parts = path.split("/")
    shared = [sum(takewhile(bool, map(eq, parts, row[0].split("/")))) for row in rows]
    most = max(shared, default=0)
    return [row for row, count in zip(rows, shared, strict=True) if count == most]


def below(folder: str, paths: Sequence[str]) -> Sequence[str]:
    """Those of some sorted paths that lie below a folder, without going through the others."""
    if not folder:
        return paths
    return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]  # "/" + 1


def one_of(options: Iterable[Values]) -> Values:
    """Join what several places give. The project's own hide outside ones, and many are unknown."""
    found = [values for values in options if values]
    own = [values for values in found if not values[0].symbol.outside]
    joined = alternatives(own or found[:1], AMBIGUOUS)
    return joined if len(joined) <= MAX_CANDIDATES else ()


def first_of(options: Iterable[Values]) -> Values:
    """The first that is the project's. An outside module seems to have every name, so it waits."""
    outside: Values = ()
    for values in options:
        if values and not values[0].symbol.outside:
            return values
        outside = outside or values
    return outside
