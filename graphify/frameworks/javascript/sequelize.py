"""Sequelize's models. Options of the whole connection may freeze or underscore default names."""

from __future__ import annotations

from inflection import pluralize, underscore

from graphify.frameworks import tables
from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.schema import table_named
from graphify.frameworks.tables import Column, Model
from graphify.frameworks.uses import Use
from graphify.model import expressions as ex


def link(file: File) -> None:
    for use in file.calls("Sequelize().define", "$sequelize.define"):
        if name := use.text("0"):
            _map(file, use, file.source(use), name, "2", _attributes(use.select("1")))
    for use in file.calls("Model.init"):
        if use.subject and "sequelize" in use.origin.package:
            name = use.text("1.modelName") or use.subject.name
            _map(file, use, use.subject.id, name, "1", _attributes(use.select("0")))
    for use in file.decorators("Table") if file.hints_at("sequelize") else ():
        if use.subject and "sequelize" in use.origin.package:
            columns = {
                field.name: column.text("0.field")
                for field, member in tables.fields(file, use.subject)
                if (column := tables.decorators(file, member).get("Column"))
            }
            name = use.text("0.modelName") or use.subject.name
            _map(file, use, use.subject.id, name, "0", columns)


def _attributes(given: list[Argument]) -> dict[str, str]:
    """Return each attribute that is stored, with its `field` if it has one."""
    found = {}
    for name, attribute in (entry for each in given for entry in each.entries()):
        type, field = (attribute.get("type") or attribute).expression, attribute.get("field")
        if ex.last_name(type[1] if type and type[0] == ex.CALL else type) != "VIRTUAL":
            found[name] = field.text() if field else ""
    return found


def _map(file: File, use: Use, id: str, name: str, options: str, fields: dict[str, str]) -> None:
    def spellings(default: str) -> tuple[str, ...]:
        is_snake = use.text(f"{options}.underscored") == "True"
        return (underscore(default),) if is_snake else (default, underscore(default))

    given, is_frozen = use.text(f"{options}.tableName"), use.text(f"{options}.freezeTableName")
    names = (name,) if is_frozen == "True" else (*spellings(pluralize(name)), name)
    schema = use.text(f"{options}.schema")
    candidates = [table_named(each, schema) for each in ((given,) if given else names)]
    columns = [Column(key, (field,) if field else spellings(key)) for key, field in fields.items()]
    tables.map_model(file, Model(id, use.line, candidates, columns, bool(given)))
