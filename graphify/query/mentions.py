"""Where a name stands in the files that were not parsed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from graphify.model.media import is_media
from graphify.model.text import decode, is_binary
from graphify.query.graph import Graph

#: From paths to (path, content), where None stands for a file that cannot be read.
Read = Callable[[Iterable[str]], Iterable[tuple[str, bytes | None]]]

#: Media, archives, compiled files and translations. They are many and large, and use no code.
_NOT_CODE = (
    ".ico", ".svg", ".ttf", ".otf", ".eot", ".woff", ".woff2", ".zip", ".gz", ".jar", ".whl",
    ".so", ".pyc", ".mo", ".po",
)  # fmt: skip


class Mention(NamedTuple):
    path: str
    lines: tuple[int, ...]


class Mentions(NamedTuple):
    found: list[Mention]
    #: How many files were searched, and which could not be, as they are too large or unreadable.
    searched: int
    unread: list[str]


def may_hold_code(path: str) -> bool:
    return not is_media(path) and not path.lower().endswith(_NOT_CODE)


def mentions(graph: Graph, name: str, read: Read) -> Mentions:
    """Search the skipped, partly read and unsupported files for a whole word."""
    word = name.encode()
    pattern = re.compile(rb"(?<!\w)%b(?!\w)" % re.escape(word))
    paths = {*graph.problems(), *graph.unsupported_files()}
    found, searched, unread = [], 0, []
    for path, content in read(sorted(filter(may_hold_code, paths))):
        if content is None:
            unread.append(path)
            continue
        searched += 1
        if word in content and not is_binary(decode(content)):
            rows = enumerate(content.split(b"\n"), 1)
            if lines := tuple(n for n, row in rows if word in row and pattern.search(row)):
                found.append(Mention(path, lines))
    return Mentions(found, searched, unread)
