"""Django's URL patterns. A list of them is a router, known by its variable or by its file."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.file import File
from graphify.frameworks.groups import hand_down, handed_down, name_routes
from graphify.frameworks.python import django_views
from graphify.frameworks.python.paths import module_at
from graphify.frameworks.routes import Router, add_mount, add_route
from graphify.frameworks.uses import Use
from graphify.model import expressions as ex
from graphify.model import ids
from graphify.model.urls import HOLE

_NAMESPACES = "django namespaces"


def link(file: File) -> None:
    if not file.hints_at("django_urls"):
        return
    calls = file.calls("{path,re_path,url}")
    patterns = [use for use in calls if use.origin.package == "pypi/django" and _view(use)]
    if not patterns and not file.linker.declares(file.path, "urlpatterns"):
        return
    includes = {use: call for use in patterns if (call := _include(file, use))}
    for use in patterns:
        file.linker.begin_reference()
        outer = {each: call for each, call in includes.items() if _holds(each, use)}
        if use in includes:
            for key, app_name in _included(file, includes[use]):
                _mount(file, use.scope, outer | {use: includes[use]}, key, app_name)
        else:
            _route(file, use, outer)
    for key, scope, line in _mentioned_lists(file, patterns):
        outer = {use: call for use, call in includes.items() if use.line <= line <= use.end_line}
        _mount(file, scope, outer, key)


def publish_name(
    file: File, router: Router, namespaces: list[str], name: str, routes: list[str]
) -> None:
    """Name routes as `reverse` does: `shop:orders:detail`."""
    for above in handed_down(file, _NAMESPACES, router.keys):
        outer = above or (_app_name(file, file.path),)
        name_routes(file, ":".join(filter(None, (*outer, *namespaces, name))), routes)


def _route(file: File, use: Use, outer: dict[Use, Use]) -> None:
    router, view = _router(file, use.scope, outer), _view(use)
    if view is None or (view.expression and view.expression[::2] == (ex.MEMBER, "urls")):
        return
    by_method, type = django_views.handlers(file, view)
    defined = []
    for method, handlers in by_method.items():
        for route in add_route(file, use, router, [method], _path(use), handlers):
            defined.append(route)
            if type and type not in handlers:
                file.link(route, "references", type, use.line, "view")
    if defined:
        file.adopt(defined[0], use)
    if name := use.text("name | 3"):
        publish_name(file, router, [*map(_namespace, outer.values())], name, defined)


def _mount(file: File, scope: str, outer: dict[Use, Use], key: str, app_name: str = "") -> None:
    router = _router(file, scope, outer)
    add_mount(file, router, key, "")
    *above, own = [*map(_namespace, outer.values())] or [""]
    # An application's routes go by the name of the instance, and by its own.
    for last in {own or app_name, app_name or own}:
        hand_down(file, _NAMESPACES, router, key, ":".join(filter(None, (*above, last))))


def _router(file: File, scope: str, outer: dict[Use, Use]) -> Router:
    return Router((scope, file.path), "/".join(map(_path, outer)))


def _view(use: Use) -> Argument | None:
    return use.keyword("view") or next(iter(use.positional[1:]), None)


def _path(use: Use) -> str:
    """A translated path is `gettext_lazy("about/")`."""
    for given in use.select("0 | route | regex"):
        e = given.expression
        return (given.inner(e[2][0]) if e and e[0] == ex.CALL and e[2] else given).text()
    return HOLE


def _include(file: File, use: Use) -> Use | None:
    view = _view(use)
    calls = file.as_call(view) if view else []
    return next((call for call in calls if call.name == "include" and call.positional), None)


def _holds(outer: Use, inner: Use) -> bool:
    if (outer.line, outer.end_line) == (inner.line, inner.end_line):
        return outer.call != inner.call and repr(inner.call) in repr(outer.call)
    return outer.line <= inner.line and inner.end_line <= outer.end_line


def _pair(include: Use) -> tuple[Argument, str]:
    """The argument of `include` may be a pair of patterns and an application's name."""
    given = include.positional[0]
    e = given.expression
    if e and e[0] == ex.LITERAL and isinstance(e[1], tuple) and len(e[1]) == 2:
        app_name = given.inner(e[1][1]).text()
        if HOLE not in app_name:
            return given.inner(e[1][0]), app_name
    return given, ""


def _namespace(include: Use) -> str:
    return include.text("namespace") or _pair(include)[1]


def _included(file: File, include: Use) -> Iterator[tuple[str, str]]:
    """Yield the key of a module or a list, and the name of its application."""
    given, app_name = _pair(include)
    name = given.text()
    symbols = [each.symbol for each in module_at(file, name)] if HOLE not in name else []
    for symbol in symbols or given.symbols():
        own = _app_name(file, symbol.path) if symbol.kind == "file" else ""
        yield node_of(symbol), own or app_name


def _app_name(file: File, path: str) -> str:
    if not file.linker.declares(path, "app_name"):
        return ""
    return Argument(file.linker, path, ex.declared("app_name")).text().replace(HOLE, "")


def _mentioned_lists(file: File, patterns: list[Use]) -> Iterator[tuple[str, str, int]]:
    """Yield (key, scope, line) for each `router.urls`, and each list that is added to another."""
    taken = {line for use in patterns for line in range(use.line, use.end_line + 1)}
    for reference in file.facts.references:
        target = reference.target
        if reference.relation != "references" or target is None:
            continue
        file.linker.begin_reference()
        is_router = target[::2] == (ex.MEMBER, "urls")
        named = Argument(file.linker, file.path, target[1] if is_router else target)
        variables = [symbol for symbol in named.symbols() if symbol.kind == "variable"]
        if not is_router and not (variables and _may_be_list(named)):
            continue
        for symbol, line in product(variables, reference.lines):
            scope = file.scope_at(reference.source, line)
            is_added = symbol.path != file.path or ids.split_id(scope)[1] not in ("", symbol.key)
            if is_router or (is_added and line not in taken):
                yield symbol.id, scope, line


def _may_be_list(value: Argument) -> bool:
    e = value.followed().expression
    if e and e[0] == ex.LITERAL:
        return isinstance(e[1], tuple)
    return ex.last_name(value.expression).endswith(("patterns", "urls"))
