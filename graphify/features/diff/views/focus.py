"""Which parts of a diff are worth a person's attention, and which go without saying."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from graphify.features.diff.comparison import Diff, Pair
from graphify.features.diff.walk import Reached
from graphify.model import ids, kinds
from graphify.model.graph import Node
from graphify.query.matching import owner_id

#: Makes a name from the source safe, and sets it apart from the prose.
Quote = Callable[[str], str]

_LONGEST_NAME = 300


def cut(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"


def edits(diff: Diff) -> dict[str, list[Node]]:
    """Return the symbols to name, by verb. A changed function stands for those in its body."""
    told = told_by_fields(diff)
    found = {
        "changed": [pair.new for pair in diff.changed if pair.new.id not in told],
        "added": _outermost(diff.added),
        "removed": _outermost(diff.removed),
    }
    hosts = {n.id for pair in diff.changed for n in pair[:2] if n.kind in kinds.ROUTINES}
    return {verb: [n for n in nodes if owner_id(n) not in hosts] for verb, nodes in found.items()}


def told_by_fields(diff: Diff) -> set[str]:
    """Return the types whose header is as it was, and that have an edited field to name instead."""
    moves = {pair.old.id: pair.new.id for pair in diff.moved}
    pairs = (*diff.changed, *own_moves(diff.moved))
    edited = (*diff.added, *diff.removed, *(node for pair in pairs for node in pair[:2]))
    owners = {owner_id(node) for node in edited if node.kind == "field"}
    bodies = {p.new.id for p in diff.changed if p.edit == "body" and p.new.kind in kinds.CONTAINERS}
    return bodies & {moves.get(id, id) for id in owners}


def retouched(diff: Diff) -> set[str]:
    """Return the classes whose fields or documentation changed, which few of their users feel."""
    return {new.id for _, new, edit in diff.changed if edit == "body" and new.kind in kinds.CLASSES}


def dependants(diff: Diff) -> list[Reached]:
    """Return those in code: the direct ones first, then those in the closest folders."""

    def distance(each: Reached) -> tuple[int, int]:
        own, other = (ids.split_id(id)[0].split("/") for id in (each.node.id, each.origin))
        return each.depth, -sum(own[:n] == other[:n] for n in range(1, len(own) + 1))

    return sorted((e for e in diff.impact.affected if is_code(diff, e.node)), key=distance)


def is_code(diff: Diff, node: Node) -> bool:
    """Whether a node is neither of a test nor of a document."""
    return node.file_type == "code" and node.id not in diff.test_code


def is_product(diff: Diff, node: Node) -> bool:
    return node.kind != "file" and is_code(diff, node)


def _outermost(nodes: Iterable[Node]) -> list[Node]:
    """Return the symbols that none of the others holds, with types and functions first."""
    symbols = {node.id: node for node in nodes if node.kind != "file"}
    found = (node for node in symbols.values() if owner_id(node) not in symbols)
    return sorted(found, key=lambda node: node.kind in kinds.VARIABLES)


def is_rename(old: str, new: str) -> bool:
    """Whether two ids differ in the symbol's own name alone, or in the file's."""
    separator = "." if ids.SEPARATOR in old else "/"
    before, after = (id.replace(ids.SEPARATOR, "::.").rpartition(separator) for id in (old, new))
    return before[0] == after[0]


def own_moves(moved: Sequence[Pair]) -> Iterator[Pair]:
    """Leave out what merely went along with its file or its class."""
    moves = {pair.old.id: pair.new.id for pair in moved}
    for pair in moved:
        if pair.old.name != pair.new.name or moves.get(owner_id(pair.old)) != owner_id(pair.new):
            yield pair
