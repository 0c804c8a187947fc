"""Routes whose URL is the path of their file."""

from __future__ import annotations

import re
from collections.abc import Mapping

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.routes import Router, add_route
from graphify.frameworks.signs import HINTS
from graphify.languages.javascript.state import EXPORTS
from graphify.languages.rules import within
from graphify.model import expressions as ex
from graphify.model.kinds import HTTP_METHODS

#: Each export that is named after a method handles it.
BY_METHOD = {method: method for method in HTTP_METHODS}

_GROUP = re.compile(r"(?:^|/)(?:\([^/]*\)|@[^/]*)(?=/|$)")
_PARAMETER = re.compile(r"\[+(\.\.\.)?(\w*)(?:=\w+)?\]+")


def match(file: File, framework: str, pattern: re.Pattern[str]) -> re.Match[str] | None:
    """Match a file's path within its package, if that package depends on the framework."""
    if not pattern.search(file.path):
        return None
    root = file.root("package.json")
    if framework not in file.linker.notes(within(root, "package.json"), HINTS):
        return None
    return pattern.search(file.path[len(root) :].lstrip("/"))


def add_routes(file: File, path: str, methods: Mapping[str, str]) -> None:
    """Define a route for each of these exports that the file has, with the method given."""
    url = _PARAMETER.sub(lambda m: ("*" if m[1] else ":") + m[2], _GROUP.sub("", path))
    url = re.sub("(?:^|/)index$", "", url)
    lines = {symbol.id: (each.line, each.end_line) for each, symbol in file.symbols}
    for export, method in methods.items():
        if file.linker.declares(file.path, key := f"{EXPORTS}.{export}"):
            handlers = [s.id for s in Argument(file.linker, file.path, ex.declared(key)).symbols()]
            line = next((lines[id] for id in handlers if id in lines), (1, 1))
            router = Router((file.path,), is_root=True)
            add_route(
                file, file.at(file.path, *line), router, [method], url, [*filter(None, handlers)]
            )
