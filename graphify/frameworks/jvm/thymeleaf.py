"""The views that Spring's controllers name, and the attributes of the models that they fill."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.frameworks import templates
from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.languages.values import Symbol
from graphify.model import expressions as ex
from graphify.model import ids
from graphify.model.expressions import Expr
from graphify.model.graph import CONVERTS
from graphify.model.urls import HOLE

_ADDING = (
    "{Model,ModelMap}().*()*.{addAttribute,put}",
    "ModelAndView().*()*.addObject",
    "Map().put",
)


def link(file: File) -> None:
    if not file.hints_at("thymeleaf"):
        return
    views = [
        (use.scope, use.line, use.text("0"))
        for use in file.calls("ModelAndView", "ModelAndView().setViewName")
    ]
    views += _returned(file)
    attributes = [*_attributes(file)] if views else []
    for method, line, name in views:
        if name and name != HOLE and not name.startswith(("redirect:", "forward:")):
            passed = {key: value for owner, key, value in attributes if owner in ("", method)}
            view = name.partition("::")[0].strip()
            templates.render(file, method, line, "thymeleaf", view, passed)


def _returned(file: File) -> Iterator[tuple[str, int, str]]:
    """What a handler of a `@Controller` returns names a view, unless it is the response's body."""
    controllers = {use.scope for use in file.decorators("Controller")}
    bodies = {use.scope for use in file.decorators("ResponseBody")}
    handlers = {
        use.scope for use in file.decorators("*") if use.name.endswith(("Mapping", "Handler"))
    }
    # A handler may leave the choice to a method beside it.
    results = [each for each in file.facts.references if each.relation == CONVERTS]
    sources = {each: ids.node_id(file.path, str(each.source)) for each in results}
    called = {
        ex.last_name(e[1])
        for each in results
        if sources[each] in handlers - bodies and (e := each.target) and e[0] == ex.CALL
    }
    for result, method in sources.items():
        owner, _, name = method.rpartition(".")
        is_answer = method in handlers or name in called
        if is_answer and owner in controllers and not bodies & {owner, method}:
            text = Argument(file.linker, method, result.target).text()
            yield from ((method, line, text) for line in result.lines)


def _attributes(file: File) -> Iterator[tuple[str, str, Expr]]:
    """Yield the method that adds each attribute, or "" if all have it, its name and its value."""
    for use in file.decorators("ModelAttribute"):
        for declaration in use.definition.declarations[:1] if use.definition else ():
            yield "", use.text("0 | value | name") or _name(declaration.type), declaration.type
    for _, method in file.symbols:
        yield from _bound(method)
    for use in file.calls(*_ADDING):
        for value in use.positional[-1:]:
            name = use.text("0") if use.positional[1:] else _name_of_value(file, value)
            yield use.scope, name, value.expression


def _bound(method: Symbol) -> Iterator[tuple[str, str, Expr]]:
    """A parameter that a form is bound to is in the model, under the name of its class."""
    for declaration in method.declarations[:1]:
        for parameter in declaration.parameters:
            if _name(parameter.type).lower() == parameter.name.lower() != "model":
                yield method.id, _name(parameter.type), parameter.type


def _name_of_value(file: File, value: Argument) -> str:
    types = file.linker.resolve(file.path, value.expression)
    return _name(ex.name(types[0].symbol.name)) if types else ""


def _name(type: Expr) -> str:
    name = ex.last_name(type)
    return name[:1].lower() + name[1:]
