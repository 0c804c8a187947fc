"""Dart's expressions and types.

The grammar gives both as runs of siblings. `a.b()` is `a`, `.b` and `()`, and its value is that of
the last; `p.Box<T>` is `p`, `Box` and `<T>`, and the first stands for the type.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.shared import trees
from graphify.languages.shared.trees import child, children, last, spelled
from graphify.languages.syntax import (
    Builder,
    Converter,
    called,
    constant,
    entity_value,
    first,
    name_value,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_SUFFIXES = ("selector", "cascade_section", "unconditional_assignable_selector")


def before(node: Node) -> Node | None:
    """What a selector is applied to."""
    found = node.prev_named_sibling
    if found is None and node.parent is not None and node.parent.type in _SUFFIXES:
        return before(node.parent)
    while found is not None and (found.is_extra or found.type == "cascade_section"):
        found = found.prev_named_sibling
    return found


def type_in(node: Node | None) -> Node | None:
    """The type that a declaration starts with."""
    return child(node, "function_type", "record_type", "type_identifier")


def types_in(node: Node | None) -> list[Node]:
    """The types in a list of them."""
    found = children(node, "function_type", "record_type", "type_identifier", "void_type")
    return [type for type in found if not is_qualified(type)]


def is_qualified(name: Node) -> bool:
    return name.prev_sibling is not None and name.prev_sibling.type == "."


def arguments(b: Builder, node: Node) -> tuple[Expr, ...]:
    return b.values(children(child(node, "arguments"), "argument"))


def construction(b: Builder, node: Node) -> Expr:
    head, *rest = children(node, "type_identifier", "identifier") or [node]
    callee = b.type_name(spelled(b, head))
    for name in rest:
        callee = ex.member(callee, spelled(b, name))
    return ex.call(callee, arguments(b, node), b.types(types_in(child(node, "type_arguments"))))


def _call(b: Builder, node: Node) -> Expr:
    types = b.types(types_in(child(node, "type_arguments")))
    callee = before(node)
    if callee is not None and b.text(callee) == "!":
        callee = before(callee)
    if callee is not None and callee.type == "function_expression":
        callee = None  # The grammar may read `(x) => f(x)` as a call of `(x) => f`.
    return ex.call(called(b, callee), arguments(b, node), types)


def _selector(b: Builder, node: Node) -> Expr:
    inner = first(node)
    plain = inner is None or inner.type == "type_arguments"  # `!`, or `Box<T>.named`
    return b.value(before(node) if plain else inner)


def _member(b: Builder, node: Node) -> Expr:
    name, receiver = child(node, "identifier"), b.value(before(node))
    return ex.member(receiver, b.text(name)) if name else ex.indexed(receiver)


def _options(b: Builder, node: Node) -> Expr:
    """The operands of `??`, or the branches of `?:`."""
    runs: list[Node | None] = [None]
    for part in node.children:
        if part.type == "?":
            runs = [None]
        elif not part.is_named:
            runs.append(None)
        elif not part.is_extra:
            runs[-1] = part
    return ex.either(map(b.value, runs))


def _named(b: Builder, node: Node) -> Expr:
    names, after = [node], node.next_sibling
    while after is not None and after.type == "." and after.next_sibling is not None:
        names.append(after.next_sibling)
        after = after.next_sibling.next_sibling
    given = types_in(after) if after is not None and after.type == "type_arguments" else []
    if b.text(node) == "dynamic":
        return None
    return ex.instance(trees.path_type(b, names), b.types(given))


def _function_type(b: Builder, node: Node) -> Expr:
    parameters = children(child(node, "parameter_type_list"), "normal_parameter_type")
    types = [b.type(type_in(child(p, "typed_identifier") or p)) for p in parameters]
    return ex.function(b.type(type_in(node)), types)


def _list(b: Builder, node: Node) -> Expr:
    stated = types_in(child(node, "type_arguments"))
    return ex.library("list", b.type(stated[0]) if stated else b.value(last(node)))


def _collection(b: Builder, node: Node) -> Expr:
    stated = b.types(types_in(child(node, "type_arguments")))
    return ex.library("Set" if len(stated) == 1 else "Map", *stated)


def _record_type(b: Builder, node: Node) -> Expr:
    return ex.tuple_(b.type(type_in(part)) for part in operands(node))


_WRAPPERS = ("parenthesized_expression", "unary_expression", "argument", "named_argument")

VALUES: dict[str, Converter] = {
    "identifier": name_value,
    "this": trees.own_instance,
    "super": trees.own_parent,
    "selector": _selector,
    "argument_part": _call,
    "unconditional_assignable_selector": _member,
    "conditional_assignable_selector": _member,
    "cascade_selector": _member,
    "cascade_section": lambda b, node: b.value(before(node)),
    "new_expression": construction,
    "const_object_expression": construction,
    "constructor_invocation": construction,
    "function_expression": entity_value,
    "await_expression": lambda b, node: ex.awaited(b.value(last(node))),
    "type_cast_expression": lambda b, node: b.type(type_in(last(node))),
    "if_null_expression": _options,
    "conditional_expression": _options,
    "list_literal": _list,
    "set_or_map_literal": _collection,
    "string_literal": constant(ex.library("String")),
    "null_literal": constant(ex.NOTHING),
    "throw_expression": constant(ex.NOTHING),
    **dict.fromkeys(_WRAPPERS, trees.inner_last),
}
TYPES: dict[str, Converter] = {
    "type_identifier": _named,
    "function_type": _function_type,
    "record_type": _record_type,
}
