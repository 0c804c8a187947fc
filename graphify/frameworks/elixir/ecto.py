"""Ecto's schemas and migrations. A project often brings their macros in by a `use` of its own."""

from __future__ import annotations

from graphify.frameworks import tables
from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File, in_order
from graphify.frameworks.origins import Origin, Step
from graphify.frameworks.schema import Schema, table_named
from graphify.frameworks.tables import Column, Model
from graphify.frameworks.uses import Use
from graphify.languages.elixir import tags
from graphify.languages.sql.tokens import Name
from graphify.languages.values import AS_CALLEE
from graphify.model import expressions as ex

_FIELDS = ("field", "belongs_to", "embeds_one", "embeds_many")
_ON_TABLES = ("create", "create_if_not_exists", "alter", "drop", "drop_if_exists", "rename")
_ON_COLUMNS = ("add", "add_if_not_exists", "remove", "remove_if_exists", "timestamps")


def link(file: File) -> None:
    for schema in _macros(file, "schema"):
        if name := schema.text("0"):
            inside = (use for use in _macros(file, *_FIELDS) if use.scope == schema.scope)
            columns = [*filter(None, map(_column, inside))]
            model = Model(schema.scope, schema.line, [table_named(name)], columns, True)
            tables.map_model(file, model)
    if file.hints_at("ecto") and (changes := _macros(file, *_ON_TABLES, *_ON_COLUMNS)):
        _migrate(file, [use for use in changes if not use.scope.endswith(".down")])


def _macros(file: File, *names: str) -> list[Use]:
    """Return the bare calls of these names that lead to Ecto."""
    found = []
    for reference in file.facts.references:
        call = reference.target
        callee = call[1] if call and call[0] == ex.CALL else None
        if callee and callee[0] == tags.LOCAL and callee[1] in names:
            file.linker.begin_reference()
            meant = file.linker.evaluate(file.path, callee, AS_CALLEE)
            for line in (
                reference.lines if all(each.symbol.outside for each in meant) and meant else ()
            ):
                scope = file.scope_at(reference.source, line)
                origin = Origin("", (Step(callee[1]),), scope)
                found.append(Use(file.linker, origin, call, scope, line, line + reference.extent))
    return in_order(iter(found))


def _column(use: Use) -> Column | None:
    name = use.text("0")
    if not name or use.text("virtual") == "True" or use.text("define_field") == "False":
        return None
    default = f"{name}_id" if use.name == "belongs_to" else name
    return Column(name, (use.text("source | foreign_key") or default,), use.line)


def _migrate(file: File, changes: list[Use]) -> None:
    schema, table = Schema(file), None
    for use in changes:
        if use.name in _ON_TABLES:
            table = _table_in(next(iter(use.positional), None), "table")
            if table:
                _change_table(schema, table, use)
        elif table and use.name == "timestamps":
            for name in ("inserted_at", "updated_at"):
                if use.text(name) != "False":
                    schema.add_column(table, use.text(name) or name, use.line)
        elif table and use.name.startswith("remove"):
            schema.drop_column(table, use.text("0"), use.scope, use.line)
        elif table and (name := use.text("0")):
            schema.add_column(table, name, use.line, use.call)
            for other in filter(None, (_table_in(each, "references") for each in use.positional)):
                schema.foreign_key(table, other, use.line)
    schema.finish()


def _change_table(schema: Schema, table: Name, use: Use) -> None:
    at = (use.scope, use.line)
    if use.name.startswith("create"):
        schema.create(table, *at, use.end_line)
        if not use.positional[0].passed("primary_key"):
            schema.add_column(table, "id", use.line)
    elif use.name.startswith("drop"):
        schema.drop(table, *at)
    elif new := _table_in(use.keyword("to"), "table"):
        schema.rename(table, new, *at)
    elif use.text("to"):
        schema.rename_column(table, use.text("1"), use.text("to"), *at)
    else:
        schema.alter(table, *at)


def _table_in(argument: Argument | None, function: str) -> Name | None:
    """Read `table(:users)`, or `references(:users)`."""
    e = argument.expression if argument else None
    is_call = e and e[0] == ex.CALL and ex.last_name(e[1]) == function and e[2]
    given = e[2][0] if e and is_call else None
    return table_named(str(given[1])) if given and given[0] == ex.LITERAL else None
