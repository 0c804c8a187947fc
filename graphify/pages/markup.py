"""Putting other people's names into documents so that they stay text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from graphify.model import ids
from graphify.query.network import Network

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")
_NAME_BYTES = 120


def printable(text: str) -> str:
    """Spell out what would break a line, reorder text or be illegal in XML."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def code(text: str) -> str:
    """Return a Markdown code span, inside which nothing is a link, a tag or emphasis."""
    text = printable(text) or " "
    if "`" not in text:
        return f"`{text}`"
    fence = "`" * (max(map(len, re.findall("`+", text))) + 1)
    return f"{fence} {text} {fence}"


def name(id: str) -> str:
    """Return a symbol's qualified name, a package's name or a file's path, as a code span."""
    return code(ids.short_name(id))


def place(path: str, line: int = 0) -> str:
    return code(f"{path}:L{line}" if line else path)


def located(network: Network, id: str) -> str:
    """Return a node's name and, for a symbol, where it is declared."""
    path = network.paths[id]
    return (
        f"{name(id)} ({place(path, network.nodes[id].line)})" if path not in ("", id) else name(id)
    )


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield f"| {' | '.join(heads)} |"
    yield "|---" * len(heads) + "|"
    for row in rows:
        cells = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row)
        # A bar ends a cell even inside a code span.
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def bullets(items: Iterable[str], total: int = 0) -> Iterator[str]:
    """List the items, and say how many of the total were left out."""
    shown = [f"- {item}" for item in items]
    yield from shown
    if total > len(shown):
        yield f"- and {total - len(shown):,} more"


def document(lines: Iterable[str]) -> bytes:
    return ("\n".join(lines).rstrip() + "\n").encode()


def file_names(wanted: Iterable[str], reserved: Iterable[str] = ()) -> list[str]:
    """Return names that any file system and any link takes, distinct even where case is not."""
    taken, found = {each.casefold() for each in reserved}, []
    for text in wanted:
        stem = re.sub(r"[^\w.]+", "-", unicodedata.normalize("NFKC", text))
        stem = stem.encode()[-_NAME_BYTES:].decode(errors="ignore").strip(".-") or "unnamed"
        stem = f"_{stem}" if _DEVICE.match(stem) else stem
        unique, number = stem, 1
        while unique.casefold() in taken:
            number += 1
            unique = f"{stem}-{number}"
        taken.add(unique.casefold())
        found.append(unique)
    return found
