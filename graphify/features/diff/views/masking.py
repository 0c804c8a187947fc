"""Source as a page may show it. Pages are passed around, and old lines may hold a secret."""

from __future__ import annotations

import re

from graphify.languages.registry import language_of
from graphify.languages.shown import shown
from graphify.model import secrets

_PART = re.compile(
    r"""
    (?P<comment>(?<!\S)(?://|/\*|(?:\#+:?|--|\*)[ ])[^\n]*)
    | (?P<open><<<?[~-]?["']?(?P<tag>[A-Z_]{2,})\b[^\n]*\n)(?P<heredoc>.*?)(?=\n\s*(?P=tag)\b)
    | (?P<fence>\"\"\"|'''|`)(?P<long>(?:\\.|.)*?)(?P=fence)
    | (?P<quote>"|(?<![\w&<])')(?P<short>(?:\\.|[^\n])*?)(?P=quote)
    | (?P<start>"|(?<=[=(,][ ])'|(?<=[=(])')(?P<loose>[^\n]*\n.*?(?:(?P=start)|\Z)[^\n]*)
    """,
    re.VERBOSE | re.DOTALL,
)
#: A route or a relative path, in plain words.
_PATH = re.compile(r"(?:\.{0,2}|@)/(?:[a-z_{}<>:$.*/-]|(?<=v)\d)*")
_BEFORE_MODULE = re.compile(r"(?:\bfrom|\bimport|\brequire(?:_relative)?|#include)[ (]*$")
_MODULE = re.compile(r"[\w@./-]+")
#: Strings in brackets, as their start and their content.
_BRACKETED = {"ruby": r"(%[qQ]?[({\[])([^)}\]]*)", "lua": r"(?s)(\[=*\[)(.*?)(?=\]=*\])"}
#: Where a value needs no quotes.
_SHELLS = ("bash", "powershell", "dotenv")


def masked_lines(path: str, text: str) -> list[str]:
    """Return the lines without the strings in code, since any of them may be a secret."""
    language, text = language_of(path), shown(path, text)
    # Of a manifest or of settings, `shown` has left only what is harmless.
    is_masked = language and language.shown_by and language.name != "notebook"
    if language is None:
        return secrets.variable_names(text).split("\n")
    if language.file_type != "code" or is_masked:
        return secrets.without_known_secrets(text).split("\n")
    if bracketed := _BRACKETED.get(language.name):
        text = re.sub(bracketed, lambda found: found[1] + _blanked(found[2]), text)
    pieces, end = [], 0
    for part in _PART.finditer(text):
        pieces += [_code(text[end : part.start()], path), _part(part, path)]
        end = part.end()
    lines = "".join([*pieces, _code(text[end:], path)]).split("\n")
    if language.name in _SHELLS:
        lines = [re.sub(r"(?<=\w=)[^\s\"'$]+", secrets.MASK, line) for line in lines]
        return [*map(secrets.without_known_secrets, lines)]
    return [
        secrets.without_known_secrets(line) if secrets.holds_secret(line) or "://" in line else line
        for line in lines
    ]


def _code(text: str, path: str) -> str:
    return "\n".join(secrets.without_literals(line, path) for line in text.split("\n"))


def _part(part: re.Match[str], path: str) -> str:
    if part["comment"]:
        # An apostrophe within a word opens no string.
        words = re.split(r"(?<=\w)'(?=[a-z]{1,2}\b)", part[0])
        return secrets.without_known_secrets("'".join(_code(each, path) for each in words))
    if part["open"]:
        return _code(part["open"], path) + _blanked(part["heredoc"])
    if part["start"]:
        # It may be no string at all, so the line of its closing quote is not to be trusted either.
        return part["start"] + _blanked(part["loose"])
    quote, value = part["fence"] or part["quote"], part["long"] or part["short"] or ""
    before = part.string[max(0, part.start() - 20) : part.start()]
    is_module = _BEFORE_MODULE.search(before) and _MODULE.fullmatch(value)
    if len(value) <= 2 or is_module or _PATH.fullmatch(value):
        return part[0]
    return quote + _blanked(value) + quote


def _blanked(text: str) -> str:
    return re.sub(r"\S[^\n]*", secrets.MASK, text)
