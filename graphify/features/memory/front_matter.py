"""The part of YAML that heads a memory file: one text, or one list of texts, for each name.

Every answer reads every memory file, and a YAML library takes longer to load than an answer may.
"""

from __future__ import annotations

import re
from collections.abc import Container, Mapping

Value = str | list[str]

_FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)
_QUOTED = r""""(?:[^"\\]++|\\.)*+"|'(?:[^']++|'')*+'"""
_SCALAR = re.compile(rf"({_QUOTED})(?:\s+#.*)?")
_ITEM = re.compile(rf"""\s*+({_QUOTED}|[^,"'][^,]*+)\s*+(?:,|\Z)""")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)")
_NAMED = dict(zip('nrt0LP"\\', '\n\r\t\0\u2028\u2029"\\', strict=True))
_NAMES = {character: name for name, character in _NAMED.items()}
_UNSAFE = re.compile('["\\\\\x00-\x1f\x7f-\x9f\u2028\u2029]')


class Malformed(ValueError):
    """The message says why a file is no saved result."""


def write(fields: Mapping[str, Value]) -> str:
    """Return the fields that are not empty, between their fences."""
    lines = (f"{name}: {_written(value)}" for name, value in fields.items() if value)
    return "\n".join(["---", *lines, "---"])


def read(text: str, wanted: Container[str]) -> dict[str, Value]:
    """Return the wanted fields. Any other may hold whatever YAML allows."""
    parts = _FENCE.split(text, maxsplit=2)
    if len(parts) < 3 or parts[0].strip():
        raise Malformed("it has no front matter between two `---` lines")
    fields: dict[str, Value] = {}
    name = ""
    for line in parts[1].split("\n"):
        content = line.strip(" \t")
        if not content or content.startswith("#"):
            continue
        if line[0] not in " \t-":
            name, colon, rest = line.partition(":")
            if not colon:
                raise Malformed("a line of its front matter is not `name: value`")
            if name in wanted:
                fields[name] = _value(rest.strip(" \t"))
        elif name in wanted:
            items = fields[name] or []
            if isinstance(items, str) or not content.startswith("- "):
                raise Malformed(f"its {name} takes more than one line")
            fields[name] = [*items, _scalar(content[2:].strip())]
    return fields


def _written(value: Value) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    escaped = _UNSAFE.sub(lambda c: "\\" + _NAMES.get(c[0], f"x{ord(c[0]):02x}"), value)
    return f'"{escaped}"'


def _value(text: str) -> Value:
    if not text.startswith("["):
        return _scalar(text)
    if not text.endswith("]"):
        raise Malformed("a list is not closed")
    inside, items, at = text[1:-1].strip(), [], 0
    while at < len(inside):
        if not (item := _ITEM.match(inside, at)):
            raise Malformed("a list has a stray quote or comma")
        items.append(_scalar(item[1].strip()))
        at = item.end()
    return items


def _scalar(text: str) -> str:
    if not text.startswith(('"', "'")):
        plain = f" {text}".partition(" #")[0].strip()
        return "" if plain in ("null", "~") else plain
    if not (found := _SCALAR.fullmatch(text)):
        raise Malformed("a quote is not closed")
    inside = found[1][1:-1]
    return inside.replace("''", "'") if text[0] == "'" else _ESCAPE.sub(_unescaped, inside)


def _unescaped(found: re.Match[str]) -> str:
    if len(found[1]) == 1:
        return _NAMED.get(found[1], found[0])
    number = int(found[1][1:], 16)
    return "\ufffd" if 0xD800 <= number <= 0xDFFF else chr(number)
