"""Declarative classes and `Table`s, with Flask-SQLAlchemy's and SQLModel's default names."""

from __future__ import annotations

from collections.abc import Iterator

from inflection import underscore

from graphify.frameworks import tables
from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.schema import table_named
from graphify.frameworks.tables import Column, Model
from graphify.frameworks.uses import Use
from graphify.languages.python.names import ANNOTATED, IS_TABLE
from graphify.languages.sql.tokens import Name
from graphify.languages.values import Symbol
from graphify.model import expressions as ex
from graphify.model.facts import Definition
from graphify.model.urls import HOLE

_PACKAGES = ("sqlalchemy", "sqlmodel")
_COLUMNS = ("Column", "mapped_column")


def link(file: File) -> None:
    for use in filter(_is_ours, file.calls("Table")):
        if name := use.text("0"):
            _table(file, use, table_named(name, use.text("schema")))
    # Where a project's own module holds `db` or `Base`, a model's file has no sign.
    if file.hints_at("sqlalchemy") or _has_columns(file):
        for definition, symbol in tables.classes(file):
            file.linker.begin_reference()
            _class(file, definition, symbol)


def _has_columns(file: File) -> bool:
    names = (each.name for each in file.facts.definitions)
    return bool(file.calls(*_COLUMNS)) or "__tablename__" in names


def _is_ours(use: Use) -> bool:
    return use.origin.package.endswith(_PACKAGES)


def _made(file: File, value: Argument) -> Use | None:
    return next(filter(_is_ours, file.as_call(value)), None)


def _table(file: File, use: Use, name: Name) -> None:
    made = [call for each in use.positional[2:] if (call := _made(file, each))]
    names = [call.text("0 | name") for call in made if call.name in _COLUMNS]
    columns = [Column(each, (each,)) for each in names if each]
    references = [other for call in made for other in _foreign_keys(file, call)]
    model = Model(file.source(use), use.line, [name], columns, True, references=references)
    tables.map_model(file, model)


def _class(file: File, definition: Definition, symbol: Symbol) -> None:
    bases = {o.path() for o in file.tracer.of_class(symbol) if o.package.endswith(_PACKAGES)}
    is_sqlmodel = any(base.endswith(".SQLModel") for base in bases)
    columns: list[Column] = []
    references: list[Name] = []
    for field, member in tables.fields(file, symbol):
        call = _made(file, tables.value_of(file, member))
        if name := _column(file, member, call, is_sqlmodel):
            columns.append(Column(field.name, (name,), field.line))
            references += _foreign_keys(file, call) if call else []
    name, is_explicit = _table_name(file, symbol, bases, is_sqlmodel)
    if bases or name:
        file.publish("sqlalchemy models", symbol.name, symbol.id)
    if not name:
        return tables.bequeath(file, symbol, columns)
    columns = tables.with_inherited(file, symbol, columns)
    options = Argument(file.linker, symbol.id, None, symbol).get("__table_args__")
    schemas = (
        [found.text() for each in options.items() if (found := each.get("schema"))]
        if options
        else []
    )
    table = table_named(name, next((each for each in schemas if HOLE not in each), ""))
    model = Model(symbol.id, definition.line, [table], columns, is_explicit, references=references)
    return tables.map_model(file, model)


def _table_name(file: File, symbol: Symbol, bases: set[str], is_sqlmodel: bool) -> tuple[str, bool]:
    """Return a class's own table, or "", and whether it is written out."""

    def has(name: str) -> bool:
        return file.linker.declares(symbol.path, f"{symbol.key}.{name}")

    given = Argument(file.linker, symbol.id, None, symbol).get("__tablename__")
    if has("__abstract__") or has("__table__"):
        return "", False
    if given and has("__tablename__"):
        return ("" if HOLE in given.text() else given.text()), True
    if given:  # It shares its parent's table, or has a name that is computed.
        return "", False
    if is_sqlmodel:
        return symbol.name.lower() * symbol.flagged(IS_TABLE), False
    is_flask = any(base.endswith(".SQLAlchemy().Model") for base in bases)
    return underscore(symbol.name) * is_flask, False


def _column(file: File, field: Symbol, call: Use | None, is_sqlmodel: bool) -> str:
    if call and call.name == "Field":
        inner = call.keyword("sa_column")
        column = inner and _made(file, inner)
        return (column and column.text("0 | name")) or field.name
    if call:
        return (call.text("0 | name") or field.name) if call.name in _COLUMNS else ""
    declaration = field.declarations[0]
    type = ex.last_name(declaration.type)
    if field.name.startswith("_") or not field.flagged(ANNOTATED):
        return ""
    is_mapped = type == "Mapped" and not declaration.value
    return field.name if is_mapped or is_sqlmodel else ""


def _foreign_keys(file: File, call: Use) -> Iterator[Name]:
    inner = [made for each in call.positional if (made := _made(file, each))]
    texts = [made.text("0") for made in inner if made.name == "ForeignKey"]
    if call.name == "ForeignKeyConstraint":
        texts = call.texts("1")
    for text in filter(None, (*texts, call.text("foreign_key"))):
        yield table_named(text.rpartition(".")[0] or text)
