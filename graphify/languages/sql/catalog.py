"""Which table, column or routine a name means, given the migrations that have run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from graphify.languages.rules import Linker, folder_of
from graphify.languages.shared.globals import MAX_CANDIDATES, nearest
from graphify.languages.sql.migrations import Migration, migration
from graphify.languages.sql.script import OPEN, PARENT
from graphify.languages.sql.uses import COLUMN, TABLE
from graphify.model.facts import DERIVED

#: Where the schema is written down, most trusted first. Each starts the spaces of its `Row`s.
SOURCES = (":sql", f"{DERIVED}dumped", f"{DERIVED}migrated", f"{DERIVED}mapped")
SCRIPTS, DUMPS, MIGRATIONS, MODELS = SOURCES
#: Path -> the position of a migration whose name does not give it.
ORDER = "migration order"
DROPPED, TEMPORARY = "dropped", "temporary"

_MAX_PARENTS = 8


class Row(NamedTuple):
    """An `Entry` of a file."""

    path: str
    schema: str
    name: str
    key: str
    fate: str


class Catalog:
    def __init__(self, linker: Linker, sources: tuple[str, ...] = SOURCES) -> None:
        self._linker, self._sources = linker, sources

    def has_tables(self) -> bool:
        """Whether anything but a model describes a table."""
        return any(self._linker.rows(source, TABLE) for source in SOURCES if source != MODELS)

    def place(self, path: str) -> Migration | None:
        """Return a file's place in its series of migrations, if it is in one."""
        for (position,) in self._linker.rows(DERIVED + ORDER, path):
            return Migration(folder_of(path), (int(position),), False, path)
        return migration(path)

    def objects(
        self, path: str, space: str, schema: str, name: str, ahead: bool = False
    ) -> list[Row]:
        """Return the file's own, unless it makes that further down to replace an earlier one."""
        rows = self._rows(path, space, schema, name)
        own, others = [r for r in rows if r.path == path and r.key], self._latest(path, rows)
        earlier = self._earlier(path, others)
        if found := (earlier or own) if ahead else (own or earlier):
            return found
        homes = nearest(path, [row.path for row in others])
        return [row for row in others if row.path in homes] if len(homes) <= MAX_CANDIDATES else []

    def former(self, path: str, space: str, schema: str, name: str) -> list[Row]:
        """Return what an earlier migration has left under a name."""
        return self._earlier(path, self._latest(path, self._rows(path, space, schema, name)))

    def column(self, path: str, table: Row, name: str, depth: int = _MAX_PARENTS) -> Row | None:
        """Return the last word on a column, without a key if there is none; None if unknown."""
        rows = [
            row
            for row in self._rows(path, COLUMN, table.schema, f"{table.name}.{name}")
            if (row.key or row.path != path) and self._alters(row, table)
        ]
        if rows:
            return max(rows, key=lambda row: (row.path != table.path, self.place(row.path) or ()))
        known = not self._about(OPEN, table)
        for written in self._about(PARENT, table):
            schema, _, parent = written.partition(".")
            parents = self.objects(table.path, TABLE, schema, parent)
            row = (
                self.column(table.path, parents[0], name, depth - 1) if parents and depth else None
            )
            if row and row.key:
                return row
            known = known and row is not None
        return table._replace(key="", fate="") if known else None

    def _published(self, space: str, name: str) -> list[Row]:
        rows = (self._linker.rows(f"{source}:{space}", name) for source in self._sources)
        return [Row._make(row) for each in rows for row in each]

    def _rows(self, path: str, space: str, schema: str, name: str) -> list[Row]:
        seen = [
            row
            for row in self._published(space, name)
            if row.path == path or (row.fate != TEMPORARY and self._has_run(row.path, path))
        ]
        # A search path, or a `USE`, may supply the schema on either side.
        exact = [row for row in seen if row.schema == schema]
        return exact or [row for row in seen if "" in (row.schema, schema)]

    def _has_run(self, other: str, path: str) -> bool:
        """Whether one file's changes are in force in another."""
        theirs, ours = self.place(other), self.place(path)
        if theirs is None:
            return True
        is_earlier = ours is None or ours.series != theirs.series or theirs < ours
        return is_earlier and not theirs.undoes

    def _series(self, path: str) -> str:
        """A file that has no number is a series by itself."""
        place = self.place(path)
        return f"{place.series}/" if place else path

    def _latest(self, path: str, rows: Iterable[Row]) -> list[Row]:
        """What each series of other files leaves of an object."""
        others = sorted((r for r in rows if r.path != path), key=lambda r: self.place(r.path) or ())
        last = {(self._series(row.path), row.schema): row for row in others}
        return [row for row in last.values() if row.fate != DROPPED]

    def _earlier(self, path: str, rows: list[Row]) -> list[Row]:
        return [row for row in rows if self._series(row.path) == self._series(path)]

    def _alters(self, row: Row, table: Row) -> bool:
        """Whether the file that adds or drops a column means this table."""
        return row.path == table.path or table in self.objects(
            row.path, TABLE, row.schema, table.name
        )

    def _about(self, space: str, table: Row) -> list[str]:
        rows = self._published(space, table.name)
        return [row.key for row in rows if row.schema == table.schema and self._alters(row, table)]
