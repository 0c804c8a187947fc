"""Spring's mappings: routes on a controller, and requests on a client's interface."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import product

from graphify.frameworks.controllers import Action, actions, is_concrete, lineage
from graphify.frameworks.file import File
from graphify.frameworks.jvm.names import annotations_of
from graphify.frameworks.jvm.spring_settings import application_key
from graphify.frameworks.requests import send
from graphify.frameworks.routes import Router, add_route
from graphify.frameworks.uses import Use
from graphify.languages.values import Symbol
from graphify.model import urls

_MAPPING = re.compile(r"(Get|Post|Put|Patch|Delete|Request|Http)(Mapping|Exchange)")
_PLACEHOLDER = re.compile(r"\\?\$\{[^{}:]*:([^{}]*)\}")
_SPRING = "org.springframework."
_PATH = "path | value | url | 0.."


def link(file: File) -> None:
    if not file.hints_at("spring_web"):
        return
    for type, found in actions(file, "spring mappings", partial(_stated, file)):
        feign = annotations_of(file, type, _SPRING).get("FeignClient")
        outer = next(filter(None, ([*_stated(file, each)] for each in lineage(file, type))), [])
        for action, (method, prefix) in product(found, outer or [("", "")]):
            action = action._replace(method=action.method or method)
            if is_concrete(type):
                router = Router((application_key(file.path), file.path), prefix, is_root=True)
                add_route(
                    file, action.place, router, [action.method], action.path, [action.handler.id]
                )
            elif feign or _is_exchange(file, action.handler):
                _request(file, feign, prefix, action)


def _stated(file: File, symbol: Symbol) -> Iterator[tuple[str, str]]:
    for use in _mappings(file, symbol):
        methods = use.texts("method") or [urls.method_in(use.name)]
        # A setting with a default is that default.
        paths = [_PLACEHOLDER.sub(r"\1", each.text()) for each in use.select(_PATH)]
        yield from product(methods, paths or [""])


def _mappings(file: File, symbol: Symbol) -> list[Use]:
    return [
        u for name, u in annotations_of(file, symbol, _SPRING).items() if _MAPPING.fullmatch(name)
    ]


def _is_exchange(file: File, method: Symbol) -> bool:
    return any(use.name.endswith("Exchange") for use in _mappings(file, method))


def _request(file: File, feign: Use | None, prefix: str, action: Action) -> None:
    host, base = (feign.text("url"), feign.text("path")) if feign else (prefix, "")
    if not urls.is_elsewhere(host):
        prefix = str(urls.Request.of(prefix))
        url = "/".join(urls.segments(f"{base}/{prefix}/{action.path}".replace("${", "{")))
        send(file, action.place.scope, action.place.line, action.method or "GET", f"/{url}")
