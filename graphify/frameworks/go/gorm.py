"""GORM's models: structs that embed `gorm.Model`, name their table, or are migrated."""

from __future__ import annotations

import re

from inflection import pluralize, underscore

from graphify.frameworks import tables
from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.schema import table_named
from graphify.frameworks.tables import Column, Model
from graphify.languages.values import AS_CALLEE, INSTANCE, Symbol, Value
from graphify.model import expressions as ex
from graphify.model.facts import Definition
from graphify.model.urls import HOLE

_MIGRATED = "gorm models"
_STANDARD = ("id", "created_at", "updated_at", "deleted_at")


def link(file: File) -> None:
    for use in file.calls("AutoMigrate") if file.hints_at("gorm") else ():
        for each in use.positional:
            for value in file.linker.resolve(file.path, each.expression):
                file.publish(_MIGRATED, value.symbol.id)
    for definition, symbol in tables.classes(file):
        if definition.kind == "struct":
            file.linker.begin_reference()
            _struct(file, definition, symbol)


def _struct(file: File, definition: Definition, symbol: Symbol) -> None:
    methods = file.linker.member(file.path, (Value(symbol, INSTANCE),), "TableName", AS_CALLEE)
    naming = next((each.symbol for each in methods if not each.symbol.outside), None)
    embeds = any("gorm" in o.package and o.name == "Model" for o in file.tracer.of_class(symbol))
    fields = [(field, member, _tag(member)) for field, member in tables.fields(file, symbol)]
    has_key = any(re.search("(?i)primary_?key", tag) for *_, tag in fields)
    if not (naming or embeds or has_key or file.rows(_MIGRATED, symbol.id)):
        return
    name = pluralize(underscore(symbol.name))
    if naming:
        name = Argument(file.linker, naming.id, naming.declarations[0].value).text()
    if HOLE in name:
        return
    columns = [Column(each, (each,), is_sure=False) for each in _STANDARD if embeds]
    columns += filter(None, (_column(file, *each) for each in fields))
    model = Model(symbol.id, definition.line, [table_named(name)], columns, bool(naming))
    tables.map_model(file, model)
    for field, _, tag in fields:
        if joint := re.search(r"many2many:(\w+)", tag):
            tables.map_model(file, Model(symbol.id, field.line, [table_named(joint[1])]))


def _tag(field: Symbol) -> str:
    tags = (each for each in field.declarations[0].decorators if each and each[0] == ex.CALL)
    return next((str(t[2][0][1]) for t in tags if ex.last_name(t[1]) == "gorm" and t[2]), "")


def _column(file: File, field: Definition, member: Symbol, tag: str) -> Column | None:
    if given := re.search(r"column:(\w+)", tag):
        return Column(field.name, (given[1],), field.line)
    type = ex.last_name(member.declarations[0].type)
    is_related = type in ("list", field.name) or tables.kind_of(file, member) == "struct"
    if is_related or tag.startswith("-") or not field.name[0].isupper():
        return None
    return Column(field.name, (underscore(field.name),), field.line, is_sure=False)
