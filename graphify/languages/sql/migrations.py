"""The order in which numbered files of SQL are applied."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

#: The number starts the name of the file, or that of its folder.
_NUMBERED = re.compile(r"(?:(.*)/)?([VvUu]?(\d+(?:[._-]\d+)*)[^/]*(?:/[^/]+)?)")
_UNDO = re.compile(r"^U\d|(?:^|[./_-])(?:down|undo|rollback|revert)\.\w+$", re.IGNORECASE)


class Migration(NamedTuple):
    #: The folder that holds the series.
    series: str
    version: tuple[int, ...]
    #: It takes a change back, so the schema does not have what it does.
    undoes: bool
    name: str


@lru_cache(1 << 12)
def migration(path: str) -> Migration | None:
    """A file's place in its series, by which migrations compare; None if it has no number."""
    found = _NUMBERED.fullmatch(path)
    if not found:
        return None
    version = tuple(map(int, re.findall(r"\d+", found[3])))
    return Migration(found[1] or "", version, bool(_UNDO.search(found[2])), found[2])
