"""HTML pages: their scripts, and as a document their title, headings, links and mentions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from html import unescape

from graphify.languages.embedded.markup import End, Tag, Text, Token, scan
from graphify.languages.embedded.program import Parse
from graphify.languages.embedded.scripts import Scripts
from graphify.languages.prose.mentions import mention_words
from graphify.languages.prose.page import URL, Heading, Page
from graphify.languages.shared.located import Lines
from graphify.languages.templates import pages
from graphify.model.facts import Facts

_LEVELS = {"title": 0, **{f"h{level}": level for level in range(1, 7)}}
_SERVER_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|<%.*?%>")
#: The marks by which generated pages link to a heading.
_PERMALINK = " \n\t¶#§\u200b\uf0c1"


def read(text: str, parse: Parse) -> Facts:
    return pages.read(text, parse, _as_document)


def _as_document(text: str, parse: Parse) -> Facts:
    lines, tokens = Lines(text), [*scan(text)]
    page = Page(text, [*_headings(tokens, lines)])
    scripts = Scripts(lines)
    inside = {"pre": False, "code": False}
    for token in tokens:
        if isinstance(token, Tag):
            scripts.take(token)
            _places(page, token, lines)
        if isinstance(token, Tag | End) and token.name in inside:
            inside[token.name] = isinstance(token, Tag) and not token.closed
        elif isinstance(token, Text) and not inside["pre"] and not token.text.isspace():
            line, words = lines.at(token.start), unescape(_SERVER_TAG.sub(" ", token.text))
            if inside["code"]:
                page.code(words.strip(), line)
            else:
                mention_words(page.outline, page.section_at(line), words, line)
    return scripts.added_to(page.outline.facts(), parse)


def _places(page: Page, tag: Tag, lines: Lines) -> None:
    line = lines.at(tag.start)
    if tag.name == "a" and "{" not in tag.text("href"):
        page.link(URL, unescape(tag.text("href")), line)
    if tag.name in _LEVELS and tag.text("id"):
        page.anchor(tag.text("id"), line)


def _headings(tokens: Sequence[Token], lines: Lines) -> Iterator[Heading]:
    opened: Tag | None = None
    words: list[str] = []
    may_have_title = True  # A later one is a drawing's.
    for token in tokens:
        if isinstance(token, Tag) and token.name in ("body", "svg"):
            may_have_title = False
        elif isinstance(token, Tag) and token.name in _LEVELS:
            opened, words = token if may_have_title or token.name != "title" else None, []
        elif isinstance(token, Text) and opened:
            words.append(token.text)
        elif isinstance(token, End) and opened and token.name.lower() in _LEVELS:
            title = unescape(_SERVER_TAG.sub("", " ".join("".join(words).split())))
            if re.search(r"\w", title):
                yield Heading(
                    _LEVELS[opened.name], title.rstrip(_PERMALINK), lines.at(opened.start)
                )
            opened = None
