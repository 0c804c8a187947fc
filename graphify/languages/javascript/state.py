"""What is remembered of the file being read, and the tags that its expressions may carry."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from graphify.languages.syntax import Builder, Entity, Lazy, first, operands
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: (FROM, name, specifier): one export of a module.
FROM = "from"
#: (REQUIRED, specifier): what `require` gives, which is the module or what it put in its place.
REQUIRED = "required"
#: (IN_TEMPLATE, name): a free name in a component's template or an event handler.
IN_TEMPLATE = "in template"
#: (COMPONENT, name): the name of an element.
COMPONENT = "component"
#: The note of the addresses in a page's `<script src>`.
LOADED = "loaded"

#: The key under which a file's exports are declared.
EXPORTS = "#exports"
#: The export that `module.exports = x` and `export = x` make.
WHOLE = "="
#: The member that stands for a call signature.
CALL_SIGNATURE = "()"
#: The key of `declare global`.
GLOBAL = "#global"

# Flags of declarations.
#: A member with `?`.
OPTIONAL = "optional"
#: A function or an object that an annotation or a cast gives another type.
RETYPED = "retyped"
#: A type with an index signature, which allows any member.
INDEXED = "indexed"
#: A type with a base such as `Partial<T>` or `Omit<T, K>`, which is taken for `T` itself.
LOOSE_BASE = "loose base"
#: The note of the interfaces that a file adds members to, in `declare module` or `declare global`.
AUGMENTS = "augments"

FUNCTIONS = frozenset({"function_expression", "generator_function", "arrow_function"})
#: Values that only pass on something that is declared elsewhere.
NAMING = frozenset({"identifier", "member_expression", "assignment_expression"})
WRAPPERS = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
)


class Owner(NamedTuple):
    """What a function that is written elsewhere is a member of."""

    #: Its name in the ids of its members; "" for the module.
    name: str
    key: str
    this: Lazy
    static: bool = False


class State:
    def __init__(self, source: bytes) -> None:
        self.source = source
        #: Ids of the syntax nodes that a handler further out has dealt with.
        self.done: set[int] = set()
        #: What `this` is in each class, and in each function that is no arrow.
        self.this: dict[Entity, Lazy] = {}
        #: The functions, classes and objects that have a name, latest of each.
        self.named: dict[str, Entity] = {}
        #: The id of a pair or a method in an object literal -> what it is a member of.
        self.owners: dict[int, Owner] = {}
        #: Ids of the pairs in the object literals that are declared as objects.
        self.pairs: set[int] = set()
        #: The key of each declared field -> whether its type is declared too.
        self.fields: dict[str, bool] = {}
        #: The id of a class or a method -> the decorators that stand before its node.
        self.decorators: dict[int, list[Node]] = {}
        #: Ids of the declarators of `var`, which no block confines.
        self.var_declarators: set[int] = set()
        #: The names that are given methods by assignment; None until asked for.
        self.extended: set[bytes] | None = None
        #: The latest JSDoc comment, and where the code after it starts.
        self.comment = ("", -1)
        #: The byte offset of a parenthesis -> the JSDoc type that it casts to.
        self.casts: dict[int, str] = {}
        #: None until asked for.
        self.has_decorated_class: bool | None = None
        self.is_module = False
        self.is_typescript = False


def state(b: Builder) -> State:
    found: State = b.memory["state"]
    return found


def this(b: Builder) -> Expr:
    known = state(b).this
    for entity in b.enclosing():
        if entity in known:
            return b.value(known[entity])
    return None


def bare(node: Node) -> Node:
    """An expression without the parentheses and casts around it."""
    while node.type in WRAPPERS and (inner := first(node)):
        node = inner
    return node


def string(b: Builder, node: Node | None) -> str | None:
    """The text of a string literal without substitutions."""
    if node is None or node.type not in ("string", "template_string"):
        return None
    text = b.text(node)[1:-1]
    return None if "${" in text else text


def property_name(b: Builder, node: Node | None) -> str:
    """A member's name. A dot would split a key, so `[Symbol.iterator]` is `[iterator]`."""
    if node is None:
        return ""
    text = b.text(node)
    if node.type == "computed_property_name":
        return "".join(text.replace("Symbol.", "").replace(".", "_").split())[:80]
    return text[1:-1].replace(".", "_") if node.type == "string" else text


def required(b: Builder, node: Node) -> str | None:
    """The specifier, if a node is `require("...")`."""
    if node.type != "call_expression" or not state(b).source.startswith(
        b"require(", node.start_byte
    ):
        return None
    callee, *_, arguments = operands(node)
    return string(b, first(arguments)) if callee.type == "identifier" else None
