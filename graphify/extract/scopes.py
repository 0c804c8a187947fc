"""Scopes, the names bound in them, and which assignments reach a use."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from graphify.languages.syntax import Lazy, Syntax, operands
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: How many assignments are followed back from a use before the rest count as unknown.
MAX_REACHING = 5


class DraftParameter(NamedTuple):
    name: str
    type: Lazy
    arity: str
    passed: str


class Draft:
    """A declaration, or an anonymous function, while the file is being read."""

    __slots__ = (
        *("bases", "body", "busy", "decorators", "flags", "key", "kind", "line", "name", "node"),
        *("owner", "parameters", "parent", "qualified", "scope", "type", "type_parameters"),
        *("values", "visibility"),
    )

    def __init__(self, key: str, name: str, kind: str, owner: str, scope: Scope) -> None:
        self.key = key
        self.name = name
        self.kind = kind
        self.owner = owner
        #: Where its type is to be read.
        self.scope = scope
        self.type: Lazy = None
        self.values: list[tuple[Scope, Lazy]] = []
        self.parameters: list[DraftParameter] = []
        self.type_parameters: list[Expr] = []
        self.bases: list[tuple[str, Lazy]] = []
        self.flags: list[str] = []
        self.visibility = ""
        self.decorators: list[Lazy] = []
        self.busy = False
        # The rest is for drafts that have a node in the graph.
        self.qualified = ""
        self.parent = ""
        self.node: Node | None = None
        self.body: Node | None = None
        self.line = 0


class Binding:
    """One declaration of a name, or assignment to it."""

    __slots__ = (
        *("cost", "declares", "fixed", "known", "links", "node", "scope", "start", "type", "value"),
    )

    def __init__(
        self, scope: Scope, start: int, node: Node | None, type: Lazy, value: Lazy, fixed: bool
    ) -> None:
        self.scope = scope
        #: The byte offset from which it is in force.
        self.start = start
        self.node = node
        self.type = type
        self.value = value
        #: It is a definition, an import or a type parameter, not a variable.
        self.fixed = fixed
        self.declares = True
        #: Its expression and that expression's size; -1 until converted, -2 meanwhile.
        self.known: Expr = None
        self.cost = -1
        #: The length of the chain of locals that its expression holds, itself included.
        self.links = 0


class Scope:
    __slots__ = (
        *("body_start", "container", "draft", "end", "level", "names", "parent", "prefix"),
        *("routine", "search", "shared", "source"),
    )

    def __init__(self, level: str, parent: Scope | None, end: int, draft: Draft | None) -> None:
        self.level = level
        self.parent = parent
        self.end = end
        self.draft = draft
        self.names: dict[str, list[Binding]] = {}
        self.shared: tuple[str, ...] = ()
        #: Before this offset lie decorators, bases and parameters, which do not see the locals.
        self.body_start = 0
        #: The qualified name of the node that code here belongs to.
        self.source: str = parent.source if parent else ""
        #: What the keys of declarations here start with.
        self.prefix: str = parent.prefix if parent else ""
        #: The key from which the linker starts to look for a free name.
        self.search: str = parent.search if parent else ""
        self.container: Draft | None = parent.container if parent else None
        self.routine: Draft | None = parent.routine if parent else None
        if level == "container":
            self.container, self.routine = draft, None
        elif draft:
            self.routine = draft


class Timeline:
    """Bindings in the order in which they were made, to be searched by position."""

    def __init__(self, bindings: Iterable[Binding]) -> None:
        self._bindings = [*bindings]
        # A hoisted binding starts before earlier ones, so the starts themselves are not sorted.
        self._earliest = [*accumulate((b.start for b in reversed(self._bindings)), min)][::-1]

    def before(self, position: int) -> Iterator[Binding]:
        """Yield those that are in force at a position, latest first."""
        for index in reversed(range(bisect_right(self._earliest, position))):
            if self._bindings[index].start <= position:
                yield self._bindings[index]

    def last(self, position: int) -> Binding | None:
        index = bisect_right(self._earliest, position)
        return self._bindings[index - 1] if index else None


class Variable:
    """A name with several bindings in one scope, indexed so that no use has to go through all."""

    def __init__(self, bindings: list[Binding]) -> None:
        self.bindings = bindings
        self.all = Timeline(bindings)
        self.typed = Timeline(b for b in bindings if b.type is not None)
        self.declaring = Timeline(b for b in bindings if b.declares)
        self.has_fixed = any(b.fixed for b in bindings)
        self._starts = sorted(b.start for b in bindings)
        #: A block's id -> whether it ends in a `return` or the like.
        self._exiting: dict[int, bool] = {}

    def is_assigned(self, after: int, until: int) -> bool:
        return bisect_right(self._starts, after) < bisect_right(self._starts, until)

    def reaching(self, position: int, syntax: Syntax) -> list[Binding | None]:
        """The assignments whose value it may have at a position, latest first.

        This follows the nesting of blocks, not a flow graph: loops are not followed back. None
        stands for assignments too far back to count.
        """
        found: list[Binding | None] = []
        for seen, binding in enumerate(self.all.before(position)):
            if len(found) == MAX_REACHING or seen == 4 * MAX_REACHING:
                return [*found, None]
            block = None if binding is self.bindings[0] else _block_around(binding.node, syntax)
            if block is None or block.start_byte <= position < block.end_byte:
                return [*found, binding]
            if not (self._exits(block, syntax) or _in_other_branch(block, position, syntax)):
                found.append(binding)
        return found

    def _exits(self, block: Node, syntax: Syntax) -> bool:
        if block.id not in self._exiting:
            statements = operands(block)
            self._exiting[block.id] = bool(statements) and statements[-1].type in syntax.exits
        return self._exiting[block.id]


def _block_around(node: Node | None, syntax: Syntax) -> Node | None:
    while node is not None and node.type not in syntax.blocks:
        node = node.parent
    return node


def _in_other_branch(block: Node, position: int, syntax: Syntax) -> bool:
    """Whether a later position is in another branch of the choice that holds a block."""
    parent = block.parent
    if parent is not None and parent.type not in syntax.choices | syntax.blocks:
        parent = parent.parent  # The block may be wrapped in a clause.
    return parent is not None and parent.type in syntax.choices and position < parent.end_byte
