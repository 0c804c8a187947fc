"""Splits a script into statements, so that a bad one costs only itself."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.languages.sql.tokens import BODY, BREAK, STRING, Token, Tokens, at

ROUTINES = ("FUNCTION", "PROCEDURE", "PROC", "PACKAGE", "EVENT")
_OBJECTS = ("TABLE", "VIEW", "INDEX", "TRIGGER", *ROUTINES)
#: These follow an `END` that no `BEGIN` or `CASE` has opened.
_SELF_CLOSING = ("IF", "LOOP", "WHILE", "REPEAT", "FOR")
#: The most modifiers that stand between `CREATE` and what it makes, as in a dump of MySQL.
_LONGEST_PREAMBLE = 16


def created(tokens: Tokens, start: int = 0) -> int:
    """The index of the word that says what a `CREATE` makes; 0 if that has no node."""
    for index in range(start + 1, start + _LONGEST_PREAMBLE):
        word = at(tokens, index).word
        if word in _OBJECTS:
            return index
        if word in ("", "(", ";", "AS", "ON", "FOR", BREAK):
            break
    return 0


def statements(text: str, tokens: Tokens) -> Iterator[Tokens]:
    start = 0
    while start < len(tokens):
        what = created(tokens, start) if tokens[start].word in ("CREATE", "ALTER") else 0
        has_body = what and tokens[what].word in (*ROUTINES, "TRIGGER")
        end = (_end_of_routine if has_body else _end)(text, tokens, start)
        if end > start:
            yield tokens[start:end]
        start = end + (at(tokens, end).word in (";", BREAK))


def _end(text: str, tokens: Tokens, start: int) -> int:
    for index in range(start, len(tokens)):
        word = tokens[index].word
        if word in (";", BREAK):
            return index
        # Not every dialect needs semicolons, and a broken statement may lack one.
        starts = word == "CREATE" or (word == "ALTER" and at(tokens, index + 1).word == "TABLE")
        if starts and index > start and _starts_line(text, tokens[index]):
            return index
    return len(tokens)


def _end_of_routine(text: str, tokens: Tokens, start: int) -> int:
    """A semicolon ends it only outside blocks, and outside the declarations before the first."""
    blocks, parentheses, declaring = 0, 0, False
    is_package = tokens[created(tokens, start)].word == "PACKAGE"
    for index in range(start + 1, len(tokens)):
        word, following = tokens[index].word, at(tokens, index + 1).word
        parentheses += (word == "(") - (word == ")")
        if word == BREAK or (word == ";" and blocks <= 0 and not declaring):
            return index
        if word == "CREATE" and blocks <= 0 and _starts_line(text, tokens[index]):
            return index
        if word in ("AS", "IS", "DECLARE") and not blocks and not parentheses:
            declaring = following not in (BODY, STRING)
        elif word == "EXECUTE" and following in ROUTINES:
            declaring = False
        elif word == "BEGIN" and following not in ("TRAN", "TRANSACTION"):
            blocks, declaring = blocks + 1, is_package
        elif word == "CASE" and tokens[index - 1].word != "END":
            blocks += 1
        elif word == "END" and following not in _SELF_CLOSING:
            blocks -= 1
    return len(tokens)


def _starts_line(text: str, token: Token) -> bool:
    return not text[text.rfind("\n", 0, token.start) + 1 : token.start].strip()
