"""`useSWR(key, fetcher)` calls the fetcher with the key."""

from __future__ import annotations

from graphify.frameworks.file import File
from graphify.frameworks.requests import call_wrapper, send
from graphify.frameworks.spelling import Speller
from graphify.model import expressions as ex
from graphify.model.urls import HOLE


def link(file: File) -> None:
    hooks = "{swr,useSWR,useSWRImmutable,useSWRMutation}"
    for use in file.calls(hooks) if file.hints_at("swr") else ():
        if not use.positional:
            continue
        key, *others = use.positional
        first = next(iter(key.items()), key)
        if others and call_wrapper(file, use, ex.call(others[0].expression, (first.expression,))):
            continue
        # Without a fetcher in sight, only a key that looks like a path is taken for one.
        for url in (
            Speller().spell(first)
            if "Mutation" not in ex.last_name(use.call and use.call[1])
            else ()
        ):
            if url.removeprefix(HOLE).startswith("/"):
                send(file, file.source(use), use.line, "GET", url)
