"""Entity Framework's entities. A context or a configuration says that a class is one."""

from __future__ import annotations

from typing import Any

from inflection import underscore

from graphify.frameworks import tables
from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.schema import table_named
from graphify.frameworks.tables import Column, Model
from graphify.languages.values import Symbol
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Definition
from graphify.model.urls import HOLE

#: A class's id -> (what says so, a name or a property, a schema or a column).
_ENTITIES = "ef entities"
_SET, _TABLE, _COLUMN, _IGNORED = "DbSet", "ToTable", "HasColumnName", "Ignore"


def link(file: File) -> None:
    if file.hints_at("entity_framework") or "Configur" in file.path:
        _publish(file)
    for definition, symbol in tables.classes(file) if _may_hold_entity(file) else ():
        file.linker.begin_reference()
        _entity(file, definition, symbol)


def _may_hold_entity(file: File) -> bool:
    ids = (f"{file.path}::{d.qualified}" for d in file.facts.definitions if d.kind == "class")
    return file.hints_at("entity_framework") or any(file.rows(_ENTITIES, id) for id in ids)


def _publish(file: File) -> None:
    for definition, member in file.symbols:
        type = member.declarations[0].type
        if definition.kind == "property" and type and ex.last_name(type) == _SET:
            for entity in _classes(file, type[2]):
                file.publish(_ENTITIES, entity, _SET, definition.name, "")
    for reference in file.facts.references:
        call = reference.target
        if call and call[0] == ex.CALL and ex.last_name(call[1]) in (_TABLE, _COLUMN, _IGNORED):
            file.linker.begin_reference()
            _configure(file, call)


def _configure(file: File, call: tuple[Any, ...]) -> None:
    name, receiver = ex.last_name(call[1]), call[1][1] if call[1][0] == ex.MEMBER else None
    given = [Argument(file.linker, file.path, each) for each in call[2] or ()]
    texts = [text for each in given if HOLE not in (text := each.text())]
    if name == _IGNORED:
        texts = [_property(file, call)]
    elif name == _COLUMN:
        while receiver and receiver[0] == ex.CALL and ex.last_name(receiver[1]) != "Property":
            receiver = _receiver_of(receiver)
        texts = [_property(file, receiver), *texts] if receiver and texts else []
        receiver = _receiver_of(receiver)
    for entity in _classes(file, _configured(receiver)) if texts else ():
        file.publish(_ENTITIES, entity, name, *[*texts, ""][:2])


def _receiver_of(call: Expr) -> Expr:
    is_method = call and call[0] == ex.CALL and call[1] and call[1][0] == ex.MEMBER
    return call[1][1] if call and is_method else None


def _property(file: File, call: tuple[Any, ...]) -> str:
    """Return `Name` for `Property(x => x.Name)`."""
    given = call[2][0] if call[0] == ex.CALL and call[2] else None
    return ex.last_name(Argument(file.linker, file.path, given).returned().expression)


def _configured(builder: Expr) -> tuple[Expr, ...]:
    """Return the type arguments of `Entity<T>()`, of its callback's parameter, or of a builder."""
    while builder and builder[0] in (ex.PARAMETER, ex.ARGUMENT):
        builder = builder[1]
    if builder and builder[0] == ex.INSTANCE and ex.last_name(builder) == "EntityTypeBuilder":
        return tuple(builder[2])
    is_entity = builder and builder[0] == ex.CALL and ex.last_name(builder[1]) == "Entity"
    return tuple(builder[3]) if builder and is_entity else ()


def _classes(file: File, types: tuple[Expr, ...]) -> list[str]:
    values = file.linker.resolve(file.path, types[0]) if types else ()
    return [each.symbol.id for each in values if each.symbol.kind == "class" and each.symbol.id]


def _entity(file: File, definition: Definition, symbol: Symbol) -> None:
    rows, attribute = file.rows(_ENTITIES, symbol.id), tables.decorators(file, symbol).get("Table")
    given = [(name, schema) for what, name, schema in rows if what == _TABLE]
    if attribute and attribute.text("0"):
        given.append((attribute.text("0"), attribute.text("Schema")))
    # Subclasses share the table of their hierarchy's root, unless they name one.
    lineage = [a.symbol for a in file.linker.ancestors(symbol) if not a.symbol.outside]
    root = next((r for each in reversed(lineage) if (r := file.rows(_ENTITIES, each.id))), ())
    named = [row for what in (_TABLE, _SET) for row in root if row[0] == what]
    names = given[:1] or [(row[1], row[2]) for row in named[:1]]
    if not names or not (rows or given):
        return
    name, schema = names[0]
    candidates = [table_named(each, schema) for each in (name, underscore(name))]
    found = (_column(file, *each, rows) for each in tables.fields(file, symbol))
    model = Model(symbol.id, definition.line, candidates, [*filter(None, found)], bool(given))
    tables.map_model(file, model)


def _column(
    file: File, field: Definition, member: Symbol, rows: tuple[tuple[str, ...], ...]
) -> Column | None:
    """A property without a setter has no column, so only one that is named is sure to have one."""
    said = tables.decorators(file, member)
    configured = {what: column for what, name, column in rows if name == field.name}
    given = configured.get(_COLUMN) or (said["Column"].text("0") if "Column" in said else "")
    if given:
        return Column(field.name, (given,), field.line)
    type = member.declarations[0].type
    is_generic = type and type[0] == ex.INSTANCE and type[2]
    is_related = is_generic or tables.kind_of(file, member) == "class"
    if field.kind != "property" or is_related or "NotMapped" in said or _IGNORED in configured:
        return None
    return Column(field.name, (field.name, underscore(field.name)), field.line, is_sure=False)
