"""Ktor: routes in nested blocks and in extensions of `Route`, and the requests of its client."""

from __future__ import annotations

from graphify.frameworks.file import File
from graphify.frameworks.jvm.names import is_from
from graphify.frameworks.requests import send
from graphify.frameworks.routes import Router, add_mount, add_route
from graphify.frameworks.uses import Use
from graphify.languages.shared.globals import nearest
from graphify.model import expressions as ex
from graphify.model import ids, kinds, urls
from graphify.model.roles import is_test

_EXTENSIONS = "ktor extensions"
_VERBS = "{get,post,put,patch,delete,head,options,webSocket}"
_SERVER = ("io.ktor.server", "io.ktor.routing", "io.ktor.websocket")


def link(file: File) -> None:
    if not file.hints_at("ktor"):
        return
    extensions = {
        symbol.id: symbol.name
        for _, symbol in file.symbols
        for _, base in symbol.declarations[0].bases
        if symbol.kind in kinds.FUNCTIONS and ex.last_name(base) in ("Route", "Routing")
    }
    for id, name in extensions.items():
        file.publish(_EXTENSIONS, name, id)
    blocks = [use for use in file.calls("^{route,routing,install}") if is_from(file, use, *_SERVER)]
    for use in file.calls(f"^{_VERBS}"):
        is_routing = use.scope in extensions or _around(blocks, use)
        # A call with a type argument is for a class that states its own path.
        if is_routing and _has_block(use) and use.call and not use.call[3]:
            path = use.positional[0].text() if len(use.positional) > 1 else use.text("path")
            for route in add_route(file, use, _router(file, blocks, use), [use.name], path, []):
                file.adopt(route, use)
    if not is_test(file.path):
        _mount_extensions(file, blocks)
    for use in file.calls(f"^client.{_VERBS}", f"{{HttpClient,createClient}}().{_VERBS}"):
        url = use.text("0 | urlString")
        if "/" in url and is_from(file, use, "io.ktor") and not urls.is_elsewhere(url):
            send(file, file.source(use), use.line, use.name, url)


def _mount_extensions(file: File, blocks: list[Use]) -> None:
    for reference in file.facts.references:
        call = reference.target
        rows = call and call[0] == ex.CALL and file.rows(_EXTENSIONS, ex.last_name(call[1]))
        homes = nearest(file.path, {ids.split_id(id)[0] for (id,) in rows or ()})
        for (id,) in rows or ():
            for place in file.places(reference) if ids.split_id(id)[0] in homes else ():
                add_mount(file, _router(file, blocks, place), id, "")


def _router(file: File, blocks: list[Use], use: Use) -> Router:
    around = _around(blocks, use)
    prefix = "/".join(each.text("0 | path") for each in around if each.name == "route")
    is_root = any(each.name != "route" for each in around)
    return Router((use.scope, file.path), prefix, is_root=is_root)


def _around(blocks: list[Use], use: Use) -> list[Use]:
    found = [b for b in blocks if b.scope == use.scope and b.line <= use.line <= b.end_line]
    return sorted(found, key=lambda block: (block.line, block.name == "route"))


def _has_block(use: Use) -> bool:
    return any(ex.last_name(each.expression) == "fn" for each in use.positional[-1:])
