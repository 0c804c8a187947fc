"""The templates of Django's classes, named or by convention, and what generic views pass."""

from __future__ import annotations

import re

from graphify.frameworks import templates
from graphify.frameworks.file import File
from graphify.frameworks.python.django_views import attribute
from graphify.frameworks.rules import CALL
from graphify.languages.rules import folder_of
from graphify.languages.values import Symbol
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.urls import HOLE

#: The attributes of views, forms, widgets and the admin's classes that name a template.
_NAMING = re.compile(r"(?:\w+_)?template_name(?:_(?!suffix|field)\w+)?|\w+_template")
_SUFFIXES = {
    "ListView": "_list",
    "DetailView": "_detail",
    "CreateView": "_form",
    "UpdateView": "_form",
    "DeleteView": "_confirm_delete",
}


def link(file: File) -> None:
    if "as_view" in file.names_used(CALL):
        for reference in file.facts.references:
            for use in file.places(reference) if _is_as_view(reference.target) else ():
                if name := use.text("template_name"):
                    templates.render(file, file.source(use), use.line, "jinja", name, {})
    if not file.hints_at("django_templates") and not any(
        d.kind == "field" and _NAMING.fullmatch(d.name) for d in file.facts.definitions
    ):
        return
    for definition, type in file.classes:
        origins = file.tracer.of_class(type) if type.kind == "class" else ()
        if bases := [each.name for each in origins if each.package == "pypi/django"]:
            _of_class(file, type, definition.line, bases)


def _of_class(file: File, type: Symbol, line: int, bases: list[str]) -> None:
    suffix = next((_SUFFIXES[base] for base in bases if base in _SUFFIXES), "")
    model, expression = _model(file, type) if suffix else (None, None)
    passed = {"view": ex.instance(ex.declared(type.key))}
    if model:
        ending, value = "", ex.instance(expression)
        if suffix == "_list":
            ending, value = "_list", ex.library("list", value)
        alias = _text(file, type, "context_object_name") or model.name.lower() + ending
        passed |= {f"object{ending}": value, alias: value}
    if form := attribute(file, type, "form_class"):
        passed |= {"form": ex.instance(form.expression)} if form.path == file.path else {}
    extra = attribute(file, type, "extra_context")
    passed |= templates.entries([extra] if extra and extra.path == file.path else [])
    passed |= templates.added(file, type.id)
    for field in file.facts.definitions:
        is_naming = field.owner == type.key and _NAMING.fullmatch(field.name)
        if is_naming and (name := _text(file, type, field.name)):
            templates.render(file, type.id, field.line, "jinja", name, passed)
    if model and not attribute(file, type, "template_name"):
        app = folder_of(model.path).removesuffix("/models").rpartition("/")[2]
        suffix = _text(file, type, "template_name_suffix") or suffix
        name = f"{app}/{model.name.lower()}{suffix}.html"
        templates.render(file, type.id, line, "jinja", name, passed)


def _model(file: File, type: Symbol) -> tuple[Symbol | None, Expr]:
    """Return a generic view's model, and how its file spells that."""
    given = attribute(file, type, "model") or attribute(file, type, "queryset")
    e = given.expression if given and given.path == file.path else None
    while given and e:
        if classes := [each for each in given.inner(e).symbols() if each.kind == "class"]:
            return classes[0], e
        e = e[1] if e[0] in (ex.CALL, ex.MEMBER) else None
    return None, None


def _text(file: File, type: Symbol, name: str) -> str:
    value = attribute(file, type, name)
    return value.text() if value and value.text() != HOLE else ""


def _is_as_view(e: Expr) -> bool:
    return bool(e and e[0] == ex.CALL and e[2] and ex.last_name(e[1]) == "as_view")
