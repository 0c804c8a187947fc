"""`app.openapi(createRoute({ method, path }), handler)` of Hono's OpenAPI package."""

from __future__ import annotations

from graphify.frameworks.file import File
from graphify.frameworks.routes import add_route, handler_ids, middleware_ids, router_of


def link(file: File) -> None:
    for use in file.calls("OpenAPIHono().**.openapi"):
        for made in (made for each in use.select("0") for made in file.as_call(each)):
            router, path = router_of(file, use), made.text("0.path")
            middleware = (*router.middleware, *middleware_ids(made.select("0.middleware")))
            handlers = [id for each in use.select("1") for id in handler_ids(each)]
            router = router._replace(middleware=middleware)
            for id in (
                add_route(file, use, router, made.texts("0.method"), path, handlers) if path else ()
            ):
                file.adopt(id, use)
