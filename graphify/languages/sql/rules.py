"""Which table, column or routine a name means, given the migrations that have run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from graphify.languages.rules import Linker, Rules, noted
from graphify.languages.shared.globals import MAX_CANDIDATES, nearest
from graphify.languages.sql.migrations import has_run, migration, series_of
from graphify.languages.sql.script import ENTRY, FORMER, OPEN, PARENT, Entry
from graphify.languages.sql.uses import COLUMN, TABLE
from graphify.languages.values import AS_VALUE, Values, alternatives, capped, missing
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS, EXTRACTED, MISSING_MEMBER, UNKNOWN_NAME

_SPACE = ":sql"
_CATALOGS = ("information_schema", "pg_catalog", "sys", "mysql", "performance_schema")
_BUILT_IN = ("pg_", "sqlite_")
_PSEUDO_TABLES = ("dual", "inserted", "deleted")
_MAX_PARENTS = 8


class _Row(NamedTuple):
    path: str
    schema: str
    name: str
    key: str
    fate: str


class Sql(Rules):
    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for space, schema, name, key, fate in map(Entry._make, noted(interface, ENTRY)):
            # Outside a series nothing says when a script runs, so what it drops still counts.
            if fate == "dropped" and not migration(path):
                fate = "temporary"
                if not key:
                    continue
            yield (f"{_SPACE}:{space}", name), (path, schema, name, key, fate)
            if space == TABLE and not fate:
                yield (_SPACE, TABLE), ""

    def foreign(self, linker: Linker, path: str, name: str, detail: Any) -> Values:
        if detail[0] == FORMER:
            _, space, *own = detail
            return _values(linker, _earlier(path, _latest(path, _rows(linker, path, space, *own))))
        space, objects, sure, score = detail
        if space == COLUMN:
            return capped(_column(linker, path, name.lower(), objects, sure), score)
        found = _values(linker, _objects(linker, path, space, *objects[0]))
        if found or not sure or _is_built_in(*objects[0][:2]):
            return capped(found, score)
        # A project that describes no table keeps its schema elsewhere.
        return missing(UNKNOWN_NAME) if linker.rows(_SPACE, TABLE) else ()


def _rows(linker: Linker, path: str, space: str, schema: str, name: str) -> list[_Row]:
    rows = map(_Row._make, linker.rows(f"{_SPACE}:{space}", name))
    seen = [r for r in rows if r.path == path or (has_run(r.path, path) and r.fate != "temporary")]
    # A search path, or a `USE`, may supply the schema on either side.
    return [r for r in seen if r.schema == schema] or [r for r in seen if "" in (r.schema, schema)]


def _latest(path: str, rows: Iterable[_Row]) -> list[_Row]:
    """What each series of other files leaves of an object."""
    last = {}
    for row in sorted((r for r in rows if r.path != path), key=lambda r: migration(r.path) or ()):
        last[series_of(row.path), row.schema] = row
    return [row for row in last.values() if row.fate != "dropped"]


def _earlier(path: str, rows: list[_Row]) -> list[_Row]:
    return [row for row in rows if series_of(row.path) == series_of(path)]


def _objects(
    linker: Linker, path: str, space: str, schema: str, name: str, ahead: bool
) -> list[_Row]:
    """The file's own, unless it makes that further down to replace an earlier migration's."""
    rows = _rows(linker, path, space, schema, name)
    own, others = [row for row in rows if row.path == path and row.key], _latest(path, rows)
    earlier = _earlier(path, others)
    if found := (earlier or own) if ahead else (own or earlier):
        return found
    homes = nearest(path, [row.path for row in others])
    return [row for row in others if row.path in homes] if len(homes) <= MAX_CANDIDATES else []


def _column(linker: Linker, path: str, name: str, owners: Any, sure: bool) -> Values:
    found: Values = ()
    lacking, dropped = True, False
    for owner in owners:
        tables = _objects(linker, path, TABLE, *owner)
        rows = [_column_of(linker, path, table, name, _MAX_PARENTS) for table in tables]
        live = [
            row for row in rows if row and row.key and (row.path == path or row.fate != "dropped")
        ]
        found += capped(_values(linker, live), AMBIGUOUS if len(tables) > 1 else EXTRACTED)
        lacking = lacking and bool(tables) and all(rows)
        dropped = dropped or any(row and row.fate == "dropped" and row.path != path for row in rows)
    if found:
        return found
    return missing(MISSING_MEMBER) if lacking and (sure or dropped) else ()


def _column_of(linker: Linker, path: str, table: _Row, name: str, depth: int) -> _Row | None:
    """The last word on a column, without a key if there is none. None if that is not known."""
    rows = [
        row
        for row in _rows(linker, path, COLUMN, table.schema, f"{table.name}.{name}")
        if (row.key or row.path != path) and (row.path == table.path or _alters(linker, row, table))
    ]
    if rows:
        return max(rows, key=lambda row: (row.path != table.path, migration(row.path) or ()))
    known = not _about(linker, OPEN, table)
    for written in _about(linker, PARENT, table):
        schema, _, parent = written.partition(".")
        parents = _objects(linker, table.path, TABLE, schema, parent, False)
        row = (
            _column_of(linker, table.path, parents[0], name, depth - 1)
            if parents and depth
            else None
        )
        if row and row.key:
            return row
        known = known and row is not None
    return table._replace(key="", fate="") if known else None


def _alters(linker: Linker, column: _Row, table: _Row) -> bool:
    """Whether the file that adds or drops a column means this table."""
    return table in _objects(linker, column.path, TABLE, column.schema, table.name, False)


def _about(linker: Linker, space: str, table: _Row) -> list[str]:
    rows = map(_Row._make, linker.rows(f"{_SPACE}:{space}", table.name))
    return [row.key for row in rows if row[:2] == table[:2]]


def _values(linker: Linker, rows: list[_Row]) -> Values:
    return alternatives((linker.declared(row.path, row.key, AS_VALUE) for row in rows), AMBIGUOUS)


def _is_built_in(schema: str, name: str) -> bool:
    return schema in _CATALOGS or name in _PSEUDO_TABLES or name.startswith(_BUILT_IN)


RULES = Sql()
