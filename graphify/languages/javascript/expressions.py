"""JavaScript's values as expressions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.javascript import jsdoc, literals
from graphify.languages.javascript.state import (
    FROM,
    FUNCTIONS,
    REQUIRED,
    property_name,
    required,
    state,
    string,
    this,
)
from graphify.languages.syntax import (
    Builder,
    Converter,
    Lazy,
    called,
    constant,
    entity_value,
    first,
    inner_value,
    item_of,
    name_value,
    operands,
    remembered,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node


def unpack(b: Builder, target: Node, value: Lazy) -> Iterator[tuple[Node, Lazy]]:
    """Split a destructuring pattern into its names or members, each with its value."""
    kind = target.type
    if kind == "object_pattern":
        for part in operands(target):
            if part.type == "rest_pattern":
                yield from unpack(b, part, value)
                continue
            key = first(part) or part
            name = property_name(b, key)
            inner = part.child_by_field_name("value") or part
            yield from unpack(b, inner, partial(_field, b, value, name))
    elif kind == "array_pattern":
        position = 0
        for part in target.children:
            if part.type == ",":
                position += 1
            elif part.type == "rest_pattern":
                yield from unpack(b, part, value)
            elif part.is_named and not part.is_extra:
                yield from unpack(b, part, partial(item_of, b, value, position))
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        left, *_, default = operands(target)
        yield from unpack(b, left, partial(_defaulted, b, value, default))
    elif kind == "rest_pattern":
        for part in operands(target):
            yield from unpack(b, part, value)
    else:
        yield target, value


def read_members(b: Builder, pattern: Node, value: Lazy) -> None:
    """Record that `{ a, b: { c } }` reads `a`, `b` and `b.c` of a value."""
    for part in operands(pattern) if pattern.type == "object_pattern" and value else ():
        key = first(part) or part
        if key.type.endswith(("property_identifier", "property_identifier_pattern")):
            read = partial(_field, b, value, b.text(key))
            b.use("references", read, key)
            read_members(b, part.child_by_field_name("value") or key, read)


def _field(b: Builder, owner: Lazy, name: str) -> Expr:
    return member(b.value(owner), name)


def _defaulted(b: Builder, value: Lazy, default: Node) -> Expr:
    return ex.otherwise(b.value(value), ex.either([b.value(default), None]))


def member(receiver: Expr, name: str) -> Expr:
    if receiver:
        if receiver[0] == REQUIRED:
            return (FROM, name, receiver[1])
        if name == "prototype":
            return ex.instance(receiver)
        if name == "constructor":
            return ex.class_of(receiver)
    return ex.member(receiver, name)


def _member(b: Builder, node: Node) -> Expr:
    name = node.child_by_field_name("property")
    if name is None:
        return None
    return b.narrowed(node) or member(b.value(node.child_by_field_name("object")), b.text(name))


def _subscript(b: Builder, node: Node) -> Expr:
    collection = b.value(node.child_by_field_name("object"))
    index = node.child_by_field_name("index")
    if collection is None or index is None:
        return None
    text = b.text(index)
    if text.isdecimal():
        return ex.indexed(collection, int(text))
    if (name := string(b, index)) is not None:
        return ex.otherwise(ex.member(collection, name), ex.indexed(collection))
    if index.type != "identifier" and not text.startswith("Symbol."):
        return ex.indexed(collection)
    # A symbol as a key: `this[kSocket]` is the member declared as `[kSocket]`.
    keyed = ex.member(collection, f"[{text.removeprefix('Symbol.')}]")
    return keyed if collection[0] == ex.SELF else ex.otherwise(ex.indexed(collection), keyed)


def callee_of(call: Node) -> Node | None:
    callee = call.child_by_field_name("function")
    # tree-sitter-typescript reads `await f<T>()` as `(await f)<T>()`, and `!f<T>()` likewise.
    while callee is not None and callee.type in ("await_expression", "unary_expression"):
        callee = first(callee)
    return callee


@remembered
def arguments(b: Builder, node: Node) -> tuple[Expr, ...] | None:
    """What a call or a `new` passes; None for a tagged template."""
    written = node.child_by_field_name("arguments")
    if written is not None and written.type != "arguments":
        return None
    return tuple([literals.item(b, each) for each in operands(written)])


def attributes(b: Builder, element: Node) -> tuple[Expr, ...]:
    """What a JSX element passes, as keywords."""
    return tuple([_attribute(b, each) for each in element.children_by_field_name("attribute")])


def _attribute(b: Builder, node: Node) -> Expr:
    if node.type != "jsx_attribute":
        return ex.spread(b.value(first(first(node))), of_keywords=True)
    name, *value = operands(node)
    return ex.keyword(b.text(name), b.value(value[0]) if value else None)


def type_arguments(b: Builder, node: Node) -> tuple[Expr, ...]:
    written = node.child_by_field_name("type_arguments")
    return b.types(written.named_children) if written else ()


def call(b: Builder, node: Node) -> Expr:
    function = callee_of(node)
    if function is None:
        return None
    if function.type == "import":
        return _imported(b, node)
    if (specifier := required(b, node)) is not None:
        return (REQUIRED, specifier)
    callee = called(b, function)
    if callee is None:
        return None
    return ex.call(callee, arguments(b, node), type_arguments(b, node))


def _imported(b: Builder, node: Node) -> Expr:
    """`import("x")` is a promise of the module, but in a type it is the module."""
    specifier = string(b, first(node.child_by_field_name("arguments")))
    module = ex.module(specifier) if specifier else None
    parent = node.parent or node
    name = property_name(b, parent.child_by_field_name("property"))
    in_type = parent.type == "type_query" or name not in ("", "then", "catch", "finally")
    return module if in_type else ex.library("Promise", module)


@remembered
def _result(b: Builder, node: Node) -> Expr:
    found = call(b, node)
    if found and found[0] == ex.CALL and found[1][0] == ex.MEMBER:
        _, receiver, name = found[1]
        if name == "bind":
            return ex.otherwise(found, receiver)
        if name in ("call", "apply"):
            return ex.otherwise(found, ex.call(receiver))
    misread = (first(node) or node).type == "await_expression"
    return ex.awaited(found) if misread else found


def constructed(b: Builder, node: Node) -> Expr:
    """The callee of a `new`."""
    class_ = called(b, written) if (written := node.child_by_field_name("constructor")) else None
    in_field = class_ and class_[0] == ex.MEMBER and class_[1] and class_[1][0] == ex.SELF
    if class_ is None or in_field or class_[0] in (ex.OTHERWISE, ex.LOCAL, ex.EITHER):
        return class_  # No class is named: a value holds one.
    return ex.instance(class_, type_arguments(b, node))


def _new(b: Builder, node: Node) -> Expr:
    callee = constructed(b, node)
    return callee and ex.call(callee, arguments(b, node))


def _binary(b: Builder, node: Node) -> Expr:
    operator = node.child_by_field_name("operator")
    kind = operator.type if operator else ""
    if kind == "+":
        return literals.added(b, node)
    if kind == "&&":
        return b.value(node.child_by_field_name("right"))
    return ex.either(b.values(node.named_children)) if kind in ("||", "??") else ex.OUTSIDE


def _cast(b: Builder, node: Node) -> Expr:
    value, *type = operands(node)
    return b.type(type[-1]) if type else b.value(value)  # `as const` has no type node.


def _parenthesized(b: Builder, node: Node) -> Expr:
    cast = state(b).casts.get(node.start_byte)
    return jsdoc.type_of(b, cast) if cast else inner_value(b, node)


def _super(b: Builder, node: Node) -> Expr:
    receiver = this(b)
    return ex.super_(receiver[1]) if receiver and receiver[0] in (ex.SELF, ex.OWN_CLASS) else None


def _last(b: Builder, node: Node) -> Expr:
    return b.value(operands(node)[-1])


VALUES: dict[str, Converter] = {
    "identifier": name_value,
    "shorthand_property_identifier": name_value,
    "this": lambda b, node: this(b),
    "super": _super,
    "member_expression": _member,
    "subscript_expression": _subscript,
    "call_expression": _result,
    "new_expression": _new,
    "await_expression": lambda b, node: ex.awaited(inner_value(b, node)),
    **literals.VALUES,
    "jsx_expression": inner_value,
    "binary_expression": _binary,
    "parenthesized_expression": _parenthesized,
    "as_expression": _cast,
    "type_assertion": lambda b, node: b.type(first(first(node))),
    **dict.fromkeys(
        ("non_null_expression", "satisfies_expression", "instantiation_expression"), inner_value
    ),
    **dict.fromkeys(
        ("sequence_expression", "assignment_expression", "augmented_assignment_expression"), _last
    ),
    **dict.fromkeys((*FUNCTIONS, "class"), entity_value),
    "meta_property": constant(ex.OUTSIDE),
}


def expected(b: Builder, node: Node) -> Expr:
    """The type that its surroundings expect of a value."""
    parent = node.parent
    if parent is None:
        return None
    kind = parent.type
    if kind == "arguments" and parent.parent is not None:
        outer = parent.parent
        made = _new(b, outer) if outer.type == "new_expression" else call(b, outer)
        known = made and made[0] == ex.CALL
        return ex.argument(made, operands(parent).index(node)) if known else None
    if kind in ("pair", "object"):
        literal = parent if kind == "object" else parent.parent
        key = node.child_by_field_name("name") if kind == "object" else first(parent)
        owner = expected(b, literal) if literal else None
        return owner and ex.member(owner, property_name(b, key))
    if kind in ("variable_declarator", "public_field_definition"):
        return b.type(parent.child_by_field_name("type"))
    if kind in ("as_expression", "satisfies_expression"):
        return b.type(operands(parent)[-1])
    if kind == "array":
        return ex.element(expected(b, parent))
    if kind in ("parenthesized_expression", "ternary_expression", "binary_expression"):
        return expected(b, parent)
    if kind in ("return_statement", "arrow_function"):
        while parent is not None and parent.child_by_field_name("parameters") is None:
            if parent.type == "arrow_function":
                break
            parent = parent.parent
        return b.type(parent.child_by_field_name("return_type")) if parent else None
    return None
