"""Calls that send an HTTP request, and the routes that answer them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.routes import ROUTES
from graphify.frameworks.rules import CALL, Rule
from graphify.frameworks.spelling import (
    PATH_NAME,
    SLOT,
    Slot,
    Speller,
    functions_called,
    with_defaults,
)
from graphify.frameworks.uses import Use
from graphify.languages.shared.globals import nearest
from graphify.model import expressions as ex
from graphify.model import ids, kinds, urls
from graphify.model.expressions import Expr
from graphify.model.graph import AMBIGUOUS, FAIR, REQUESTS, STRONG, UNKNOWN_ROUTE

#: A function's id -> the method and URL that it requests, with slots, and its depth of wrapping.
_WRAPPERS = "wrappers"
#: A client, or a framework in a package -> a base URL that is set apart from the requests.
_BASES = "bases"
#: A host on the internet -> each request under it, and the route that fits or "".
_HOSTS = "hosts"

#: It also ends the rows of wrappers that call each other.
_MAX_WRAPPING = 4
#: A host is the project's own if that many routes, and most of its requests, say so.
_MIN_ROUTES_OF_HOST = 3
#: Segments that are the same for a whole API.
_COMMON = re.compile(r"(?:api|rest|v\d+|)")


def request(file: File, use: Use, rule: Rule) -> None:
    options, speller = rule.options, speller_in(file, use.scope)
    methods = speller.select(use, options.get("method", "")) or [""]
    written = [_leading_text(each) for each in use.select(options["url"])[:1]]
    if any(map(urls.is_elsewhere, written)):
        return  # A host that is written out at the call is another's.
    paths = speller.select(use, options["url"])
    bases = Speller().select(use, options.get("base", "")) or _bases(file, use, rule)
    found = (urls.under(base, path) for base, path in product(bases or [""], paths))
    _send_all(file, use, product(methods, found), 0)


def client(file: File, use: Use, rule: Rule) -> None:
    """Publish a base that is set for a client that exists already, or for all of a package's."""
    if rule.options.get("shared"):
        key = use.origin.home if _clients(file, use) else _package_key(file, rule)
        for base in Speller().select(use, rule.options["base"]):
            file.publish(_BASES, key, base.removesuffix(urls.HOLE) or urls.HOLE)


def through_wrappers(file: File) -> None:
    """Link the calls of the project's own functions that request whatever URL they are given."""

    @cache
    def is_wrapper(callee: Expr) -> bool:
        file.linker.begin_reference()
        call = Argument(file.linker, file.path, ex.call(callee))
        return any(file.rows(_WRAPPERS, function.id) for function in functions_called(call))

    for reference in file.facts.references:
        e = reference.target
        if not e or e[0] != ex.CALL or not e[2] or ex.starts_at_a_local(e):
            continue
        if any(map(_may_be_url, e[2])) and is_wrapper(e[1]):
            for use in file.places(reference):
                call_wrapper(file, use, e)


def call_wrapper(file: File, use: Use, call: Expr) -> bool:
    """Send what a `call` expression does at the place of a use, if it calls a wrapper."""
    called, speller = Argument(file.linker, use.scope, call), speller_in(file, use.scope)
    wrappers = [each.id for each in functions_called(called) if each.id != use.scope]
    rows = [row for id in wrappers for row in file.rows(_WRAPPERS, id)]
    passed = (called.inner(each) for each in (call[2] or () if call else ()))
    if not any(urls.is_elsewhere(_leading_text(each)) for each in passed):
        for method, url, depth in rows:
            requests = product(speller.fill(method, called) or [""], speller.fill(url, called))
            _send_all(file, use, requests, int(depth))
    return bool(rows)


def speller_in(file: File, scope: str) -> Speller:
    functions = (symbol for _, symbol in file.symbols if symbol.kind in kinds.FUNCTIONS)
    return Speller.inside(next((symbol for symbol in functions if symbol.id == scope), None))


def send(file: File, source: str, line: int, method: str, url: str) -> None:
    """Link a request to the route that fits it best."""
    wanted, verb = urls.Request.of(url), urls.method_in(method) or urls.ANY
    fits = {}
    for key in wanted.keys:
        for served, template, id, state in file.rows(ROUTES, key):
            if (served == verb or urls.ANY in (served, verb)) and (fit := wanted.fit(template)):
                # Under a base that is not known, the shortest base is the likeliest.
                fits[id] = ((fit, -len(urls.segments(template)), served == verb), state)
    best = max((fit[0] for fit in fits.values()), default=None)
    found = [id for id, fit in fits.items() if fit[0] == best]
    if urls.is_elsewhere(url):
        file.publish(_HOSTS, urls.host(url), f"{verb} {wanted}", min(found, default=""))
        if not _is_own_host(file, urls.host(url)):
            return
    if best is None:
        file.miss(source, REQUESTS, f"{verb} {wanted}", line, UNKNOWN_ROUTE)
        return
    homes = nearest(file.path, {ids.split_id(id)[0] for id in found})
    found = [id for id in found if ids.split_id(id)[0] in homes]
    # A request whose method or base is not known may fit several routes equally well.
    is_partial = verb == urls.ANY or not best[0].is_whole
    is_in_doubt = len(homes) > 1 or (is_partial and len(found) > 1)
    score = AMBIGUOUS if is_in_doubt else STRONG if best[0].is_whole else FAIR
    for id in found:
        file.link(source, REQUESTS, id, line, fits[id][1], score)


def _send_all(file: File, use: Use, requests: Iterable[tuple[str, str]], depth: int) -> None:
    """Send each request that says where it goes, and leave the others to the function's callers."""
    for method, url in requests:
        url = url.partition("?")[0] if "\1" not in url.partition("?")[0] else url
        head = urls.Request.of(url.partition("\1")[0])
        is_open = any(slot.is_path for slot in Slot.all_in(url)) or not _is_specific(head)
        if SLOT.search(url) and is_open and depth < _MAX_WRAPPING:
            file.publish(_WRAPPERS, use.scope, method, url, str(depth + 1))
        known = with_defaults(url)
        if _is_specific(urls.Request.of(known)) or (known and urls.HOLE not in known):
            send(file, file.source(use), use.line, with_defaults(method), known)


def _is_specific(request: urls.Request) -> bool:
    return any(urls.HOLE not in part and not _COMMON.fullmatch(part) for part in request.parts)


def _is_own_host(file: File, host: str) -> bool:
    """A base URL often names where the project itself is deployed."""
    routes = [route for _, route in file.rows(_HOSTS, host)]
    return len({*routes} - {""}) >= max(_MIN_ROUTES_OF_HOST, routes.count("") + 1)


def _bases(file: File, use: Use, rule: Rule) -> list[str]:
    clients = _clients(file, use)
    if clients and (rows := file.rows(_BASES, use.origin.home)):
        return [base for (base,) in rows]
    for step, made in reversed(clients):
        if bases := Speller().select(step, made.options["base"]):
            return bases
    return [base for (base,) in file.rows(_BASES, _package_key(file, rule))]


def _clients(file: File, use: Use) -> list[tuple[Use, Rule]]:
    return [(step, rule) for step in use.chain() for rule in step.rules(file.rules, CALL, "client")]


def _package_key(file: File, rule: Rule) -> str:
    return f"{rule.framework.name} {file.root('package.json')}"


def _leading_text(argument: Argument) -> str:
    e = argument.expression
    if e and e[0] == ex.JOINED and e[1]:
        e = e[1][0]
    return e[1] if e and e[0] == ex.LITERAL and isinstance(e[1], str) else ""


def _may_be_url(e: tuple[Any, ...] | None) -> bool:
    """Tell by its form, since finding the function of every call would cost too much."""
    if e is None:
        return False
    if e[0] == ex.KEYWORD:
        return _names_a_path(e[1])
    if e[0] == ex.LITERAL and isinstance(e[1], tuple):
        return any(_may_be_url(each) for each in e[1] if each and each[0] != ex.LITERAL)
    if e[0] == ex.LITERAL:
        return isinstance(e[1], str) and " " not in e[1]
    if e[0] in (ex.JOINED, ex.EITHER):
        return any(map(_may_be_url, e[1] if e[0] == ex.JOINED else e[1:]))
    if e[0] in (ex.CALL, ex.SPREAD, ex.OTHERWISE):
        return _may_be_url(e[1])
    name = ex.last_name(e)
    is_listed = e[0] == ex.MEMBER and _names_a_list_of_paths(ex.last_name(e[1]))
    return is_listed or name.isupper() or _names_a_path(name)


@cache
def _names_a_path(name: str) -> bool:
    return PATH_NAME.search(name) is not None


@cache
def _names_a_list_of_paths(name: str) -> bool:
    return re.search(r"(?i)api|url|route|path|endpoint", name) is not None
