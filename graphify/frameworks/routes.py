"""HTTP routes, with their URLs composed along the routers that they are mounted on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple
from zlib import crc32

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.file import File
from graphify.frameworks.origins import Origin
from graphify.frameworks.rules import CALL, DECORATOR, Rule
from graphify.frameworks.uses import Use
from graphify.languages.values import AS_TYPE
from graphify.model import expressions as ex
from graphify.model import ids, kinds, urls
from graphify.model.facts import Declaration
from graphify.model.graph import EXTRACTED, HANDLES, UNMOUNTED
from graphify.model.roles import is_test

#: The spaces of mounts by the router that is mounted, and of routes by `urls.key` and by name.
MOUNTS, ROUTES, ROUTE_NAMES = "mounts", "routes", "route names"

_MAX_MOUNTS = 8
_MAX_URLS = 16
_REQUEST_NAMES = frozenset({"req", "request", "res", "ctx", "c", "w", "r"})


class Router(NamedTuple):
    """Where a route, or another router, is attached."""

    #: What it may be mounted as, the most exact first: ids of variables, functions or files.
    keys: tuple[str, ...]
    prefix: str = ""
    #: The ids of what runs before each of its routes.
    middleware: tuple[str, ...] = ()
    #: It is an application, which serves its routes without being mounted.
    is_root: bool = False


class _Place(NamedTuple):
    prefix: str
    #: The part of the prefix that the route's own file states.
    local_prefix: str
    middleware: tuple[str, ...]
    is_served: bool


def route(file: File, use: Use, rule: Rule) -> None:
    options = rule.options
    given = use.select(options.get("path", ""))
    handlers = use.select(options.get("handler", "@subject" if use.definition else ""))
    if not handlers or (handlers[0] in given and not use.definition):
        return
    paths = [each.text() for each in given] or [""]
    methods = use.texts(options.get("method", ""))
    middleware = middleware_ids(use.select(options.get("middleware", "")))
    router = router_of(file, use)
    for path in (path for path in paths if path != urls.HOLE):
        guarded = with_earlier_middleware(file, use, router, path, middleware)
        targets = [id for handler in handlers for id in handler_ids(handler)]
        defined = add_route(
            file, use, guarded, methods, path, targets, use.text(options.get("name", ""))
        )
        if not use.definition and defined:
            file.adopt(defined[0], use)
            for other in defined[1:] if not targets else ():
                file.link(other, HANDLES, defined[0], use.line)


def mount(file: File, use: Use, rule: Rule) -> None:
    options, parent = rule.options, router_of(file, use)
    prefixes = use.texts(options.get("prefix", ""))
    middleware = middleware_ids(use.select(options.get("middleware", "")))
    for child, prefix in product(use.select(options["router"]), prefixes or [""]):
        guarded = with_earlier_middleware(file, use, parent, prefix, middleware)
        for key in router_keys(file, child):
            add_mount(
                file, guarded, key, prefix, replaces=bool(prefixes and options.get("replaces"))
            )


def add_route(
    file: File,
    use: Use,
    router: Router,
    methods: Iterable[str],
    path: str,
    handlers: Sequence[str],
    name: str = "",
) -> list[str]:
    """Define a route for each method, and for each place where its router is mounted."""
    verbs = [*dict.fromkeys(filter(None, map(urls.method_in, methods)))] or [urls.ANY]
    defined = []
    for verb, place in product(verbs, _places(file, router, ())[:_MAX_URLS]):
        url, local = urls.join(place.prefix, path), urls.join(place.local_prefix, path)
        text = (handlers, place.middleware)
        id = file.define("route", f"{verb} {local}", f"{verb} {url}", use.line, use.end_line, text)
        state = "" if place.is_served else UNMOUNTED
        for variant in urls.variants(url):
            file.publish(ROUTES, urls.key(variant), verb, variant, id, state)
        if name:
            file.publish(ROUTE_NAMES, name, id)
        for handler in handlers:
            file.link(id, HANDLES, handler, use.line, score=EXTRACTED)
        for each in place.middleware:
            file.link(id, "references", each, use.line, "middleware")
        defined.append(id)
    return defined


def add_mount(file: File, parent: Router, key: str, prefix: str, *, replaces: bool = False) -> None:
    """Put the router that has a key under another. The prefix may replace the router's own."""
    flags = "replaces" * replaces + " root" * parent.is_root
    row = (file.path, f"{parent.prefix}/{prefix}" if prefix else parent.prefix, flags)
    file.publish(MOUNTS, key, *row, "\n".join(parent.keys), "\n".join(parent.middleware))


def router_of(file: File, use: Use) -> Router:
    """Return a use's router, by its chain of calls, the calls around it, and its class."""
    groups = [outer for outer in file.around(use) if _is_router(file, outer)]
    first = (groups or [use])[0]
    steps = [(step, CALL) for outer in groups for step in (*outer.chain(), outer)]
    chain = (step for step in use.chain() if not _is_for_block(file, step))
    steps += [(step, CALL) for step in chain if (step, CALL) not in steps]
    owner = use.definition and use.definition.declarations[0].owner
    for type in file.linker.declared(file.path, owner, AS_TYPE) if owner else ():
        steps += [(each, DECORATOR) for each in file.decorators_of(type.symbol)]
    router = Router((*_keys(first.origin), file.path))
    for step, trigger in steps:
        for rule in step.rules(file.rules, trigger, "router"):
            prefix = step.text(rule.options.get("prefix", ""))
            middleware = middleware_ids(step.select(rule.options.get("middleware", "")))
            router = Router(
                router.keys,
                f"{router.prefix}/{prefix}" if prefix else router.prefix,
                (*router.middleware, *middleware),
                router.is_root or rule.options.get("root", False),
            )
    return router


def router_keys(file: File, argument: Argument) -> Iterator[str]:
    """Yield the key of each router that a value is, be it made or filled by a function."""
    origins = file.tracer.trace(argument.scope, argument.expression)
    made = [origin for origin in origins if origin.steps[-1].call and not origin.subject]
    if made:
        yield from (_keys(origin)[0] for origin in made)
    else:
        yield from map(node_of, argument.symbols())


def handler_ids(handler: Argument) -> list[str]:
    """Return the function that a value is, or else what it wraps or is made by."""
    e = handler.expression
    if e is None or e[0] != ex.CALL:
        is_inline = e is not None and e[0] == ex.INSTANCE
        return [] if is_inline else [*map(node_of, handler.symbols())]
    callee = handler.inner(e[1])
    if e[1] and e[1][0] == ex.MEMBER and e[1][2] in ("bind", "as_view"):
        return handler_ids(handler.inner(e[1][1]))
    makers = callee.symbols()
    passed = [handler.inner(each) for each in e[2] or ()]
    if not makers:
        return next(filter(None, map(handler_ids, passed)), [])
    # A function that takes as much as a handler does is the one that is wrapped.
    wrapped = [
        s for each in passed for s in each.symbols() if _takes_request(s.kind, s.declarations)
    ]
    return [*map(node_of, wrapped or makers)]


def middleware_ids(arguments: Iterable[Argument]) -> list[str]:
    return [id for argument in arguments for id in handler_ids(argument)]


def _takes_request(kind: str, declarations: Sequence[Declaration]) -> bool:
    names = {p.name.strip("_$").lower() for each in declarations for p in each.parameters}
    return kind in kinds.FUNCTIONS and not names.isdisjoint(_REQUEST_NAMES)


def with_earlier_middleware(
    file: File, use: Use, router: Router, path: str, own: Sequence[str]
) -> Router:
    """Add what calls such as `router.use(...)` have put before a path, and then its own."""
    found, url = [], urls.join("", path) + "/"
    for earlier, rule in file.middleware:
        if earlier.line <= use.line and _is_above(file, earlier, use):
            prefixes = earlier.texts(rule.options.get("prefix", "")) or [""]
            given = earlier.select(rule.options["handler"])
            handlers = [each for each in given if not _is_made_by(file, each, rule)]
            # Middleware that is passed with a router is for that router's requests.
            is_general = len(handlers) == len(given) or earlier.call == use.call
            starts = tuple(urls.join(p.rstrip("/*"), "").rstrip("/") + "/" for p in prefixes)
            if is_general and url.startswith(starts):
                found += middleware_ids(each for each in handlers if each.text() == urls.HOLE)
    return router._replace(middleware=(*router.middleware, *found, *own))


def _is_above(file: File, upper: Use, lower: Use) -> bool:
    """Whether two calls are on one router, or the second is on a group within that of the first."""
    above, below = _groups(file, upper), _groups(file, lower)
    return above == below[: len(above)]


def _groups(file: File, use: Use) -> list[object]:
    """Return what tells a use's router from others: its keys, then the groups within it."""
    blocks = [outer for outer in file.around(use) if _is_router(file, outer)]
    found: list[object] = [_keys((blocks or [use])[0].origin)]
    for each in (*blocks, use):
        made = (step for step in each.chain() if step.call and step.call[1])
        found += [step.call for step in made if _is_router(file, step)]
        found += [each.line] if each is not use else []
    return found


def _is_made_by(file: File, argument: Argument, rule: Rule) -> bool:
    origins = file.tracer.trace(argument.scope, argument.expression)
    return any(each.package and rule.framework.owns(each.package) for each in origins)


def _is_for_block(file: File, use: Use) -> bool:
    return any(rule.options.get("block") for rule in use.rules(file.rules, CALL, "router"))


def _is_router(file: File, use: Use) -> bool:
    return bool(use.rules(file.rules, CALL, "router"))


def _keys(origin: Origin) -> tuple[str, ...]:
    """A function may make several routers, which only the calls that make them tell apart."""
    made = next((step.call for step in origin.steps if step.call), None)
    if made is None or made[1] is None:
        return (origin.home,)
    return f"{origin.home}#{crc32(repr(made).encode()):x}", origin.home


def _places(file: File, router: Router, seen: tuple[str, ...]) -> list[_Place]:
    """Return each place where a router is served, given the keys of those mounted on it."""
    keys = [key for key in router.keys if key not in seen] if len(seen) < _MAX_MOUNTS else []
    key, rows = next(((key, rows) for key in keys if (rows := file.rows(MOUNTS, key))), ("", ()))
    if not rows:
        is_local = ids.split_id(router.keys[-1])[0] == file.path
        return [_Place(router.prefix, router.prefix * is_local, router.middleware, router.is_root)]
    found = []
    # Where a test mounts a router is no URL of the application.
    served = [row for row in rows if not is_test(row[0])] or rows
    for path, prefix, flags, parents, middleware in served:
        parent = Router(
            tuple(parents.split("\n")), prefix, tuple(middleware.splitlines()), "root" in flags
        )
        own = "" if "replaces" in flags else router.prefix
        for above in _places(file, parent, (*seen, key))[:_MAX_URLS]:
            is_local = router.keys[-1] == file.path
            local = f"{above.local_prefix}/{own}" if path == file.path else router.prefix
            url, middle = f"{above.prefix}/{own}", (*above.middleware, *router.middleware)
            found.append(_Place(url, local * is_local, middle, above.is_served))
    return sorted({*found})
