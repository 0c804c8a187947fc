"""The actions `table` and `column`: migrations that are written as calls."""

from __future__ import annotations

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.rules import Rule
from graphify.frameworks.schema import Schema, table_named
from graphify.frameworks.uses import Use
from graphify.languages.sql.catalog import DUMPS, MIGRATIONS
from graphify.languages.sql.tokens import Name
from graphify.model import expressions as ex
from graphify.model import ids

#: How the name of a function starts that takes a migration back.
_UNDO = "down"


def apply(file: File, matches: list[tuple[Use, Rule]]) -> None:
    """A call that names no table means the last one that its function named."""
    schema = Schema(file, DUMPS if file.path.endswith("schema.rb") else MIGRATIONS)
    current: dict[str, Name | None] = {}
    for use, rule in sorted(matches, key=lambda each: (each[0].line, _rank(each[1]))):
        if any(part.lower().startswith(_UNDO) for part in ids.split_id(use.scope)[1].split(".")):
            continue
        file.linker.begin_reference()
        if selector := rule.options.get("name" if rule.action == "table" else "table"):
            name = use.text(selector)
            qualifier = use.text(rule.options.get("schema", ""))
            current[use.scope] = table_named(name, qualifier) if name else None
        if table := current.get(use.scope):
            change = _change_table if rule.action == "table" else _change_columns
            change(schema, table, file.source(use), use, rule.options)
    schema.finish()


def _rank(rule: Rule) -> tuple[bool, bool]:
    return rule.action != "table", "name" not in rule.options


def _change_table(
    schema: Schema, table: Name, source: str, use: Use, options: dict[str, str]
) -> None:
    change = options.get("change", "alter")
    if change == "create":
        schema.create(table, source, use.line, use.end_line)
        if any(map(_hides_columns, use.positional[1:])):
            schema.leave_open(table)
    elif change == "drop":
        schema.drop(table, source, use.line)
    elif change == "rename" and (new := use.text(options.get("to", ""))):
        schema.rename(table, table_named(new, table.schema), source, use.line)
    elif change == "none":
        schema.refer(table, source, use.line)
    else:
        schema.alter(table, source, use.line)
    for listed in use.select(options.get("columns", "")):
        for name, column in listed.returned().entries():
            given = column.get("field") or column.passed("name")
            schema.add_column(table, given.text() if given else name, use.line, column.expression)
    for other in use.texts(options.get("references", "")):
        # SQLAlchemy names a column: `users.id`.
        for spelling in (other, other.rpartition(".")[0]):
            schema.foreign_key(table, table_named(spelling), use.line)


def _change_columns(
    schema: Schema, table: Name, source: str, use: Use, options: dict[str, str]
) -> None:
    change, given = options.get("change", "add"), use.texts(options["name"])
    if use.text(options.get("if", "")) == "False":
        return
    if not given and change == "add":
        schema.leave_open(table)
    forms = options.get("forms", "{}").split()
    for name in (form.replace("{}", text) for text in given for form in forms):
        if change == "drop":
            schema.drop_column(table, name, source, use.line)
        elif change != "rename":
            schema.add_column(table, name, use.line, use.call)
        elif new := use.text(options.get("to", "")):
            schema.rename_column(table, name, new, source, use.line)


def _hides_columns(argument: Argument) -> bool:
    """Whether columns may be made elsewhere: by a spread, a variable or a project's function."""
    e = argument.expression
    if e and e[0] == ex.CALL:
        return bool(argument.inner(e[1]).symbols())
    return not e or e[0] not in (ex.LITERAL, ex.INSTANCE)
