"""What uses the routes of Rails: helpers such as `user_path`, and the requests of tests."""

from __future__ import annotations

import re

from graphify.frameworks.file import File
from graphify.frameworks.groups import name_routes
from graphify.frameworks.links import look_up
from graphify.frameworks.requests import send
from graphify.frameworks.routes import ROUTE_NAMES
from graphify.frameworks.rules import CALL
from graphify.frameworks.uses import Use
from graphify.model import expressions as ex
from graphify.model import urls
from graphify.model.graph import REQUESTS, STRONG
from graphify.model.roles import is_test

_METHODS = ("get", "post", "put", "patch", "delete")
_ENDINGS = ("_path", "_url")
#: Any route may be asked for in a format.
_FORMAT = re.compile(r"\.(?:json|html|xml|rss|atom|js|csv|pdf|txt|turbo_stream)(?=$|\?)")


def publish(file: File, name: str, method: str, routes: list[str]) -> None:
    """A helper stands for a URL. By itself it is taken for a link, which is a GET."""
    verb = urls.method_in(method) or urls.ANY
    if name:
        name_routes(file, f"{verb} {name}", routes)
    if name and verb in ("GET", urls.ANY):
        name_routes(file, name, routes)


def link(file: File) -> None:
    sent = set()
    for use in file.uses(CALL, _METHODS) if is_test(file.path) else ():
        if len(use.origin.steps) == 1 and use.positional and _request(file, use):
            sent.add((use.positional[0].expression, use.line))
    helpers = [name for name in file.names_used(CALL) if name.endswith(_ENDINGS)]
    for use in file.uses(CALL, helpers) if helpers else ():
        is_helper = len(use.origin.steps) == 1 or "helpers()" in use.origin.path()
        if is_helper and (use.call, use.line) not in sent:
            name = use.name.rpartition("_")[0]
            keys = (name, *(f"{method.upper()} {name}" for method in _METHODS))
            for route in next(filter(None, (_named(file, key) for key in keys)), ()):
                file.link(file.source(use), "references", route, use.line, "rails", STRONG)


def _request(file: File, use: Use) -> bool:
    """Link `get "/users"` or `post users_path`, and say whether that is what it is."""
    given, source = use.positional[0], file.source(use)
    if (url := given.text()).startswith("/"):
        send(file, source, use.line, use.name, _FORMAT.sub("", url))
        return True
    e = given.expression
    helper = ex.last_name(e[1]) if e and e[0] == ex.CALL else ""
    name = helper.rpartition("_")[0] if helper.endswith(_ENDINGS) else ""
    routes = _named(file, f"{use.name.upper()} {name}") if name else []
    for route in routes:
        file.link(source, REQUESTS, route, use.line, score=STRONG)
    return bool(routes)


def _named(file: File, key: str) -> list[str]:
    return look_up(file.linker, file.path, ROUTE_NAMES, key)
