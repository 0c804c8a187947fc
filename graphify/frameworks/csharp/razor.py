"""The views of ASP.NET's controllers, and the names by which `asp-action` finds their actions."""

from __future__ import annotations

from graphify.frameworks import templates
from graphify.frameworks.file import File
from graphify.frameworks.groups import name_routes
from graphify.model import expressions as ex
from graphify.model.graph import HANDLES
from graphify.model.urls import HOLE


def link(file: File) -> None:
    controllers = file.subclasses("Controller") if "Controller" in file.path else []
    for type in filter(None, (use.definition for use in controllers)):
        folder = type.name.removesuffix("Controller")
        for reference in file.facts.references:
            e = reference.target
            if e and e[0] == ex.CALL and e[1] and e[1][:2] in _VIEWS:
                for use in file.places(reference):
                    if use.scope.startswith(f"{type.id}."):
                        given = use.text("viewName | 0")
                        is_named = HOLE not in given and not given.isdigit()
                        name = (is_named and given) or _action(use.scope)
                        name = name if "/" in name else f"{folder}/{name}"
                        templates.render(file, use.scope, use.line, "razor", name, {})
        routes = {e.target: e.source for e in file.added.edges if e.relation == HANDLES}
        for _, action in file.symbols:
            if action.kind == "method" and action.id.startswith(f"{type.id}."):
                # A route by convention has no node, and the action then stands for it.
                target = routes.get(action.id, action.id)
                names = {use.name for use in file.decorators_of(action)}
                for verb in ("GET", "POST"):
                    stated = {name.upper()[4:] for name in names if name.startswith("Http")}
                    if not stated or verb in stated:
                        name_routes(file, f"{verb} {folder}.{action.name}", [target])


_VIEWS = ((ex.NAME, "View"), (ex.NAME, "PartialView"))


def _action(id: str) -> str:
    return id.rpartition(".")[2].partition("~")[0].removesuffix("Async")
