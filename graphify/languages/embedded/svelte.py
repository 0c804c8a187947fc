"""Svelte's components."""

from __future__ import annotations

import re

from graphify.languages.embedded.component import Component, Template
from graphify.languages.embedded.markup import BRACES, Code, End, Tag, Text, scan
from graphify.languages.embedded.program import Parse
from graphify.model.facts import Facts

_KEYWORD = re.compile(r"\s*(:else\s+if\b|[#:@/][a-z]+|(?=(?:let|const)\s))")
_EACH = re.compile(r"(.*)\sas\s(.*?)(?:\s\((.*)\))?\s*|(.*?)(,\s*\w+)?\s*", re.DOTALL)
_AWAIT = re.compile(r"(.*?)(?:\s(?:then|catch)\b(.*))?", re.DOTALL)
_APPLIED = re.compile(r"(?:use|transition|in|out|animate):([\w$.]+)")


def read(text: str, parse: Parse) -> Facts:
    component = Component(text)
    in_head = False
    for token in scan(text, BRACES):
        if isinstance(token, Tag | End) and token.name == "svelte:head":
            in_head = isinstance(token, Tag) and not token.closed
        elif isinstance(token, Tag) and token.name == "script":
            if not in_head:  # One in the head is the page's, and not compiled.
                component.add_script(token, token.content.text if token.content else "")
        elif isinstance(token, Tag):
            _element(component.template, token)
        elif isinstance(token, Code):
            _braces(component.template, token)
    return component.facts(parse)


def _element(template: Template, tag: Tag) -> None:
    if tag.name[0].isupper() or "." in tag.name:
        template.component(tag.name, tag.start)
    for name, value, codes in tag.attributes:
        if name.startswith("let:"):
            written = codes[0].parts[0] if codes else None
            _declare(template, written.text if isinstance(written, Text) else name[4:], value.start)
            continue
        if applied := _APPLIED.match(name):
            template.expression(f"{applied[1]}(...[])", value.start)  # Svelte picks the arguments.
        for code in codes:
            _braces(template, code)


def _braces(template: Template, braces: Code) -> None:
    """Every `{#block}` opens one block of JavaScript, and every `{/block}` closes one."""
    (whole,) = braces.parts
    assert isinstance(whole, Text)
    found = _KEYWORD.match(whole.text)
    keyword, skipped = (found[1], found.end()) if found else (None, 0)
    code, at = whole.text[skipped:], whole.start + skipped
    if keyword == "#each" and (each := _EACH.fullmatch(code)):
        template.loop(each[2] or each[5] or "", each[1] or each[4] or "", at)
        template.expression(each[3] or "", at + max(each.start(3), 0))
    elif keyword == "#await" and (awaited := _AWAIT.fullmatch(code)):
        template.add("{", at)
        template.expression(awaited[1], at)
        _declare(template, awaited[2] or "", at)
    elif keyword == "#snippet":
        template.add(f"function {code} {{", at)
    elif keyword in (":then", ":catch"):
        _declare(template, code, at)
    elif keyword in ("@const", ""):
        template.add(f";{keyword[1:]} {code};", at)
    elif keyword and keyword[0] == "/" and not code.strip():
        template.add("}", at)
    else:
        if keyword and keyword[0] == "#":
            template.add("{", at)
        template.expression(whole.text if keyword and keyword[0] == "/" else code, at)


def _declare(template: Template, pattern: str, at: int) -> None:
    if pattern.strip():
        template.add(f";let {pattern} = this;", at)  # Nothing is known of `this` here.
