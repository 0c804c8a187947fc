"""The routes that a router of Django's REST framework makes of a view set."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.file import File
from graphify.frameworks.links import member_of
from graphify.frameworks.python.django_urls import publish_name
from graphify.frameworks.python.django_views import ACTIONS, actions_of, allowed, attribute
from graphify.frameworks.routes import Router, add_mount, add_route
from graphify.frameworks.uses import Use
from graphify.languages.values import AS_CALLEE, Symbol
from graphify.model import expressions as ex
from graphify.model.urls import HOLE

#: A class's id -> the names of its methods that `@action` marks.
_EXTRA_ACTIONS = "drf actions"
_MARKS = ("action", "detail_route", "list_route")


class _Action(NamedTuple):
    name: str
    methods: list[str]
    is_detail: bool
    path: str
    url_name: str


def link(file: File) -> None:
    for use in file.decorators(*_MARKS) if file.hints_at("drf") else ():
        if use.definition and use.origin.package == "pypi/rest_framework":
            owner = use.definition.declarations[0].owner
            file.publish(_EXTRA_ACTIONS, f"{file.path}::{owner}", use.definition.name)
    for use in file.calls("*().register", "*().registry.extend"):
        made = next(use.chain(), None)
        if not made or not made.name.endswith("Router") or "rest_" not in use.origin.package:
            continue
        receiver = use.call[1][1] if use.call else None
        if use.name == "register":
            for type in (s for each in use.select("1 | viewset") for s in each.symbols()):
                _register(file, use, made, _router(file, receiver), type)
        elif receiver and (other := use.positional[0].expression) and other[0] == ex.MEMBER:
            add_mount(file, _router(file, receiver[1]), _router(file, other[1]).keys[0], "")


def _router(file: File, variable: ex.Expr) -> Router:
    return Router((*map(node_of, Argument(file.linker, file.path, variable).symbols()), file.path))


def _register(file: File, use: Use, made: Use, router: Router, type: Symbol) -> None:
    slash = "" if made.text("trailing_slash") == "False" else "/"
    prefix = f"{_nested_prefix(file, made)}/{use.text('0 | prefix')}"
    lookups = (attribute(file, type, name) for name in ("lookup_url_kwarg", "lookup_field"))
    lookup = next((text for each in lookups if each and (text := each.text()) != HOLE), "pk")
    base_name = use.text("2 | basename | base_name") or _model_name(file, type)
    methods = allowed(file, type)
    for action in _actions(file, type):
        parts = (prefix, f"{{{lookup}}}" * action.is_detail, action.path)
        verbs = [verb for verb in action.methods if verb.lower() in methods]
        handler = member_of(file.linker, type.id, action.name) or type.id
        path = "/".join(filter(None, parts)) + slash
        routes = add_route(file, use, router, verbs, path, [handler]) if verbs else []
        for route in routes if handler != type.id else ():
            file.link(route, "references", type.id, use.line, "view")
        publish_name(file, router, [], f"{base_name}-{action.url_name}", routes)


def _nested_prefix(file: File, made: Use) -> str:
    """`NestedSimpleRouter(parent, "shops", lookup="shop")` serves below `shops/{shop_pk}`."""
    if not made.name.startswith("Nested") or not made.positional:
        return ""
    above = "".join(_nested_prefix(file, each) for each in file.as_call(made.positional[0])[:1])
    return f"{above}/{made.text('1 | parent_prefix')}/{{{made.text('lookup') or 'nested_1'}_pk}}"


def _model_name(file: File, type: Symbol) -> str:
    queryset = attribute(file, type, "queryset")
    e = queryset.expression if queryset else None
    while queryset and e and e[0] in (ex.CALL, ex.MEMBER):
        e = e[1]
        if (name := ex.last_name(e))[:1].isupper():
            return next((each.name for each in queryset.inner(e).symbols()), name).lower()
    return ""


def _actions(file: File, type: Symbol) -> Iterator[_Action]:
    inherited = {action for base in file.tracer.of_class(type) for action in actions_of(base.name)}
    for name, method in ACTIONS.items():
        if name in inherited or member_of(file.linker, type.id, name):
            is_detail = name not in ("list", "create")
            yield _Action(name, [method], is_detail, "", "detail" if is_detail else "list")
    for ancestor in file.linker.ancestors(type):
        owner = ancestor.symbol
        for (name,) in () if owner.outside else file.rows(_EXTRA_ACTIONS, owner.id):
            for value in file.linker.declared(owner.path, f"{owner.key}.{name}", AS_CALLEE):
                marks = (use for use in file.decorators_of(value.symbol) if use.name in _MARKS)
                yield from (_extra_action(name, use) for use in marks)


def _extra_action(name: str, mark: Use) -> _Action:
    return _Action(
        name,
        mark.texts("methods | 0 | 'get'"),
        mark.name == "detail_route" or mark.text("detail | 1") == "True",
        mark.text("url_path") or name,
        mark.text("url_name") or name.replace("_", "-"),
    )
