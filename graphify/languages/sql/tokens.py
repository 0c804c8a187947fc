"""SQL's tokens, in whichever dialect, with their places in the text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

# What `Token.word` is for all but bare words and punctuation.
QUOTED, STRING, BODY, VALUE = "<quoted>", "<string>", "<body>", "<value>"
BREAK, UNCLOSED = "<break>", "<unclosed>"

#: The schemas that a bare name is in, unless a server is told otherwise.
_DEFAULT_SCHEMAS = ("public", "dbo", "main")
_ESCAPED = r"'(?:[^'\\]++|\\.|'')*+'"
_TOKEN = r"""\s*+(?:
    (?P<skip> --[^\n]* | /\*!\d* | /\*.*?\*/ | \*/ | \#[\s\#][^\n]* | ^\\[^\n]* | \Z )
  | (?P<delimiter> ^DELIMITER[ \t]+\S+ )
  | (?P<break> {delimiter} | ^(?:GO|/)[ \t]*;?[ \t]*$ )
  | (?P<string> E{escaped} | [NXB]?{string} )
  | (?P<value> \w*(?:\?\d* | %\(\w+\)s | %(?:\[\d\])?[sdv]\b | \$?\{{\w*\}})\w* | \d[\w.]*
      | (?<!:):\w+ | [@\#]+\w+ | \$\w++(?!\$) )
  | (?P<word> \w+(?:\$\w+)* )
  | (?P<quoted> "(?:[^"]++|"")*+" | `[^`]*` | (?<![\w\])])\[[^\W\d][^\]\n]*\] )
  | (?P<body> (?P<tag>\$\w*\$).*?(?P=tag) )
  | (?P<unclosed> /\*.* | ['"`] )
  | (?P<mark> :: | \S )
)"""
_WORDS = {"break": BREAK, "string": STRING, "value": VALUE, "body": BODY, "unclosed": UNCLOSED}
#: Only MySQL and its kin let a backslash escape a quote.
_BACKSLASHES = re.compile(r"\\'[A-Za-z]|ENGINE\s*=|INTO `")
_END_OF_ROWS = re.compile(r"^\\\.$|\Z", re.MULTILINE)


class Token(NamedTuple):
    #: A bare word in upper case, punctuation as it is, or one of the constants above.
    word: str
    #: What it names, without quotes; "" if it is no identifier.
    name: str
    start: int
    end: int


class Name(NamedTuple):
    #: "" for the default schema.
    schema: str
    name: str

    @staticmethod
    def of(*parts: str) -> Name:
        schema = parts[-2] if len(parts) > 1 else ""
        return Name("" if schema.lower() in _DEFAULT_SCHEMAS else schema, parts[-1])

    @property
    def folded(self) -> Name:
        return Name(self.schema.lower(), self.name.lower())


Tokens = Sequence[Token]
_NONE = Token("", "", 0, 0)


@cache
def _pattern(backslashes: bool, delimiter: str) -> re.Pattern[str]:
    string = _ESCAPED if backslashes else r"'(?:[^']++|'')*+'"
    text = _TOKEN.format(delimiter=re.escape(delimiter) or "(?!)", escaped=_ESCAPED, string=string)
    return re.compile(text, re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE)


def tokenize(text: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """Yield all but comments, a client's commands and the rows that follow `COPY`."""
    end = len(text) if end is None else end
    backslashes = text.find("\\'", start, end) >= 0 and bool(_BACKSLASHES.search(text, start, end))
    match, rows_follow = _pattern(backslashes, "").match, False
    while start < end and (found := match(text, start, end)):
        kind = found.lastgroup or ""
        at, start = found.span(kind)
        spelt = found[kind]
        if kind == "word":
            rows_follow = rows_follow or spelt.upper() == "STDIN"
            yield Token(spelt.upper(), spelt, at, start)
        elif kind == "mark":
            yield Token(spelt, "", at, start)
            if rows_follow and spelt == ";" and (last := _END_OF_ROWS.search(text, start, end)):
                start, rows_follow = last.end(), False
        elif kind == "quoted":
            yield Token(QUOTED, spelt[1:-1].replace('""', '"'), at, start)
        elif kind == "delimiter":
            delimiter = spelt.split()[1]
            match = _pattern(backslashes, "" if delimiter == ";" else delimiter).match
            yield Token(BREAK, "", at, start)
        elif kind != "skip":
            yield Token(_WORDS[kind], "", at, start)


def inside(text: str, token: Token) -> list[Token]:
    """The tokens of a routine's body that is written as a string."""
    quote = text.index("$", token.start + 1) + 1 - token.start if token.word == BODY else 1
    return [*tokenize(text, token.start + quote, token.end - quote)]


def without_values(text: str, is_body: bool = False) -> str:
    """A definition without its comments, and with empty strings: either may hold a secret."""
    parts: list[str] = []
    end, before = 0, ""
    for token in tokenize(text):
        gap, spelt = text[end : token.start], text[token.start : token.end]
        if token.word == UNCLOSED:
            break
        if token.word == BODY and before == "AS" and not is_body:
            tag = spelt[: spelt.index("$", 1) + 1]
            spelt = f"{tag}{without_values(spelt[len(tag) : -len(tag)], True)}\n{tag}"
        elif token.word in (STRING, BODY):
            spelt = "''"
        parts += (("\n" if "\n" in gap else " ") if gap.strip() else gap, spelt)
        end, before = token.end, token.word
    return "".join(parts)


def at(tokens: Tokens, index: int) -> Token:
    """A token, or an empty one beyond either end."""
    return tokens[index] if 0 <= index < len(tokens) else _NONE


def skip(tokens: Tokens, index: int, words: str) -> int:
    """The first index from this one on that holds none of the words."""
    passed = words.split()
    while at(tokens, index).word in passed:
        index += 1
    return index


def find(tokens: Tokens, words: str, index: int = 0) -> int:
    """The index of the first of the words outside parentheses, or the length."""
    wanted = words.split()
    while index < len(tokens) and tokens[index].word not in wanted:
        index = closing(tokens, index) + 1 if tokens[index].word == "(" else index + 1
    return min(index, len(tokens))


def closing(tokens: Tokens, opening: int) -> int:
    """The index of the parenthesis that closes one, or the length."""
    depth = 0
    for index in range(opening, len(tokens)):
        depth += (tokens[index].word == "(") - (tokens[index].word == ")")
        if not depth:
            return index
    return len(tokens)


def separated(tokens: Tokens, mark: str = ",") -> Iterator[Tokens]:
    """The runs between marks outside parentheses."""
    start = 0
    while start < len(tokens):
        end = find(tokens, mark, start)
        if end > start:
            yield tokens[start:end]
        start = end + 1


def listed(tokens: Tokens, opening: int) -> list[Tokens]:
    """The items in the parentheses that open at an index, if any do."""
    if at(tokens, opening).word != "(":
        return []
    return [*separated(tokens[opening + 1 : closing(tokens, opening)])]


def dotted(tokens: Tokens, index: int) -> tuple[list[str], int]:
    """The parts of a dotted name, and the index after it. A placeholder's part is empty."""
    parts = [at(tokens, index).name]
    while at(tokens, index + 1).word == ".":
        index += 2
        parts.append(at(tokens, index).name)
    return parts, index + 1


def name_at(tokens: Tokens, index: int) -> tuple[Name, int]:
    parts, after = dotted(tokens, index)
    return Name.of(*parts), after
