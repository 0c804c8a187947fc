"""Whether a symbol's name is written, or could be put together, outside its own definition."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.text import decode, is_binary

_WORD, _HYPHENATED = re.compile(r"\w+"), re.compile(r"\b\w++(?:-\w++)+")
#: The fixed start of a name in `"visit_" + kind` or `f"on_{event}"`, and the end in `"#{x}Job"`.
_START = re.compile(r"""["'`.]([A-Za-z_]\w+)(?:["'] ?[+.] ?[\w$]|\{[\w$}]|%s|[$#]\{)""")
_END = re.compile(r"""(?:[\w)] ?[+.] ?["']|\}|%s)([A-Z_]\w\w+)["'`]""")


def unspelled(
    nodes: Sequence[Node], files: Iterable[tuple[str, bytes | None]]
) -> tuple[list[Node], list[str]]:
    """Return the nodes that no other text names, and the files that could not be searched.

    Frameworks turn `user-card` and `user_card` into `UserCard`, so those count as its name.
    """
    by_path: dict[str, list[Node]] = {}
    for node in nodes:
        by_path.setdefault(ids.split_id(node.id)[0], []).append(node)
    words: Counter[str] = Counter()
    own: dict[str, int] = {}
    starts, ends, unread = set(), set(), []
    for path, content in files:
        if content is None:
            unread.append(path)
        elif not is_binary(text := decode(content)):
            words.update(_words(text))
            starts.update(_START.findall(text))
            ends.update(_END.findall(text))
            rows = text.split("\n") if path in by_path else []
            for node in by_path.get(path, ()):
                inside = _words("\n".join(rows[node.line - 1 : node.end_line]))
                own[node.id] = [*map(_plain, inside)].count(_plain(node.name))
    everywhere: Counter[str] = Counter()
    for word, times in words.items():
        everywhere[_plain(word)] += times
    found = [node for node in nodes if everywhere[_plain(node.name)] == own.get(node.id)]
    return [node for node in found if not _could_be_built(node.name, starts, ends)], unread


def _words(text: str) -> Iterator[str]:
    yield from _WORD.findall(text)
    yield from _HYPHENATED.findall(text)


def _plain(word: str) -> str:
    return word.replace("_", "").replace("-", "").strip("#$?!=").casefold()


def _could_be_built(name: str, starts: set[str], ends: set[str]) -> bool:
    joints = [joint.start() for joint in re.finditer(r"(?=[A-Z_])|(?<=_)", name)]
    return any(name[:at] in starts or name[at:] in ends for at in joints if 0 < at < len(name))
