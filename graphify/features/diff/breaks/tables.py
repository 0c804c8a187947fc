"""A model that maps a table or a column which the schema lacks."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.features.diff.breaks.findings import NONEXISTENT, REMOVED, Finding
from graphify.features.diff.sides import Side, Sides
from graphify.languages.rules import folder_of
from graphify.model import ids
from graphify.model.graph import MAPPED, MISSING_MEMBER, UNKNOWN_NAME, Edge, FileGraph, Node

_UNREAD = "the schema may get it in a way that was not read"


def unmapped(sides: Sides) -> Iterator[Finding]:
    for file in sides.head.files.values():
        old = sides.base.file(sides.then(file.path))
        yield from _tables(sides, file, old)
        yield from _columns(sides, file, old)


def _tables(sides: Sides, file: FileGraph, old: FileGraph) -> Iterator[Finding]:
    """A model had a table of the schema, and now has none, or one that it alone defines."""
    now = _mapped(sides.head, file)
    for before, former in _mapped(sides.base, old):
        model, home = sides.now(before.source), _home(former)
        own = [(edge, table) for edge, table in now if edge.source == model]
        kept = any(t.name.lower() == former.name.lower() and _home(t) != file.path for _, t in own)
        if kept or home == old.path or not sides.head.find(home):
            continue
        known = {t.name for _, t in _mapped(sides.base, old) if _home(t) == old.path}
        known |= {miss.name for miss in old.unresolved}
        wanted = [(t.name, edge.lines) for edge, t in own if _home(t) == file.path]
        wanted += [
            (miss.name, miss.lines)
            for miss in file.unresolved
            if (miss.source, miss.relation, miss.reason) == (model, MAPPED, UNKNOWN_NAME)
        ]
        for name, lines in (each for each in wanted if each[0] not in known):
            use = (file.path, lines, model)
            if name.lower() == former.name.lower():
                yield Finding(*use, former.id, name, before.relation, REMOVED)
            else:
                doubt = _UNREAD if _has_new_migration(sides, home) else ""
                yield Finding(
                    *use, "", name, before.relation, NONEXISTENT, "", "is no table", doubt
                )


def _columns(sides: Sides, file: FileGraph, old: FileGraph) -> Iterator[Finding]:
    for miss in file.unresolved:
        if (miss.relation, miss.reason) != (MAPPED, MISSING_MEMBER):
            continue
        model, (owner, _, column) = sides.then(miss.source), miss.name.partition(".")
        known = [each.name for each in old.unresolved if each.relation == MAPPED]
        had = [e.target.lower() for e in old.edges if (e.source, e.context) == (model, MAPPED)]
        tables = [table for _, table in _mapped(sides.head, file) if table.name.lower() == owner]
        if miss.name in known or not had or not tables:
            continue
        existed = any(id.endswith(f".{column.lower()}") for id in had)
        is_partial = any(name.startswith(f"{owner}.") for name in known)
        is_sure = existed or not (is_partial or _has_new_migration(sides, _home(tables[0])))
        use = (file.path, miss.lines, miss.source, tables[0].id, column, "references")
        yield Finding(
            *use, NONEXISTENT, "", f"has no column `{column}`", "" if is_sure else _UNREAD
        )


def _mapped(side: Side, file: FileGraph) -> list[tuple[Edge, Node]]:
    found = ((edge, side.node(edge.target)) for edge in file.edges if edge.context == MAPPED)
    return [(edge, node) for edge, node in found if node.kind != "column"]


def _home(node: Node) -> str:
    return ids.split_id(node.id)[0]


def _has_new_migration(sides: Sides, schema: str) -> bool:
    """Whether the change adds a file of code beside one that defines a table."""
    added = sides.head.blobs.keys() - sides.base.blobs.keys()
    return any(folder_of(path) == folder_of(schema) and not path.endswith(".sql") for path in added)
