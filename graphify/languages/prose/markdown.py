"""Reads Markdown as CommonMark with tables, front matter, wiki links and `{#anchors}`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from graphify.languages.prose.page import URL, WIKI, Heading, Page
from graphify.model.facts import Facts

_Rule = Callable[[StateInline, bool], bool]

#: The parser silently drops what lies deeper.
_MAX_NESTING = 40
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?!\n).*?\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_WIKI_LINK = re.compile(r"\[\[([^\[\]|\n]+?)(?:\\?\|([^\[\]\n]*))?\]\](?![(\[])")
#: `{#id .class}`, or MDX's `{/* #id */}`, at the end of a heading.
_ATTRIBUTES = re.compile(r"\{(?:/\*|:)? ?(?:#([\w:.-]+)|\.[\w-]+)[^{}]{0,200}\}$")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_HTML = re.compile(r"""<(?:a|h\d|span)\b[^<>]*?\s(href|id|name)=["']([^"'<>]+)""", re.I)


def read(text: str) -> Facts:
    tokens = _parser().parse(_without_front_matter(text))
    headings, anchors = [], []
    for place, token in enumerate(tokens):
        if token.type == "heading_open" and token.map and not token.level:
            title, line = _plain(tokens[place + 1]).strip(), token.map[0] + 1
            if attributes := _ATTRIBUTES.search(title):
                title = title[: attributes.start()]
                anchors += [(attributes[1], line)] if attributes[1] else []
            headings.append(Heading(int(token.tag[1]), title, line))
    page = Page(text, headings)
    for anchor in anchors:
        page.anchor(*anchor)
    for token, line in _leaves(tokens):
        if token.type == "link_open":
            page.link(URL, str(token.attrs["href"]), line)
        elif token.type == "wiki_link":
            page.link(WIKI, token.info, line)
        elif token.type == "code_inline":
            page.code(token.content, line)
        elif token.type in ("html_block", "html_inline"):
            _read_html(page, token.content, line)
    too_deep = any(token.level >= _MAX_NESTING - 1 for token in tokens)
    return page.outline.facts("nested too deeply" if too_deep else "")


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable("table")
    rules = parser.inline.ruler
    rules.at("backticks", _placed(rules_inline.backtick))
    rules.at("link", _placed(rules_inline.link))
    rules.at("html_inline", _placed(rules_inline.html_inline))
    rules.before("link", "wiki_link", _placed(_wiki_link))
    return parser


def _placed(rule: _Rule) -> _Rule:
    """Make a rule note where its tokens start, which the parser keeps for blocks alone."""

    def placing(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        for token in state.tokens[count:]:
            token.meta.setdefault("offset", start)
        return matched

    return placing


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        token = state.push("wiki_link", "", 0)
        token.info, token.content = found[1].strip(), found[2] or found[1]
    state.pos = found.end()
    return True


def _without_front_matter(text: str) -> str:
    found = _FRONT_MATTER.match(text)
    return "\n" * found[0].count("\n") + text[found.end() :] if found else text


def _plain(inline: Token) -> str:
    """A heading's text as it is shown."""
    shown = ("text", "code_inline", "wiki_link")
    return "".join(
        token.content if token.type in shown else " " * token.type.endswith("break")
        for token in inline.children or ()
    )


def _leaves(tokens: list[Token]) -> Iterator[tuple[Token, int]]:
    """Yield the blocks and the placed tokens in them, each with its line."""
    for block in tokens:
        if block.map:
            line, counted = block.map[0] + 1, 0
            yield block, line
            for token in block.children or ():
                if token.type != "text" and (offset := token.meta.get("offset", -1)) >= counted:
                    line, counted = line + block.content.count("\n", counted, offset), offset
                    yield token, line


def _read_html(page: Page, html: str, first_line: int) -> None:
    html = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), html)
    for line, row in enumerate(html.split("\n"), first_line):
        for attribute, value in _HTML.findall(row):
            if attribute.lower() == "href":
                page.link(URL, value, line)
            else:
                page.anchor(value, line)
