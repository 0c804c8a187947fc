"""Reads a syntax tree from the top down, for languages that queries do not suit.

In Elixir, Julia or R a definition looks like any other call, and in Haskell or OCaml a name is a
pattern or a use according to its place. A walker knows where it is, so it settles lexical scope
itself and hands the builder finished expressions.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from graphify.languages.syntax import Builder, Entity, Syntax
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node


class Walker:
    """A node goes to the method `on_<its type>`; without one, its children are walked."""

    def __init__(self, b: Builder) -> None:
        self.b = b
        #: What the names in lexical scope stand for.
        self.names: ChainMap[str, Any] = ChainMap()
        #: The modules whose names are in lexical scope, outermost first.
        self.opened: tuple[Any, ...] = ()
        #: The key of the innermost definition.
        self.key = ""

    def walk(self, node: Node | None) -> None:
        if node is not None:
            getattr(self, f"on_{node.type}", self.descend)(node)

    def walk_all(self, nodes: Iterable[Node | None]) -> None:
        for node in nodes:
            self.walk(node)

    def descend(self, node: Node) -> None:
        for child in node.named_children:
            self.walk(child)

    def scoped(self, node: Node) -> None:
        with self.scope():
            self.descend(node)

    def ignore(self, node: Node) -> None:
        pass

    def text(self, node: Node | None) -> str:
        return "" if node is None else self.b.text(node)

    def part(self, node: Node, field: str) -> str:
        return self.text(node.child_by_field_name(field))

    def key_of(self, name: str) -> str:
        """The key that a definition of this name would get here."""
        return f"{self.key}.{name}" if self.key else name

    def call(self, callee: Expr, node: Node) -> None:
        self.b.use("calls", ex.call(callee), node, "call")

    def refer(self, target: Expr, node: Node, context: str = "") -> None:
        if target and target[0] != ex.LOCAL:
            self.b.use("references", target, node, context)

    @contextmanager
    def scope(self) -> Iterator[None]:
        names, opened = self.names, self.opened
        self.names = names.new_child()
        yield
        self.names, self.opened = names, opened

    @contextmanager
    def definition(
        self, node: Node, kind: str, name: str, body: Node | None = None, key: str = ""
    ) -> Iterator[Entity]:
        """Add a node to the graph. It owns what is walked meanwhile, which has its own scope."""
        entity = self.b.define(node, kind, name, body=body, key=key)
        outer, self.key = self.key, entity.key
        with self.scope():
            yield entity
        self.key = outer
        self.b.close()


class Walked(Syntax):
    """The syntax of a language that has a walker and no queries."""

    has_queries = False
    clauses = True

    def __init__(self, walker: type[Walker]) -> None:
        self._walker = walker

    def walk(self, b: Builder, root: Node) -> None:
        self._walker(b).walk(root)
