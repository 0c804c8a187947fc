"""Actix Web's scopes, resources and routing attributes, and the requests of its tests."""

from __future__ import annotations

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.file import File
from graphify.frameworks.routes import Router, add_mount, add_route, middleware_ids
from graphify.frameworks.rust import chains
from graphify.frameworks.rust.builders import send_built
from graphify.frameworks.rust.chains import Chain
from graphify.frameworks.uses import Use
from graphify.model import expressions as ex
from graphify.model import urls

_SERVICES = ("Scope", "Resource", "HttpServiceFactory")


def link(file: File) -> None:
    if not file.hints_at("actix"):
        return
    wraps = [*chains.method_calls(file, "wrap")]
    chains.mount_results(file, _SERVICES)
    for use in file.decorators("{get,post,put,patch,delete,head,options,route}"):
        if use.definition and use.positional and use.origin.package[:11] in ("", "cargo/actix"):
            given = ex.placed(use.call[2] if use.call else ())
            methods = [use.positional[0].inner(e).text() for key, e in given if key == "method"]
            router, handlers = Router((use.definition.id, file.path)), [use.definition.id]
            add_route(file, use, router, methods or [use.name], use.text("0"), handlers)
    for use in chains.method_calls(file, "route", "to"):
        _route(file, use, _router(file, use, wraps))
    for use in chains.method_calls(file, "service", "configure"):
        for child in () if chains.is_in_tests(use) else use.positional[:1]:
            for key in _keys(file, child):
                add_mount(file, _router(file, use, wraps), key, "")
    send_built(file, "TestRequest", "to_request", "send_request")


def _router(file: File, use: Use, wraps: list[Use]) -> Router:
    router, (name, given) = chains.router_at(file, use, _SERVICES), Chain.of(use.call).first
    own = [each for each in wraps if chains.key_of(file, each.scope, each.call) == router.keys[0]]
    has_path = name in ("scope", "resource") and given
    return Router(
        router.keys,
        Argument(file.linker, use.scope, given[0]).text() if has_path else "",
        (*middleware_ids(argument for each in own for argument in each.positional),),
        is_root=name == "new",
    )


def _route(file: File, use: Use, router: Router) -> None:
    """Read `.route("/x", web::get().to(f))`, and a resource's `.route(..)` or `.to(f)`."""
    chain = Chain.of(use.call)
    name, given = chain.methods[-1]
    if not given or (len(given) == 1 and chain.first.name != "resource"):
        return
    if name == "to":
        chains.define(file, use, router, urls.ANY, "", given[0])
        return
    served, path = Chain.of(given[-1]), use.positional[0].text() if len(given) == 2 else ""
    for last, handlers in (served.first, *served.methods):
        if last == "to" and handlers and not chains.own_function(file, served.callee):
            first, stated = served.first
            method = ex.last_name(stated[0]) if first == "method" and stated else first
            chains.define(file, use, router, method, path, handlers[0])


def _keys(file: File, child: Argument) -> list[str]:
    """A service is a chain, a function with a routing attribute, or a tuple of those."""
    e = child.expression
    if e and e[:2] == (ex.INSTANCE, (ex.LIBRARY, "tuple")):
        return [key for each in e[2] for key in _keys(file, child.inner(each))]
    if e and e[0] == ex.CALL:
        return [chains.key_of(file, child.scope, e)]
    # `|config| users::configure(config)`
    called = chains.own_function(file, Chain.of(child.returned().expression).callee)
    return [called.id] if called else [*map(node_of, child.symbols())]
