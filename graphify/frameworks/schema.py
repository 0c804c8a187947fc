"""The tables and columns that one file of code defines, as rows of SQL's catalog."""

from __future__ import annotations

from graphify.frameworks.file import File
from graphify.languages.rules import folders_above, within
from graphify.languages.sql.catalog import DROPPED, MIGRATIONS, MODELS, SOURCES, Catalog, Row
from graphify.languages.sql.script import OPEN, PARENT
from graphify.languages.sql.tokens import Name
from graphify.languages.sql.uses import COLUMN, TABLE
from graphify.model import ids
from graphify.model.facts import DERIVED
from graphify.model.graph import ALTERS, AMBIGUOUS, STRUCTURAL
from graphify.model.roles import is_test

#: A folder with one of these holds a service, which has its own database. Modules of a Maven,
#: Gradle or .NET build share one.
_MANIFESTS = (
    *("pyproject.toml", "requirements.txt", "manage.py", "package.json"),
    *("Gemfile", "composer.json", "go.mod"),
)


class Schema:
    """Takes a file's changes in order.

    What a more trusted source defines gets no second node, and is not dropped: that source may be a
    dump which is newer than this file.
    """

    def __init__(self, file: File, source: str = MIGRATIONS) -> None:
        self._file, self._source = file, source
        self._catalog = Catalog(file.linker)
        #: The file's rows may depend on these alone.
        self.trusted = Catalog(file.linker, SOURCES[: SOURCES.index(source)])
        #: (space, schema, name) -> (key, fate)
        self._entries: dict[tuple[str, str, str], tuple[str, str]] = {}
        self._foreign_keys: list[tuple[Name, Name, int]] = []

    def stated(self, table: Name) -> list[Row]:
        """Return a table as the more trusted sources of this service have it."""
        path = self._file.path
        rows = self.trusted.objects(path, TABLE, *table.folded)
        if self._source != MODELS:
            rows = [row for row in rows if not is_test(row.path) or is_test(path)]
        return [row for row in rows if self._shares_database(row.path)]

    def create(self, table: Name, source: str, line: int, end_line: int = 0) -> str:
        """Add a table, and return its id. `source` is the node whose code does so."""
        if stated := self.stated(table):
            self._link(source, ALTERS, stated, line)
            return id_of(stated[0])
        local_name = ".".join(filter(None, table))
        id = self._file.define("table", local_name, table.name, line, end_line or line)
        self._entries[TABLE, *table.folded] = (ids.split_id(id)[1], "")
        if self._source != MODELS:
            self._file.publish(self._source.removeprefix(DERIVED), TABLE)
        return id

    def alter(self, table: Name, source: str, line: int) -> None:
        if (TABLE, *table.folded) not in self._entries:
            self._link(source, ALTERS, self._tables(table), line)

    def refer(self, table: Name, source: str, line: int) -> None:
        self._link(source, "references", self._tables(table), line)

    def drop(self, table: Name, source: str, line: int) -> None:
        self.alter(table, source, line)
        if not self.stated(table):
            self._drop((TABLE, *table.folded))

    def rename(self, old: Name, new: Name, source: str, line: int) -> None:
        if old.folded != new.folded:
            self.create(new, source, line)
            if self._key(new):
                self._entries[PARENT, *new.folded] = (".".join(old.folded), "")
            self.drop(old, source, line)

    def leave_open(self, table: Name) -> None:
        """Say that a table may have columns that were not seen."""
        if not self.stated(table):
            self._entries[OPEN, *table.folded] = ("", "")

    def add_column(self, table: Name, name: str, line: int, text: object = "") -> str:
        """Add a column, and return its id."""
        file, own = self._file, self._key(table)
        if stated := self._stated_column(table, name):
            return id_of(stated)
        prefix = own or ".".join(filter(None, table))
        id = file.define("column", f"{prefix}.{name}", name, line, line, text)
        owners = [ids.node_id(file.path, own)] if own else map(id_of, self._tables(table))
        file.added.owners[id] = next(iter(owners), file.path)
        self._entries[_column_place(table, name)] = (ids.split_id(id)[1], "")
        return id

    def drop_column(self, table: Name, name: str, source: str, line: int) -> None:
        place = _column_place(table, name)
        for row in () if place in self._entries else self._tables(table):
            column = self._catalog.column(self._file.path, row, name.lower())
            self._link(source, ALTERS, [column] if column and column.key else [], line)
        if not self._stated_column(table, name):
            self._drop(place)

    def rename_column(self, table: Name, old: str, new: str, source: str, line: int) -> None:
        if old.lower() != new.lower():
            self.drop_column(table, old, source, line)
            self.add_column(table, new, line)

    def foreign_key(self, table: Name, other: Name, line: int) -> None:
        self._foreign_keys.append((table, other, line))

    def finish(self) -> None:
        file = self._file
        for table, other, line in self._foreign_keys:
            for row in [] if self.stated(table) else self._tables(table)[:1]:
                self._link(id_of(row), "references", self._tables(other), line, "foreign_key")
        for (space, schema, name), (key, fate) in self._entries.items():
            space = f"{self._source.removeprefix(DERIVED)}:{space}"
            file.publish(space, name, file.path, schema, name, key, fate)

    def _key(self, table: Name) -> str:
        return self._entries.get((TABLE, *table.folded), ("", ""))[0]

    def _tables(self, table: Name) -> list[Row]:
        if key := self._key(table):
            return [Row(self._file.path, *table.folded, key, "")]
        return self._catalog.objects(self._file.path, TABLE, *table.folded, ahead=True)

    def _stated_column(self, table: Name, name: str) -> Row | None:
        rows = (self.trusted.column(self._file.path, t, name.lower()) for t in self.stated(table))
        return next((row for row in rows if row and row.key and not row.fate), None)

    def _drop(self, place: tuple[str, str, str]) -> None:
        """Outside a series nothing says when a file runs, so what it drops still counts."""
        if self._catalog.place(self._file.path):
            self._entries[place] = (self._entries.get(place, ("", ""))[0], DROPPED)

    def _link(
        self, source: str, relation: str, rows: list[Row], line: int, context: str = ""
    ) -> None:
        score = STRUCTURAL if len(rows) == 1 else AMBIGUOUS
        for row in rows:
            self._file.link(source, relation, id_of(row), line, context, score)

    def _shares_database(self, other: str) -> bool:
        ours, theirs = self._service(self._file.path), self._service(other)
        return ours.startswith(theirs) or theirs.startswith(ours)

    def _service(self, path: str) -> str:
        language = self._file.linker.language
        for folder in folders_above(path):
            if folder and any(language(within(folder, name)) is not None for name in _MANIFESTS):
                return f"{folder}/"
        return ""


def id_of(row: Row) -> str:
    return ids.node_id(row.path, row.key)


def table_named(text: str, schema: str = "") -> Name:
    """Read a table's name as a model or a migration spells it, with any quotes and schema."""
    return Name.of(*(part.strip('\\"`[]') for part in (schema, *text.split("."))))


def _column_place(table: Name, name: str) -> tuple[str, str, str]:
    return COLUMN, table.schema.lower(), f"{table.name}.{name}".lower()
