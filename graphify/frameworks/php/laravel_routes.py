"""Laravel's routes. A group gives them a prefix, a name, a namespace and middleware."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from inflection import singularize

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.groups import hand_down, handed_down, name_routes
from graphify.frameworks.links import look_up, member_of
from graphify.frameworks.php.classes import class_named, file_named, is_laravel
from graphify.frameworks.routes import Router, add_mount, add_route
from graphify.frameworks.uses import Use
from graphify.languages.values import Symbol
from graphify.model import expressions as ex
from graphify.model.graph import HANDLES, MISSING_MEMBER
from graphify.model.urls import HOLE

_NAMES, _NAMESPACES, _ALIASES = "laravel names", "laravel namespaces", "laravel middleware"
_CONTROLLERS = "App\\Http\\Controllers"
_WITHOUT_HANDLER = ("view", "redirect", "permanentRedirect")
_VERBS = ("get", "post", "put", "patch", "delete", "options", "any", "match", *_WITHOUT_HANDLER)
_RESOURCES = ("resource", "apiResource", "resources", "apiResources", "singleton", "apiSingleton")
_MODIFIERS = ("name", "names", "middleware", "only", "except", "parameters", "shallow")
_STARTS = re.compile(r"\.(Route\.|Router\(\)|\$+(router|group)\.)|.*\.\$router\.")
_PHP_FILE = re.compile(r"""['"]([^'"]+\.php)['"]""")
#: action -> (methods, whether it is about one item, the end of the path)
_ACTIONS = {
    "index": (["GET"], False, ""),
    "create": (["GET"], False, "/create"),
    "store": (["POST"], False, ""),
    "show": (["GET"], True, ""),
    "edit": (["GET"], True, "/edit"),
    "update": (["PUT", "PATCH"], True, ""),
    "destroy": (["DELETE"], True, ""),
}


class _Settings:
    """What is said of a route or a group: by the calls of its chain, and by arrays."""

    def __init__(self, uses: list[Use]) -> None:
        self._pairs: list[tuple[str, Argument]] = []
        for use in uses:
            given = use.positional
            if use.name in ("group", *_VERBS, *_RESOURCES):
                self._pairs += [entry for each in given for entry in each.entries()]
            else:
                flag = Argument(use.linker, use.scope, None)
                self._pairs += [(use.name, each) for each in given or [flag]]

    def values(self, *keys: str) -> list[Argument]:
        return [item for key, value in self._pairs if key in keys for item in value.items()]

    def texts(self, *keys: str) -> list[str]:
        return [each.text() for each in self.values(*keys)]

    def entry(self, key: str, inner: str) -> str:
        found = (each.get(inner) for each in self.values(key))
        return next((each.text() for each in found if each), "")


class _Action(NamedTuple):
    type: Symbol | None
    method: str


def link(file: File) -> None:
    _publish_aliases(file)
    if not file.hints_at("laravel_routes") and "routes/" not in file.path.lower():
        return
    groups = _calls(file, "group")
    modifiers = _calls(file, *_MODIFIERS)
    routes = _calls(file, *_VERBS, *_RESOURCES)
    for use in routes:
        file.linker.begin_reference()
        own = _Settings([*use.chain(), use, *_modifiers_of(use, routes, modifiers)])
        settings = _Settings([*_around(groups, use.line), *use.chain()])
        define = _resources if use.name in _RESOURCES else _route
        define(file, use, settings, own)
    for path, uses, prefix in _loaded_files(file, groups):
        settings = _Settings(uses)
        router = _router(file, settings)
        add_mount(file, router, path, prefix)
        hand_down(file, _NAMES, router, path, "".join(settings.texts("as", "name")))
        hand_down(file, _NAMESPACES, router, path, _namespace(settings.texts("namespace")))


def _calls(file: File, *names: str) -> list[Use]:
    """A file of routes calls the facade, or the `$router` that it is given."""
    uses = file.calls(*names)
    return [use for use in uses if _STARTS.match(use.origin.path()) and not _reads_a_route(use)]


def _reads_a_route(use: Use) -> bool:
    return any(step.name.startswith(("current", "getRoutes", "getCurrent")) for step in use.chain())


def _around(groups: list[Use], line: int) -> list[Use]:
    holding = (group for group in groups if group.line <= line <= group.end_line)
    return [step for group in holding for step in (*group.chain(), group)]


def _modifiers_of(route: Use, routes: list[Use], modifiers: list[Use]) -> list[Use]:
    """Return the calls after a route in its chain. A later route may be spelled the same."""
    twins = [each.line for each in routes if each.line > route.line and each.call == route.call]
    return [
        each
        for each in modifiers
        if route.line <= each.line < min(twins, default=each.line + 1)
        and any(step.call == route.call for step in each.origin.steps)
    ]


def _router(file: File, settings: _Settings) -> Router:
    prefix, is_root = "/".join(settings.texts("prefix")), "routes/" not in file.path.lower()
    return Router((file.path,), prefix, _middleware(file, settings), is_root)


def _middleware(file: File, settings: _Settings) -> tuple[str, ...]:
    types = []
    for each in settings.values("middleware"):
        aliased = look_up(file.linker, file.path, _ALIASES, each.text().partition(":")[0])
        types += [symbol.id for symbol in each.symbols() if symbol.kind == "class"] or aliased
    return tuple(member_of(file.linker, type, "handle") or type for type in types)


def _publish_aliases(file: File) -> None:
    lists = []
    if file.path.endswith("Kernel.php"):
        for _, symbol in file.symbols:
            if symbol.name in ("$routeMiddleware", "$middlewareAliases"):
                lists.append(Argument(file.linker, file.path, symbol.declarations[0].value))
    elif file.path.endswith("bootstrap/app.php"):
        lists = [each for use in file.calls("{alias,routeMiddleware}") for each in use.positional]
    for alias, value in (entry for each in lists for entry in each.entries()):
        for symbol in value.symbols():
            file.publish(_ALIASES, alias, symbol.id)


def _namespace(parts: list[str] | tuple[str, ...]) -> str:
    """One that is not known is the usual one, and one that starts with a backslash starts anew."""
    whole = ""
    for part in (each.replace(HOLE, _CONTROLLERS) for each in parts if each):
        whole = part if part.startswith("\\") or not whole else f"{whole}\\{part}"
    return whole


def _controller(file: File, given: Argument, name: str, settings: _Settings) -> Symbol | None:
    for symbol in given.symbols():
        if symbol.kind == "class":
            return symbol
    for above in handed_down(file, _NAMESPACES, (file.path,)) if HOLE not in name else ():
        full = _namespace([*above, *settings.texts("namespace"), name])
        for parts in ((full,), (_CONTROLLERS, full), (name,)):
            if type := class_named(file, *parts):
                return type
    return None


def _action(file: File, given: Argument, settings: _Settings) -> _Action:
    """Take `[Class::class, 'method']`, `'Class@method'`, an invokable class or a method."""
    first, *rest = (given.get("uses") or given).items() or [given]
    name, _, method = first.text().partition("@")
    shared = settings.values("controller")
    if shared and name.isidentifier() and not method and not rest:
        first, name, method = shared[-1], shared[-1].text(), name
    type = _controller(file, first, name, settings)
    return _Action(type, rest[0].text() if rest else method or "__invoke")


def _route(file: File, use: Use, settings: _Settings, own: _Settings) -> None:
    given = use.positional[use.name == "match" :]
    if len(given) < 2 or given[0].text() == HOLE:
        return
    methods = use.texts("0") if use.name == "match" else [use.name.replace("view", "get")]
    has_handler = use.name not in _WITHOUT_HANDLER
    action = _action(file, given[1], settings) if has_handler else _Action(None, "")
    name = "".join(_after_chain(own, use, "as", "name"))
    routes = _define(file, use, settings, own, methods, given[0].text(), action, name)
    if routes:
        file.adopt(routes[0], use)


def _after_chain(own: _Settings, use: Use, *keys: str) -> list[str]:
    return own.texts(*keys)[len(_Settings([*use.chain()]).texts(*keys)) :]


def _resources(file: File, use: Use, settings: _Settings, own: _Settings) -> None:
    given = use.positional
    pairs = [(given[0].text(), given[1])] if len(given) > 1 else []
    wanted = set(own.texts("only") or _ACTIONS) - set(own.texts("except"))
    wanted -= {"create", "edit"} if use.name.startswith("api") else set()
    is_single = use.name.lower().endswith("singleton")
    wanted &= {"show", "edit", "update"} if is_single else wanted
    for written, controller in given[0].entries() if use.name.endswith("s") and given else pairs:
        type = _controller(file, controller, controller.text(), settings)
        folder, _, dotted = written.strip("/").rpartition("/")
        steps = [f"{word}/{{{_parameter(own, word)}}}" for word in dotted.split(".")]
        last = dotted.rpartition(".")[2]
        for action, (methods, is_item, ending) in _ACTIONS.items():
            is_flat = is_item and bool(own.values("shallow"))
            end = steps[-1] if is_item and not is_single else last
            path = "/".join([folder, *([] if is_flat else steps[:-1]), end]) + ending
            base = next(iter(own.texts("names")), HOLE).replace(HOLE, last if is_flat else dotted)
            name = own.entry("names", action) or f"{base}.{action}"
            # An action that was not asked for by name, and is not there, serves nothing.
            is_there = not type or own.values("only") or member_of(file.linker, type.id, action)
            if action in wanted and is_there:
                _define(file, use, settings, own, methods, path, _Action(type, action), name)


def _parameter(own: _Settings, word: str) -> str:
    return own.entry("parameters", word) or singularize(word).replace("-", "_")


def _define(
    file: File,
    use: Use,
    settings: _Settings,
    own: _Settings,
    methods: list[str],
    path: str,
    action: _Action,
    name: str,
) -> list[str]:
    router = _router(file, settings)
    router = router._replace(middleware=(*router.middleware, *_middleware(file, own)))
    type = action.type.id if action.type else ""
    method = type and member_of(file.linker, type, action.method)
    routes = add_route(file, use, router, methods, path, [method or type] if type else [])
    # A base class from a package may have the method, but Laravel's own has none.
    bases = file.tracer.of_class(action.type) if action.type and not method else ()
    if type and not method and all(is_laravel(base.package) for base in bases):
        for route in routes:
            file.miss(route, HANDLES, action.method, use.line, MISSING_MEMBER)
    for above in handed_down(file, _NAMES, router.keys) if name else ():
        name_routes(file, "".join((*above, *settings.texts("as", "name"), name)), routes)
    return routes


def _loaded_files(file: File, groups: list[Use]) -> Iterator[tuple[str, list[Use], str]]:
    """Yield each file of routes that this one loads, with the groups around it and a prefix."""
    found: list[tuple[str, int, str]] = []
    for reference in file.facts.references:
        if reference.target and reference.target[0] == ex.MODULE:
            found += [(str(reference.target[1]), line, "") for line in reference.lines]
    for use in (*groups, *file.calls("loadRoutesFrom")):
        found += [(repr(each.expression), use.line, "") for each in use.positional[-1:]]
    for use in file.calls("withRouting"):
        for key, prefix in (("web", ""), ("api", use.text("apiPrefix | 'api'"))):
            found += [(repr(each.expression), use.line, prefix) for each in use.select(key)]
    for written, line, prefix in found:
        for ending in _PHP_FILE.findall(written):
            if (path := file_named(file, ending)) and path != file.path:
                yield path, _around(groups, line), prefix
