"""JAX-RS: resources, their sub-resources, and the interfaces of MicroProfile's clients."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from graphify.frameworks.controllers import actions, is_concrete, lineage, members
from graphify.frameworks.file import File
from graphify.frameworks.injection import types_of
from graphify.frameworks.jvm.names import annotations_of, module_of
from graphify.frameworks.jvm.spring_settings import application_key, mount_application
from graphify.frameworks.requests import send
from graphify.frameworks.routes import Router, add_mount, add_route
from graphify.languages.values import Symbol
from graphify.model import urls
from graphify.model.kinds import HTTP_METHODS

_PACKAGES = ("javax.ws.rs", "jakarta.ws.rs")


def link(file: File) -> None:
    mount_application(file)
    if not file.hints_at("jaxrs"):
        return
    resources, application = f"jaxrs:{module_of(file.path)}", application_key(file.path)
    for type, _ in members(file):
        if base := annotations_of(file, type, *_PACKAGES).get("ApplicationPath"):
            root = Router((application, file.path), is_root=True)
            add_mount(file, root, resources, base.text("0 | value"))
    for type, found in actions(file, "jaxrs methods", partial(_stated, file)):
        paths = [path for each in lineage(file, type) for _, path in _stated(file, each)]
        keys = (resources, application) if paths else tuple(each.id for each in lineage(file, type))
        router = Router((*keys, file.path), "".join(paths[:1]), is_root=bool(paths))
        is_client = "RegisterRestClient" in annotations_of(file, type, "org.eclipse.microprofile")
        for handler, method, path, place in found:
            if is_client:
                url = "/".join(urls.segments(f"{router.prefix}/{path}"))
                send(file, place.scope, place.line, method, f"/{url}")
            elif is_concrete(type) and method:
                add_route(file, place, router, [method], path, [handler.id])
            elif is_concrete(type):
                for resource in types_of(file, handler.path, handler.declarations[0].type):
                    add_mount(file, router, resource.id, path)


def _stated(file: File, symbol: Symbol) -> Iterator[tuple[str, str]]:
    """A method with a path alone returns a sub-resource."""
    marks = annotations_of(file, symbol, *_PACKAGES)
    method = next((name for name in HTTP_METHODS if name in marks), "")
    if method or "Path" in marks:
        yield method, marks["Path"].text("0 | value") if "Path" in marks else ""
