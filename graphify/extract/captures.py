"""The one vocabulary of captures that every language's queries use.

A pattern has one *role*, on the node that it is about, and any number of *parts*.

    role                    parts                       meaning
    @def.KIND               @name @body @type @value    a definition, of a kind in `model.kinds`;
                            @inner @owner               see `Builder.define`
    @lambda                 @body @type @value          a function without a name
    @scope                                              a block with locals of its own
    @bind                   @name @type @value @each    a declaration; `@each` is looped over
    @assign                 @name @value                an assignment to a name or a member
    @param[.optional|.rest] @name @type                 a parameter
    @typeparam              @name @type                 a type parameter and its bound
    @base.RELATION                                      a supertype
    @return                 @value                      a function's result
    @call[.CONTEXT]         @callee @args               a call; give `@args` if overloads need them
                            @receiver @name             instead of `@callee`, where no node is one
    @new                    @type @args                 an instantiation
    @ref[.CONTEXT]                                      a name or member used as a value, or with
                                                        the context `write`, assigned to
    @typeref                                            a type's name
    @skip                                               not what a more general pattern says
    @do.HANDLER             any                         calls `Syntax.do_HANDLER(b, node, captures)`

`@name` may be a destructuring pattern, and `@bind` may have several. Of two `@def`, `@lambda` or
use patterns that match one node, the earlier in the file wins.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from graphify.extract.conversion import FileBuilder
from graphify.languages.syntax import Captures, Lazy, Syntax, called, element_of, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

Handler = Callable[[FileBuilder, "Node", Captures], None]

_ARITIES = {"": "", "optional": "?", "rest": "*"}


def _part(captures: Captures, name: str) -> Node | None:
    nodes = captures.get(name)
    return nodes[0] if nodes else None


def _define(kind: str, b: FileBuilder, node: Node, captures: Captures) -> None:
    if node.id in b.entities:
        return
    name, owner = _part(captures, "name"), _part(captures, "owner")
    if name is not None:
        b.skip(name)
    entity = b.define(
        node,
        kind,
        b.text(name) if name is not None else "",
        body=_part(captures, "body"),
        inner=_part(captures, "inner"),
        type=_part(captures, "type"),
        value=_part(captures, "value"),
        owner=b.text(owner) if owner is not None else "",
        in_graph=kind != "extension",
        line=b.line(name) if name is not None else 0,
    )
    b.syntax.describe(b, entity, node)


def _lambda(_: str, b: FileBuilder, node: Node, captures: Captures) -> None:
    if node.id not in b.entities:
        b.anonymous(node, *(_part(captures, part) for part in ("body", "type", "value")))


def _scope(_: str, b: FileBuilder, node: Node, captures: Captures) -> None:
    b.block(node)


def _bind(role: str, b: FileBuilder, node: Node, captures: Captures) -> None:
    if node.id in b.entities:
        return
    type, each = _part(captures, "type"), _part(captures, "each")
    value: Lazy = _part(captures, "value")
    kind, start = "", 0
    if each is not None:
        value, kind, start = partial(element_of, b, each), "hidden", each.end_byte
    for pattern in captures.get("name", ()):
        whole = pattern.type in b.syntax.identifiers or type is None
        for target, part in b.syntax.unpack(b, pattern, value if whole else partial(b.type, type)):
            own_type = type if target == pattern else None
            if target.type not in b.syntax.identifiers:
                b.store(target, type=own_type, value=part)
            elif role == "assign":
                b.assign(b.text(target), node, part)
            else:
                b.skip(target)
                b.bind(b.text(target), node, type=own_type, value=part, kind=kind, start=start)


def _parameter(arity: str, b: FileBuilder, node: Node, captures: Captures) -> None:
    name, type = _part(captures, "name"), _part(captures, "type")
    if name is not None and name.type in b.syntax.identifiers:
        b.skip(name)
        b.parameter(b.text(name), node, type=type, arity=_ARITIES[arity])
        return
    position = b.add_parameter("", type, _ARITIES[arity])
    if name is not None:
        whole = partial(b.type, type) if type is not None else b.expected_parameter(position)
        for target, part in b.syntax.unpack(b, name, whole):
            b.skip(target)
            b.bind(b.text(target), node, value=part)


def _type_parameter(_: str, b: FileBuilder, node: Node, captures: Captures) -> None:
    name = captures["name"][0]
    b.skip(name)
    b.type_parameter(b.text(name), _part(captures, "type"))


def _base(relation: str, b: FileBuilder, node: Node, captures: Captures) -> None:
    b.base(relation, node)


def _return(_: str, b: FileBuilder, node: Node, captures: Captures) -> None:
    b.returns(_part(captures, "value"))


def _skip(_: str, b: FileBuilder, node: Node, captures: Captures) -> None:
    b.skip(node)


def _call(context: str, b: FileBuilder, node: Node, captures: Captures) -> None:
    args = captures["args"][0] if "args" in captures else None
    if "callee" in captures:
        named = captures["callee"][0]
        target = partial(_call_of, b, named, args)
    else:
        named = captures["name"][0]
        callee = partial(_callee, b, _part(captures, "receiver"), named)
        target = partial(_called, b, b.value, callee, args)
    b.call(node, named, target, context or "call")


def _call_of(b: FileBuilder, callee: Node, args: Node | None) -> Expr:
    return (ex.CALL, called(b, callee), None if args is None else b.values(operands(args)), ())


def _callee(b: FileBuilder, receiver: Node | None, name: Node) -> Expr:
    text = b.text(name)
    return b.free(text) if receiver is None else ex.member(b.value(receiver), text)


def _new(_: str, b: FileBuilder, node: Node, captures: Captures) -> None:
    if node.id not in b.skipped:
        type = captures["type"][0]
        b.skip(node)
        b.annotations.append((type.start_byte, type.end_byte, "base"))
        b.use("instantiates", partial(_called, b, b.type, type, _part(captures, "args")), type)


def _called(
    b: FileBuilder, convert: Callable[[Lazy], Expr], callee: Lazy, args: Node | None
) -> Expr:
    return (ex.CALL, convert(callee), None if args is None else b.values(operands(args)), ())


# In the order in which they are applied to one node. References come last, and apart.
_ROLES: dict[str, Callable[[str, FileBuilder, Node, Captures], None]] = {
    "skip": _skip,
    "def": _define,
    "lambda": _lambda,
    "scope": _scope,
    "typeparam": _type_parameter,
    "param": _parameter,
    "bind": _bind,
    "assign": _bind,
    "base": _base,
    "return": _return,
    "new": _new,
    "call": _call,
}
_RANKS = {role: rank for rank, role in enumerate(["do", *_ROLES, "typeref", "ref"])}


class Vocabulary:
    """Applies a query's matches to a builder."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        #: Pattern index -> its role's capture, its rank, and its handler or a reference's context.
        self._patterns: dict[int, tuple[str, int, Any]] = {}

    def apply(self, b: FileBuilder, matches: Sequence[tuple[int, Captures]]) -> None:
        patterns = self._patterns
        events: list[tuple[int, int, int, int, Handler, Node, Captures]] = []
        # Most matches are references. They declare nothing, so they need not be put in order.
        mentions: dict[tuple[int, str], list[Node]] = {}
        lists: dict[int, list[Node]] = {}
        for index, captures in matches:
            if index in lists and captures:
                lists[index] += captures[patterns[index][0]]
            elif captures:  # A match whose predicate failed has none.
                capture, rank, action = patterns.get(index) or self._learn(index, captures)
                node = captures[capture][0]
                if isinstance(action, str):
                    lists[index] = mentions[rank, action] = [node]
                else:
                    start, end = node.byte_range
                    events.append((start, -end, rank, len(events), action, node, captures))
        events.sort()
        for start, _, _, _, action, node, captures in events:
            if start >= b.scope.end:
                b.leave(start)
            action(b, node, captures)
        b.leave(len(b.source))
        b.mentions = [(context, nodes) for (_, context), nodes in sorted(mentions.items())]
        b.settle_assignments()

    def _learn(self, index: int, captures: Captures) -> tuple[str, int, Any]:
        capture = next(name for name in captures if name.partition(".")[0] in _RANKS)
        role, _, detail = capture.partition(".")
        action: Handler | str
        if role == "do":
            action = getattr(self._syntax, f"do_{detail}")
        elif role in _ROLES:
            action = partial(_ROLES[role], role if _ROLES[role] is _bind else detail)
        else:
            action = "type" if role == "typeref" else detail
        self._patterns[index] = (capture, _RANKS[role] * 10_000 + index, action)
        return self._patterns[index]
