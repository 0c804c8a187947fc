"""The receivers that a bare name may be a member of."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.languages.rules import Linker
from graphify.languages.values import AS_TYPE, Values
from graphify.model import expressions as ex


def receivers_around(linker: Linker, path: str, scope: str) -> Iterator[Values]:
    """`this` of each class around a scope, innermost first."""
    while scope:
        if found := linker.evaluate(path, ex.self_(scope), AS_TYPE):
            yield found
        scope = scope.rpartition(".")[0]
