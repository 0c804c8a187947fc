"""ASP.NET's controllers, routed by attributes or by a pattern, and minimal APIs' extensions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import product

from graphify.frameworks.controllers import Action, actions, is_concrete, lineage
from graphify.frameworks.file import File
from graphify.frameworks.injection import parameters, types_of
from graphify.frameworks.registrars import mount_registrars, publish_registrars
from graphify.frameworks.routes import ROUTES, Router, add_route
from graphify.frameworks.uses import Use
from graphify.languages.shared.globals import nearest
from graphify.languages.values import AS_TYPE, Symbol
from graphify.model import urls

_PATTERNS, _REGISTRARS = "aspnet patterns", "aspnet registrars"
_DEFAULT_PATTERN = "{controller}/{action}/{id?}"
_VERB = re.compile("Http(?:Get|Post|Put|Patch|Delete|Head|Options)")
_TOKEN = re.compile(
    r"\[(controller|action|area)\]|\{(controller|action|area)\b[^{}]*\}", re.IGNORECASE
)
_OPTIONAL = re.compile(r"/\{(\w+)[^{}]*\?\}$")
_BASES = ("Controller", "ControllerBase", "ApiController")
#: The path of an action that has no template of its own.
_NO_TEMPLATE = "\n"


def link(file: File) -> None:
    if not file.hints_at("aspnet"):
        return
    publish_registrars(file, _REGISTRARS)
    mount_registrars(file, _REGISTRARS)
    for use in file.calls("{MapControllerRoute,MapDefaultControllerRoute,MapRoute}"):
        pattern = (
            use.text("pattern | template | 1") if use.call and use.call[2] else _DEFAULT_PATTERN
        )
        if "{controller" in pattern and "{action" in pattern:
            file.publish(_PATTERNS, "", file.path, pattern)
    for type, found in actions(file, "aspnet actions", partial(_stated, file)):
        for action in found if is_concrete(type) else ():
            for template in _templates(file, type, action):
                _define(file, type, action, template)


def _attributes(file: File, symbol: Symbol, *names: str) -> list[Use]:
    found = (use for use in file.decorators_of(symbol) if not use.origin.subject)
    return [use for use in found if not names or use.name.removesuffix("Attribute") in names]


def _inherited(file: File, type: Symbol, *names: str) -> list[str]:
    found = (_attributes(file, each, *names) for each in lineage(file, type))
    return [use.text("0 | template") for use in next(filter(None, found), [])]


def _stated(file: File, method: Symbol) -> Iterator[tuple[str, str]]:
    """A verb without a template limits the method's `[Route]`s."""
    verbs = [use for use in _attributes(file, method) if _VERB.match(use.name)]
    bare = [use.name for use in verbs if not use.select("0 | template")]
    bare += [verb for use in _attributes(file, method, "AcceptVerbs") for verb in use.texts("0..")]
    routes = [use.text("0 | template") for use in _attributes(file, method, "Route")]
    yield from ((use.name, each.text()) for use in verbs for each in use.select("0 | template"))
    if bare or routes or (not verbs and _is_action(file, method)):
        yield from product(bare or [""], routes or [_NO_TEMPLATE])


def _is_action(file: File, method: Symbol) -> bool:
    """Every public method of a controller is one."""
    first = method.declarations[0]
    if method.kind != "method" or first.visibility or {"static", "override"} & {*first.flags}:
        return False
    owners = file.linker.declared(method.path, first.owner, AS_TYPE)[:1]
    bases = (origin.name for each in owners for origin in file.tracer.of_class(each.symbol))
    return any(name in _BASES for name in bases) and not _attributes(file, method, "NonAction")


def _templates(file: File, type: Symbol, action: Action) -> list[str]:
    prefixes = _inherited(file, type, "Route", "RoutePrefix")
    if action.path.startswith(("/", "~/")):
        return [action.path.lstrip("~")]
    if action.path != _NO_TEMPLATE:
        return [urls.join(prefix.lstrip("~"), action.path) for prefix in prefixes or [""]]
    if prefixes:
        return [prefix.lstrip("~") for prefix in prefixes]
    rows, has_area = file.rows(_PATTERNS, ""), bool(_inherited(file, type, "Area"))
    homes = nearest(file.path, {path for path, _ in rows})
    taken = {name for name, _ in parameters(action.handler)}
    return [
        _OPTIONAL.sub(lambda found: found[0] * (found[1] in taken), pattern)
        for path, pattern in rows
        if path in homes and ("{area" in pattern) == has_area
    ]


def _define(file: File, type: Symbol, action: Action, template: str) -> None:
    """Case does not matter to ASP.NET, and most clients write a URL in lower case."""
    renamed = [use.text("0") for use in _attributes(file, action.handler, "ActionName")]
    names = {
        "controller": type.name.removesuffix("Controller"),
        "action": next(iter(renamed), action.handler.name.removesuffix("Async")),
        "area": "".join(_inherited(file, type, "Area")),
    }
    written = _TOKEN.sub(lambda found: names[(found[1] or found[2]).lower()], template)
    path = _TOKEN.sub(lambda found: names[(found[1] or found[2]).lower()].lower(), template)
    filters = [id for each in (*lineage(file, type), action.handler) for id in _filters(file, each)]
    router = Router((file.path,), middleware=(*filters,), is_root=True)
    for id in add_route(file, action.place, router, [action.method], path, [action.handler.id]):
        for url in {urls.join("", written), urls.join("", path).lower()}:
            file.publish(
                ROUTES, urls.key(url), urls.method_in(action.method) or urls.ANY, url, id, ""
            )


def _filters(file: File, symbol: Symbol) -> Iterator[str]:
    for use in file.decorators_of(symbol):
        if use.origin.subject and re.search("Filter|Authorize", use.name):
            yield use.origin.subject.id
    for use in _attributes(file, symbol, "ServiceFilter", "TypeFilter"):
        for given in (each.expression for each in use.positional[:1]):
            # The type of `typeof(Audit)` has the class as its argument.
            for type in given[2] if given and given[0] == "instance" else ():
                yield from (each.id for each in types_of(file, symbol.path, type))
