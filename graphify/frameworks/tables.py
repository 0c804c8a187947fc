"""Models to their tables, and their fields to columns. The action `model`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from inflection import pluralize, underscore

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.file import File
from graphify.frameworks.rules import Rule
from graphify.frameworks.schema import Schema, id_of, table_named
from graphify.frameworks.uses import Use
from graphify.languages.sql.catalog import MODELS, Row
from graphify.languages.sql.tokens import Name
from graphify.languages.values import Symbol
from graphify.model import ids, kinds
from graphify.model.facts import Definition
from graphify.model.graph import MAPPED, MISSING_MEMBER, STRONG, STRUCTURAL, WEAK

#: A class's id -> a `Column` for each of its own fields.
_COLUMNS = "columns"
_NAMINGS: dict[str, Callable[[str], str]] = {
    "same": str,
    "snake": underscore,
    "plural": pluralize,
    "snake plural": lambda name: pluralize(underscore(name)),
}


class Column(NamedTuple):
    field: str
    #: What it may be called, the likeliest first.
    names: tuple[str, ...]
    #: 0 for an inherited one.
    line: int = 0
    #: A table that lacks it is at fault.
    is_sure: bool = True


class Model(NamedTuple):
    id: str
    line: int
    #: What its table may be called, the likeliest first.
    tables: Sequence[Name]
    columns: Sequence[Column] = ()
    #: Its table's name is written out, and is no matter of convention.
    is_explicit: bool = False
    #: The ORM can create the table from the model.
    creates: bool = True
    #: The tables that its foreign keys lead to.
    references: Sequence[Name] = ()


def model(file: File, use: Use, rule: Rule) -> None:
    options = rule.options
    for each in use.select(options.get("class", "@subject")):
        for symbol in each.symbols()[:1]:
            given = use.text(options.get("table", ""))
            name = given or _NAMINGS[options.get("naming", "same")](symbol.name)
            mapped = Model(node_of(symbol), use.line, [table_named(name)], (), bool(given))
            map_model(file, mapped)


def map_model(file: File, model: Model) -> None:
    """Link a model to its table and columns. It defines them if nothing else does."""
    schema = Schema(file, MODELS)
    score = STRUCTURAL if model.is_explicit else STRONG
    stated = next(filter(None, map(schema.stated, model.tables)), [])
    for table in stated:
        # Several are the same table, in a script for each kind of database.
        _map_stated(file, schema, model, table, score if len(stated) == 1 else WEAK)
    if stated:
        return
    name = model.tables[0]
    if not model.creates and schema.trusted.has_tables():
        file.miss(model.id, MAPPED, name.name, model.line)
        return
    table_id = schema.create(name, model.id, model.line)
    file.link(model.id, "references", table_id, model.line, MAPPED, score)
    schema.leave_open(name)
    for column in model.columns:
        line = column.line or model.line
        column_id = schema.add_column(name, column.names[0], line)
        file.link(model.id, "references", column_id, line, MAPPED, score)
    for other in model.references:
        schema.foreign_key(name, other, model.line)
    schema.finish()


def _map_stated(file: File, schema: Schema, model: Model, table: Row, score: int) -> None:
    file.link(model.id, "references", id_of(table), model.line, MAPPED, score)
    for column in model.columns:
        line = column.line or model.line
        rows = [schema.trusted.column(file.path, table, name.lower()) for name in column.names]
        if found := next((row for row in rows if row and row.key and not row.fate), None):
            file.link(model.id, "references", id_of(found), line, MAPPED, score)
        elif column.is_sure and all(rows):
            name = f"{table.name}.{column.names[0]}"
            file.miss(model.id, MAPPED, name, line, MISSING_MEMBER)


def classes(file: File) -> list[tuple[Definition, Symbol]]:
    return file.classes


def fields(file: File, owner: Symbol) -> list[tuple[Definition, Symbol]]:
    """Return the fields and properties that a class of this file declares for its instances."""
    qualified = ids.split_id(owner.id)[1]
    return [
        (definition, symbol)
        for definition, symbol in file.symbols
        if definition.owner == qualified
        and definition.kind in kinds.VARIABLES
        and not symbol.flagged("static")
    ]


def decorators(file: File, symbol: Symbol) -> dict[str, Use]:
    """Return a symbol's decorators from outside the project, by name."""
    return {use.name: use for use in file.decorators_of(symbol)}


def kind_of(file: File, field: Symbol) -> str:
    """Return the kind of a field's type; "" if that is not the project's."""
    held = file.linker.resolve(field.path, field.declarations[0].type)
    return next((each.symbol.kind for each in held if not each.symbol.outside), "")


def value_of(file: File, field: Symbol) -> Argument:
    value = next((d.value for d in field.declarations if d.kind == "field" and d.value), None)
    return Argument(file.linker, field.id or field.path, value)


def bequeath(file: File, owner: Symbol, columns: Iterable[Column]) -> None:
    """Make a base class's columns known to the files of its subclasses."""
    for column in columns:
        file.publish(_COLUMNS, owner.id, column.field, "sure" * column.is_sure, *column.names)


def with_inherited(file: File, owner: Symbol, own: Sequence[Column]) -> list[Column]:
    """Add the columns that a class's ancestors have bequeathed, unless it redefines them."""
    found = {column.field: column for column in own}
    for ancestor in file.linker.ancestors(owner)[1:]:
        if ancestor.symbol.id and not ancestor.symbol.outside:
            for field, sure, *names in file.rows(_COLUMNS, ancestor.symbol.id):
                is_own = file.linker.declares(owner.path, f"{owner.key}.{field}")
                if not is_own:
                    found.setdefault(field, Column(field, tuple(names), 0, bool(sure)))
    return [*found.values()]
