"""Adding a value to a JSON text, or removing one, with every other character left as it is."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from graphify.features.agents.blocks import newline_of

#: Keys and indexes, from the top. The text must be valid, and hold what they name.
Route = Sequence[str | int]

_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    key: str | int
    #: In an object, where the key starts.
    start: int
    value: int
    end: int


def append(text: str, route: Route, value: object, key: str | None = None) -> str:
    """Add to the end of an array or, with a key, an object, laid out like its neighbours."""
    start = _locate(text, route)
    items, close = _items(text, start)
    newline = newline_of(text)
    step = found[1] if (found := re.search(r"\n([ \t]+)\S", text)) else "  "
    entry = "" if key is None else f"{json.dumps(key)}: "
    if not items and (not route or "\n" in text.strip()):
        outer = _indent(text, start)
        lines = (entry + json.dumps(value, indent=step)).replace("\n", newline + outer + step)
        return f"{text[: start + 1]}{newline}{outer}{step}{lines}{newline}{outer}{text[close:]}"
    end = items[-1].end if items else start + 1
    if items and "\n" in text[start : items[0].start]:
        gap = newline + _indent(text, items[0].start)
        entry = gap + (entry + json.dumps(value, indent=step)).replace("\n", gap)
    else:
        entry = (" " if items else "") + entry + json.dumps(value)
    return f"{text[:end]}{',' if items else ''}{entry}{text[end:]}"


def remove(text: str, route: Route) -> str:
    start = _locate(text, route[:-1])
    items, close = _items(text, start)
    place = _place(items, route[-1])
    if place:
        return text[: items[place - 1].end] + text[items[place].end :]
    if len(items) > 1:
        return text[: items[0].start] + text[items[1].start :]
    return text[: start + 1] + text[close:]


def _locate(text: str, route: Route) -> int:
    start = _skip(text, 0)
    for key in route:
        items, _ = _items(text, start)
        start = items[_place(items, key)].value
    return start


def _place(items: list[_Item], key: str | int) -> int:
    # Parsers use the last of two equal keys.
    return max(place for place, item in enumerate(items) if item.key == key)


def _items(text: str, opening: int) -> tuple[list[_Item], int]:
    """Return what a container holds, and where its closing bracket is."""
    items: list[_Item] = []
    start = _skip(text, opening + 1)
    while text[start] not in "]}":
        key, value = len(items), start
        if text[opening] == "{":
            key, end = _DECODER.raw_decode(text, start)
            value = _skip(text, end)
        _, end = _DECODER.raw_decode(text, value)
        items.append(_Item(key, start, value, end))
        start = _skip(text, end)
    return items, start


def _skip(text: str, start: int) -> int:
    found = _BETWEEN.match(text, start)
    return found.end() if found else start


def _indent(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]
