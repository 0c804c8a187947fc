"""The values of PHP's expressions, and the types that its declarations spell."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.php.context import class_key, class_named, named
from graphify.languages.php.phpdoc import array_of, plain_type, shape_of
from graphify.languages.php.tags import CONSTANT, EACH, FUNCTION, GLOBAL, HELD, KEYED
from graphify.languages.syntax import (
    Builder,
    Converter,
    constant,
    entity_value,
    first,
    inner_type,
    inner_value,
    operands,
    operator_of,
)
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

NAMES = frozenset({"name", "qualified_name", "relative_name", "relative_scope"})
STRINGS = frozenset({"string", "encapsed_string"})

_SCALARS = ("null", "boolean", "integer", "float", "heredoc", "nowdoc", "unary_op_expression")
_TEXT = ("string_content", "escape_sequence")
#: In bytes. A longer array is data, and only its type is kept.
_LONGEST_ARRAY = 2000


def literal(b: Builder, node: Node | None) -> str | None:
    """The text of a string without interpolation."""
    if node is None or node.type not in STRINGS:
        return None
    text = b.text(node)
    return None if text[:1] == '"' and "$" in text else text[1:-1].replace("\\\\", "\\")


def arguments_of(call: Node) -> list[Node]:
    """The expressions passed to a call, in the order written."""
    written = call.child(call.child_count - 1)
    if written is None or written.type != "arguments":
        return []
    return [a.named_children[-1] for a in written.named_children if a.type == "argument"]


def is_first_class(call: Node) -> bool:
    """Whether this is `f(...)`, which names a function without calling it."""
    written = call.child_by_field_name("arguments")
    only = written.named_child(0) if written and written.named_child_count == 1 else None
    return only is not None and only.type == "variadic_placeholder"


def class_value(b: Builder, node: Node | None) -> Expr:
    """What stands before `::`, or after `new` or `instanceof`."""
    if node is not None and node.type in NAMES:
        return class_named(b, b.text(node), node.start_byte)
    return b.value(node)


def callee(b: Builder, call: Node) -> Expr:
    function = call.child_by_field_name("function")
    if function is not None:
        if function.type in NAMES:
            return named(b, FUNCTION, b.text(function), function.start_byte)
        # The `either` keeps this an indirect call, and HELD finds a property rather than a method.
        text = b.text(function) if function.type == "variable_name" else ""
        return (ex.EITHER, (HELD, text, b.value(function)))
    name = call.child_by_field_name("name")
    if name is None or name.type != "name":
        return ex.local(b.text(name)) if name and name.type == "variable_name" else None
    scope = call.child_by_field_name("scope")
    receiver = class_value(b, scope) if scope else b.value(call.child_by_field_name("object"))
    return (ex.MEMBER, receiver, b.text(name))


def made(b: Builder, creation: Node) -> Expr:
    """The type that `new` makes."""
    subject = first(creation)
    if subject is not None and subject.type == "anonymous_class":
        return ex.instance(b.entity(subject.child_by_field_name("body") or subject))
    return ex.instance(class_value(b, subject))


def each(b: Builder, collection: Node | None) -> Expr:
    value = b.value(collection)
    return value and (EACH, None, value)


def keyed(collection: Expr, key: str | None) -> Expr:
    return ex.indexed(collection) if key is None else collection and (KEYED, key, collection)


def key_of(b: Builder, node: Node) -> str | None:
    return b.text(node) if node.type == "integer" else literal(b, node)


def _variable(b: Builder, node: Node) -> Expr:
    text = b.text(node)
    found = b.local(text, node.start_byte)
    if found:
        return found
    if text == "$this" and (key := class_key(b)):
        return ex.self_(key)
    # A function does not see the file's variables.
    in_function = any(entity.kind in kinds.FUNCTIONS for entity in b.enclosing())
    return ex.local(text) if in_function else b.free(text)


def passed(b: Builder, call: Node) -> tuple[Expr, ...]:
    """The arguments of a call, a `new` or an attribute."""
    written = call.child(call.child_count - 1)
    if written is None or written.type != "arguments":
        return ()
    return tuple([_argument(b, each) for each in written.named_children if each.type == "argument"])


def _argument(b: Builder, node: Node) -> Expr:
    value, name = spelled(b, node.named_children[-1]), node.child_by_field_name("name")
    return ex.keyword(b.text(name), value) if name else value


def spelled(b: Builder, node: Node) -> Expr:
    """A value with what it spells, if it is a literal. Elsewhere a scalar is just `NOTHING`."""
    convert = _LITERALS.get(node.type)
    return convert(b, node) if convert else b.value(node)


def _string(b: Builder, node: Node) -> Expr:
    if (text := literal(b, node)) is not None:
        return ex.literal(text, ex.NOTHING)
    parts = [
        ex.literal(b.text(part), ex.NOTHING) if part.type in _TEXT else b.value(part)
        for part in node.named_children
    ]
    return ex.joined(parts, ex.NOTHING)


def _integer(b: Builder, node: Node) -> Expr:
    text = b.text(node)
    return ex.literal(int(text), ex.NOTHING) if text.isdecimal() and len(text) < 10 else ex.NOTHING


def _concatenation(b: Builder, node: Node) -> Expr:
    if operator_of(node) != "." or node.end_byte - node.start_byte > ex.MAX_LITERAL:
        return b.value(node)
    sides = [spelled(b, side) for side in operands(node)]
    parts = [side[1] if side and side[0] == ex.JOINED else (side,) for side in sides]
    return ex.joined([part for side in parts for part in side], ex.NOTHING)


def _entries(b: Builder, node: Node) -> Expr:
    type = b.value(node)
    if node.end_byte - node.start_byte > _LONGEST_ARRAY:
        return type
    entries = []
    for *key, written in filter(None, map(operands, node.named_children)):
        name, value = key_of(b, key[0]) if key else None, spelled(b, written)
        # A key that is no literal, such as `Foo::class`, makes a pair.
        pair = ex.literal((b.value(key[0]), value), None) if key and name is None else value
        entries.append(pair if name is None else ex.keyword(name, value))
    return ex.literal(tuple(entries), type)


_LITERALS: dict[str, Converter] = {
    **dict.fromkeys(STRINGS, _string),
    "integer": _integer,
    "boolean": lambda b, node: ex.literal(b.text(node).lower() == "true", ex.NOTHING),
    "binary_expression": _concatenation,
    "array_creation_expression": _entries,
    "variadic_unpacking": lambda b, node: ex.spread(b.value(first(node))),
}


def _call(b: Builder, node: Node) -> Expr:
    target = callee(b, node)
    if is_first_class(node):
        return ex.callable_(target)
    if target and target[:2] == (FUNCTION, "compact"):
        return ex.call(target, tuple(_compacted(b, each) for each in arguments_of(node)))
    return target and ex.call(target, passed(b, node))


def _compacted(b: Builder, name: Node) -> Expr:
    """`compact('user')` stands for `['user' => $user]`."""
    text = literal(b, name)
    return ex.keyword(text, b.local(f"${text}", name.start_byte)) if text else None


def property_of(b: Builder, node: Node) -> Expr:
    """What `$a->b` or `A::$b` names, whatever it is known to hold."""
    name, scope = node.child_by_field_name("name"), node.child_by_field_name("scope")
    if name is not None and scope is not None:
        return ex.member(class_value(b, scope), b.text(name))
    if name is None or name.type != "name":
        return None
    return (ex.MEMBER, b.value(node.child_by_field_name("object")), f"${b.text(name)}")


def _property(b: Builder, node: Node) -> Expr:
    return b.narrowed(node) or property_of(b, node)


def _static_member(b: Builder, node: Node) -> Expr:
    parts = operands(node)
    owner, name = class_value(b, parts[0]), b.text(parts[-1])
    if name == "class":
        return owner if parts[0].type in NAMES else ex.class_of(owner)
    return b.narrowed(node) or ex.member(owner, name)


def _subscript(b: Builder, node: Node) -> Expr:
    collection, *index = operands(node)
    key = key_of(b, index[0]) if index else None
    if key and collection.type == "variable_name" and b.text(collection) == "$GLOBALS":
        return (GLOBAL, f"${key}")
    return b.narrowed(node) or keyed(b.value(collection), key)


def _array(b: Builder, node: Node) -> Expr:
    items = [parts for item in node.named_children[:6] if (parts := operands(item))]
    keys = [key_of(b, item[0]) if len(item) > 1 else str(n) for n, item in enumerate(items)]
    values = b.values(item[-1] for item in items)
    if None in keys or len(set(values)) < 2:
        return array_of(ex.either(values))
    return shape_of([(str(key), value) for key, value in zip(keys, values, strict=True)])


def _binary(b: Builder, node: Node) -> Expr:
    operator = node.child_by_field_name("operator")
    if operator is not None and operator.type == "??":
        return ex.either(b.values(node.named_children))
    return ex.NOTHING


def _match(b: Builder, node: Node) -> Expr:
    arms = operands(node.child_by_field_name("body"))
    return ex.either(b.value(arm.child_by_field_name("return_expression")) for arm in arms)


def _name(b: Builder, node: Node) -> Expr:
    text = b.text(node)
    if (text.startswith("__") and text.endswith("__")) or text in ("die", "exit"):
        return ex.NOTHING
    return named(b, CONSTANT, text, node.start_byte)


def _assigned(b: Builder, node: Node) -> Expr:
    return b.value(node.child_by_field_name("right"))


VALUES: dict[str, Converter] = {
    "variable_name": _variable,
    **dict.fromkeys(("name", "qualified_name", "relative_name"), _name),
    "function_call_expression": _call,
    "scoped_call_expression": _call,
    "member_call_expression": _call,
    "nullsafe_member_call_expression": _call,
    "member_access_expression": _property,
    "nullsafe_member_access_expression": _property,
    "class_constant_access_expression": _static_member,
    "scoped_property_access_expression": _static_member,
    "object_creation_expression": lambda b, node: ex.call(made(b, node), passed(b, node)),
    "subscript_expression": _subscript,
    "array_creation_expression": _array,
    "binary_expression": _binary,
    "conditional_expression": lambda b, node: ex.either(b.values(operands(node)[-2:])),
    "match_expression": _match,
    "assignment_expression": _assigned,
    "reference_assignment_expression": _assigned,
    "augmented_assignment_expression": _assigned,
    "parenthesized_expression": inner_value,
    "variadic_unpacking": lambda b, node: each(b, first(node)),
    "clone_expression": inner_value,
    "error_suppression_expression": inner_value,
    "anonymous_function": entity_value,
    "arrow_function": entity_value,
    **dict.fromkeys((*_SCALARS, *STRINGS, "throw_expression"), constant(ex.NOTHING)),
}

TYPES: dict[str, Converter] = {
    **dict.fromkeys(
        ("named_type", "primitive_type", "bottom_type"),
        lambda b, node: plain_type(b, b.text(node), node.start_byte),
    ),
    "optional_type": inner_type,
    **dict.fromkeys(
        ("union_type", "intersection_type", "disjunctive_normal_form_type", "type_list"),
        lambda b, node: ex.either(b.types(node.named_children)),
    ),
}
