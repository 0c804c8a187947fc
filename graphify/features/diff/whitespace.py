"""Finds the symbols whose meaning changed through white space alone.

A digest leaves white space out, so it stays the same when a Python statement leaves its `if`, or
when `" "` becomes `""`. Hashing syntax trees would slow down every build. So only a file in which
some symbol was laid out anew is parsed again here, and that symbol's tokens are compared.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from textwrap import dedent
from typing import TYPE_CHECKING

from graphify.features.diff.sides import Side, Sides
from graphify.languages.registry import LANGUAGES
from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.snapshot import Snapshot
from graphify.model.text import decode
from graphify.query.matching import owner_id

if TYPE_CHECKING:
    from graphify.extract.tokens import Token


def changed_by_whitespace(sides: Sides, before: Snapshot, after: Snapshot) -> Iterator[str]:
    """Yield the base's ids of the symbols that kept their digest and may mean something else."""
    pairs = [
        (old, new)
        for old in sides.base.nodes.values()
        if old.kind != "file"
        and not old.is_prose
        and (new := sides.head.nodes.get(sides.now(old.id)))
        and old.digest == new.digest
        and sides.base.blobs.get(_path(old)) != sides.head.blobs.get(_path(new))
    ]
    base = _sources(sides.base, before, {_path(old) for old, _ in pairs})
    head = _sources(sides.head, after, {_path(new) for _, new in pairs})
    for old, new in pairs:
        if _differ(base[_path(old)], old, head[_path(new)], new):
            yield old.id


class _Source:
    def __init__(self, side: Side, path: str, content: bytes) -> None:
        self._text = decode(content)
        self._lines = self._text.split("\n")
        self._nodes = side.file(path).nodes
        file = side.graph.file(path)
        self._language = LANGUAGES.get(file.language if file else "")
        self.is_python = self._language is LANGUAGES["python"]

    def text(self, node: Node) -> str:
        """Return a symbol's own lines and its decorators, without its name."""
        numbers = [*self._decorator_lines(node), *self._own_lines(node)]
        return "\n".join(self._lines[number - 1] for number in numbers).replace(node.name, "", 1)

    def shape(self, node: Node, in_place: bool) -> list[tuple[int, str, str]] | None:
        """Return a symbol's own tokens, without its name; None if they are unknown."""
        if self._tokens is None:
            return None
        own = [token for line in self._own_lines(node) for token in self._tokens.get(line, ())]
        top = own[0].depth if own and not in_place else 0
        return [
            (token.depth - top, token.parent, "" if token.text == node.name else token.text)
            for token in own
        ]

    def _own_lines(self, node: Node) -> list[int]:
        lines = set(range(max(node.line, 1), min(node.end_line, len(self._lines)) + 1))
        for member in self._members.get(node.id, ()):
            lines.difference_update(range(member.line, member.end_line + 1))
        return sorted(lines)

    def _decorator_lines(self, node: Node) -> range:
        first = end = min(node.line, len(self._lines))
        for number in range(end - 1, 0, -1):
            line = self._lines[number - 1].strip()
            if not line or number in self._borders:
                break
            first = number if line.startswith(("@", "#[", "[")) else first
        return range(first, end)

    @cached_property
    def _borders(self) -> set[int]:
        """The lines on which a symbol starts or ends."""
        symbols = (node for node in self._nodes if node.kind != "file")
        return {line for node in symbols for line in (node.line, node.end_line)}

    @cached_property
    def _members(self) -> Mapping[str, list[Node]]:
        members = defaultdict(list)
        for node in self._nodes:
            members[owner_id(node)].append(node)
        return members

    @cached_property
    def _tokens(self) -> Mapping[int, list[Token]] | None:
        from graphify.extract.tokens import tokens

        if not self._language or (found := tokens(self._language, self._text)) is None:
            return None
        by_line = defaultdict(list)
        for token in found:
            by_line[token.line].append(token)
        return by_line


def _differ(base: _Source, old: Node, head: _Source, new: Node) -> bool:
    was, now = base.text(old), head.text(new)
    # A Python definition that is indented differently has entered or left an `if` or the like.
    in_place = head.is_python and old.id == new.id
    if not in_place:
        was, now = dedent(was), dedent(now)
    # If more than white space differs, that is an edit to a neighbour on the same line.
    if was == now or "".join(was.split()) != "".join(now.split()):
        return False
    # Without a syntax tree, nothing shows that the new layout is harmless.
    return (shape := base.shape(old, in_place)) is None or shape != head.shape(new, in_place)


def _sources(side: Side, snapshot: Snapshot, paths: set[str]) -> dict[str, _Source]:
    contents = snapshot.read(sorted(paths & snapshot.files.keys()))
    found = dict.fromkeys(paths, b"") | {path: content or b"" for path, content in contents}
    return {path: _Source(side, path, content) for path, content in found.items()}


def _path(node: Node) -> str:
    return ids.split_id(node.id)[0]
