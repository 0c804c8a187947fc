"""Astro's components: front matter and a template for the server, and scripts for the browser."""

from __future__ import annotations

import re
from collections.abc import Iterable

from graphify.languages.embedded.component import Component, Template
from graphify.languages.embedded.markup import JSX, Code, Tag, Text, Token, scan
from graphify.languages.embedded.program import Parse
from graphify.languages.embedded.scripts import Scripts
from graphify.model.facts import Facts

_FRONT_MATTER = re.compile(r"\s*(?:<!--.*?-->\s*)?---(.*?)^[ \t]*---", re.DOTALL | re.MULTILINE)


def read(text: str, parse: Parse) -> Facts:
    component = Component(text)
    component.language = "typescript"
    scripts = Scripts(component.script.lines, "typescript")
    if front := _FRONT_MATTER.match(text):
        component.script.add(front[1], front.start(1))
    _markup(component.template, scripts, scan(text, JSX, front.end() if front else 0))
    return scripts.added_to(component.facts(parse), parse)


def _markup(template: Template, scripts: Scripts, tokens: Iterable[Token]) -> None:
    for token in tokens:
        if isinstance(token, Code):
            _code(template, scripts, token)
        elif isinstance(token, Tag):
            if token.name[:1].isupper() or "." in token.name:
                template.component(token.name, token.start)
            scripts.take(token)
            for attribute in token.attributes:
                for code in attribute.code:
                    _code(template, scripts, code)


def _code(template: Template, scripts: Scripts, code: Code) -> None:
    """Markup within code becomes a function, whose statements are the markup's own code."""
    template.add(";[", code.end - 1)
    at = 0
    for part in code.parts:
        if isinstance(part, Text):
            template.add(*part)
            at = part.start + len(part.text)
        else:
            template.add("(() => {", at)
            _markup(template, scripts, part)
            template.add("})", at)
    template.add("];", code.end - 1)
