"""SvelteKit's endpoints."""

from __future__ import annotations

import re

from graphify.frameworks.file import File
from graphify.frameworks.javascript.folders import BY_METHOD, add_routes, match
from graphify.model.urls import ANY

_ENDPOINT = re.compile(r"(?:^|/)src/routes(/.*)?/\+server\.[jt]s$")


def link(file: File) -> None:
    if found := match(file, "sveltekit", _ENDPOINT):
        add_routes(file, found[1] or "", BY_METHOD | {"fallback": ANY})
