"""Nest's controllers, under the prefixes and versions that the application sets."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.routes import Router, add_mount, add_route, middleware_ids
from graphify.frameworks.uses import Use
from graphify.languages.values import AS_TYPE, Symbol
from graphify.model import expressions as ex
from graphify.model import urls
from graphify.model.roles import is_test

#: By application: the paths without the global prefix, and what a version starts with in a URL.
_UNPREFIXED, _VERSIONED = "nest unprefixed", "nest versioned"
_GUARDS = ("UseGuards", "UseInterceptors", "UsePipes", "UseFilters")


def link(file: File) -> None:
    if not file.hints_at("nestjs"):
        return
    # Several applications may share a package, and the libraries beside them.
    app = f"nest:{file.root('main.ts', 'package.json')}"
    for each in () if is_test(file.path) else sorted({app, f"nest:{file.root('package.json')}"}):
        _configure(file, each)
    for use in file.calls("RouterModule.{register,forRoutes}"):
        _mount_modules(file, app, "", use.select("0"))
    for use in file.decorators("{Get,Post,Put,Patch,Delete,Head,Options,All,Sse}"):
        if use.definition and use.origin.package == "npm/@nestjs/common":
            _route(file, app, use, use.definition)


def _configure(file: File, app: str) -> None:
    for use in file.calls("setGlobalPrefix"):
        add_mount(file, Router((file.path,), is_root=True), app, _prefix(use))
        for each in use.select("1.exclude"):
            file.publish(_UNPREFIXED, app, urls.join("", (each.get("path") or each).text()))
    for use in file.calls("enableVersioning"):
        if not use.select("0.header | 0.key | 0.extractor"):
            start = use.text("0.prefix | 'v'").removesuffix("False")
            file.publish(_VERSIONED, app, start)
            for version in use.texts("0.defaultVersion"):
                add_mount(file, Router((app,), is_root=True), f"{app} default", start + version)


def _prefix(use: Use) -> str:
    """One that is read from the settings is their default, or else shown as unknown."""
    e = next((each.expression for each in use.positional), None)
    default = use._replace(call=e).text("1") if e and e[0] == ex.CALL else ""
    return next(iter(use.texts("0")), default or urls.HOLE)


def _mount_modules(file: File, app: str, above: str, entries: Iterable[Argument]) -> None:
    for entry in entries:
        path, children = entry.get("path"), entry.get("children")
        prefix = f"{above}/{path.text()}" if path else above
        for module in (entry.get("module") or entry).symbols():
            listed = (c for use in file.decorators_of(module) for c in use.select("0.controllers"))
            for controller in (symbol for each in listed for symbol in each.symbols()):
                parent = Router((f"{app} default", app), is_root=True)
                add_mount(file, parent, controller.id, prefix)
        _mount_modules(file, app, prefix, children.items() if children else ())


def _route(file: File, app: str, use: Use, method: Symbol) -> None:
    for owner, *_ in file.linker.declared(file.path, method.declarations[0].owner, AS_TYPE):
        around = [*file.decorators_of(owner), *file.decorators_of(method)]
        named = {each.name: each for each in around}
        if "Controller" not in named:
            continue
        guards = middleware_ids(
            g for each in around if each.name in _GUARDS for g in each.select("0..")
        )
        own = named["Version"].texts("0") if "Version" in named else []
        versions = own or named["Controller"].texts("0.version")
        starts = [start + v for (start,) in file.rows(_VERSIONED, app) for v in versions]
        prefixes = named["Controller"].texts("0.path | 0")
        verb = "GET" if use.name == "Sse" else use.name
        for start, prefix, path in product(
            starts or [""], prefixes or [""], use.texts("0") or [""]
        ):
            keys = [owner.id, app] if starts else [owner.id, f"{app} default", app]
            if (urls.join(prefix, path),) in file.rows(_UNPREFIXED, app):
                keys = [owner.id]
            router = Router((*keys, file.path), f"{start}/{prefix}", tuple(guards), is_root=True)
            add_route(file, use, router, [verb], path, [method.id])
