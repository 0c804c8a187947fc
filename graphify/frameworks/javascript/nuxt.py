"""The routes of Nuxt's server. A file's name may end in its method."""

from __future__ import annotations

import re

from graphify.frameworks.file import File
from graphify.frameworks.javascript.folders import add_routes, match
from graphify.model.urls import ANY

_ROUTE = re.compile(
    r"(?:^|/)server(?:/routes|(?=/api/))(/.+?)(?:\.(get|post|put|patch|delete|head|options))?\.m?[jt]s$"
)


def link(file: File) -> None:
    if found := match(file, "nuxt", _ROUTE):
        add_routes(file, found[1], {"default": found[2] or ANY})
