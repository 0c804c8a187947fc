"""A language's side of extraction, and the builder that it is given to work with.

`queries.scm` marks syntax with the captures listed in `extract.captures`. A `Syntax` turns the
nodes that those captures point at into expressions, and handles whatever the captures cannot say.

Extraction has two phases. In the first, captures and `do_*` handlers declare scopes and names, in
source order. In the second, with every name known, values are worked out. So a handler never calls
`value` or `type` itself: it passes a `Lazy`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeAlias, cast

from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: A syntax node, a finished expression, or a function that the second phase will call.
Lazy: TypeAlias = "Node | Expr | Callable[[], Expr]"
Converter: TypeAlias = "Callable[[Builder, Node], Expr]"
#: A match's captures, by name.
Captures: TypeAlias = "Mapping[str, Sequence[Node]]"
Parse: TypeAlias = "Callable[[bytes], Node]"
#: A regular expression and its replacement, as `re.sub` takes them.
Repair: TypeAlias = "tuple[bytes, bytes | Callable[[re.Match[bytes]], bytes]]"


class Span:
    """A stretch of source that stands in for a syntax node, for a language that has no grammar."""

    named_children = ()

    def __init__(self, start: int, end: int, type: str = "") -> None:
        self.start_byte = start
        self.end_byte = end
        self.type = type
        #: The block around an assignment, if that may not run.
        self.parent: Span | None = None

    @property
    def node(self) -> Node:
        """Itself, as the builder takes it: for its place, never as a `Lazy`."""
        return cast("Node", self)

    @property
    def byte_range(self) -> tuple[int, int]:
        return self.start_byte, self.end_byte

    @property
    def id(self) -> int:
        return hash(self.byte_range)

    def descendant_for_byte_range(self, start: int, end: int) -> None:
        return None


class Entity(Protocol):
    """A declaration while it is being built. A `Syntax` may change all but its key and name."""

    key: str
    name: str
    kind: str
    flags: list[str]
    #: As in `Declaration`. `Builder.decorate` adds to the decorators.
    visibility: str
    decorators: list[Lazy]
    #: The declared type, or for a function that of its result.
    type: Lazy
    #: (relation, type) of its supertypes. Unlike `Builder.base`, adding one here makes no edge.
    bases: list[tuple[str, Lazy]]


class Builder(Protocol):
    """Collects one file's facts."""

    #: For a `Syntax` to remember things about the current file; it has no state of its own.
    memory: dict[str, Any]

    # Where we are.

    @property
    def level(self) -> str:
        """The innermost scope: `file`, `container`, `function`, `lambda` or `block`."""

    @property
    def container(self) -> Entity | None:
        """The innermost class, interface, namespace or the like."""

    @property
    def routine(self) -> Entity | None:
        """The innermost function, named or not, within that container."""

    def enclosing(self) -> Iterable[Entity]:
        """All definitions and anonymous functions around this place, innermost first."""

    def text(self, node: Node) -> str: ...

    # First phase.

    def define(
        self,
        node: Node,
        kind: str,
        name: str,
        *,
        body: Node | None = None,
        inner: Node | None = None,
        type: Lazy = None,
        value: Lazy = None,
        owner: str = "",
        key: str = "",
        in_graph: bool = True,
        line: int = 0,
        end: int = 0,
        static: bool = False,
    ) -> Entity:
        """Declare a function, class or the like, and enter its scope up to the node's end.

        `inner` is a nested node that is the same definition. `owner` is the key of the type that an
        out-of-line member belongs to. An empty name makes an anonymous container. One that is not
        `in_graph` has no node and stays out of its members' ids. `end` overrides where the scope
        ends, as a byte offset. With a `key`, it is declared under that and named in no scope.
        A `static` member is kept apart from an instance member of the same name. A `static`
        container holds the static members of the class whose name it shares.
        """

    def anonymous(self, node: Node, body: Node | None, type: Lazy, value: Lazy) -> None:
        """Enter a function without a name, as `@lambda` does."""

    def block(self, node: Node, end: int = 0) -> None:
        """Enter a block with locals of its own, as `@scope` does. It may `end` before the node."""

    def close(self) -> None:
        """Leave the innermost scope. Only `Syntax.walk` has to: captures go by position."""

    def bind(
        self,
        name: str,
        node: Node,
        *,
        type: Lazy = None,
        value: Lazy = None,
        kind: str = "",
        hoisted: bool = False,
    ) -> Entity | None:
        """Declare a variable, in force from the node's end: a node, a field or a local, by level.

        Returns its declaration, which a local has not.

        The kind `hidden` keeps a file's variable out of the graph; `type` and `typevar` make one an
        alias or a type parameter. A `hoisted` one outlives the blocks around it.
        """

    def assign(self, name: str, node: Node, value: Lazy) -> None:
        """Give a new value to a variable that this or an outer scope declares."""

    def share(self, name: str) -> None:
        """Make `bind` in this scope assign to an outer variable, as `global` does."""

    def alias(self, name: str, target: Lazy, *, owner: str | None = None) -> None:
        """Declare a name that stands for something else, as an import does.

        With `owner`, it goes under that key, which need not exist, and into no scope.
        """

    def field(
        self,
        name: str,
        node: Node | None = None,
        *,
        type: Lazy = None,
        value: Lazy = None,
        owner: str = "",
    ) -> Entity | None:
        """Declare a field of the innermost container, or of that with the key `owner`.

        Only one with the `node` that declares it can be asked about.
        """

    def store(self, target: Node, *, type: Lazy = None, value: Lazy = None) -> None:
        """Record an assignment to a member, which declares a field if it is the receiver's."""

    def parameter(
        self,
        name: str,
        node: Node,
        *,
        type: Lazy = None,
        value: Lazy = None,
        arity: str = "",
        passed: str = "",
    ) -> None:
        """Add a parameter to the innermost function. `value` stands in for a missing type.

        With the arity `*`, `type` is that of one argument, and the name holds a `list` of them.
        `arity` and `passed` are those of `Parameter`.
        """

    def type_parameter(self, name: str, bound: Lazy = None) -> None: ...

    def base(self, relation: str, node: Node, type: Lazy = None) -> None:
        """Add a supertype, written at `node`, to the innermost container."""

    def returns(self, value: Lazy) -> None: ...

    def narrow(self, text: str, type: Lazy, start: int, end: int) -> None:
        """Say that a variable or member has a narrower type between two byte offsets."""

    def use(
        self,
        relation: str,
        target: Lazy,
        node: Node,
        context: str = "",
        *,
        source: Lazy = None,
        whole: Node | None = None,
    ) -> None:
        """Record a reference at a node, from the enclosing definition unless `source` is given.

        The target of `calls` and `instantiates` is a `call` expression. The context `write` says
        that the target is assigned to. `whole` is a call with its arguments and its block, which
        tells what lies within it. Works in either phase.
        """

    def call(self, node: Node, callee: Node, target: Lazy, context: str = "call") -> None:
        """Record a call once, on the line where its callee ends. The callee is no reference."""

    def decorate(self, entity: Entity | None, decorator: Lazy) -> None:
        """Give a declaration a decorator, annotation or attribute. This makes no reference."""

    def skip(self, node: Node) -> None:
        """Ignore this node's own captures: it has been dealt with."""

    def note(self, name: str, value: Any) -> None:
        """Keep a plain value for the rules, which read it with `notes`."""

    # Second phase.

    def value(self, lazy: Lazy) -> Expr: ...

    def type(self, lazy: Lazy) -> Expr: ...

    def values(self, nodes: Iterable[Node]) -> tuple[Expr, ...]:
        """Convert several nodes, comments aside."""

    def types(self, nodes: Iterable[Node]) -> tuple[Expr, ...]: ...

    def inside(self, block: Node, value: Lazy) -> Expr:
        """Convert a value that sees the locals of a `@scope`, such as a block's last expression."""

    def apart(self, value: Lazy) -> Expr:
        """Convert a value with a size limit of its own, however much has been converted before."""

    def once(self, convert: Converter, node: Node) -> Expr:
        """Convert a node, or give what the same converter made of it before. See `remembered`."""

    def name(self, node: Node) -> Expr:
        """An identifier's value: that of the local it names, or else a free name."""

    def chain(self, node: Node, plain: re.Pattern[str]) -> Expr:
        """The value of `a.b.c` from its text alone, which is quicker than going through its nodes.

        None unless all the text matches `plain`, and nothing more is known of any member.
        """

    def local(self, text: str, position: int) -> Expr:
        """The value of a local at a byte offset, or None if no local has that name."""

    def free(self, text: str) -> Expr:
        """A name to be found by the linker, whatever locals there are."""

    def type_name(self, text: str) -> Expr:
        """A name in a type, which local types and imports hide but local variables do not."""

    def narrowed(self, node: Node) -> Expr:
        """What `narrow` said of this member's text at this place, if anything."""

    def entity(self, node: Node) -> Expr:
        """The value of a function or class written as an expression."""


class Syntax:
    """The base of every language's syntax. The defaults suit a statically typed language."""

    #: Node type -> its value. Any other node is unknown.
    values: ClassVar[Mapping[str, Converter]] = {}
    #: Node type -> an instance of the type that it spells.
    types: ClassVar[Mapping[str, Converter]] = {}

    #: What `repair` applies, in order.
    repairs: Sequence[Repair] = ()

    #: Node types that are a variable's name.
    identifiers: frozenset[str] = frozenset({"identifier"})
    #: Node types whose statements may not run. An assignment in one is certain only there.
    blocks: frozenset[str] = frozenset({"block"})
    #: Node types of which only one block runs.
    choices: frozenset[str] = frozenset({"if_statement"})
    #: Statements after which a block does not go on.
    exits: frozenset[str] = frozenset({"return_statement", "throw_statement"})
    #: Node types of argument lists.
    argument_lists: frozenset[str] = frozenset({"argument_list", "arguments"})

    #: A local hides outer names in its whole scope, not only after its declaration.
    hoists = False
    #: What shows that a file may list all of a table's columns in one call.
    table_signs: tuple[bytes, ...] = ()
    #: Names of types, and the name for an unused value, that are no references.
    built_in_types: frozenset[str] = frozenset()
    blank = ""
    #: A method sees its class's members by their bare names.
    members_in_scope = True
    #: So does code that stands directly in the class's body.
    members_in_body = True
    #: A name that no local binds may be the member of a receiver that only `values` knows.
    implicit_receivers = False
    #: A parameter's default value may use the parameters before it.
    sees_earlier_parameters = True
    #: Assigning to an undeclared name declares it.
    assignment_declares = False
    #: Assigning to a member of the receiver declares a field.
    assignment_declares_fields = False
    #: An assigned value is a better type than the variable's declared one.
    assignment_narrows = False
    #: A definition may be written as several clauses in a row, and spans them all.
    clauses = False
    #: Without queries, `walk` reads the tree.
    has_queries = True
    #: False if `scan` reads the text itself.
    has_grammar = True
    #: Its folder has an `outline` module, by which `extract.reuse` finds unchanged functions.
    has_outline = False
    #: The names that make a method a constructor.
    constructors: frozenset[str] = frozenset()

    def encoding(self, source: bytes) -> str | None:
        """The encoding that a file declares for itself, if the language has a way to."""
        return None

    def dialect(self, language: str, source: bytes) -> str:
        """The language that a file is in, where several share an extension.

        One of the same folder is read with its own grammar; a name that is not in the registry
        has the file skipped.
        """
        return language

    def prepare(self, source: bytes) -> bytes:
        """Rewrite UTF-8 source that the grammar would misread, keeping every line in place."""
        return source

    def repair(self, source: bytes, parse: Parse) -> bytes:
        """Rewrite valid code that the grammar has rejected, keeping every line in place.

        Only a file whose tree has an error comes here, so other files pay nothing.
        """
        for pattern, replacement in self.repairs:
            source = re.sub(pattern, replacement, source)
        return source

    def begin(self, b: Builder, source: bytes) -> None:
        """Set up `b.memory` for a file, before any capture is applied."""

    def walk(self, b: Builder, root: Node) -> None:
        """Read the tree of a language that has no queries; see `languages.shared.walker`."""

    def scan(self, b: Builder, source: bytes) -> int | None:
        """Read a language that has no grammar. Returns the offset of the first error, if any."""
        return None

    def describe(self, b: Builder, entity: Entity, node: Node) -> None:
        """Adjust a definition that a `@def` capture made; `b` is already inside it."""

    def unpack(self, b: Builder, target: Node, value: Lazy) -> Iterable[tuple[Node, Lazy]]:
        """Split a destructuring pattern into its names or members, each with its value."""
        return ((target, value),)

    def expected(self, b: Builder, function: Node) -> Expr:
        """The type that its surroundings expect of an anonymous function."""
        arguments = function.parent
        if arguments is None or arguments.type not in self.argument_lists:
            return None
        position = operands(arguments).index(function)
        call = b.value(arguments.parent)
        return ex.argument(call, position) if call and call[0] == ex.CALL else None


def operands(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def first(node: Node | None) -> Node | None:
    """A node's first named child that is no comment."""
    child = node.named_child(0) if node and node.named_child_count else None
    while child and child.is_extra:
        child = child.next_named_sibling
    return child


def named_child(node: Node | None, *types: str) -> Node | None:
    """A node's first named child of one of these types."""
    return next((c for c in node.named_children if c.type in types), None) if node else None


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def operator_of(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def line_breaks(found: re.Match[bytes]) -> bytes:
    """The replacement that removes a match and keeps the lines after it in place."""
    return b"\n" * found[0].count(b"\n")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def element_of(b: Builder, collection: Lazy) -> Expr:
    """What a loop over a collection yields."""
    return ex.element(b.value(collection))


def item_of(b: Builder, whole: Lazy, position: int) -> Expr:
    """What unpacking gives at a position."""
    return ex.indexed(b.value(whole), position)


def called(b: Builder, callee: Node | None) -> Expr:
    """A callee's value. A bare instance would be taken for a `new`, and lose the name called."""
    value = b.value(callee)
    if value and callee and value[0] in (ex.INSTANCE, ex.LITERAL, ex.JOINED):
        return ex.otherwise(ex.local("" if callee.child_count > 2 else b.text(callee)), value)
    return value


def remembered(convert: Converter) -> Converter:
    """For calls, which are converted as references and again in each value that holds them."""
    return lambda b, node: b.once(convert, node)


def constant(expression: Expr) -> Converter:
    """A converter for nodes that all have one value, such as string literals."""
    return lambda b, node: expression


def inner_value(b: Builder, node: Node) -> Expr:
    """The converter for parentheses and other wrappers that change nothing."""
    return b.value(first(node))


def inner_type(b: Builder, node: Node) -> Expr:
    return b.type(first(node))


def type_field(b: Builder, node: Node) -> Expr:
    """The converter for nodes that state their type in a field, such as casts."""
    return b.type(node.child_by_field_name("type"))


def name_value(b: Builder, node: Node) -> Expr:
    return b.name(node)


def entity_value(b: Builder, node: Node) -> Expr:
    return b.entity(node)


def named_type(b: Builder, node: Node) -> Expr:
    return ex.instance(b.type_name(b.text(node)))
