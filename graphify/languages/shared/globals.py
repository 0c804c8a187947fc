"""Names that bind across a whole project, or a whole module of it, with no import of a file."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from posixpath import commonpath
from typing import Any

from graphify.languages.rules import Linker
from graphify.languages.values import Values, alternatives
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS
from graphify.model.roles import is_test

#: A name that more files than this declare is unknown, not ambiguous.
MAX_CANDIDATES = 6


def top_level(
    space: str,
    path: str,
    interface: Interface,
    kinds: Collection[str] | None = None,
    spell: Callable[[str], str] = str,
) -> Iterator[tuple[Key, Any]]:
    """Rows for `Rules.publish`: a file's outermost nodes, but not those flagged `private`."""
    for key, declarations in interface.items():
        for d in declarations:
            wanted = (kinds is None or d.kind in kinds) and "private" not in d.flags
            if d.node and wanted and not d.owner and key[0] not in "#.":
                yield (space, spell(key)), (path, key)


def find(linker: Linker, path: str, space: str, name: str, want: int) -> Values:
    """What was published under a name as (path, key). The asking file's own hides the others."""
    places = linker.rows(space, name)
    places = tuple(place for place in places if place[0] == path) or places
    if len(places) > MAX_CANDIDATES:
        return ()
    found = (linker.declared(home, key, want) for home, key in places)
    return alternatives(filter(None, found), AMBIGUOUS)


def nearest(path: str, others: Collection[str]) -> set[str]:
    """The files that share the most folders with one. For other code, those of tests come last."""
    in_test = is_test(path)
    ranks = {o: (in_test or not is_test(o), len(commonpath([path, o]))) for o in others}
    best = max(ranks.values(), default=None)
    return {other for other in others if ranks[other] == best}
