"""Which methods a view of Django or of its REST framework answers, and with what."""

from __future__ import annotations

import re

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.file import File
from graphify.frameworks.links import member_of
from graphify.frameworks.routes import handler_ids
from graphify.languages.values import AS_CALLEE, AS_VALUE, Symbol, Value
from graphify.model import expressions as ex
from graphify.model import ids
from graphify.model.urls import ANY

#: The standard actions of the REST framework, and their methods.
ACTIONS = {
    "list": "get",
    "create": "post",
    "retrieve": "get",
    "update": "put",
    "partial_update": "patch",
    "destroy": "delete",
}
_VERBS = ("get", "post", "put", "patch", "delete")
#: Django's generic views, by the methods that they answer.
_GENERIC = {
    r"(Template|List|Detail|\w*Archive\w*|DateDetail|Password\w+(Done|Complete))View": "get",
    r"(Form|Create|Update|Login|Password(Change|Reset|ResetConfirm))View": "get post",
    r"DeleteView": "get post delete",
}
_LIMITS = {"require_GET": "get", "require_safe": "get", "require_POST": "post", "api_view": "get"}


def handlers(file: File, view: Argument) -> tuple[dict[str, list[str]], str]:
    """Return the ids of a view's handlers by method, and that of its class if it has one."""
    made = _as_view(view.followed())
    if made is None or made.expression is None:
        functions = handler_ids(view.followed())
        return dict.fromkeys(_methods_of_function(file, functions), functions), ""
    _, callee, arguments, _ = made.expression
    type = next(iter(made.inner(callee[1]).symbols()), None)
    if type is None:
        return {ANY: []}, ""
    mapped = made.inner(arguments[0]).entries() if arguments else ()
    names = {verb: action.text() for verb, action in mapped} or _methods_of_class(file, type)
    found = {
        verb: [member_of(file.linker, type.id, name) or type.id] for verb, name in names.items()
    }
    return found or {ANY: [member_of(file.linker, type.id, "dispatch") or type.id]}, type.id


def actions_of(base: str) -> list[str]:
    """The REST framework's classes are named after their actions, as `ListCreateAPIView` is."""
    if base.endswith("ModelViewSet"):
        return ["list", "retrieve"] if "ReadOnly" in base else [*ACTIONS]
    words = base if base.endswith(("APIView", "ModelMixin")) else ""
    return [action for action in ACTIONS if action.split("_")[-1].title() in words]


def attribute(file: File, type: Symbol, name: str) -> Argument | None:
    """Return the value of a class attribute, be it inherited."""
    for value in file.linker.member(type.path, (Value(type),), name, AS_VALUE)[:1]:
        symbol = value.symbol
        if not symbol.outside and symbol.declarations:
            return Argument(file.linker, symbol.path, symbol.declarations[0].value)
    return None


def allowed(file: File, type: Symbol) -> list[str]:
    listed = attribute(file, type, "http_method_names")
    names = [each.text() for each in listed.items()] if listed else []
    return [verb for verb in _VERBS if verb in names] or [*_VERBS]


def _as_view(view: Argument) -> Argument | None:
    """Find the call of `as_view`, inside any decorators."""
    e = view.expression
    if e is None or e[0] != ex.CALL:
        return None
    if e[1] and e[1][0] == ex.MEMBER and e[1][2] == "as_view":
        return view
    return next(filter(None, (_as_view(view.inner(each)) for each in e[2] or ())), None)


def _methods_of_class(file: File, type: Symbol) -> dict[str, str]:
    found: dict[str, str] = {}
    for origin in file.tracer.of_class(type):
        for pattern, verbs in _GENERIC.items():
            found |= {verb: verb for verb in verbs.split() if re.fullmatch(pattern, origin.name)}
        if origin.name.endswith("APIView"):
            found |= {ACTIONS[action]: action for action in actions_of(origin.name)}
    found |= {verb: verb for verb in _VERBS if member_of(file.linker, type.id, verb)}
    return {verb: found[verb] for verb in allowed(file, type) if verb in found}


def _methods_of_function(file: File, functions: list[str]) -> list[str]:
    for id in functions[:1]:
        for value in file.linker.declared(*ids.split_id(id), AS_CALLEE)[:1]:
            for use in file.decorators_of(value.symbol) if node_of(value.symbol) else ():
                if use.name in _LIMITS or use.name == "require_http_methods":
                    listed = use.texts("0 | http_method_names | request_method_list")
                    return listed or [_LIMITS.get(use.name, ANY)]
    return [ANY]
