"""TypeORM's entities. A naming strategy may turn any default name into snake case."""

from __future__ import annotations

from inflection import underscore

from graphify.frameworks import tables
from graphify.frameworks.file import File
from graphify.frameworks.schema import table_named
from graphify.frameworks.tables import Column, Model
from graphify.frameworks.uses import Use
from graphify.model.facts import Definition


def link(file: File) -> None:
    for definition, symbol in tables.classes(file) if file.hints_at("typeorm") else ():
        file.linker.begin_reference()
        fields = [(f, tables.decorators(file, each)) for f, each in tables.fields(file, symbol)]
        columns = [column for field, said in fields if (column := _column(field, said))]
        tables.bequeath(file, symbol, columns)
        entity = tables.decorators(file, symbol).get("Entity")
        if entity and entity.origin.package == "npm/typeorm":
            given, schema = entity.text("0.name | 0"), entity.text("-1.schema")
            table = table_named(given or underscore(symbol.name), schema)
            columns = tables.with_inherited(file, symbol, columns)
            tables.map_model(file, Model(symbol.id, definition.line, [table], columns, bool(given)))
            for field, said in fields:
                if "JoinTable" in said and (joint := said["JoinTable"].text("0.name")):
                    tables.map_model(file, Model(symbol.id, field.line, [table_named(joint)]))


def _column(field: Definition, said: dict[str, Use]) -> Column | None:
    name = next((each for each in said if each.endswith("Column")), "")
    is_relation = name == "JoinColumn" or "ManyToOne" in said
    use = said.get(name) or said.get("ManyToOne")
    if not use or use.origin.package != "npm/typeorm" or name == "VirtualColumn":
        return None
    if use.positional and use.positional[0].returned() != use.positional[0] and not is_relation:
        return None  # `@Column(() => Name)` embeds other columns.
    default = f"{field.name}Id" if is_relation else field.name
    given = use.text("-1.name") if name else ""
    return Column(field.name, (given,) if given else (default, underscore(default)), field.line)
