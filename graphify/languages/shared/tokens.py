"""For languages that are read by hand: cutting a text into tokens, and moving among them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from graphify.model.facts import Facts


class Token(NamedTuple):
    #: The name of the group that matched it.
    kind: str
    text: str
    line: int
    start: int
    end: int


def scan(pattern: re.Pattern[str], text: str) -> Iterator[Token]:
    """Split a text by a pattern of named groups. What the group `skip` matches is dropped."""
    line, last = 1, 0
    for found in pattern.finditer(text):
        if found.lastgroup != "skip":
            line += text.count("\n", last, found.start())
            last = found.start()
            yield Token(found.lastgroup or "", found[0], line, last, found.end())


def read_branches(tokens: Sequence[Token], read: Callable[[Sequence[Token]], Facts]) -> Facts:
    """Read all branches of conditional compilation or, if they split a construct, each first one.

    Its directives are the tokens of the kinds `if`, `else` and `endif`.
    """
    code = [token for token in tokens if token.kind not in ("if", "else", "endif")]
    facts = read(code)
    if not facts.problem or len(code) == len(tokens):
        return facts
    first: list[Token] = []
    taken: list[bool] = []
    for token in tokens:
        if token.kind == "if":
            taken.append(True)
        elif token.kind in ("else", "endif"):
            taken[-1:] = [False] if taken and token.kind == "else" else []
        elif all(taken):
            first.append(token)
    fewer = read(first)
    return facts if fewer.problem else fewer


class Tokens:
    """A list of tokens that may be read past its ends, and knows which brackets pair."""

    def __init__(self, tokens: Sequence[Token], fold: Callable[[str], str] = str) -> None:
        self._tokens = tokens
        self._words = [fold(token.text) for token in tokens]
        last = tokens[-1] if tokens else Token("", "", 1, 0, 0)
        self._end = Token("", "", last.line, last.end, last.end)
        self._ends: dict[int, int] = {}
        #: The lines of brackets without a partner.
        self.unpaired: list[int] = []
        opened: list[int] = []
        for at, token in enumerate(tokens):
            if token.kind == "open":
                opened.append(at)
            elif token.kind == "close" and opened:
                self._ends[opened.pop()] = at + 1
            elif token.kind == "close":
                self.unpaired.append(token.line)
        self.unpaired += [tokens[at].line for at in opened]

    def __len__(self) -> int:
        return len(self._tokens)

    def __getitem__(self, at: int) -> Token:
        return self._tokens[at] if 0 <= at < len(self._tokens) else self._end

    def word(self, at: int) -> str:
        """A token's folded text; "" past the ends."""
        return self._words[at] if 0 <= at < len(self._words) else ""

    def after(self, at: int) -> int:
        """The position after a token, or after the whole group if it opens one."""
        return self._ends.get(at, at + 1)

    def find(self, at: int, *words: str) -> int:
        """The next of these words outside any brackets, or the end of the surrounding group."""
        while at < len(self) and self._words[at] not in words and self[at].kind != "close":
            at = self.after(at)
        return at
