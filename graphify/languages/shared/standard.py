"""The names that a language has built in, where they are too many to list in its rules."""

from __future__ import annotations

import os
from functools import cache


@cache
def standard_names(folder: str) -> frozenset[str]:
    """The words of a language's `names.txt`, whose first line says what they are."""
    path = os.path.join(os.path.dirname(os.path.dirname(__file__)), folder, "names.txt")
    with open(path, encoding="utf-8") as file:
        return frozenset(file.read().partition("\n")[2].split())
