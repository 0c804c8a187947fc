"""Splits HTML and its relatives into tags, text and expressions in braces. Never fails.

`html.parser` would lose the case of names and the places of attributes, knows no braces, and reads
broken markup differently from one release of Python to the next.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

# What braces mean.
PLAIN = "plain"  # Nothing.
MUSTACHE = "mustache"  # `{{ code }}` in text.
BRACES = "braces"  # `{code}` in text, in tags and in quoted values.
JSX = "jsx"  # `{code}` in text and in tags, and the code may hold markup.


class Text(NamedTuple):
    text: str
    start: int


class Code(NamedTuple):
    """What stands between braces: code, and the markup within it."""

    parts: list[Text | list[Token]]
    end: int


class Attribute(NamedTuple):
    name: str
    value: Text
    code: list[Code]


class Tag(NamedTuple):
    name: str
    attributes: list[Attribute]
    start: int
    end: int
    #: No `End` follows: it closes itself, is void, or has `content`.
    closed: bool
    #: The text of an element that holds no markup, as a script does.
    content: Text | None = None

    def get(self, name: str) -> Text | None:
        return next((a.value for a in self.attributes if a.name.lower() == name), None)

    def text(self, name: str) -> str:
        value = self.get(name)
        return value.text.strip() if value else ""


class End(NamedTuple):
    name: str
    end: int


Token: TypeAlias = Text | Code | Tag | End

_VOID = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
_MARKUP = r"<!--|</[A-Za-z>]|<[A-Za-z!?]"
_NEXT = {
    PLAIN: re.compile(_MARKUP),
    MUSTACHE: re.compile(_MARKUP + r"|\{\{"),
    BRACES: re.compile(_MARKUP + r"|\{"),
    JSX: re.compile(_MARKUP + r"|\{|<>"),
}
_TAG_NAME = re.compile(r"[^\s/>{]*")
_GAP = re.compile(r"(?:\s|/(?!>))*")
_ATTRIBUTE = re.compile(r"(=?(?:[^\s/>=]|/(?=\w))*)(\s*=\s*)?")
_UNQUOTED = re.compile(r"(?:[^\s>/]|/(?!>))*")
_IN_CODE = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[{}`/]|<(?=[A-Za-z>])"""
)
_IN_LITERAL = re.compile(r"\\.|`|\$\{", re.DOTALL)
_PATTERN = re.compile(r"/(?:\[(?:[^\]\\\n]|\\.)*\]|[^/\\\n\[]|\\.)+/")
_BEFORE_OPERAND = re.compile(r"(?:[(\[{,;:=?&|!]|=>|\breturn|\*/|//.*\n)\s*\Z")
_SIBLING = re.compile(r"\s*<[A-Za-z>!]")


def scan(text: str, braces: str = PLAIN, at: int = 0) -> Iterator[Token]:
    """Yield the tokens from an offset on. Comments and declarations give none."""
    while found := _NEXT[braces].search(text, at):
        start, mark = found.start(), found[0]
        if start > at:
            yield Text(text[at:start], at)
        if mark in ("<!--", "<!", "<?"):
            at = _after(text, "-->" if mark == "<!--" else ">", start + 2)
            continue
        token: Code | Tag | End
        if mark == "{{":
            end = _after(text, "}}", start)
            token = Code([Text(text[start + 2 : end - 2], start + 2)], end)
        elif mark == "{":
            token = _code(text, start + 1, braces)
        elif mark.startswith("</"):
            end = _after(text, ">", start)
            token = End(text[start + 2 : end - 1].strip(), end)
        else:
            token = _tag(text, start, braces)
        yield token
        at = token.end
    if at < len(text):
        yield Text(text[at:], at)


def _after(text: str, mark: str, at: int) -> int:
    found = text.find(mark, at)
    return len(text) if found < 0 else found + len(mark)


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _tag(text: str, start: int, braces: str) -> Tag:
    at = _skip(_TAG_NAME, text, start + 1)
    name, attributes = text[start + 1 : at], []
    while (at := _skip(_GAP, text, at)) < len(text) and not text.startswith((">", "/>"), at):
        attribute, at = _attribute(text, at, braces)
        attributes.append(attribute)
    end = _after(text, ">", at)
    # Only HTML itself ignores case: elsewhere `<Link>` is a component.
    element = name.lower() if braces == PLAIN else name
    closed = text.startswith("/>", at) or _VOID.fullmatch(element) is not None
    if closed or element not in ("script", "style"):
        return Tag(element, attributes, start, end, closed)
    closing = re.compile(f"</{element}", re.IGNORECASE).search(text, end)
    stop = closing.start() if closing else len(text)
    return Tag(element, attributes, start, _after(text, ">", stop), True, Text(text[end:stop], end))


def _attribute(text: str, at: int, braces: str) -> tuple[Attribute, int]:
    """Read an attribute, and return it with the offset after it."""
    has_code, name = braces in (BRACES, JSX), ""
    if not (has_code and text[at] == "{"):
        found = _ATTRIBUTE.match(text, at)
        assert found
        name, at = found[1], found.end()
        if not found[2]:
            return Attribute(name, Text("", found.start()), []), at
    quote = text[at : at + 1]
    if has_code and quote == "{":
        code = _code(text, at + 1, braces)
        return Attribute(name, Text("", at), [code]), code.end
    if quote not in ('"', "'") and (quote != "`" or braces != JSX):
        end = _skip(_UNQUOTED, text, at)
        return Attribute(name, Text(text[at:end], at), []), end
    inner: list[Code] = []
    end = _after(text, quote, at + 1)
    while braces == BRACES and (brace := text.find("{", inner[-1].end if inner else at, end)) > 0:
        inner.append(_code(text, brace + 1, braces))
        end = _after(text, quote, inner[-1].end)
    return Attribute(name, Text(text[at + 1 : end - 1], at + 1), inner), end


def _code(text: str, start: int, braces: str) -> Code:
    """Read JavaScript up to the brace that closes it."""
    parts: list[Text | list[Token]] = []
    at, depth, stop = start, 0, len(text)
    while found := _IN_CODE.search(text, at):
        mark, place, at = found[0], found.start(), found.end()
        if mark == "}" and not depth:
            stop = place
            break
        if mark in ("{", "}"):
            depth += 1 if mark == "{" else -1
        elif mark == "`":
            at = _literal_end(text, at)
        elif mark == "/" and _starts_operand(text, start, place):
            at = max(at, _skip(_PATTERN, text, place))
        elif mark == "<" and braces == JSX and _starts_operand(text, start - 1, place):
            tokens, at = _elements(text, place)
            parts += (Text(text[start:place], start), tokens)
            start = at
    return Code([*parts, Text(text[start:stop], start)], stop + 1)


def _starts_operand(text: str, start: int, at: int) -> bool:
    return _BEFORE_OPERAND.search(text, max(start, at - 200), at) is not None


def _literal_end(text: str, at: int) -> int:
    while found := _IN_LITERAL.search(text, at):
        at = found.end()
        if found[0] == "`":
            return at
        if found[0] == "${":
            at = _code(text, at, BRACES).end
    return len(text)


def _elements(text: str, at: int) -> tuple[list[Token], int]:
    """Read a run of elements in code, and return their tokens with the offset after them."""
    tokens, depth = [], 0
    for token in scan(text, JSX, at):
        tokens.append(token)
        if isinstance(token, Tag | End):
            depth += -1 if isinstance(token, End) else not token.closed
            if depth <= 0 and not _SIBLING.match(text, token.end):
                return tokens, token.end
    return tokens, len(text)
