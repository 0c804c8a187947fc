"""The routes that Rails draws, and their users: helpers such as `user_path`, and request tests."""

from __future__ import annotations

import re
from collections.abc import Iterable

from inflection import camelize, singularize, underscore

from graphify.frameworks.arguments import node_of
from graphify.frameworks.blocks import nest, spelled_calls
from graphify.frameworks.file import File
from graphify.frameworks.routes import Router, add_mount, add_route
from graphify.frameworks.ruby import rails_helpers
from graphify.frameworks.ruby.rails_controllers import Controller, constant
from graphify.frameworks.ruby.rails_scopes import (
    COLLECTION,
    MEMBER,
    NEW,
    Prefix,
    Scope,
    enter,
    enter_resource,
    joined,
    option,
)
from graphify.frameworks.uses import Use
from graphify.languages.ruby import keys
from graphify.model import expressions as ex
from graphify.model.graph import HANDLES, MISSING_MEMBER
from graphify.model.urls import HOLE

#: A file that `draw(:admin)` loads -> the module and the name in force there.
_DRAWN = "rails drawn"
#: What has a block, in the order in which blocks on one line would nest.
_SCOPES = ("draw", "concern", "namespace", "scope", "shallow", "controller", "devise_scope")
_BLOCKS = (*_SCOPES, "resources", "resource", MEMBER, COLLECTION, NEW)
_VERBS = ("get", "post", "put", "patch", "delete", "options", "match")
_WORDS = (*_BLOCKS, *_VERBS, "root", "concerns", "mount", "devise_for")
_OPTIONS = re.compile(r"to|as|on|via|action|controller|path|module|constraints|defaults|format")
#: (action, level, the path after that level's, methods)
_ACTIONS = (
    ("index", COLLECTION, "", ["GET"]),
    ("create", COLLECTION, "", ["POST"]),
    ("new", NEW, "", ["GET"]),
    ("edit", MEMBER, "edit", ["GET"]),
    ("show", MEMBER, "", ["GET"]),
    ("update", MEMBER, "", ["PATCH", "PUT"]),
    ("destroy", MEMBER, "", ["DELETE"]),
)
#: Devise's controller -> its routes: (action, path, methods, name around the model's).
_DEVISE = {
    "sessions": (
        ("new", "sign_in", ["GET"], "new_{}_session"),
        ("create", "sign_in", ["POST"], "{}_session"),
        ("destroy", "sign_out", ["DELETE"], "destroy_{}_session"),
    ),
    "passwords": (
        ("new", "password/new", ["GET"], "new_{}_password"),
        ("edit", "password/edit", ["GET"], "edit_{}_password"),
        ("create", "password", ["POST"], "{}_password"),
        ("update", "password", ["PATCH", "PUT"], "{}_password"),
    ),
    "registrations": (
        ("new", "sign_up", ["GET"], "new_{}_registration"),
        ("edit", "edit", ["GET"], "edit_{}_registration"),
        ("create", "", ["POST"], "{}_registration"),
        ("update", "", ["PATCH", "PUT"], "{}_registration"),
        ("destroy", "", ["DELETE"], "{}_registration"),
    ),
}


def link(file: File) -> None:
    drawn = file.rows(_DRAWN, file.path) if "config/routes/" in file.path else ()
    if not drawn and not file.hints_at("rails_routes"):
        rails_helpers.link(file)
        return
    routes = _Routes(file)
    for module, name in drawn:
        routes.visit(routes.inside[None], Scope(Prefix("", name), Prefix("", name), module))
    for draw in () if drawn else routes.inside[None]:
        if draw.name == "draw":
            routes.visit([draw], Scope())


class _Routes:
    def __init__(self, file: File) -> None:
        self._file = file
        self._router = Router((file.path,))
        self._concerns: dict[str, list[Use]] = {}
        self.inside = nest([*filter(_is_routing, spelled_calls(file, _WORDS))], _BLOCKS)

    def visit(self, uses: Iterable[Use], scope: Scope) -> None:
        for use in uses:
            self._file.linker.begin_reference()
            if use.name in _VERBS:
                self._match(use, scope.at(use.text("on")))
            elif use.name in ("resources", "resource"):
                for word in use.texts("0.."):
                    self._resource(use, enter_resource(scope, use, word))
            elif use.name == "root":
                target = use.text("0 | to") or f"{use.text('controller')}#{use.text('action')}"
                name = scope.prefix.then("", option(use, "as", "root")).name
                self._define(use, scope, ["GET"], Prefix(scope.prefix.path, name), target)
            elif use.name == "concern":
                self._concerns[use.text("0")] = self.inside[use]
            elif use.name == "concerns":
                self._use_concerns(use.texts("0.."), scope)
            elif use.name == "devise_for":
                for word in use.texts("0.."):
                    self._devise(use, scope, word)
            elif use.name == "mount":
                self._mount(use, scope)
            elif use.name == "draw":
                self._draw(use, scope)
            else:
                self.visit(self.inside[use], enter(scope, use))

    def _use_concerns(self, names: list[str], scope: Scope) -> None:
        for name in names:
            if body := self._concerns.pop(name, None):  # It may name itself.
                self.visit(body, scope)
                self._concerns[name] = body

    def _draw(self, use: Use, scope: Scope) -> None:
        if name := use.text("0"):
            path = f"{self._file.path.rpartition('config/routes')[0]}config/routes/{name}.rb"
            add_mount(self._file, self._router, path, scope.prefix.path)
            self._file.publish(_DRAWN, path, scope.module, scope.prefix.name)
            return
        owner = _engine(use.call)
        self._router = Router((*filter(None, [owner]), self._file.path), is_root=not owner)
        module = underscore(owner.rpartition("::")[0]).replace("::", "/")
        self.visit(self.inside[use], scope._replace(module=module))

    def _mount(self, use: Use, scope: Scope) -> None:
        for engine in use.positional[:1]:
            if key := _engine(engine.expression):
                add_mount(self._file, self._router, key, f"{scope.prefix.path}/{use.text('at')}")

    def _match(self, use: Use, scope: Scope) -> None:
        """Take `get "a", to: "b#c"`, `get "a" => "b#c"`, `get "b/c"`, or `get :c` in a resource."""
        keywords = ex.shape(use.call[2] or ()).keywords if use.call else ()
        arrow = [] if use.positional else [k for k in keywords[:1] if not _OPTIONS.fullmatch(k)]
        to = use.keyword(arrow[0] if arrow else "to")
        scope = scope.within("", "", use.text("module"))
        for path in arrow or [text for text in use.texts("0..") if HOLE not in text]:
            word = re.sub(r"\(\.:format\)$", "", path).strip("/")
            plain = word.replace("-", "_") if re.fullmatch(r"[\w/-]+", word) else ""
            controller, _, action = plain.rpartition("/")
            controller = use.text("controller") or scope.controller or controller
            target = to.text() if to else use.text("action") or action
            name = option(use, "as", plain.replace("/", "_"))
            words = (name, scope.prefix.name) if scope.level else (scope.prefix.name, name)
            place = Prefix(
                joined("/", scope.prefix.path, option(use, "path", word)),
                joined("_", *words) if name else "",
            )
            methods = use.texts("via | @name")
            self._define(use, scope._replace(controller=controller), methods, place, target)

    def _resource(self, use: Use, scope: Scope) -> None:
        self.visit(self.inside[use], scope)
        self._use_concerns(use.texts("concerns"), scope)
        controller = Controller.find(self._file, scope.module, scope.controller)
        is_singular = scope.resource is not None and scope.resource.is_singular
        for action, level, ending, methods in _ACTIONS:
            if use.keyword("only"):
                is_wanted = action in use.texts("only")
            else:  # Rails answers an action that is not there with 404.
                is_wanted = action not in use.texts("except") and controller.may_have(action)
            if is_wanted and not (is_singular and action == "index"):
                at = scope.at(level).prefix
                place = Prefix(joined("/", at.path, ending), joined("_", ending, at.name))
                self._define(use, scope, methods, place, action)

    def _devise(self, use: Use, scope: Scope, word: str) -> None:
        one = singularize(word)
        models = constant(self._file, use.text("class_name") or camelize(one))
        base = scope.prefix.then(option(use, "path", word)).path
        skipped = use.texts("skip")
        for kind in () if "all" in skipped else use.texts("only") or _DEVISE:
            own = use.text(f"controllers.{kind}")
            controller = Controller.find(self._file, scope.module, own)
            for action, ending, methods, name in () if kind in skipped else _DEVISE.get(kind, ()):
                parts = [use.text(f"path_names.{part}") or part for part in ending.split("/")]
                handlers = [*filter(None, [controller.action(action) or controller.id])]
                path = joined("/", base, *parts)
                routes = self._add(use, methods, Prefix(path, name.format(one)), handlers)
                for route, model in ((r, m) for r in routes for m in models):
                    self._file.link(route, "references", node_of(model), use.line, "devise")

    def _define(self, use: Use, scope: Scope, methods: list[str], at: Prefix, target: str) -> None:
        name, _, action = target.rpartition("#")
        controller = Controller.find(self._file, scope.module, name or scope.controller)
        action = action if action.isidentifier() else ""
        handler = action and (controller.action(action) or controller.id)
        routes = self._add(use, methods, at, [handler] if handler else [])
        for route in routes if action else ():
            if controller.type is None:
                self._file.miss(route, HANDLES, f"{controller.name}#{action}", use.line)
            elif not controller.may_have(action):
                self._file.miss(route, HANDLES, action, use.line, MISSING_MEMBER)

    def _add(self, use: Use, methods: list[str], at: Prefix, handlers: list[str]) -> list[str]:
        defined = []
        for method in methods:
            routes = add_route(self._file, use, self._router, [method], at.path, handlers)
            rails_helpers.publish(self._file, at.name, method, routes)
            defined += routes
        return defined


def _is_routing(use: Use) -> bool:
    callee = use.call[1] if use.call else None
    if callee and callee[0] == ex.MEMBER and callee[1] and callee[1][0] == ex.CALL:
        return use.name == "draw" and ex.last_name(callee[1][1]) == "routes"
    return bool(callee and callee[0] == keys.BARE)


def _engine(expression: ex.Expr) -> str:
    """Return the name of the engine that a chain of calls starts with; "" for an application."""
    while expression and expression[0] in (ex.CALL, ex.MEMBER):
        expression = expression[1]
    is_engine = expression and expression[:2] == (keys.CONSTANT, "Engine")
    return "::".join(filter(None, expression[2])) if expression and is_engine else ""
