"""Reads Lisp text into forms. The tree-sitter grammar fails on about one real file in six."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""(?P<blank> \s+ | ;.* | \A\#!.* | \#\d+[=\#] )
    | (?P<comment> \#\| )
    | (?P<string> (?:\#[pP?])? " (?:[^"\\]|\\[\s\S])*+ " )
    | (?P<literal> \#\\[\s\S][\w+-]* | \#[xXoObB*][\w/+-]* )
    | (?P<prefix> \#['.+-] | ,[@.]? | ['`] | \#\d*[aAcCsS]?(?=\() )
    | (?P<open> \( ) | (?P<close> \) )
    | (?P<symbol> (?: [^\s()'`,";|\\] | \\[\s\S] | \|[^|]*\| )++ )
    | (?P<stray> [\s\S] )""",
    re.VERBOSE,
)
_COMMENT_MARK = re.compile(r"\#\||\|\#")
_NUMBER = re.compile(r"[+-]?\.?\d[\d./]*(?:[defls][+-]?\d+)?|\.")


@dataclass(slots=True)
class Form:
    #: `list`, `symbol`, `string`, `literal`, or a prefix such as `'`, with its form in `items`.
    kind: str
    line: int
    end_line: int
    #: A symbol in lower case, or what is between a string's quotes.
    text: str = ""
    items: list[Form] = field(default_factory=list)

    @property
    def head(self) -> str:
        """The symbol that a list starts with, without the standard package's name."""
        word = self.at(0).symbol if self.kind == "list" else ""
        return word.removeprefix("cl:").removeprefix("common-lisp:")

    @property
    def symbol(self) -> str:
        return self.text if self.kind == "symbol" else ""

    @property
    def designated(self) -> str:
        """The name that a symbol, a keyword or a string stands for."""
        return self.text.lower().lstrip("#:")

    def at(self, index: int) -> Form:
        """An item, or a blank where the form is too short."""
        return self.items[index] if index < len(self.items) else Form("literal", self.line, 0)

    def __str__(self) -> str:
        inner = " ".join(map(str, self.items))
        if self.kind == "list":
            return f"({inner})"
        return f'"{self.text}"' if self.kind == "string" else self.text or self.kind + inner


def parse(text: str) -> tuple[list[Form], int]:
    """The top-level forms, and the line of the first syntax error or 0. All of `#+` are kept."""
    stack = [Form("list", 1, 1)]
    position, line, error = 0, 1, 0
    while token := _TOKEN.match(text, position):
        kind, word, end = token.lastgroup, token[0], token.end()
        if kind == "comment":
            end = _comment_end(text, position)
            error, end = error or (0 if end else line), end or len(text)
        start, line = line, line + text.count("\n", position, end)
        position = end
        if kind in ("open", "prefix"):
            stack.append(Form("list" if kind == "open" else word, start, start))
        elif kind == "close" and len(stack) > 1:
            while stack[-1].kind != "list":  # A prefix of nothing.
                stack.pop()
            if len(stack) > 1:
                _add(stack, stack.pop(), line)
        elif kind == "string":
            _add(stack, Form(kind, start, line, word.partition('"')[2][:-1]), line)
        elif kind in ("symbol", "literal"):
            kind = "literal" if _NUMBER.fullmatch(word.lower()) else kind
            _add(stack, Form(kind, start, line, word.lower()), line)
        elif kind in ("close", "stray"):
            error = error or line
    while len(stack) > 1:
        error = error or stack[1].line
        _add(stack, stack.pop(), line)
    return stack[0].items, error


def _add(stack: list[Form], form: Form, line: int) -> None:
    form.end_line = line
    while stack[-1].kind != "list":
        prefix = stack.pop()
        if prefix.kind in ("#+", "#-"):
            if f"{prefix.kind}{form}" in ("#+nil", "#+(or)", "#+ignore", "#-(and)"):
                stack.append(Form("never", line, line))  # The customary way to comment out.
            return
        if prefix.kind == "never":
            return
        prefix.items, prefix.end_line, form = [form], line, prefix
    stack[-1].items.append(form)


def _comment_end(text: str, start: int) -> int:
    """Where a `#|` comment ends, or 0 if it never does. They nest."""
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "#|" else -1
        if not depth:
            return mark.end()
    return 0
