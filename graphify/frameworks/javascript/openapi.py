"""Clients that are generated from OpenAPI. Each operation describes its request in an object."""

from __future__ import annotations

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.requests import send
from graphify.model import expressions as ex
from graphify.model import urls


def link(file: File) -> None:
    for reference in file.facts.references if file.hints_at("openapi") else ():
        e = reference.target
        if not e or e[0] != ex.CALL:
            continue
        file.linker.begin_reference()
        for passed in (Argument(file.linker, file.path, each) for each in e[2] or ()):
            url, method = passed.get("url") or passed.get("path"), passed.get("method")
            verb = method.text() if method else ex.last_name(e[1])
            path = _template(url) if url else ""
            if path.startswith("/") and urls.method_in(verb) == verb.upper():
                for use in file.places(reference):
                    send(file, file.source(use), use.line, verb, urls.HOLE + path)


def _template(url: Argument) -> str:
    """Some generators put in each parameter by a call of `replace`."""
    e = url.expression
    while e and e[0] == ex.CALL and ex.last_name(e[1]) == "replace" and e[1][0] == ex.MEMBER:
        e = e[1][1]
    return url.inner(e).text()
