"""Active Record's models: their tables, and the models that their associations name."""

from __future__ import annotations

from collections import defaultdict

from inflection import camelize, pluralize, singularize, underscore

from graphify.frameworks import tables
from graphify.frameworks.file import File
from graphify.frameworks.ruby.rails_controllers import constant
from graphify.frameworks.schema import table_named
from graphify.frameworks.tables import Column, Model
from graphify.frameworks.uses import Use
from graphify.languages.values import Symbol
from graphify.model.graph import STRONG

#: A model's id -> what its table may be called. Its subclasses share the table.
_TABLES = "active record tables"
_PLURAL = ("has_many", "has_and_belongs_to_many")
_ASSOCIATIONS = ("belongs_to", "has_one", *_PLURAL)
_SETTINGS = ("table_name=", "abstract_class=", "primary_abstract_class")


def link(file: File) -> None:
    models = file.subclasses("ActiveRecord.Base")
    if not models:
        return
    said: dict[str, list[Use]] = defaultdict(list)
    for name in (*_ASSOCIATIONS, *_SETTINGS):
        for use in file.uses("call", {name}):
            said[use.scope].append(use)
    for model in models:
        if model.subject:
            file.linker.begin_reference()
            _model(file, model.subject, model.line, said[model.scope])


def _model(file: File, model: Symbol, line: int, said: list[Use]) -> None:
    columns = []
    for use in (each for each in said if each.name in _ASSOCIATIONS and each.text("0")):
        _associate(file, model, use)
        if use.name == "belongs_to":
            name = use.text("foreign_key") or f"{use.text('0')}_id"
            columns.append(Column(use.text("0"), (name,), use.line))
    settings = {use.name: use.text("0") for use in said}
    if settings.get("abstract_class=") == "True" or "primary_abstract_class" in settings:
        return
    given = settings.get("table_name=")
    names = (given,) if given is not None else _inherited(file, model) or _default(model)
    if all(names):
        file.publish(_TABLES, model.id, *names)
        candidates = [*map(table_named, names)]
        tables.map_model(file, Model(model.id, line, candidates, columns, bool(given), False))


def _inherited(file: File, model: Symbol) -> tuple[str, ...]:
    parents = (each.symbol.id for each in file.linker.ancestors(model)[1:] if each.symbol.id)
    return next((row for id in parents for row in file.rows(_TABLES, id)), ())


def _default(model: Symbol) -> tuple[str, ...]:
    """A module around a model may give its table a prefix, and a class around it does."""
    plural = pluralize(underscore(model.key.replace(".", "_")))
    return (*dict.fromkeys((plural, pluralize(underscore(model.name)))),)


def _associate(file: File, model: Symbol, use: Use) -> None:
    if use.text("polymorphic") == "True":
        return
    word = use.text("source | 0")
    name = use.text("class_name | source_type")
    name = name or camelize(singularize(word) if use.name in _PLURAL else word)
    around = [] if name.startswith("::") else model.key.split(".")
    spellings = ("::".join((*around[:n], name)) for n in range(len(around), -1, -1))
    reader = f"{model.id}.{use.text('0')}"
    readers = [symbol.id for _, symbol in file.symbols if symbol.id == reader]
    for other in next(filter(None, (constant(file, each) for each in spellings)), []):
        for source in (model.id, *readers):
            file.link(source, "references", other.id, use.line, "association", STRONG)
