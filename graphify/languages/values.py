"""What expressions evaluate to while linking."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from graphify.model import kinds
from graphify.model.facts import Declaration
from graphify.model.graph import EXTRACTED

# What a name is wanted as. A language may declare a type, a function and a field of one name.
AS_VALUE, AS_CALLEE, AS_TYPE = range(3)

# How a value relates to its symbol.
STATIC = 0  # It is the symbol: the class, the function, the module, the variable.
OWN_CLASS = 1  # It is the receiver's class, which may be a subclass.
INSTANCE = 2  # It is an instance of the symbol.
SELF = 3  # It is the receiver, which may be an instance of a subclass.
SUPER = 4  # It is the receiver, seen from above the symbol.
OPAQUE = 5  # It is a member of something outside the project; what it holds or gives is unknown.


class Symbol:
    """Something that has been declared. A linker makes one object for each, so `is` compares them.

    Beside the kinds of `model.kinds` there are `file`, `package` (a namespace that files share:
    `path` is a space, `key` its name), `external` (`path` is `<ecosystem>/<name>`, or "" for the
    language's own names), `record`, and `unknown` for a supertype that was not found.
    """

    __slots__ = ("declarations", "key", "kind", "outside", "path")

    def __init__(
        self,
        kind: str,
        path: str,
        key: str,
        declarations: tuple[Declaration, ...] = (),
        outside: bool = False,
    ) -> None:
        self.kind = kind
        self.path = path
        self.key = key
        self.declarations = declarations
        #: True for `external` symbols and those of a `library.txt`.
        self.outside = outside

    @property
    def name(self) -> str:
        return self.key.rpartition(".")[2]

    @property
    def id(self) -> str:
        """Its id in the graph, or "" if it has no node."""
        qualified = self.declarations[0].node if self.declarations else ""
        return f"{self.path}::{qualified}" if qualified else ""

    def flagged(self, flag: str) -> bool:
        return any(flag in declaration.flags for declaration in self.declarations)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.path}::{self.key}>"


class Value(NamedTuple):
    symbol: Symbol
    mode: int = STATIC
    #: An instance's type arguments.
    arguments: tuple[Values, ...] = ()
    #: How sure we are, on the scale of `model.graph`.
    score: int = EXTRACTED
    #: For a member: what it was looked up on, and the ancestor that declares it.
    receiver: Value | None = None
    through: Value | None = None


#: The alternatives that an expression may be. Empty means unknown.
Values = tuple[Value, ...]


def suits(receiver: Value, member: Value) -> bool:
    """False for a static function of an instance, and for an instance's function of a class."""
    symbol = member.symbol
    on_class = receiver.mode in (STATIC, OWN_CLASS)
    return symbol.kind not in kinds.ROUTINES or symbol.flagged("static") == on_class


def missing(reason: str) -> Values:
    """For `Rules.foreign`: the name should be in the project, so keep it as unresolved."""
    return (Value(Symbol("missing", "", reason)),)


def capped(values: Values, score: int) -> Values:
    """The same values, no surer than `score`."""
    if score == EXTRACTED:
        return values
    return tuple(
        [v if v.score <= score else Value(v[0], v[1], v[2], score, v[4], v[5]) for v in values]
    )


def alternatives(options: Iterable[Values], score: int) -> Values:
    """Join options. If they disagree, or one is unknown, none is surer than `score`."""
    found: dict[tuple[Symbol, int], Value] = {}
    doubt = False
    for values in options:
        doubt = doubt or not values
        for value in values:
            identity = (value.symbol, value.mode)
            known = found.setdefault(identity, value)
            if known is not value and not any(known.arguments) and any(value.arguments):
                found[identity] = value  # `[]` on one branch says less than `list[Foo]` on another.
    joined = tuple(found.values())
    return capped(joined, score) if doubt or len(joined) > 1 else joined
