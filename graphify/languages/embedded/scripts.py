"""The JavaScript of a page: `<script>` elements, and the event handlers in attributes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import unescape

from graphify.languages.embedded.component import Template
from graphify.languages.embedded.markup import Tag, Text, scan
from graphify.languages.embedded.program import Parse, Program, extended, with_guest, with_note
from graphify.languages.javascript.state import LOADED
from graphify.languages.shared.located import Lines
from graphify.model import expressions as ex
from graphify.model.facts import Facts

#: Stands in a page for a value that its server fills in.
VALUE = "\x01"

_TYPES = re.compile(r"|module|text/(?:babel|jsx)|(?:text|application)/(?:x-)?(?:java|ecma)script")
_HANDLER = re.compile(r"on[a-z]{3,}", re.IGNORECASE)
_OUTSIDE = re.compile(r"[A-Za-z][A-Za-z\d+.-]*:|//")
_SCRIPT_PATH = re.compile(r"[\w@./-]+\.[cm]?[jt]sx?\b(?!\.)")
# The tags of Jinja, Django, Twig, Blade, Handlebars, Go, ERB and their like.
_FILLED = re.compile(r"\{\{\{.*?\}\}\}|\{\{.*?\}\}|\{!!.*?!!\}|<%[=-].*?%>|@(?:json|js)\(.*\)")
_CONTROL = re.compile(
    r"\{%.*?%\}|\{#\s.*?#\}|<%(?![=-]).*?%>"
    r"|\{\{[-~]?\s*(?:[#/]|(?:if|else|end|range|with)\b).*?\}\}"
    r"|^[ \t]*@(?:if|else|end|for|unless|isset|auth|can)\w*\b.*",
    re.MULTILINE,
)


class Scripts:
    def __init__(self, lines: Lines, language: str = "javascript") -> None:
        self._lines, self._language = lines, language
        self._blocks: list[Text] = []
        self._handlers = Template(lines)
        self._sources: list[str] = []
        self._found = False

    def take(self, tag: Tag) -> None:
        for name, value, _ in tag.attributes:
            if _HANDLER.fullmatch(name) and value.text.strip():
                code = unescape(_unfilled(value.text))
                self._handlers.add(f";(event) => {{ {code}", value.start)
                self._handlers.add("};", value.start + len(value.text))
                self._found = True
        if tag.name != "script" or not _TYPES.fullmatch(tag.text("type").lower()):
            return
        if source := tag.get("src"):
            self._load(source)
        elif tag.content and tag.content.text.strip():
            self._blocks.append(Text(_unfilled(tag.content.text), tag.content.start))
            self._found = True

    def added_to(self, host: Facts, parse: Parse) -> Facts:
        if not self._found:
            return host
        facts = self._read(self._blocks, parse)
        if facts.status == "skipped":  # A pasted library must not cost the page its own code.
            kept = [
                block for block in self._blocks if self._read([block], parse).status != "skipped"
            ]
            facts = extended(self._read(kept, parse), problem=f"{facts.problem}: a script")
        facts = self._handlers.joined(
            with_note(facts, LOADED, self._sources), parse, self._language
        )
        return with_guest(host, self._language, facts)

    def _load(self, source: Text) -> None:
        address = source.text.strip()
        if _OUTSIDE.match(address) or not (found := _SCRIPT_PATH.findall(address)):
            return
        path = found[-1]
        if not address.startswith(path):
            # `{% static "app.js" %}`, `<?= $base ?>/app.js`: it starts wherever the site does.
            path = "/" + path.lstrip("/")
        self._sources.append(path)
        self._handlers.use("imports_from", ex.module(path), source.start, "script")
        self._found = True

    def _read(self, blocks: Iterable[Text], parse: Parse) -> Facts:
        program = Program(self._lines)
        for code, at in blocks:
            program.add(code, at)
            program.add(";", at + len(code))
        return program.read(parse, self._language)


def with_scripts(host: Facts, page: str, parse: Parse) -> Facts:
    scripts = Scripts(Lines(page))
    for token in scan(page):
        if isinstance(token, Tag):
            scripts.take(token)
    return scripts.added_to(host, parse)


def _unfilled(code: str) -> str:
    """Code without a server's tags, none of which spans lines."""
    return _FILLED.sub(VALUE, _CONTROL.sub("", code)).replace(VALUE, "0")
