"""The expressions of Jinja, Django, Twig, Angular and Thymeleaf, which are much alike.

Only names, members, calls, filters and strings matter, so operators are passed over.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from graphify.languages.embedded.markup import Tag
from graphify.languages.templates import template as uses
from graphify.languages.templates.template import Template
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(?P<name>[$#@]?[^\W\d][\w$]*)"""
    r"|\d[\w.]*|[?!]\.(?=[^\W\d])|\|\||[=!<>]=+|=>|\S"
)
_WORD = re.compile(
    r"and|as|else|false|if|in|is|none|not|null|of|or|true|typeof|undefined|with|eq|[gl][et]|ne"
    r"|new|only",
    re.IGNORECASE,
)
_DOTS = (".", "?.", "!.")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
#: A function -> what its first argument names.
_NAMING = {
    **dict.fromkeys(("url_for", "url", "path"), uses.ROUTE),
    **dict.fromkeys(("include", "source"), uses.INCLUDE),
}
#: Filters that give the same items as they get.
_KEEPING = re.compile(r"async|default|dictsort|filter|list|reverse|slice|sort|unique|selectattr")


class Values(NamedTuple):
    positional: list[Expr]
    keywords: dict[str, Expr]

    @property
    def first(self) -> Expr:
        return self.positional[0] if self.positional else None

    def passed(self) -> dict[str, Expr]:
        """The keywords, and the entries of the mappings that are written out."""
        mappings = (e[1:] for e in self.positional if e and e[0] == ex.RECORD)
        return {**dict(entry for entries in mappings for entry in entries), **self.keywords}


class Scopes:
    """Reads expressions, and knows the names that the template has bound so far."""

    def __init__(self, template: Template, root: Expr = None) -> None:
        self.template = template
        #: What a name that is not bound is a member of, if the template itself says so.
        self.root = root
        self._bound: list[dict[str, Expr]] = [{}]
        self._tokens: list[re.Match[str]] = []
        self._at = 0
        self._elements: list[str] = []

    @property
    def bound(self) -> dict[str, Expr]:
        return {name: value for scope in self._bound for name, value in scope.items()}

    def open(self, names: Mapping[str, Expr] | None = None) -> None:
        self._bound.append(dict(names or {}))

    def close(self) -> None:
        if len(self._bound) > 1:
            self._bound.pop()

    @contextmanager
    def element(self, tag: Tag) -> Iterator[None]:
        """What an element's attributes bind lasts until its `end`."""
        self.open()
        yield
        if tag.closed:
            self.close()
        else:
            self._elements.append(tag.name)

    def end(self, name: str) -> None:
        """End an element, and those within it that were left open."""
        while name in self._elements:
            self.close()
            if self._elements.pop() == name:
                return

    def bind(self, name: str, value: Expr) -> None:
        self._bound[-1][name] = value

    def read(self, code: str, at: int) -> Values:
        """Note what the code at an offset uses, and return the values that it lists."""
        self._tokens, self._at = [*_TOKEN.finditer(code)][::-1], at
        return self._list("")

    def _peek(self, ahead: int = 1) -> str:
        return self._tokens[-ahead][0] if len(self._tokens) >= ahead else ""

    def _is_name(self, ahead: int = 1) -> bool:
        return len(self._tokens) >= ahead and self._tokens[-ahead].lastgroup == "name"

    def _list(self, closer: str) -> Values:
        found = Values([], {})
        while self._tokens and self._peek() != closer:
            key = ""
            is_key = self._peek(2) == ":" and closer in ("}", ")")
            if is_key or (self._peek(2) == "=" and self.template.engine != "angular"):
                key = self._tokens.pop()[0].strip("'\"")
                self._tokens.pop()
            value = self._sum(closer)
            if key:
                found.keywords[key] = value
            else:
                found.positional.append(value)
        if self._tokens:
            self._tokens.pop()
        return found

    def _sum(self, closer: str) -> Expr:
        parts = [self._operand(closer)]
        while self._peek() in ("+", "~"):
            self._tokens.pop()
            parts.append(self._operand(closer))
        if self._peek() == ",":
            self._tokens.pop()
        return parts[0] if len(parts) == 1 else ex.joined(parts, None)

    def _operand(self, closer: str) -> Expr:
        if self._peek() in ("", closer):
            return None
        token = self._tokens.pop()
        word, value = token[0], None
        if token.lastgroup == "string":
            value = uses.text(word[1:-1])
        elif word in _CLOSERS:
            inner = self._list(_CLOSERS[word])
            value = ex.record(inner.keywords.items()) if word == "{" else inner.first
        elif _WORD.fullmatch(word) or token.lastgroup != "name":
            if not word[0].isdigit():
                return None
        else:
            value = self._name(token)
        return self._postfix(value)

    def _name(self, token: re.Match[str]) -> Expr:
        name = token[0]
        for scope in reversed(self._bound):
            if name in scope:
                return scope[name]
        if name[0] in "#@" or name in ("$event", "$any"):  # The engine's own.
            return ex.OUTSIDE
        if name == "this" and self.template.engine == "angular":
            if self._peek() not in _DOTS or not self._is_name(2):
                return None
            self._tokens.pop()
            return self._name(self._tokens.pop())
        if self._peek() == "(" and name in _NAMING and self.template.engine == "jinja":
            self._tokens.pop()
            given = self._list(")")
            passed = self.bound | given.passed() if _NAMING[name] == uses.INCLUDE else {}
            self.template.use(_NAMING[name], given.first, self._at + token.start(), passed)
            return None
        return self._used(
            uses.attribute(self.root, name) if self.root else uses.variable(name), token
        )

    def _used(self, value: Expr, token: re.Match[str]) -> Expr:
        how = uses.CALL if self._peek() == "(" else uses.READ
        self.template.add(how, value, [self.template.lines.at(self._at + token.start())])
        return value

    def _postfix(self, value: Expr) -> Expr:
        while True:
            mark = self._peek()
            if mark in _DOTS and self._is_name(2):
                self._tokens.pop()
                token = self._tokens.pop()
                if value != ex.OUTSIDE:
                    value = self._used(uses.attribute(value, token[0]), token)
            elif mark == "|" and self._is_name(2):
                self._tokens.pop()
                token = self._tokens.pop()
                self.template.use(uses.FILTER, token[0], self._at + token.start())
                value = value if _KEEPING.fullmatch(token[0]) else None
                while self._peek() == ":":
                    self._tokens.pop()
                    self._operand("")
            elif mark in ("(", "[") and value is not None:
                self._tokens.pop()
                self._list(_CLOSERS[mark])
                value = uses.each(value) if mark == "[" else value
            else:
                return value
