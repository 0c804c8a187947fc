"""Phoenix's router, and its users: `~p"/users"`, `user_path(conn, :index)` and tests' requests."""

from __future__ import annotations

from typing import NamedTuple

from inflection import underscore

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.blocks import nest, spelled_calls
from graphify.frameworks.file import File
from graphify.frameworks.groups import name_routes
from graphify.frameworks.links import look_up
from graphify.frameworks.requests import send
from graphify.frameworks.routes import ROUTE_NAMES, Router, add_mount, add_route
from graphify.frameworks.uses import Use
from graphify.languages.elixir import tags
from graphify.model import expressions as ex
from graphify.model.graph import STRONG
from graphify.model.roles import is_test
from graphify.model.urls import ANY, HOLE

_VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
_BLOCKS = ("pipeline", "scope", "resources")
_WORDS = (*_BLOCKS, *_VERBS, "match", "live", "forward", "plug", "pipe_through")
#: action -> (methods, the end of the path)
_ACTIONS = {
    "index": (["GET"], ""),
    "new": (["GET"], "/new"),
    "create": (["POST"], ""),
    "show": (["GET"], "{item}"),
    "edit": (["GET"], "{item}/edit"),
    "update": (["PATCH", "PUT"], "{item}"),
    "delete": (["DELETE"], "{item}"),
}


class _Scope(NamedTuple):
    path: str = ""
    #: What stands before a controller's name, and before a helper's. Each ends in its separator.
    alias: str = ""
    name: str = ""
    plugs: tuple[str, ...] = ()


def link(file: File) -> None:
    if file.hints_at("phoenix"):
        routes = _Routes(file)
        routes.visit(None, _Scope())
    else:
        _link_users(file)


class _Routes:
    def __init__(self, file: File) -> None:
        self._file = file
        uses = spelled_calls(file, _WORDS)
        self._inside = nest([use for use in uses if _is_bare(use) and use.positional], _BLOCKS)
        self._pipelines: dict[str, list[str]] = {}

    def visit(self, block: Use | None, scope: _Scope) -> None:
        for use in self._inside[block]:
            self._file.linker.begin_reference()
            if use.name == "pipeline":
                plugs = [each for each in self._inside[use] if each.name == "plug"]
                self._pipelines[use.text("0")] = [id for each in plugs for id in self._plug(each)]
            elif use.name == "pipe_through":
                found = (id for name in use.texts("0") for id in self._pipelines.get(name, ()))
                scope = scope._replace(plugs=(*scope.plugs, *found))
            elif use.name == "scope":
                self.visit(use, _enter(scope, use))
            elif use.name == "resources":
                self._resources(use, scope)
            elif use.name == "forward":
                for symbol in self._module(scope.alias + _module_name(use, "1")).symbols():
                    add_mount(self._file, self._router(scope), symbol.path, use.text("0"))
            elif use.name == "match":
                self._define(use, scope, use.texts("0"), use.text("1"), "2", use.text("3"))
            elif use.name == "live":
                self._define(use, scope, ["GET"], use.text("0"), "1", use.text("2"))
            elif use.name != "plug":
                self._define(use, scope, [use.name], use.text("0"), "1", use.text("2"))

    def _resources(self, use: Use, scope: _Scope) -> None:
        is_single = use.text("singleton") == "True"
        path, key = use.text("0"), use.text("param") or "id"
        wanted = use.texts("only") if use.keyword("only") else _ACTIONS
        for action, (methods, ending) in _ACTIONS.items():
            if action in wanted and action not in use.texts("except") + ["index"] * is_single:
                end = ending.format(item="" if is_single else f"/:{key}")
                self._define(use, scope, methods, path + end, "1", action)
        name = use.text("name") or _resource_name(_module_name(use, "1"))
        nested = f"{scope.path}/{path}" + ("" if is_single else f"/:{name}_{key}")
        self.visit(use, scope._replace(path=nested, name=f"{scope.name}{use.text('as') or name}_"))

    def _define(
        self, use: Use, scope: _Scope, methods: list[str], path: str, place: str, action: str
    ) -> None:
        written = _module_name(use, place)
        if not written:
            return
        module = self._module(scope.alias + written)
        # A controller that overrides `action` passes its actions more than the usual two values.
        function = "mount" if use.name == "live" else action
        options = (module.inner((tags.REMOTE, function, n, module.expression)) for n in (2, 3, 4))
        found = next(filter(None, (each.symbols() for each in options)), None)
        handlers = [*map(node_of, found or module.symbols())]
        routes = add_route(self._file, use, self._router(scope), methods, path, handlers)
        name = use.text("as") or _resource_name(written)
        name_routes(self._file, f"{scope.name}{name} {action}", routes)

    def _router(self, scope: _Scope) -> Router:
        return Router((self._file.path,), scope.path, scope.plugs, is_root=True)

    def _module(self, name: str) -> Argument:
        return Argument(self._file.linker, self._file.path, (tags.MODULE, name, ()))

    def _plug(self, use: Use) -> list[str]:
        """A plug is a module's `call`, or a function that the router has or imports."""
        given = use.positional[0]
        function: ex.Expr = (tags.REMOTE, "call", 2, given.expression)
        if use.call and (name := use.text("0")):
            function = (tags.LOCAL, name, 2, *use.call[1][3:])
        return [*map(node_of, given.inner(function).symbols())]


def _is_bare(use: Use) -> bool:
    return bool(use.call and use.call[1][0] == tags.LOCAL)


def _enter(scope: _Scope, use: Use) -> _Scope:
    alias, name = _module_name(use, "1 | alias"), use.text("as")
    outer = "" if use.text("alias") == "False" else scope.alias
    return scope._replace(
        path=f"{scope.path}/{use.text('path | 0')}",
        alias=f"{outer}{alias}." if alias else outer,
        name=f"{scope.name}{name}_" if name else scope.name,
    )


def _module_name(use: Use, selector: str) -> str:
    found = (each.expression for each in use.select(selector))
    return next((e[1] for e in found if e and e[0] == tags.MODULE), "")


def _resource_name(module: str) -> str:
    return underscore(module.rpartition(".")[2].removesuffix("Controller"))


def _link_users(file: File) -> None:
    sent: set[int] = set()
    for use in spelled_calls(file, _VERBS) if is_test(file.path) else ():
        url = use.text("1")
        if _is_bare(use) and url.startswith("/"):
            send(file, file.source(use), use.line, use.name, url)
            sent.update(range(use.line, use.end_line + 1))
    for use in spelled_calls(file, ["sigil_p"]):
        if use.line not in sent and HOLE not in use.text("0")[:3]:
            send(file, file.source(use), use.line, ANY, use.text("0"))
    called = (each.target for each in file.facts.references)
    names = {ex.last_name(call[1]) for call in called if call and call[0] == ex.CALL}
    for use in spelled_calls(file, [name for name in names if name.endswith(("_path", "_url"))]):
        key = f"{use.name.rpartition('_')[0]} {use.text('1')}"
        for route in look_up(file.linker, file.path, ROUTE_NAMES, key):
            file.link(file.source(use), "references", route, use.line, "phoenix", STRONG)
