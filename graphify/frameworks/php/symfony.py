"""Symfony's `#[Route]`. On a class it is a prefix, unless no method has one and it is invokable."""

from __future__ import annotations

from itertools import product

from graphify.frameworks.file import File
from graphify.frameworks.links import member_of
from graphify.frameworks.routes import Router, add_route
from graphify.frameworks.uses import Use


def link(file: File) -> None:
    found = file.decorators("Route") if file.hints_at("symfony") else []
    uses = [(u, u.definition) for u in found if u.definition and "symfony" in u.origin.package]
    owners = {symbol.declarations[0].owner for _, symbol in uses}
    for use, symbol in uses:
        if symbol.kind != "class":
            owner = symbol.declarations[0].owner
            _define(file, use, next((u for u, s in uses if s.key == owner), None), symbol.id)
        elif symbol.key not in owners and (own := member_of(file.linker, symbol.id, "__invoke")):
            _define(file, use, None, own)


def _define(file: File, use: Use, outer: Use | None, handler: str) -> None:
    methods = use.texts("methods") + (outer.texts("methods") if outer else [])
    name = use.text("name | 1") and (outer.text("name | 1") if outer else "") + use.text("name | 1")
    for prefix, path in product(_paths(outer) if outer else [""], _paths(use)):
        router = Router((file.path,), prefix, is_root=True)
        add_route(file, use, router, methods, path, [handler], name)


def _paths(use: Use) -> list[str]:
    """A route may have a path for each locale."""
    given = use.select("0 | path")
    localised = [value.text() for each in given for _, value in each.entries()]
    return localised or [each.text() for each in given] or [""]
