"""axum's routers, and the requests that tests send to them."""

from __future__ import annotations

from graphify.frameworks.file import File
from graphify.frameworks.routes import Router, add_mount, middleware_ids
from graphify.frameworks.rust import chains
from graphify.frameworks.rust.builders import send_built
from graphify.frameworks.rust.chains import Chain
from graphify.frameworks.uses import Use
from graphify.model import urls

_ROUTERS = ("Router",)
_METHODS = frozenset({"get", "post", "put", "patch", "delete", "head", "options", "any"})


def link(file: File) -> None:
    if not file.hints_at("axum"):
        return
    layers = [*chains.method_calls(file, "layer", "route_layer")]
    chains.mount_results(file, _ROUTERS)
    for use in chains.method_calls(file, "route"):
        if len(use.positional) == 2 and (path := use.text("0")).startswith(("/", urls.HOLE)):
            _route(file, use, _router(file, use, layers), path)
    for use in chains.method_calls(file, "nest", "merge", "nest_service"):
        for child in () if chains.is_in_tests(use) else use.positional[-1:]:
            prefix = use.positional[0].text() if len(use.positional) == 2 else ""
            key = chains.key_of(file, use.scope, child.expression)
            add_mount(file, _router(file, use, layers), key, prefix)
    send_built(file, "Request", "body")


def _router(file: File, use: Use, layers: list[Use]) -> Router:
    """A layer wraps the routes that were added before it."""
    router, size = chains.router_at(file, use, _ROUTERS), len(Chain.of(use.call).methods)
    later = [
        argument
        for layer in layers
        if chains.key_of(file, layer.scope, layer.call) == router.keys[0]
        and len(Chain.of(layer.call).methods) > size
        for argument in layer.positional
    ]
    return router._replace(middleware=(*middleware_ids(later),))


def _route(file: File, use: Use, router: Router, path: str) -> None:
    served = use.positional[1]
    chain = Chain.of(served.expression)
    if chain.first.name not in _METHODS or chains.own_function(file, chain.callee):
        return
    layers = [e for name, given in chain.methods if name.endswith("layer") for e in given]
    own = middleware_ids(map(served.inner, layers))
    router = router._replace(middleware=(*router.middleware, *own))
    for name, given in (chain.first, *chain.methods):
        if name in _METHODS and given:
            chains.define(file, use, router, name, path, given[0])
