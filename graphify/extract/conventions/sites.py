"""What lies at an offset of a parsed file, in terms that hold for every grammar."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from graphify.extract.conversion import FileBuilder
from graphify.extract.scopes import Draft, Scope
from graphify.languages.syntax import Lazy

_TEXT = ("comment", "string", "heredoc", "nowdoc", "text", "regex")


class Sites:
    def __init__(self, b: FileBuilder, root: Node) -> None:
        self.b, self.source, self._root = b, b.source, root

    def find(self, pattern: bytes) -> Iterator[re.Match[bytes]]:
        """The matches that start in code, and not in a comment or a string."""
        for found in re.finditer(pattern, self.source) if pattern else ():
            type = self.leaf(found.start()).type
            if not any(word in type for word in _TEXT):
                yield found

    def leaf(self, offset: int) -> Node:
        return self._root.descendant_for_byte_range(offset, offset + 1) or self._root

    def line(self, offset: int) -> int:
        return bisect_right(self.b.line_starts, offset)

    def scope(self, offset: int) -> Scope:
        return self.b.regions[bisect_right(self.b.borders, offset) - 1]

    def variable(self, offset: int, name: str = "") -> Draft | None:
        """The variable with a node whose value lies at an offset; of several, that of this name."""
        scope = self.scope(offset)
        holders = [
            draft
            for start, end, draft in (() if scope.routine else self._variables)
            if start <= offset < end
        ]
        return min(holders, key=lambda draft: draft.name != name, default=None)

    def owners(self, offset: int, name: str = "") -> list[str]:
        """The nodes that code at an offset belongs to. A field has none, so its users stand in."""
        scope = self.scope(offset)
        if variable := self.variable(offset, name):
            return [variable.qualified]
        owners = [scope.source]
        for field, bindings in scope.names.items() if scope.level == "container" else ():
            nodes = (b.node for b in bindings if not b.fixed and b.node is not None)
            if any(node.start_byte <= offset < node.end_byte for node in nodes):
                uses = self.find(rb"\b%b\b" % re.escape(field.lstrip("$").encode()))
                scopes = (self.scope(use.start()) for use in uses)
                owners += [s.source for s in scopes if s.container is scope.container]
        return [*dict.fromkeys(owners)]

    def use(
        self, source: str, relation: str, target: Lazy, offset: int, context: str, line: int = 0
    ) -> None:
        """Record a reference from a node of this file, with the names in force at an offset."""
        around = self.scope(offset)
        scope = Scope("block", around, around.end, None)
        scope.source = source
        self.b.uses.append((scope, relation, target, line or self.line(offset), context, None))

    @cached_property
    def _variables(self) -> list[tuple[int, int, Draft]]:
        drafts = (draft for draft in self.b.drafts if draft.kind == "variable" and draft.qualified)
        return [(*draft.node.byte_range, draft) for draft in drafts if draft.node is not None]
