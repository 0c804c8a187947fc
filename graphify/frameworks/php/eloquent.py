"""Eloquent's models: their tables, and the columns that they list."""

from __future__ import annotations

from inflection import pluralize, underscore

from graphify.frameworks import tables
from graphify.frameworks.file import File
from graphify.frameworks.php.classes import is_laravel
from graphify.frameworks.schema import table_named
from graphify.frameworks.tables import Column, Model
from graphify.frameworks.uses import Use
from graphify.languages.values import Symbol


def link(file: File) -> None:
    for use in file.subclasses("{Model,User,Pivot,MorphPivot}"):
        is_ours = use.origin.package and is_laravel(use.origin.package)
        if is_ours and use.subject and not use.subject.flagged("abstract"):
            _model(file, use, use.subject)


def _model(file: File, use: Use, model: Symbol) -> None:
    given, name = use.text("@subject.table"), underscore(model.name)
    table = table_named(given or (name if use.name.endswith("Pivot") else pluralize(name)))
    # Any of these may be an attribute that is computed.
    names = use.texts("@subject.fillable") + use.texts("@subject.hidden")
    names += [key for each in use.select("@subject.casts") for key, _ in each.entries()]
    columns = [Column(each, (each,), is_sure=False) for each in dict.fromkeys(names)]
    tables.map_model(file, Model(model.id, use.line, [table], columns, bool(given), False))
