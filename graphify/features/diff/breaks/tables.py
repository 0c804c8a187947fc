"""A model that maps a table or a column which the schema lacks."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.features.diff.breaks.findings import NONEXISTENT, REMOVED, Finding
from graphify.features.diff.sides import Side, Sides
from graphify.model import ids
from graphify.model.graph import AMBIGUOUS, MAPPED, MISSING_MEMBER, Edge, FileGraph

_UNREAD = "a migration of this change may add it in a way that was not read"


def unmapped(sides: Sides) -> Iterator[Finding]:
    for file in sides.head.files.values():
        old = sides.base.file(sides.then(file.path))
        before = {sides.now(model): edge for model, edge in _tables(sides.base, old).items()}
        for model, edge in _tables(sides.head, file).items():
            if model in before:
                yield from _columns(sides, file, old, before[model], edge)


def _columns(
    sides: Sides, file: FileGraph, old: FileGraph, before: Edge, now: Edge
) -> Iterator[Finding]:
    table, former = sides.head.node(now.target), sides.base.node(before.target)
    home, former_home = (ids.split_id(node.id)[0] for node in (table, former))
    if home == file.path != former_home != old.path and sides.head.find(former_home):
        # The model is all that is left to define its table.
        use = (file.path, now.lines, now.source)
        if table.name.lower() == former.name.lower():
            yield Finding(*use, former.id, table.name, now.relation, REMOVED)
        elif sides.head.find(former.id) and not _has_migration(sides, former_home):
            yield Finding(*use, "", table.name, now.relation, NONEXISTENT, detail="does not exist")
    known = {miss.name for miss in old.unresolved if miss.source == before.source}
    for miss in file.unresolved:
        owner, _, column = miss.name.partition(".")
        is_column = (miss.reason, owner) == (MISSING_MEMBER, table.name.lower())
        if is_column and miss.source == now.source and miss.name not in known:
            existed = any(
                edge.context == MAPPED and edge.target.lower().endswith(f".{column.lower()}")
                for edge in old.edges
                if edge.source == before.source
            )
            doubt = _UNREAD if not existed and _has_migration(sides, home) else ""
            use = (file.path, miss.lines, miss.source)
            detail = f"has no column `{column}`"
            yield Finding(*use, table.id, column, miss.relation, NONEXISTENT, "", detail, doubt)


def _tables(side: Side, file: FileGraph) -> dict[str, Edge]:
    """Return each model's edge to its table."""
    mapped = (e for e in file.edges if e.context == MAPPED and e.score > AMBIGUOUS)
    return {edge.source: edge for edge in mapped if side.node(edge.target).kind != "column"}


def _has_migration(sides: Sides, schema: str) -> bool:
    """Whether the change adds a file of code beside one that defines a table."""
    folder = schema.rpartition("/")[0]
    added = sides.head.blobs.keys() - sides.base.blobs.keys()
    return any(path.rpartition("/")[0] == folder and not path.endswith(".sql") for path in added)
