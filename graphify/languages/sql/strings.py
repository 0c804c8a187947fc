"""Tells SQL from the sentences that start with the same words."""

from __future__ import annotations

import re

from graphify.languages.sql.scanner import KEYWORDS, scan
from graphify.languages.sql.tokens import Tokens, tokenize
from graphify.languages.sql.uses import Use

_SYNTAX = KEYWORDS - {"ANY"}
_START = re.compile(
    r"(?:[\s(]|--.*\n|/\*.*?\*/)*+(select|insert|update|delete|with|explain|merge)[\s*]",
    re.IGNORECASE,
)


def uses_in(text: str) -> list[Use]:
    """What a string reads and writes, if it is a query."""
    verb = _START.match(text)
    if not verb:
        return []
    tokens = [*tokenize(text)]
    return [] if not verb[1].isupper() and _is_sentence(verb[1], tokens) else scan(tokens)


def _is_sentence(verb: str, tokens: Tokens) -> bool:
    if tokens[-1].word in (".", "!", ":"):
        return True
    if not verb.islower() and not any(token.word in ("*", "=", "(") for token in tokens):
        return True
    # A name may have an alias, but no third word follows.
    shape = "".join(
        "w" if token.word.isalpha() and token.word not in _SYNTAX else " " for token in tokens
    )
    return "www" in shape
