"""The keys of an array that a file returns, as a file of settings does."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING
from zlib import crc32

from graphify.languages.php.expressions import literal
from graphify.languages.php.tags import RETURNED_KEYS
from graphify.languages.syntax import Builder, line_of, operands

if TYPE_CHECKING:
    from tree_sitter import Node

#: An array with more keys is data.
_MAX_KEYS = 400


def note_keys(b: Builder, array: Node) -> None:
    entries = tuple(islice(_entries(b, "", array, array), _MAX_KEYS + 1))
    if len(entries) <= _MAX_KEYS:
        b.note(RETURNED_KEYS, entries)


def _entries(
    b: Builder, key: str, entry: Node, value: Node
) -> Iterator[tuple[str, int, int, int, bool]]:
    is_array = value.type == "array_creation_expression"
    items = [(item, operands(item)) for item in operands(value)] if is_array else []
    named = [(literal(b, parts[0]), item, parts[1]) for item, parts in items if len(parts) == 2]
    is_complete = is_array and len(named) == len(items) and all(name for name, _, _ in named)
    digest = 0 if is_complete else crc32("".join(b.text(value).split()).encode(errors="replace"))
    line = line_of(entry)
    yield key, line, line + b.text(entry).count("\n"), digest, is_complete
    for name, item, inner in named:
        if name:
            yield from _entries(b, f"{key}.{name}" if key else name, item, inner)
