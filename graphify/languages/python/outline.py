"""Python's functions as text. See `extract.standalone.Outline`."""

from __future__ import annotations

import re
from collections.abc import Iterator

_HEAD = re.compile(rb"\n(?:class +(\w+)|( *+)((?:@|def |async ).*))")
_REACHES_OUT = re.compile(rb"(?:global|nonlocal)[\s\\]|import[\s\\]*\*")
_INDENT = re.compile(rb" *+(?=[@a-z])")
#: The indentation of the next line that is not blank, and of the next that is no comment either.
_NEXT = re.compile(rb"(?: *+\n)++(?=( *+)(?:\S|\Z))(?: *+(?:#.*)?\n)*+( *+)(?:[^\s\\]|\Z)")


def heads(source: bytes) -> Iterator[tuple[int, bytes]]:
    owner = b""
    for found in _HEAD.finditer(b"\n" + source):
        class_name, indent, line = found.groups()
        if class_name:
            owner = class_name
        else:
            yield found.start(), owner + indent + line if indent else line


def is_closed(text: bytes) -> bool:
    hinted = b"global" in text or b"nonlocal" in text or b"import" in text
    return not (hinted and _REACHES_OUT.search(text))


def ends(source: bytes, start: int, end: int) -> bool:
    indent, following = _INDENT.match(source, start), _NEXT.match(source, end)
    return bool(indent and following and max(map(len, following.groups())) <= len(indent[0]))


def stub(text: bytes, name: str) -> bytes:
    indent = text[: len(text) - len(text.lstrip(b" "))]
    return b"%bdef %b(%b):0" % (indent, name.encode(), b"\n" * text.count(b"\n"))
