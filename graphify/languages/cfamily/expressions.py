"""Values and types. References and `const` are dropped: they change no member."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.cfamily import declarators
from graphify.languages.cfamily.declarators import components, spelling
from graphify.languages.cfamily.tags import POINTEE, POINTER, PROPERTY, QUALIFIED, SCOPE, SUBSCRIPT
from graphify.languages.syntax import (
    Builder,
    Converter,
    constant,
    entity_value,
    first,
    inner_type,
    inner_value,
    name_value,
    named_type,
    operands,
    remembered,
    type_field,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

CASTS = frozenset({"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"})

_NUMBER = ex.library("number")
_STRING = ex.library("string")


def named(b: Builder, node: Node, as_type: bool = False) -> Expr:
    """What a name means, be it plain, qualified or with template arguments."""
    head, *rest = components(node)
    if head is None:
        found: Expr = (SCOPE, "")
    elif not rest and not as_type:
        return b.name(declarators.bare(head))
    else:
        found = b.type_name(spelling(b, head))
    for qualifier, part in zip([head, *rest], rest, strict=False):
        arguments = template_arguments(b, qualifier)
        found = (
            QUALIFIED,
            spelling(b, part),
            ex.instance(found, arguments) if arguments else found,
        )
    return found


def template_arguments(b: Builder, name: Node | None) -> tuple[Expr, ...]:
    last = components(name)[-1] if name is not None else None
    return b.types(operands(last.child_by_field_name("arguments"))) if last else ()


def shaped(b: Builder, type: Node | None, shape: str) -> Expr:
    """A base type with a declarator's shape applied."""
    found = b.type(type)
    if found == _NUMBER and type is not None and shape[:1] in ("*", "["):
        base = b.text(type)
        if base in ("char", "void"):
            found, shape = _STRING if base == "char" else None, shape[1:]
    for step in shape:
        if step == "*":
            found = _pointer_to(b, found)
        elif step != "&":
            found = ex.function(found) if step == "(" else ex.library("array", found)
    return found


def callee(b: Builder, node: Node | None) -> Expr:
    while node is not None and node.type in ("parenthesized_expression", "pointer_expression"):
        node = first(node)  # `(*f)(x)` is `f(x)`.
    return b.value(node)


@remembered
def call(b: Builder, node: Node) -> Expr:
    function = node.child_by_field_name("function")
    if function is None:
        return None
    field = function.child_by_field_name("field") or function
    types = template_arguments(b, field) if field.child_count else ()
    if types and spelling(b, function) in CASTS:
        return types[0]
    return ex.call(callee(b, function), arguments(b, node.child_by_field_name("arguments")), types)


def arguments(b: Builder, node: Node | None) -> tuple[Expr, ...] | None:
    if node is not None and node.type == "parameter_list":  # `Foo foo(a, b);`
        names = [(b.text(item), item.start_byte) for item in operands(node)]
        return tuple(
            [b.local(*at) or b.free(at[0]) if at[0].isidentifier() else None for at in names]
        )
    return b.values(operands(node))


def initialised(b: Builder, node: Node | None) -> Expr:
    """The object that a list in braces, or one `.field = value` in it, gives a value to."""
    parent = node.parent if node else None
    if node is None or parent is None:
        return None
    if node.type == "initializer_pair":
        found = initialised(b, parent)
        for step in node.children_by_field_name("designator"):
            is_field = step.type == "field_designator"
            found = ex.member(found, b.text(operands(step)[0])) if is_field else _item(found)
        return found
    if parent.type == "init_declarator" and parent.parent is not None:
        return shaped(b, parent.parent.child_by_field_name("type"), declarators.read(parent).shape)
    if parent.type == "compound_literal_expression":
        return type_field(b, parent)
    if parent.type == "initializer_pair":
        return initialised(b, parent)
    around = initialised(b, parent) if parent.type == "initializer_list" else None
    is_array = around and around[:2] == (ex.INSTANCE, (ex.LIBRARY, "array"))
    return _item(around) if is_array else None


def _item(array: Expr) -> Expr:
    return array and (SUBSCRIPT, None, array)


def _field(b: Builder, node: Node) -> Expr:
    field, operator = node.child_by_field_name("field"), node.child_by_field_name("operator")
    if field is None or field.type == "qualified_identifier":  # `x.Base::f`
        return field and named(b, field)
    receiver = b.value(node.child_by_field_name("argument"))
    if operator is not None and operator.type == "->":
        receiver = _pointee(b, receiver)
    member = ex.member(receiver, spelling(b, components(field)[-1]))
    return ex.refined(member, PROPERTY) if b.memory["objc"] else member


def _pointer_to(b: Builder, value: Expr) -> Expr:
    if not b.memory["cpp"] or not value or value == _NUMBER or value[0] in (ex.LOCAL, POINTER):
        return value
    return (POINTER, ex.last_name(value), value)


def _pointee(b: Builder, value: Expr) -> Expr:
    if not b.memory["cpp"] or not value or value[0] == ex.LOCAL:
        return value
    return value[2] if value[0] == POINTER else (POINTEE, None, value)


def _pointer(b: Builder, node: Node) -> Expr:
    value = b.value(first(node))
    return _pointee(b, value) if node.children[0].type == "*" else _pointer_to(b, value)


def _subscript(b: Builder, node: Node) -> Expr:
    return _item(b.value(first(node)))


def this(b: Builder, node: Node) -> Expr:
    for entity in b.enclosing():
        if entity.kind in ("class", "struct"):
            return _pointer_to(b, ex.self_(entity.key))
        if entity.kind in ("method", "constructor"):
            return _pointer_to(b, ex.instance((SCOPE, entity.key.rpartition(".")[0])))
    return None


def _conditional(b: Builder, node: Node) -> Expr:
    return ex.either(b.value(node.child_by_field_name(f)) for f in ("consequence", "alternative"))


def _descriptor(b: Builder, node: Node) -> Expr:
    shape = declarators.read(node.child_by_field_name("declarator")).shape
    return shaped(b, node.child_by_field_name("type"), shape)


def _named_type(b: Builder, node: Node) -> Expr:
    name, given = named(b, node, as_type=True), template_arguments(b, node)
    if given and ex.last_name(name) == "function":
        return given[0]
    return ex.instance(name, given)


def _record(b: Builder, node: Node) -> Expr:
    defined = b.entity(node)
    return ex.instance(defined) if defined else b.type(node.child_by_field_name("name"))


VALUES: dict[str, Converter] = {
    "identifier": name_value,
    "qualified_identifier": named,
    "template_function": named,
    "this": this,
    "parameter_pack_expansion": lambda b, node: ex.spread(None),
    "new_expression": lambda b, node: _pointer_to(b, type_field(b, node)),
    "call_expression": call,
    "field_expression": _field,
    "pointer_expression": _pointer,
    "subscript_expression": _subscript,
    "conditional_expression": _conditional,
    "lambda_expression": entity_value,
    "parenthesized_expression": inner_value,
    "update_expression": inner_value,
    **dict.fromkeys(("cast_expression", "compound_literal_expression"), type_field),
    **dict.fromkeys(("number_literal", "char_literal", "true", "false"), constant(_NUMBER)),
    **dict.fromkeys(("string_literal", "raw_string_literal"), constant(_STRING)),
    "null": constant(ex.NOTHING),
}
TYPES: dict[str, Converter] = {
    "type_identifier": named_type,
    "qualified_identifier": _named_type,
    "template_type": _named_type,
    "type_descriptor": _descriptor,
    "dependent_type": inner_type,
    "decltype": inner_value,
    **dict.fromkeys(("primitive_type", "sized_type_specifier"), constant(_NUMBER)),
    **{f"{word}_specifier": _record for word in ("struct", "union", "enum", "class")},
}
