"""Thymeleaf's attributes and inlined expressions."""

from __future__ import annotations

import re

from graphify.languages.embedded.markup import End, Tag, Text, scan
from graphify.languages.templates import template as uses
from graphify.languages.templates.expressions import Scopes
from graphify.languages.templates.template import Template
from graphify.model.expressions import Expr
from graphify.model.urls import HOLE

#: The name under which the object of `th:object` is bound.
_SELECTED = "*"
_PREFIX = re.compile(r"(?:data-)?(?:th|layout)[:-]")
_EXPRESSION = re.compile(r"([$*])\{\{?([^{}]*)\}")
_INLINED = re.compile(r"\[[\[(](.*?)[\])]\]", re.DOTALL)
_FRAGMENT = re.compile(r"\s*(?:~\{)?\s*([\w/.-]+)\s*(?:::|\}|$)")
_LINK = re.compile(r"@\{\s*[|']?(.*)\}", re.DOTALL)
_FILLED = re.compile(r"'\s*\+[^+]*(?:\+\s*'|$)|(?:__)?[$*]?\{[^{}]*\}(?:__)?")
_INCLUDING = ("replace", "insert", "include", "decorate")
_ORDER = {"each": 0, "object": 1, "with": 2}


def template_of(text: str) -> Template:
    scopes = Scopes(Template("thymeleaf", text))
    for token in scan(text):
        if isinstance(token, Tag):
            with scopes.element(token):
                _element(scopes, token)
        elif isinstance(token, End):
            scopes.end(token.name.lower())
        inner = token.content if isinstance(token, Tag) else token
        if isinstance(inner, Text):
            for found in _INLINED.finditer(inner.text):
                _values(scopes, found[1], inner.start + found.start(1))
    return scopes.template


def _element(scopes: Scopes, tag: Tag) -> None:
    own = [(a.name[p.end() :], a.value) for a in tag.attributes if (p := _PREFIX.match(a.name))]
    method = next((value.text for name, value in own if name == "method"), tag.text("method"))
    for name, (code, at) in sorted(own, key=lambda each: _ORDER.get(each[0], len(_ORDER))):
        value = _values(scopes, code, at)
        if name == "each":
            item, *status = re.findall(r"\w+", code.partition(":")[0]) or [""]
            scopes.bind(item, uses.each(value))
            scopes.bind(status[0] if status else f"{item}Stat", None)
        elif name == "object":
            scopes.bind(_SELECTED, value)
        elif name == "with":
            for found in re.finditer(r"(?:^|,)\s*(\w+)\s*=([^,]*)", code):
                scopes.bind(found[1], _values(scopes, found[2], at + found.start(2)))
        elif name in _INCLUDING and (fragment := _FRAGMENT.match(code)) and fragment[1] != "this":
            passed = {key: each for key, each in scopes.bound.items() if key != _SELECTED}
            scopes.template.use(uses.INCLUDE, fragment[1], at, passed)
        elif name in ("href", "action", "formaction") and (link := _LINK.search(code)):
            url = _FILLED.sub(HOLE, link[1]).partition("(")[0].rstrip("|' ")
            verb = "get" if name == "href" else "post" if name == "formaction" else method
            scopes.template.request(verb, url, at)
    if not own:
        scopes.template.follow(tag, _FILLED)


def _values(scopes: Scopes, code: str, at: int) -> Expr:
    """Read each `${…}` and `*{…}`, and return the value of the first."""
    values = []
    for found in _EXPRESSION.finditer(code):
        scopes.root = scopes.bound.get(_SELECTED) if found[1] == "*" else None
        values.append(scopes.read(found[2], at + found.start(2)).first)
    return values[0] if values else None
