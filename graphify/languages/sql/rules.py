"""Publishes what scripts define, and finds what SQL in any file names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.rules import Linker, Rules, noted
from graphify.languages.sql.catalog import DROPPED, SCRIPTS, TEMPORARY, Catalog, Row
from graphify.languages.sql.migrations import migration
from graphify.languages.sql.script import ENTRY, FORMER, Entry
from graphify.languages.sql.uses import COLUMN, LANGUAGE, TABLE
from graphify.languages.values import (
    AS_VALUE,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
    missing,
)
from graphify.model.facts import Declaration, Interface, Key
from graphify.model.graph import AMBIGUOUS, EXTRACTED, MISSING_MEMBER, UNKNOWN_NAME

_CATALOGS = ("information_schema", "pg_catalog", "sys", "mysql", "performance_schema")
_BUILT_IN = ("pg_", "sqlite_")
_PSEUDO_TABLES = ("dual", "inserted", "deleted")


class Sql(Rules):
    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for space, schema, name, key, fate in map(Entry._make, noted(interface, ENTRY)):
            # Outside a series nothing says when a script runs, so what it drops still counts.
            if fate == DROPPED and not migration(path):
                fate = TEMPORARY
                if not key:
                    continue
            yield (f"{SCRIPTS}:{space}", name), (path, schema, name, key, fate)
            if space == TABLE and not fate:
                yield (SCRIPTS, TABLE), ""

    def foreign(self, linker: Linker, path: str, name: str, detail: Any) -> Values:
        catalog = Catalog(linker)
        if detail[0] == FORMER:
            return _values(linker, detail[1], catalog.former(path, *detail[1:]))
        space, objects, sure, score = detail
        # A migration in code has already run, and is not at fault if a later one drops something.
        is_past = linker.language(path) != LANGUAGE and catalog.place(path) is not None
        if space == COLUMN:
            found = capped(_column(linker, path, name.lower(), objects, sure), score)
            return tuple(v for v in found if not is_past or v.symbol.kind != "missing")
        found = _values(linker, space, catalog.objects(path, space, *objects[0]))
        if found or is_past or not sure or _is_built_in(*objects[0][:2]):
            return capped(found, score)
        # A project that describes no table keeps its schema elsewhere.
        return missing(UNKNOWN_NAME) if catalog.has_tables() else ()


def _column(linker: Linker, path: str, name: str, owners: Any, sure: bool) -> Values:
    catalog = Catalog(linker)
    found: Values = ()
    lacking, dropped = True, False
    for owner in owners:
        tables = catalog.objects(path, TABLE, *owner)
        rows = [catalog.column(path, table, name) for table in tables]
        live = [r for r in rows if r and r.key and (r.path == path or r.fate != DROPPED)]
        found += capped(_values(linker, COLUMN, live), AMBIGUOUS if len(tables) > 1 else EXTRACTED)
        lacking = lacking and bool(tables) and all(rows)
        dropped = dropped or any(row and row.fate == DROPPED and row.path != path for row in rows)
    if found:
        return found
    return missing(MISSING_MEMBER) if lacking and (sure or dropped) else ()


def _values(linker: Linker, space: str, rows: list[Row]) -> Values:
    return alternatives((_value(linker, space, row) for row in rows), AMBIGUOUS)


def _value(linker: Linker, space: str, row: Row) -> Values:
    """What a model or a migration in code defines is in no file's interface."""
    if linker.language(row.path) == LANGUAGE:
        return linker.declared(row.path, row.key, AS_VALUE)
    return (Value(Symbol(space, row.path, row.key, (Declaration(space, row.key),))),)


def _is_built_in(schema: str, name: str) -> bool:
    return schema in _CATALOGS or name in _PSEUDO_TABLES or name.startswith(_BUILT_IN)


RULES = Sql()
