"""Jinja, Django's templates and Twig."""

from __future__ import annotations

import re

from graphify.languages.embedded.markup import Tag, scan
from graphify.languages.embedded.program import Parse
from graphify.languages.templates import template as uses
from graphify.languages.templates.expressions import Scopes
from graphify.languages.templates.pages import scripts_of
from graphify.languages.templates.template import Template
from graphify.model.expressions import OUTSIDE
from graphify.model.facts import Facts

_UNREAD = re.compile(
    r"\{#.*?#\}|\{%[-+~]?\s*(comment|raw|verbatim)\b.*?\{%[-+~]?\s*end\1\b.*?%\}", re.DOTALL
)
_TAG = re.compile(r"\{\{[-~]?(.*?)\}\}|\{%[-+~]?\s*(\w+)(.*?)[-+~]?%\}", re.DOTALL)
_LOOP = re.compile(r"\s*(.*?)\s+in\s", re.DOTALL)
_ALIAS = re.compile(r"\sas\s+(\w+)\s*$")
_NAME = re.compile(r"\w+")
_SCOPED = ("for", "with", "macro")
#: Their words are no expressions.
_PLAIN = ("block", "load", "autoescape", "templatetag", "filter", "apply", "trans_default_domain")
_BUILT_IN = ("if", "elif", "elseif", "else", "empty", "csrf_token", "static", "do", "call")


def read(text: str, parse: Parse) -> Facts:
    return template_of(text).added_to(scripts_of(text, parse))


def template_of(text: str) -> Template:
    scopes = Scopes(Template("jinja", text))
    text = _UNREAD.sub(uses.blanked, text)
    for found in _TAG.finditer(text):
        if found[2]:
            _statement(scopes, found[2], found[3], found.start(3))
        else:
            scopes.read(found[1], found.start(1))
    marked = _TAG.sub(lambda found: re.sub(r"[^\n]", "\1", found[0]), text)
    for token in scan(marked):
        if isinstance(token, Tag):
            scopes.template.follow(token, re.compile("\1+"))
    return scopes.template


def _statement(scopes: Scopes, word: str, code: str, at: int) -> None:
    template = scopes.template
    if word.startswith("end"):
        if word[3:] in _SCOPED:
            scopes.close()
    elif word == "for":
        _loop(scopes, code, at)
    elif word == "macro":
        scopes.open(dict.fromkeys(_NAME.findall(code)))
    elif word in ("extends", "include", "embed"):
        values = scopes.read(re.sub(r"ignore missing|with(out)? context", uses.blanked, code), at)
        is_apart = re.search(r"\s(?:only|without context)\s*$", code)
        how, seen = (uses.IMPORT, {}) if is_apart else (uses.INCLUDE, scopes.bound)
        template.use(how, values.first, at, seen | values.passed())
    elif word in ("import", "from", "use"):
        name, *aliases = re.split(r"\s(?:import|as|with)\s", code)
        template.use(uses.IMPORT, scopes.read(name, at).first, at)
        for alias in _NAME.findall(" ".join(aliases)):
            scopes.bind(alias, OUTSIDE)
    elif word not in _PLAIN:
        _other(scopes, word, code, at)


def _loop(scopes: Scopes, code: str, at: int) -> None:
    found = _LOOP.match(code)
    names = _NAME.findall(found[1]) if found else []
    start = found.end() if found else 0
    item = uses.each(scopes.read(code[start:], at + start).first)
    scopes.open(dict.fromkeys(names, item if len(names) == 1 else None))
    for name in ("loop", "forloop"):
        scopes.bind(name, OUTSIDE)


def _other(scopes: Scopes, word: str, code: str, at: int) -> None:
    alias = _ALIAS.search(code)
    values = scopes.read(code[: alias.start()] if alias else code, at)
    if word == "with":
        scopes.open()
    if word in ("with", "set", "blocktrans", "blocktranslate"):
        for name, value in values.passed().items():
            scopes.bind(name, value)
    elif word == "url":
        scopes.template.use(uses.ROUTE, values.first, at)
    elif word not in _BUILT_IN:
        scopes.template.use(uses.FILTER, word, at)
    if alias:
        scopes.bind(alias[1], values.first if word == "with" else None)
