"""Calls that send an HTTP request, and the routes that answer them."""

from __future__ import annotations

from graphify.frameworks.file import File
from graphify.frameworks.routes import ROUTES
from graphify.frameworks.rules import CALL, Rule
from graphify.frameworks.uses import Use
from graphify.languages.shared.globals import nearest
from graphify.model import ids, urls
from graphify.model.graph import AMBIGUOUS, FAIR, REQUESTS, STRONG, UNKNOWN_ROUTE


def request(file: File, use: Use, rule: Rule) -> None:
    bases = [
        step.text(client.options["base"])
        for step in use.chain()
        for client in step.rules(file.rules, CALL, "client")
    ]
    method = use.text(rule.options.get("method", ""))
    for url in use.texts(rule.options["url"]):
        if not urls.is_elsewhere(url):
            base = next(filter(None, reversed(bases)), "")
            send(file, file.source(use), use.line, method, f"{base}/{url}" if base else url)


def send(file: File, source: str, line: int, method: str, url: str) -> None:
    """Link a request to the route that fits it best."""
    wanted, verb = urls.Request.of(url), urls.method_in(method) or urls.ANY
    fits = {}
    for key in wanted.keys:
        for served, template, id, state in file.rows(ROUTES, key):
            if (served == verb or urls.ANY in (served, verb)) and (fit := wanted.fit(template)):
                fits[id] = (fit, served == verb, state)
    if not fits:
        file.miss(source, REQUESTS, f"{verb} {wanted}", line, UNKNOWN_ROUTE)
        return
    best = max(fit[:2] for fit in fits.values())
    found = [id for id, fit in fits.items() if fit[:2] == best]
    homes = nearest(file.path, {ids.split_id(id)[0] for id in found})
    score = AMBIGUOUS if len(homes) > 1 else STRONG if best[0].is_whole else FAIR
    for id in (id for id in found if ids.split_id(id)[0] in homes):
        file.link(source, REQUESTS, id, line, fits[id][2], score)
