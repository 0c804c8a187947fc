"""The route handlers of Next.js's `app` folder, and the API routes of `pages`."""

from __future__ import annotations

import re

from graphify.frameworks.file import File
from graphify.frameworks.javascript.folders import BY_METHOD, add_routes, match
from graphify.model.roles import is_test
from graphify.model.urls import ANY

_HANDLERS = re.compile(r"(?:^|/)app((?:/[^_/][^/]*)*)/route\.[jt]sx?$")
_API = re.compile(r"(?:^|/)pages(/api/.+)\.[jt]sx?$")


def link(file: File) -> None:
    if found := match(file, "nextjs", _HANDLERS):
        add_routes(file, found[1], BY_METHOD)
    elif (found := match(file, "nextjs", _API)) and not is_test(file.path):
        add_routes(file, found[1], {"default": ANY})
