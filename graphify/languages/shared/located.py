"""Where in a text something stands, which the parsers of data formats do not say."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from json import JSONDecoder

_SEPARATORS = re.compile(r"[\s,:]*")
_decode = JSONDecoder().raw_decode


class Lines:
    def __init__(self, text: str) -> None:
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.last = text.count("\n", 0, -1) + 1

    def at(self, offset: int) -> int:
        return min(bisect_right(self._starts, offset), self.last)


def json_items(text: str, at: int = 0) -> Iterator[tuple[object, int, int]]:
    """Yield (value, start, end) for what the array or object at an offset of valid JSON holds.

    An object gives its keys and values in turn, and anything else gives nothing.
    """
    at = _next(text, at)
    if text.startswith(("[", "{"), at):
        at = _next(text, at + 1)
        while text[at] not in "]}":
            value, end = _decode(text, at)
            yield value, at, end
            at = _next(text, end)


def json_members(text: str, at: int = 0) -> dict[str, tuple[int, int]]:
    """The start and end of each value of the object at an offset."""
    items = [*json_items(text, at)] if text.startswith("{", _next(text, at)) else []
    return {str(key[0]): value[1:] for key, value in zip(items[::2], items[1::2], strict=True)}


def _next(text: str, at: int) -> int:
    found = _SEPARATORS.match(text, at)
    return found.end() if found else at
