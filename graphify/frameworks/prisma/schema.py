"""Prisma's models, to their tables and to the properties of its client."""

from __future__ import annotations

from graphify.frameworks import tables
from graphify.frameworks.file import File
from graphify.frameworks.schema import table_named
from graphify.frameworks.tables import Column, Model


def link(file: File) -> None:
    for definition, symbol in tables.classes(file):
        if definition.kind != "class":
            continue
        file.linker.begin_reference()
        file.publish("prisma models", symbol.name[0].lower() + symbol.name[1:], symbol.id)
        columns = []
        for field, member in tables.fields(file, symbol):
            type = member.declarations[0].type
            is_column = not type or tables.kind_of(file, member) == "enum"
            if is_column:
                given = tables.decorators(file, member).get("@map")
                columns.append(
                    Column(field.name, (given.text("0") if given else field.name,), field.line)
                )
        said = {name: use.text("0") for name, use in tables.decorators(file, symbol).items()}
        table = table_named(said.get("@map") or symbol.name, said.get("@schema", ""))
        tables.map_model(file, Model(symbol.id, definition.line, [table], columns, True))
