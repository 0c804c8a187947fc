"""The one index of the graph: which files mention a term.

A posting is a single integer, a term's hash above a file's number, so that the table is a bare
B-tree that fills quickly. Hashes can collide, which costs a needless look at a file and no more.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from zlib import crc32

from graphify.model.facts import Key
from graphify.store.database import Database

# The kinds of posting: how a file uses a term.
READS = 0
DEFINES = 1
POINTS_AT = 2
POINTS_FROM = 3
MISSES = 4
HAS_KIND = 5

FILE_BITS = 28
_FILE_MASK = (1 << FILE_BITS) - 1


key_text: Callable[[Key], str] = "\0".join


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def terms(role: int, texts: Iterable[str]) -> set[int]:
    """Return the postings that file number 0 would have."""
    high = role << 32 + FILE_BITS
    return {high | crc32(text.encode("utf-8", "surrogatepass")) << FILE_BITS for text in texts}


def paths_with(db: Database, role: int, texts: Iterable[str]) -> set[str]:
    rows = db.rows(
        "SELECT path FROM files WHERE id IN (SELECT posting & ?1 FROM json_each(?2)"
        " CROSS JOIN postings ON posting BETWEEN value AND value + ?1)",
        _FILE_MASK,
        str(list(terms(role, texts))),
    )
    return {path for (path,) in rows}


def add(db: Database, postings: list[int]) -> None:
    # A list of integers prints as JSON, and one statement is far quicker than one for each.
    db.rows("INSERT INTO postings SELECT value FROM json_each(?)", str(sorted(postings)))


def remove(db: Database, postings: list[int]) -> None:
    db.rows("DELETE FROM postings WHERE posting IN (SELECT value FROM json_each(?))", str(postings))
