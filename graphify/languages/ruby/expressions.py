"""The values of Ruby's expressions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphify.languages.ruby import keys, literals
from graphify.languages.ruby.frames import Frame, frames
from graphify.languages.ruby.names import words
from graphify.languages.shared.constants import joined
from graphify.languages.syntax import Builder, Converter, Lazy, constant, field, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

CONSTANTS = ("constant", "scope_resolution")

_SAME_OBJECT = words("dup clone freeze tap itself")
_ITERATORS = words("""
    all? any? collect count detect each each_with_index each_with_object filter filter_map find
    flat_map group_by map max_by min_by none? partition reject reverse_each select sort_by sum
""")


def method_name(b: Builder, call: Node) -> str:
    name = field(call, "method")
    return b.text(name) if name is not None else "call"  # `handler.(event)`


def arguments_of(call: Node) -> list[Node]:
    return operands(field(call, "arguments"))


def passed(b: Builder, call: Node) -> tuple[Expr, ...]:
    return literals.items(b, arguments_of(call))


def segments(b: Builder, node: Node | None) -> tuple[str, ...]:
    """The names in `A::B`, after a "" for `::A::B`. None at all if it is not such a path."""
    names: list[str] = []
    while node is not None and node.type == "scope_resolution":
        names.append(b.text(field(node, "name") or node))
        node = field(node, "scope")
    if not names and node is None:
        return ()
    if node is not None and node.type != "constant":
        return ()
    return (b.text(node) if node is not None else "", *reversed(names))


def named(b: Builder, node: Node, nesting: tuple[str, ...], deriving: str = "") -> Expr:
    names = segments(b, node)
    return (keys.CONSTANT, names[-1], names, nesting, deriving) if names else None


def bare(frame: Frame, name: str) -> Expr:
    return (keys.BARE, name, *frame.selves)


def overridden(frame: Frame) -> Expr:
    return (keys.ABOVE, frame.method, frame.selves[0]) if frame.method and frame.selves else None


def method_of(b: Builder, call: Node, name: str) -> Expr:
    """The method of a name on whatever a call is sent to."""
    receiver = field(call, "receiver")
    if receiver is None or receiver.type == "self":
        return bare(frames(b).at(call), name)
    return ex.member(ex.without_value(b.value(receiver)), name)


def yielded(b: Builder, call: Node | None) -> Expr:
    """What a call hands to its block first."""
    if call is None or call.type != "call":
        return None
    name, receiver = method_name(b, call), field(call, "receiver")
    if name in ("tap", "then", "yield_self"):
        return b.value(receiver)
    return ex.element(b.value(receiver)) if name in _ITERATORS else None


def _constant(b: Builder, node: Node) -> Expr:
    if found := named(b, node, frames(b).at(node).nesting):
        return found
    return ex.member(b.value(field(node, "scope")), b.text(field(node, "name") or node))


def _word(b: Builder, node: Node) -> Expr:
    text = b.text(node)
    if node.id in frames(b).calls:
        return ex.call(bare(frames(b).at(node), text), ())
    return b.local(text, node.start_byte) or ex.local(text)


def _self(b: Builder, node: Node) -> Expr:
    selves = frames(b).at(node).selves
    return selves[0] if len(selves) == 1 else None


def _state(b: Builder, node: Node) -> Expr:
    selves = frames(b).at(node).selves
    return (keys.STATE, b.text(node), selves[-1] if selves else None)


def _super(b: Builder, node: Node) -> Expr:
    return ex.call(overridden(frames(b).at(node)))


def _call(b: Builder, node: Node) -> Expr:
    name, receiver = method_name(b, node), field(node, "receiver")
    if receiver is None:
        if name in ("raise", "fail"):
            return ex.NOTHING
        if name == "super":
            return _super(b, node)
    elif name == "new" and receiver.type in CONSTANTS:
        return ex.instance(b.value(receiver))
    elif name == "class":
        return ex.class_of(b.value(receiver))
    elif name in _SAME_OBJECT:
        return b.value(receiver)
    elif name in ("to_s", "inspect"):
        return ex.library("String")
    elif name in ("map", "collect") and (block := field(node, "block")):
        # A block's parameter is not in sight from here, but a constructor needs none.
        last = operands(field(block, "body"))[-1:]
        if last and last[0].type == "call" and method_name(b, last[0]) == "new":
            class_ = field(last[0], "receiver")
            if class_ is not None and class_.type in CONSTANTS:
                return ex.library("list", b.value(last[0]))
    return ex.call(method_of(b, node, name), passed(b, node))


def _statements(b: Builder, node: Node) -> Expr:
    """A body gives its last statement, or that of a `rescue`."""
    parts = [part for part in operands(node) if part.type != "ensure"]
    rescues = [part for part in parts if part.type == "rescue"]
    plain = [part for part in parts if part.type != "rescue"]
    return _either([_or_nil(b, part) for part in [*plain[-1:], *rescues]])


def _either(options: Sequence[Expr]) -> Expr:
    """`false`, like `nil`, says nothing of what the other options are."""
    if len(options) == 1:
        return options[0]
    return ex.either(each for each in options if ex.without_value(each) != ex.NOTHING)


def held(b: Builder, value: Lazy) -> Expr:
    """What a variable or a result holds, which `false` leaves open."""
    found = b.value(value)
    return ex.NOTHING if ex.without_value(found) == ex.NOTHING else found


def _or_nil(b: Builder, node: Node | None) -> Expr:
    return ex.NOTHING if node is None else b.value(node)


def _one_of(*fields: str) -> Converter:
    return lambda b, node: _either([_or_nil(b, field(node, name)) for name in fields])


def _case(b: Builder, node: Node) -> Expr:
    branches = [part for part in operands(node) if part.type in ("when", "in_clause", "else")]
    return _either(b.values(branches))


def _binary(b: Builder, node: Node) -> Expr:
    operator = field(node, "operator")
    kind = operator.type if operator is not None else ""
    if kind in ("||", "or", "||="):
        left, right = field(node, "left"), b.value(field(node, "right"))
        # `@memo ||= value` is defined by that value, among others.
        if kind == "||=" and left is not None and left.type == "instance_variable":
            return b.value(left)
        return _either([b.value(left), right])
    if kind == "+":
        sides = b.values(node.named_children)
        is_text = literals.STRING in map(ex.without_value, sides)
        return joined(sides, literals.STRING) if is_text else None
    return b.value(field(node, "right")) if kind in ("&&", "and") else None


def _subscript(b: Builder, node: Node) -> Expr:
    parts = operands(node)
    single = len(parts) == 2 and parts[1].type != "range" and parts[0].type not in CONSTANTS
    return ex.indexed(b.value(first(node))) if single else None


VALUES: dict[str, Converter] = {
    **literals.VALUES,
    **dict.fromkeys(CONSTANTS, _constant),
    **dict.fromkeys(("nil", "return"), constant(ex.NOTHING)),
    "lambda": constant(ex.OUTSIDE),
    **dict.fromkeys(
        ("body_statement", "begin", "then", "else", "parenthesized_statements"), _statements
    ),
    **dict.fromkeys(
        ("if", "unless", "elsif", "conditional"), _one_of("consequence", "alternative")
    ),
    **dict.fromkeys(
        ("if_modifier", "unless_modifier", "when", "in_clause", "rescue"), _one_of("body")
    ),
    **dict.fromkeys(("case", "case_match"), _case),
    **dict.fromkeys(("binary", "operator_assignment"), _binary),
    "rescue_modifier": _one_of("body", "handler"),
    "assignment": _one_of("right"),
    "identifier": _word,
    "self": _self,
    "instance_variable": _state,
    "super": _super,
    "call": _call,
    "element_reference": _subscript,
}
