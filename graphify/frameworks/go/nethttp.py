"""The patterns of a `ServeMux`, and the functions that are handed any of Go's routers."""

from __future__ import annotations

import re

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.links import member_of
from graphify.frameworks.registrars import is_router, mount_registrars, publish_registrars
from graphify.frameworks.routes import add_mount, add_route, handler_ids, router_keys, router_of
from graphify.frameworks.uses import Use
from graphify.model import expressions as ex
from graphify.model.urls import HOLE

_REGISTRARS = "go registrars"
#: `[METHOD ][host]/path[{$}]`
_PATTERN = re.compile(r"(?:(\S+)\s+)?[^/]*(/.*?)(?:\{\$\})?")
_MUXES = ("http", "http.DefaultServeMux", "http.{NewServeMux,ServeMux}()")


def link(file: File) -> None:
    mount_registrars(file, _REGISTRARS)
    if not file.hints_at("nethttp"):
        return
    publish_registrars(file, _REGISTRARS)
    for use in file.calls(*(f"{mux}.{{Handle,HandleFunc}}" for mux in _MUXES)):
        pattern = _PATTERN.fullmatch(use.text("0"))
        if pattern and len(use.positional) == 2 and use.origin.package == "go/net/http":
            _handle(file, use, pattern[1] or HOLE, pattern[2])


def _handle(file: File, use: Use, method: str, path: str) -> None:
    router, handler = router_of(file, use)._replace(is_root=True), use.positional[1]
    if inner := _inner_router(file, handler):
        for key in router_keys(file, inner[0]):
            add_mount(file, router, key, inner[1])
        return
    targets = [member_of(file.linker, id, "ServeHTTP") or id for id in handler_ids(handler)]
    for route in add_route(file, use, router, [method], path, targets):
        file.adopt(route, use)


def _inner_router(file: File, handler: Argument) -> tuple[Argument, str] | None:
    """Find a router inside its wrappers, with the prefix that they strip from its requests."""
    e = handler.expression
    if is_router(file, handler.scope, e):
        return handler, ""
    given = [handler.inner(each) for each in e[2] or ()] if e and e[0] == ex.CALL else []
    for inner, prefix in filter(None, (_inner_router(file, each) for each in given)):
        strips = e is not None and ex.last_name(e[1]) == "StripPrefix"
        return inner, given[0].text() + prefix if strips else prefix
    return None
