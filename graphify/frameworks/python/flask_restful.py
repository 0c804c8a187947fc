"""The resources of Flask-RESTful and Flask-RESTX."""

from __future__ import annotations

from graphify.frameworks.file import File
from graphify.frameworks.python.flask import serve_class
from graphify.frameworks.routes import Router, add_mount, router_of
from graphify.frameworks.uses import Use

_OWNERS = "{Api,Namespace,namespace}()"


def link(file: File) -> None:
    for use in filter(_is_ours, file.calls("Api")):
        for app in (made for each in use.select("0 | app") for made in file.as_call(each)):
            add_mount(file, _made_by(file, app), _made_by(file, use).keys[0], "")
    for use in filter(_is_ours, file.calls(f"{_OWNERS}.add_resource")):
        for type in (symbol for each in use.select("0") for symbol in each.symbols()):
            for path in use.texts("1.."):
                serve_class(file, use, path or "/", type.id, use.texts("methods"))
    for use in filter(_is_ours, file.decorators(f"{_OWNERS}.route")):
        for path in use.texts("0..") if use.definition else ():
            serve_class(file, use, path or "/", use.scope, use.texts("methods"))


def _is_ours(use: Use) -> bool:
    return use.origin.package.startswith("pypi/flask_rest")


def _made_by(file: File, use: Use) -> Router:
    origin = use.origin if use.origin.steps[-1].call else use.origin.called(use.call, use.scope)
    return router_of(file, use._replace(origin=origin.then("route"), call=None))
