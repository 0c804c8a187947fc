"""Django's models: their tables, their columns, and the strings that name them."""

from __future__ import annotations

from graphify.frameworks import tables
from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.file import File
from graphify.frameworks.links import class_of, look_up
from graphify.frameworks.python import django_migrations
from graphify.frameworks.python.django_fields import (
    LABELS,
    MANY,
    RELATIONS,
    app_label,
    column_of,
    default_table,
)
from graphify.frameworks.schema import table_named
from graphify.frameworks.tables import Column, Model
from graphify.frameworks.uses import Use
from graphify.languages.rules import folder_of
from graphify.languages.sql.tokens import Name
from graphify.languages.values import Symbol
from graphify.model import expressions as ex
from graphify.model.facts import Definition
from graphify.model.graph import STRONG
from graphify.model.urls import HOLE

#: `app.Model`, and the same with the model in lower case -> its id.
_MODELS = "django models"
_BASES = ("Model", "AbstractUser", "AbstractBaseUser", "PermissionsMixin")


def link(file: File) -> None:
    if "migrations" in file.path and file.linker.declares(file.path, "Migration.operations"):
        return django_migrations.link(file)
    if file.path.endswith(("apps.py", "__init__.py")):
        for use in file.subclasses("AppConfig"):
            if label := use.text("@subject.label"):
                file.publish(LABELS, folder_of(file.path), label)
    for use in file.calls("apps.get_model"):
        _refer(file, file.source(use), ".".join(use.texts("0..2")), use.line)
    if file.hints_at("django_orm") or "models" in file.path:
        for definition, symbol in tables.classes(file):
            file.linker.begin_reference()
            if _is_model(file, symbol):
                _model(file, definition, symbol)
    return None


def _is_model(file: File, symbol: Symbol) -> bool:
    return any(
        o.package == "pypi/django" and o.name in _BASES for o in file.tracer.of_class(symbol)
    )


def _option(file: File, model: Symbol, name: str) -> str:
    """Return what a model's own `Meta` says."""
    key = f"{model.key}.Meta.{name}"
    if not file.linker.declares(model.path, key):
        return ""
    return Argument(file.linker, model.id, ex.declared(key)).text()


def _label(file: File, model: Symbol) -> str:
    return _option(file, model, "app_label") or app_label(file, model.path)


def _table(file: File, model: Symbol) -> Name | None:
    """A proxy has the table of the model that it stands for."""
    for ancestor, *_ in file.linker.ancestors(model):
        is_own = not ancestor.outside and ancestor.id and _is_model(file, ancestor)
        if is_own and "True" not in (_option(file, ancestor, o) for o in ("proxy", "abstract")):
            name = _option(file, ancestor, "db_table")
            name = name or default_table(_label(file, ancestor), ancestor.name)
            return None if HOLE in name else table_named(name)
    return None


def _model(file: File, definition: Definition, symbol: Symbol) -> None:
    label, is_abstract = _label(file, symbol), _option(file, symbol, "abstract") == "True"
    for key in (f"{label}.{symbol.name}", f"{label}.{symbol.name.lower()}", symbol.name):
        file.publish(_MODELS, key, symbol.id)
    table = None if is_abstract else _table(file, symbol)
    columns, references = [], []
    for field, member in tables.fields(file, symbol):
        for call in file.as_call(tables.value_of(file, member))[:1]:
            if name := column_of(field.name, call):
                columns.append(Column(field.name, (name,), field.line))
            if call.name in (*RELATIONS, MANY):
                others = _related(file, symbol, call, field.line)
                references += [] if call.name == MANY else others
                if call.name == MANY and table and not call.keyword("through"):
                    joint = table_named(call.text("db_table") or f"{table.name}_{field.name}")
                    ends = [table, *others]
                    tables.map_model(file, Model(symbol.id, field.line, [joint], references=ends))
    if is_abstract:
        tables.bequeath(file, symbol, columns)
    elif table and _option(file, symbol, "proxy") != "True":
        parents = (a.symbol for a in file.linker.ancestors(symbol)[1:] if not a.symbol.outside)
        if not any(each.id and _is_model(file, each) and _table(file, each) for each in parents):
            columns = tables.with_inherited(file, symbol, columns)
        is_explicit = bool(_option(file, symbol, "db_table"))
        model = Model(symbol.id, definition.line, [table], columns, is_explicit, True, references)
        tables.map_model(file, model)


def _related(file: File, model: Symbol, call: Use, line: int) -> list[Name]:
    """Link a model to those that a field names, and return the table of the related one."""
    found: list[list[str]] = []
    for selector in ("0 | to", "through"):
        text = call.text(selector)
        if text and text != "self":
            key = text if "." in text else f"{_label(file, model)}.{text}"
            found.append(_refer(file, model.id, key, line))
        else:
            found.append([node_of(s) for each in call.select(selector) for s in each.symbols()])
    others = (class_of(file.linker, id) for id in found[0])
    return [table for other in others if other and (table := _table(file, other))]


def _refer(file: File, source: str, label: str, line: int) -> list[str]:
    app, _, name = label.partition(".")
    found = look_up(file.linker, file.path, _MODELS, f"{app}.{name.lower()}")
    for id in found:
        file.link(source, "references", id, line, "association", STRONG)
    return found
