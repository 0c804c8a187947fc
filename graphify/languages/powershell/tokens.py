"""PowerShell's tokens. The code in a string's `$(...)` follows that string, in brackets."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from graphify.languages.shared.tokens import Token

_TOKEN = re.compile(
    r"""(?P<skip>[^\S\n]+|`\n|<\#(?s:.*?)(?:\#>|\Z)|\#.*)
    |(?P<string>@'[ \t]*\n(?s:.*?)(?:^'@|\Z)|'(?:[^']|'')*'?)
    |(?P<quote>@"[ \t]*(?=\n)|")
    |(?P<variable>[$@](?:\w+:(?!:))?\w+|\$\{[^}\n]*\}|\$[?$^])
    |(?P<type>\[[A-Za-z_][\w.]*(?:\[[\w.,\[\] ]*\])?\])
    |(?P<open>[$@]?\(|@?\{|\[)|(?P<close>[)\]}])
    |(?P<member>(?<=[\w)\]}'"])(?:\??\.|::)\w+)
    |(?P<mark>\n|&&|\|\||[;|&,]|[-+*/?]{0,2}=|:(?!\w)|!)
    |(?P<word>(?:`.|[^\s;|&,=(){}\[\]'"$`])+|.)""",
    re.VERBOSE | re.MULTILINE,
)
#: In a string, by the way that it opens: an escape, the start of code, or its end.
_INSIDE = {
    '"': re.compile(r'`(?s:.)|""|(?P<code>\$\()|(?P<end>"|\Z)'),
    "@": re.compile(r'`(?s:.)|(?P<code>\$\()|(?P<end>^"@|\Z)', re.MULTILINE),
}


def tokens(text: str) -> list[Token]:
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    found: list[Token] = []

    def token(kind: str, start: int, end: int) -> Token:
        return Token(kind, text[start:end], bisect_right(starts, start), start, end)

    def code(at: int, *, nested: bool) -> int:
        depth = 0
        while match := _TOKEN.match(text, at):
            kind, at = match.lastgroup or "", match.end()
            if kind == "quote":
                at = string(match.start(), at)
            elif kind != "skip":
                found.append(token(kind, *match.span()))
                depth += (kind == "open") - (kind == "close")
                if nested and not depth:
                    break
        return at

    def string(start: int, at: int) -> int:
        place = len(found)
        while match := _INSIDE[text[start]].search(text, at):
            at = code(match.start(), nested=True) if match.lastgroup == "code" else match.end()
            if match.lastgroup == "end":
                break
        found.insert(place, token("string", start, at))
        return at

    code(0, nested=False)
    return found
