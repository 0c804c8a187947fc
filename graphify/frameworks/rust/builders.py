"""Requests that are built by a chain of calls, as in `Request::builder().uri("/x").body(..)`."""

from __future__ import annotations

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.requests import send
from graphify.frameworks.rust import chains
from graphify.languages.rust.tags import PATH
from graphify.model import expressions as ex
from graphify.model import urls


def send_built(file: File, type: str, *last_methods: str) -> None:
    for use in chains.method_calls(file, *last_methods):
        chain = chains.Chain.of(use.call)
        callee = chain.callee
        if not callee or callee[0] != PATH or ex.last_name(callee[2]) != type:
            continue
        given = {name: each[0] for name, each in (chain.first, *chain.methods) if each}
        url = Argument(file.linker, use.scope, given.get("uri") or given.get(callee[1])).text()
        stated = Argument(file.linker, use.scope, given.get("method"))
        method = urls.method_in(f"{stated.text()} {ex.last_name(stated.expression)} {callee[1]}")
        if "/" in url and not urls.is_elsewhere(url) and not chains.own_function(file, callee):
            default = urls.ANY if "method" in given else "GET"
            send(file, file.source(use), use.line, method or default, url)
