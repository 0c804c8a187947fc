"""The name patterns that tsconfig's `paths` and a package's `exports` and `imports` share."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

#: A package's name -> the folders whose package.json has it.
PACKAGES = ":javascript:packages"
#: A package's name, and a path in it.
PACKAGE = re.compile(r"((?:@[\w.-]+/)?\w[\w.-]*)(?:/(.*))?")


def best_match(
    patterns: Iterable[tuple[str, tuple[T, ...]]], name: str
) -> tuple[str, tuple[T, ...], str]:
    """(pattern, its targets, what `*` stands for). An equal name wins, then the longest start."""
    best: tuple[str, tuple[T, ...], str] = ("", (), "")
    longest = (-1, -1)
    for pattern, targets in patterns:
        if pattern == name:
            return pattern, targets, ""
        start, star, end = pattern.partition("*")
        rest = name[len(start) :]
        fits = star and name.startswith(start) and rest.endswith(end)
        if fits and (len(start), len(end)) > longest:
            best, longest = (pattern, targets, rest.removesuffix(end)), (len(start), len(end))
    return best
