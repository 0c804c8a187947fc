"""What is in force at each place of a file: locals, `self`, and the lexical nesting."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from copy import copy
from typing import TYPE_CHECKING

from graphify.languages.ruby import keys
from graphify.languages.syntax import Builder, Entity
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node


class Frame:
    """A file, a class body, a method or a block."""

    def __init__(self, end: int) -> None:
        self.end = end
        #: The locals assigned so far. A block starts with those around it.
        self.locals: set[str] = set()
        #: The keys of the classes and modules around, innermost first.
        self.nesting: tuple[str, ...] = ()
        #: The class that `def` adds to, and whether it adds to the class itself.
        self.owner = keys.MAIN
        self.singleton = False
        #: What `self` may be, likeliest first.
        self.selves: tuple[Expr, ...] = ()
        #: The name of the method around, and the byte at which that starts.
        self.method = ""
        self.method_start = -1
        self.in_block = False
        #: A bare `module_function` has been seen.
        self.module_functions = False
        #: What a bare `private` or `protected` has said of the methods to come.
        self.visibility = ""

    @property
    def in_class_body(self) -> bool:
        return self.owner != keys.MAIN and not self.method

    def become(self, owner: str) -> None:
        """Make this the body of a class."""
        self.owner, self.selves, self.method = owner, (ex.own_class(owner),), ""
        self.singleton = self.module_functions = False
        self.visibility = ""


class Frames:
    def __init__(self, size: int) -> None:
        self._stack = [Frame(size + 1)]
        self._borders = [0]
        self._regions = [self._stack[0]]
        #: Ids of the nodes that an outer node's handler has dealt with.
        self.handled: set[int] = set()
        #: Ids of the bare words that are calls.
        self.calls: set[int] = set()
        #: Node id -> what to do on reaching it, in place of its usual handler.
        self.pending: dict[int, Callable[[Node], object]] = {}
        #: The starts of the methods that return from inside a block.
        self.escapes: set[int] = set()
        #: The methods so far, by key.
        self.methods: dict[str, Entity] = {}
        #: (start, end, visibility) of the last call such as `private def name`.
        self.restricted = (0, 0, "")

    def at(self, node: Node) -> Frame:
        """The frame that a node starts in."""
        position, stack = node.start_byte, self._stack
        while position >= stack[-1].end:
            self._borders.append(stack.pop().end)
            self._regions.append(stack[-1])
        return self._regions[bisect_right(self._borders, position) - 1]

    def enter(self, node: Node, *, block: bool = False) -> Frame:
        """Start a frame. Only a block sees the locals around it."""
        outer = self.at(node)
        frame = copy(outer)
        frame.end, frame.in_block = node.end_byte, block
        frame.locals = set(outer.locals) if block else set()
        self._stack.append(frame)
        self._borders.append(node.start_byte)
        self._regions.append(frame)
        return frame


def frames(b: Builder) -> Frames:
    found: Frames = b.memory["frames"]
    return found
