"""The operations of a Django migration, as changes to tables and columns."""

from __future__ import annotations

from collections.abc import Iterable

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.python.django_fields import (
    MANY,
    RELATIONS,
    app_label,
    column_of,
    default_table,
)
from graphify.frameworks.schema import Schema, table_named
from graphify.frameworks.uses import Use
from graphify.languages.rules import folder_of
from graphify.languages.sql.tokens import Name
from graphify.model import ids

#: `app.model` -> (a migration, the `db_table` that it gives the model, or "").
_TABLES = "django tables"
#: `app.field` -> (a migration, the field's model, its column or `MANY`).
_FIELDS = "django fields"
_OPERATIONS = (
    "{CreateModel,DeleteModel,RenameModel,AlterModelTable,"
    "AddField,RemoveField,RenameField,AlterField}"
)
#: A longer list has been cut short.
_MAX_FIELDS = 40


def link(file: File) -> None:
    migration = _Migration(file)
    # The list of operations may be longer than one expression can be, so each is taken by itself.
    calls = [use for use in file.calls(_OPERATIONS) if use.scope.endswith("Migration.operations")]
    # Of a `SeparateDatabaseAndState`, the state says what the database's part, often SQL, has done.
    parts = file.calls("SeparateDatabaseAndState")
    in_database, in_state = (
        {each.expression for use in parts for each in use.select(selector)}
        for selector in ("database_operations | 0", "state_operations | 1")
    )
    migration.run(use for use in calls if use.call not in in_database - in_state)
    migration.schema.finish()


class _Migration:
    def __init__(self, file: File) -> None:
        self.schema, self._file = Schema(file), file
        self._label, self._id = app_label(file, file.path), ids.node_id(file.path, "Migration")
        self._lines = {each.target: each.lines[0] for each in file.facts.references}
        self._tables: dict[str, str] = {}
        self._fields: dict[tuple[str, str], str] = {}

    def run(self, operations: Iterable[Use]) -> None:
        for call in operations:
            self._file.linker.begin_reference()
            if call.name.endswith("Field"):
                model, name = call.text("model_name | 0"), call.text("name | old_name | 1")
                self._change_field(call, model.lower(), name)
            elif model := call.text("name | old_name | 0").lower():
                self._change_model(call, model)
        for model, table in self._tables.items():
            self._file.publish(_TABLES, f"{self._label}.{model}", self._file.path, table)
        for (model, name), column in self._fields.items():
            self._file.publish(_FIELDS, f"{self._label}.{name}", self._file.path, model, column)

    def _change_model(self, call: Use, model: str) -> None:
        if call.name == "CreateModel" and call.text("options.proxy") != "True":
            self._tables[model] = call.text("options.db_table | 2.db_table")
            self.schema.create(self._table(model), self._id, call.line)
            pairs = call.select("fields | 1")
            if len(pairs) >= 2 * _MAX_FIELDS or not all(each.expression for each in pairs):
                self.schema.leave_open(self._table(model))
            for name, field in zip(pairs[::2], pairs[1::2], strict=False):
                self._add(model, name.text(), field, call.line)
        elif call.name == "DeleteModel":
            self.schema.drop(self._table(model), self._id, call.line)
        elif call.name in ("RenameModel", "AlterModelTable"):
            old, given = self._table(model), call.text("new_name | table | 1")
            if call.name == "RenameModel":
                model, given = given.lower(), self._db_table(self._label, model)
            self._tables[model] = given
            self.schema.rename(old, self._table(model), self._id, call.line)

    def _change_field(self, call: Use, model: str, name: str) -> None:
        table, old = self._table(model), self._column(model, name)
        at = (self._id, call.line)
        field = next(iter(call.select("field | 2")), None)
        if call.name == "AddField" and field:
            self.schema.alter(table, *at)
            self._add(model, name, field, call.line)
        elif call.name == "RemoveField" and old == MANY:
            self.schema.drop(_joint(table, name), *at)
        elif call.name == "RemoveField":
            self.schema.drop_column(table, old, *at)
        elif call.name == "RenameField" and (new := call.text("new_name | 2")):
            column = {name: new, f"{name}_id": f"{new}_id"}.get(old, old)
            self._fields[model, new] = column
            if old == MANY:
                self.schema.rename(_joint(table, name), _joint(table, new), *at)
            else:
                self.schema.rename_column(table, old, column, *at)
        elif call.name == "AlterField" and field:
            self.schema.alter(table, *at)
            for made in self._file.as_call(field)[:1]:
                if column := column_of(name, made):
                    self._fields[model, name] = column
                    self.schema.rename_column(table, old, column, *at)

    def _add(self, model: str, name: str, field: Argument, line: int) -> None:
        table, line = self._table(model), self._lines.get(field.expression, line)
        call = next(iter(self._file.as_call(field)), None)
        column = (call and column_of(name, call)) or name
        if call and call.name == MANY:
            self._fields[model, name] = MANY
            if call.keyword("through"):
                return
            owner, given = table, call.text("db_table")
            table = table_named(given) if given else _joint(owner, name)
            self.schema.create(table, self._id, line)
            self.schema.leave_open(table)
            self.schema.foreign_key(table, owner, line)
        else:
            self._fields[model, name] = column
            self.schema.add_column(table, column, line, field.expression)
        if call and call.name in (*RELATIONS, MANY):
            label, _, other = call.text("to | 0").rpartition(".")
            self.schema.foreign_key(table, self._table(other.lower(), label), line)

    def _table(self, model: str, label: str = "") -> Name:
        label = label or self._label
        return table_named(self._db_table(label, model) or default_table(label, model))

    def _db_table(self, label: str, model: str) -> str:
        if label == self._label and model in self._tables:
            return self._tables[model]
        rows = self._file.rows(_TABLES, f"{label}.{model}")
        rows = self._earlier(rows) if label == self._label else rows
        return rows[-1][1] if rows else ""

    def _column(self, model: str, name: str) -> str:
        """A field that was given under another model's name may be of one since renamed."""
        rows = self._earlier(self._file.rows(_FIELDS, f"{self._label}.{name}"))
        rows = tuple(row for row in rows if row[1] == model) or rows
        return self._fields.get((model, name)) or (rows[-1][2] if rows else name)

    def _earlier(self, rows: tuple[tuple[str, ...], ...]) -> tuple[tuple[str, ...], ...]:
        path = self._file.path
        return tuple(row for row in rows if row[0] < path and folder_of(row[0]) == folder_of(path))


def _joint(table: Name, field: str) -> Name:
    return Name(table.schema, f"{table.name}_{field}")
