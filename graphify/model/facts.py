"""The facts extracted from one blob. They depend neither on its path nor on any other file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from graphify.model.expressions import Expr

#: (space, name). A space is a file's path, or starts with a colon, which no path does.
Key = tuple[str, str]
#: What other files may learn about a file: declaration key -> its `Declaration`s. It holds no
#: position, so that moving code relinks nobody else.
Interface = dict[str, tuple["Declaration", ...]]

#: The key space that says which paths exist.
FILES = ":file"
#: The space of the code's symbols by bare name. Only files that are not code can see into it.
SYMBOLS = ":symbol"
#: The start of the spaces whose rows come of linking, as a route's URL does, and not of one blob.
DERIVED = ":derived:"
#: (INCLUDED, path) has no row. It counts as changed if what the file includes, at any depth, does.
INCLUDED = ":included"

#: The cause of the `problem` of a project's own framework rules that could not be loaded.
MALFORMED_RULES = "malformed rules"

#: The language of the guest that holds what a template uses, and the note that names its engine.
TEMPLATE = "template"

BY_POSITION, BY_KEYWORD = "position", "keyword"


class View(Protocol):
    """All that linking may read of the rest of the project."""

    def get(self, key: Key) -> Any:
        """Return the row for a key.

        - `(path, name)`: that entry of the file's `Interface`, or None.
        - `(FILES, path)`: the file's language, "" if it has none, None if there is no such file.
        - `(SYMBOLS, name)`: a `Named`, as a plain tuple, for each node of code with that name.
        - `(":space", name)`: the distinct values that files published there, as a sorted tuple.
        """


class Parameter(NamedTuple):
    name: str
    type: Expr = None
    #: "" if required, "?" if optional, "*" if it takes all remaining arguments, and "**" if it
    #: takes all keywords that no other parameter does.
    arity: str = ""
    #: `BY_POSITION` or `BY_KEYWORD` for a positional-only or keyword-only parameter.
    passed: str = ""


class Declaration(NamedTuple):
    """One declaration of a name. Overloads and reassignments are several under one key."""

    #: One of `model.kinds`, `import` for a name that only stands for another, or `note`.
    kind: str
    #: The qualified name of its node, or "" if it has none, as an import.
    node: str = ""
    #: The key of the declaration that it is a member of.
    owner: str = ""
    #: A variable's declared type, a function's result, an alias's meaning, a typevar's bound.
    type: Expr = None
    #: What is assigned, returned or imported. A `note` holds any plain value.
    value: Any = None
    #: Without the receiver.
    parameters: tuple[Parameter, ...] = ()
    type_parameters: tuple[Expr, ...] = ()
    #: (relation, type) for each supertype, in the order written. An extension function has the
    #: type that it extends here.
    bases: tuple[tuple[str, Expr], ...] = ()
    #: Words such as `static`, `abstract` (a subtype must implement it), `override`, and `const`
    #: (its value is kept, even if it has a type).
    flags: tuple[str, ...] = ()
    #: "" if anyone may use it. Otherwise the language's word, such as `private` or `protected`.
    visibility: str = ""
    #: Its decorators, annotations or attributes: each a name, or a call with its arguments.
    decorators: tuple[Expr, ...] = ()

    def takes(self, count: int) -> bool:
        """Whether it can be called with that many arguments."""
        arities = [parameter.arity for parameter in self.parameters]
        is_open = "*" in arities or "**" in arities
        return arities.count("") <= count and (is_open or count <= len(arities))


class Definition(NamedTuple):
    """A node of the graph, with its place in the file."""

    qualified: str
    name: str
    kind: str
    #: The qualified name of the node that contains it; "" is the file.
    owner: str
    line: int
    end_line: int
    #: The text before the body, on one line.
    signature: str = ""
    #: A checksum of its text, without its name, white space and nested definitions.
    digest: int = 0
    #: Its key in the file's `Interface`, if that is not its qualified name.
    key: str = ""


class Reference(NamedTuple):
    """All uses of one expression, in one way, by one node."""

    #: A node's qualified name in this file ("" is the file), or an expression for one elsewhere.
    source: str | Expr
    relation: str
    target: Expr
    context: str
    lines: tuple[int, ...]
    #: How many more lines a call's arguments, and its block, take.
    extent: int = 0


class Guest(NamedTuple):
    """Embedded code in another language, such as a page's script. No other file can import it."""

    language: str
    interface: Interface
    definitions: tuple[Definition, ...]
    references: tuple[Reference, ...]


class Facts(NamedTuple):
    interface: Interface
    #: The first is the file's own, with an empty name.
    definitions: tuple[Definition, ...] = ()
    references: tuple[Reference, ...] = ()
    #: `parsed`, `partial` (some of it could not be read) or `skipped`.
    status: str = "parsed"
    #: Why it is partial or skipped: a short cause, then optionally ": " and a detail.
    problem: str = ""
    guests: tuple[Guest, ...] = ()


class Named(NamedTuple):
    """A symbol, as it is found by its bare name."""

    path: str
    key: str
    node: str
    kind: str


def named(path: str, interface: Interface) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield a file's part of the space `SYMBOLS`: a bare name and a `Named` for each node."""
    seen = {""}
    for key in sorted(interface):
        for declaration in interface[key]:
            if (node := declaration.node) not in seen and declaration.kind != "field":
                seen.add(node)
                name = node.rpartition(".")[2].partition("~")[0]
                yield name, (path, key, node, declaration.kind)


def passed_on(key: Key) -> Key:
    """Return what a file records as read if its own `INCLUDED` key depends on this one."""
    return f"{INCLUDED} {key[0]}", key[1]


def skipped(problem: str) -> Facts:
    """Return the facts of a file that was not read."""
    return Facts({}, status="skipped", problem=problem)
