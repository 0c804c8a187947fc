"""Splits Groovy into tokens, nested by their brackets, and those into statements."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.languages.syntax import Span

_TOKEN = re.compile(
    rb"(?P<space>\s+|//[^\n]*|\A#![^\n]*|/\*.*?(?:\*/|\Z)|\\\r?\n)"
    rb"|(?P<string>'''(?:\\.|[^\\])*?'''|'(?:\\.|[^'\\\n])*'|\$/.*?/\$)"
    rb'|(?P<template>"""|")'
    rb"|(?P<name>[A-Za-z_$\x80-\xff][\w$\x80-\xff]*)|(?P<number>\d\w*(?:\.\d\w*)?)"
    rb"|(?P<open>[(\[{])|(?P<close>[)\]}])"
    rb"|(?P<operator>\.\.[.<]?|[?*]?\.[&@]?|::|->|\?:|\+\+|--|&&|\|\||==[~=]?|=~|<=>|[-+*/%<!]=|.)",
    re.DOTALL,
)
_SLASHY = re.compile(rb"/(?:\\.|[^/\\])+/", re.DOTALL)
_IN_TEMPLATE = re.compile(rb'\\.|\$\{|"""|"', re.DOTALL)
_CLOSERS = {"(": b")", "[": b"]", "{": b"}"}
#: A line that starts with one of these goes on with the statement above.
_CONTINUATIONS = frozenset(
    {".", "?.", "*.", "?", ":", "?:", "&&", "||", "{", "extends", "implements", "throws"}
)


class Token(Span):
    """`type` is `name`, `string`, `number`, `operator`, or the bracket that opens a group."""

    def __init__(self, type: str, text: str, start: int, end: int, starts_line: bool) -> None:
        super().__init__(start, end, type)
        self.text = text
        self.starts_line = starts_line
        #: What a group holds, or the `${…}` groups in a string.
        self.inner: list[Token] = []


class Scanner:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._at = 0
        #: The offset of the first bracket or quote without a partner.
        self.error: int | None = None

    def tokens(self, opener: Token | None = None) -> list[Token]:
        found: list[Token] = []
        starts_line = False
        while match := _TOKEN.match(self._source, self._at):
            kind = match.lastgroup or ""
            if match[0][:1] == b"/" and kind == "operator" and _expects_operand(found):
                match, kind = _SLASHY.match(self._source, self._at) or match, "string"
            self._at = match.end()
            if kind == "space":
                starts_line = starts_line or (b"\n" in match[0] and match[0][:1] != b"\\")
            elif kind != "close":
                found.append(self._token(kind, match, starts_line))
                starts_line = False
            elif opener and match[0] == _CLOSERS[opener.type]:
                return found
            else:
                self._fail(match.start())
        if opener:
            self._fail(opener.start_byte)
        return found

    def _token(self, kind: str, match: re.Match[bytes], starts_line: bool) -> Token:
        text = match[0].decode(errors="replace")
        type = {"open": text, "template": "string"}.get(kind, kind)
        token = Token(type, text, *match.span(), starts_line)
        if kind == "open":
            token.inner = self.tokens(token)
        elif kind == "template":
            self._template(token, match[0])
            token.text = self._source[match.start() : self._at].decode(errors="replace")
        token.end_byte = self._at
        return token

    def _template(self, token: Token, quote: bytes) -> None:
        while match := _IN_TEMPLATE.search(self._source, self._at):
            self._at = match.end()
            if match[0] == b"${":
                group = Token("{", "{", *match.span(), False)
                group.inner = self.tokens(group)
                token.inner.append(group)
            elif match[0].startswith(quote):
                self._at = match.start() + len(quote)
                return
        self._fail(token.start_byte)

    def _fail(self, offset: int) -> None:
        self.error = offset if self.error is None else min(offset, self.error)


def _expects_operand(before: list[Token]) -> bool:
    return not before or _is_open(before[-1]) or before[-1].text in ("return", "case", "assert")


def _is_open(token: Token) -> bool:
    return token.type == "operator" and token.text not in ("++", "--")


def statements(tokens: list[Token]) -> Iterator[list[Token]]:
    run: list[Token] = []
    for token in tokens:
        if run and (token.text == ";" or (token.starts_line and _ends(run, token))):
            yield run
            run = []
        if token.text != ";":
            run.append(token)
    if run:
        yield run


def _ends(run: list[Token], following: Token) -> bool:
    if run[0].text == "import":
        return True
    annotates = run[0].text == "@" and after_annotations(run) == len(run)
    return not (annotates or _is_open(run[-1]) or following.text in _CONTINUATIONS)


def text_at(tokens: list[Token], at: int) -> str:
    return tokens[at].text if at < len(tokens) else ""


def type_at(tokens: list[Token], at: int) -> str:
    return tokens[at].type if at < len(tokens) else ""


def after_name(tokens: list[Token], at: int) -> int:
    """The end of the dotted name that starts at a position."""
    at += 1
    while text_at(tokens, at) == "." and type_at(tokens, at + 1) == "name":
        at += 2
    return at


def after_annotations(tokens: list[Token], at: int = 0) -> int:
    while text_at(tokens, at) == "@" and text_at(tokens, at + 1) not in ("interface", ""):
        at = after_name(tokens, at + 1)
        at += type_at(tokens, at) == "("
    return at


def after_angles(tokens: list[Token], at: int) -> int:
    """The end of the type arguments at a position; the position itself if there are none."""
    depth = 0
    for end in range(at, len(tokens)) if text_at(tokens, at) == "<" else ():
        token = tokens[end]
        depth += (token.text == "<") - (token.text == ">")
        if not depth:
            return end + 1
        if token.type not in ("name", "[") and token.text not in ("<", ">", ",", ".", "?", "&"):
            break
    return at


def split(tokens: list[Token]) -> list[list[Token]]:
    """The items of a list. Commas between type arguments part nothing."""
    items: list[list[Token]] = [[]]
    at = 0
    while at < len(tokens):
        end = max(at + 1, after_angles(tokens, at))
        if tokens[at].text == ",":
            items.append([])
        else:
            items[-1] += tokens[at:end]
        at = end
    return [item for item in items if item]
