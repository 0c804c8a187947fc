"""Flask's endpoints, which `url_for` names, and views that are classes."""

from __future__ import annotations

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.groups import name_routes
from graphify.frameworks.links import class_of, member_of
from graphify.frameworks.routes import add_route, handler_ids, router_of
from graphify.frameworks.uses import Use
from graphify.model import expressions as ex
from graphify.model.graph import HANDLES

_PACKAGES = ("pypi/flask", "pypi/quart")
_VERBS = ("get", "post", "put", "patch", "delete")
_APPS = "{Flask,Quart,Blueprint}()"


def link(file: File) -> None:
    handled = [edge for edge in file.added.edges if edge.relation == HANDLES]
    for use in file.decorators(f"{_APPS}.*") if handled else ():
        if use.definition and use.origin.package in _PACKAGES:
            routes = [edge.source for edge in handled if use.line in edge.lines]
            _name(file, use, use.text("endpoint | @subject"), routes)
    for use in file.calls(f"{_APPS}.add_url_rule"):
        for view in use.select("view_func | 2") if use.origin.package in _PACKAGES else ():
            view, path = view.followed(), use.text("0 | rule")
            handlers, methods = handler_ids(view), use.texts("methods")
            routes = [id for each in handlers for id in serve_class(file, use, path, each, methods)]
            if path and not routes:
                router = router_of(file, use)
                routes = add_route(file, use, router, methods or ["GET"], path, handlers)
            for route in routes[:1]:
                file.adopt(route, use)
            _name(file, use, use.text("endpoint | 1") or _endpoint(view), routes)


def serve_class(file: File, use: Use, path: str, id: str, limit: list[str]) -> list[str]:
    """Define a route for each of a class's methods `get`, `post` and so on."""
    type, routes = class_of(file.linker, id), []
    for verb in _VERBS if path and type and type.kind == "class" else ():
        method = member_of(file.linker, id, verb)
        if method and (not limit or verb in map(str.lower, limit)):
            routes += add_route(file, use, router_of(file, use), [verb], path, [method])
    return routes


def _endpoint(view: Argument) -> str:
    """It is a function's name, or what `as_view` is given."""
    e = view.expression
    if e and e[0] == ex.CALL and e[2]:
        return view.inner(e[2][0]).text()
    return next((symbol.name for symbol in view.symbols()), "")


def _name(file: File, use: Use, endpoint: str, routes: list[str]) -> None:
    """Within its blueprint, `shop.cart` is also `.cart`."""
    made = next(use.chain())
    for prefix in (f"{made.text('0 | name')}.", ".") if made.name == "Blueprint" else ("",):
        name_routes(file, prefix + endpoint, routes)
