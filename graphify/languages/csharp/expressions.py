"""Values, and the types that their surroundings expect of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.csharp.tags import ATTRIBUTE, CONSTRUCTOR, GENERIC
from graphify.languages.csharp.type_syntax import (
    arity,
    dotted,
    last_part,
    qualifier_of,
    scope_of,
    split,
    tuple_of,
    type_name,
)
from graphify.languages.shared import constants
from graphify.languages.syntax import (
    Builder,
    Converter,
    constant,
    entity_value,
    first,
    inner_value,
    name_value,
    named_child,
    operands,
    type_field,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_BOOL, _STRING = ex.library("bool"), ex.library("string")
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_ANONYMOUS = ("lambda_expression", "anonymous_method_expression")
_WITH_RESULT = frozenset(
    {"method_declaration", "local_function_statement", "property_declaration"}
    | {"indexer_declaration", "operator_declaration", "conversion_operator_declaration"}
)
#: Their operands are expected to have the type that is expected of them.
_TRANSPARENT = frozenset(
    {"parenthesized_expression", "conditional_expression", "switch_expression"}
    | {"switch_expression_arm", "collection_element", "expression_element"}
)


def last(node: Node) -> Node | None:
    """The value in an argument, a declarator or a clause; `this` is no named node."""
    found = node.child(node.child_count - 1) if node.child_count else None
    while found is not None and found.is_extra:
        found = found.prev_sibling
    return found


def result_type(node: Node) -> Node | None:
    return node.child_by_field_name("returns") or node.child_by_field_name("type")


def member_name(callee: Node) -> Node:
    """The last name of a callee, whose line is that of the call."""
    while callee.type == "conditional_access_expression" and (inner := last(callee)):
        callee = inner
    return callee.child_by_field_name("name") or callee


def call(b: Builder, node: Node) -> Expr:
    function = node.child_by_field_name("function")
    if function is None:
        return None
    written = member_name(function)
    name, types = split(b, written)
    if function.type == "generic_name":
        callee = b.local(name, function.start_byte) or b.free(name)
    elif types:
        callee = ex.member(_receiver(b, written.parent or function), name)
    elif function.type == "identifier" and name == "nameof":
        return ex.literal(b.text(node).rstrip(")").replace("(", ".").rpartition(".")[2], _STRING)
    else:
        callee = b.value(function)
    explicit = b.types(types)
    return ex.call(callee, _arguments(b, node), explicit)


def creation(b: Builder, node: Node) -> Expr:
    """`new T(...)` or `new(...)`."""
    written = node.child_by_field_name("type")
    type = b.type(written) if written else expected(b, node)
    if type and type[0] != ex.INSTANCE:
        type = ex.instance(ex.class_of(type))
    return ex.call(type, _arguments(b, node))


def delegation(b: Builder, node: Node) -> Expr:
    """`: base(...)` or `: this(...)`."""
    key = scope_of(b)
    own = any(part.type == "this" for part in node.children)
    callee = ex.member(ex.self_(key), CONSTRUCTOR) if own else ex.super_(key)
    return ex.call(callee, _arguments(b, node))


def expected(b: Builder, node: Node) -> Expr:
    """The type that a lambda, a `new()` or an `out var` takes from its place."""
    parent = node.parent
    if parent is None:
        return None
    kind = parent.type
    if kind in _TRANSPARENT:
        return expected(b, parent)
    if kind == "argument":
        return _expected_argument(b, parent)
    if kind == "variable_declarator" and parent.parent:
        return b.type(parent.parent.child_by_field_name("type"))
    if kind in ("property_declaration", "cast_expression", "parameter"):
        return b.type(parent.child_by_field_name("type"))
    if kind == "assignment_expression":
        return _assigned(b, parent)
    if kind == "binary_expression" and first(parent) != node:
        return b.value(first(parent))
    if kind in ("return_statement", "arrow_expression_clause"):
        return _expected_result(b, parent)
    if kind == "collection_expression":
        return ex.element(expected(b, parent))
    if kind == "initializer_expression":
        return ex.element(initialised(b, parent))
    return None


def initialised(b: Builder, initializer: Node) -> Expr:
    """The object whose members or items are given in braces."""
    owner = initializer.parent
    if owner is None or owner.type == "implicit_array_creation_expression":
        return None
    written = owner.child_by_field_name("type")
    if written is not None:
        return b.type(written)
    if owner.type == "with_expression":
        return b.value(first(owner))
    implicit = owner.type == "implicit_object_creation_expression"
    return expected(b, owner if implicit else initializer)


def matched(b: Builder, pattern: Node) -> Expr:
    """The value that a pattern tests, or its type if the pattern states one."""
    written, parent = pattern.child_by_field_name("type"), pattern.parent
    if written is not None and written.type != "implicit_type":
        return b.type(written)
    if parent is None:
        return None
    if parent.type in ("is_pattern_expression", "switch_expression", "switch_statement"):
        return b.value(first(parent))
    if parent.type == "subpattern":
        name = first(parent)
        named = name is not None and name != pattern and name.type == "identifier"
        return ex.member(matched(b, parent), b.text(name)) if name and named else None
    if parent.type == "list_pattern":
        return ex.element(matched(b, parent))
    return matched(b, parent)


def _expected_argument(b: Builder, argument: Node) -> Expr:
    arguments = argument.parent
    if arguments is None or arguments.type != "argument_list" or arguments.parent is None:
        return None
    owner, name = arguments.parent, argument.child_by_field_name("name")
    if owner.type == "invocation_expression":
        made = call(b, owner)
    else:
        made = creation(b, owner) if "creation" in owner.type else delegation(b, owner)
    if not made or made[0] != ex.CALL:
        return None
    if made[1] and made[1][0] == ex.INSTANCE:
        made = ex.call(ex.class_of(made[1]), made[2])
    return ex.argument(made, b.text(name) if name else operands(arguments).index(argument))


def _expected_result(b: Builder, statement: Node) -> Expr:
    function = statement.parent
    while function is not None and function.type not in _WITH_RESULT:
        if function.type in _ANONYMOUS:
            return None
        function = function.parent
    if function is None:
        return None
    type = b.type(result_type(function))
    return ex.awaited(type) if "async" in modifiers(b, function) else type


def modifiers(b: Builder, node: Node) -> list[str]:
    return [b.text(part) for part in node.named_children if part.type == "modifier"]


def _assigned(b: Builder, assignment: Node) -> Expr:
    left, parent = assignment.child_by_field_name("left"), assignment.parent
    if left is None or parent is None or parent.type != "initializer_expression":
        return b.value(left)
    owner = initialised(b, parent)
    return ex.member(owner, b.text(left)) if left.type == "identifier" else ex.indexed(owner)


def _arguments(b: Builder, node: Node) -> tuple[Expr, ...]:
    given = operands(named_child(node, "argument_list", "attribute_argument_list"))
    return tuple([_argument(b, each) for each in given])


def _argument(b: Builder, node: Node) -> Expr:
    name, value = node.child_by_field_name("name"), b.value(last(node))
    return ex.keyword(b.text(name), value) if name else value


def attribute_type(b: Builder, name: Node) -> Expr:
    text = dotted(b, last_part(name))
    return ex.instance((ATTRIBUTE, text, scope_of(b), qualifier_of(b, name)))


def _attribute(b: Builder, node: Node) -> Expr:
    type = attribute_type(b, node.child_by_field_name("name") or node)
    return ex.call(type, _arguments(b, node)) if node.named_child_count > 1 else type


def _string(b: Builder, node: Node) -> Expr:
    if node.end_byte - node.start_byte > ex.MAX_LITERAL:
        return _STRING
    return ex.literal(b.text(node).partition('"')[2].rpartition('"')[0], _STRING)


def _interpolated(b: Builder, node: Node) -> Expr:
    if node.end_byte - node.start_byte > ex.MAX_LITERAL:
        return _STRING
    parts = [
        b.value(part.named_child(1))
        if part.type == "interpolation"
        else ex.literal(b.text(part), _STRING)
        for part in operands(node)
        if part.type in ("interpolation", "string_content", "escape_sequence")
    ]
    return constants.joined(parts, _STRING)


def _implicit_array(b: Builder, node: Node) -> Expr:
    items = operands(last(node))
    type = ex.library("list", ex.without_value(b.value(first(last(node)))))
    is_text = all(item.type == "string_literal" for item in items)
    return constants.listed(b, items, type) if is_text else type


def _collection(b: Builder, node: Node) -> Expr:
    """`["GET", Methods.Put]` has no type of its own."""
    items = [first(first(each)) or each for each in operands(node)]
    is_plain = all(each.type in ("string_literal", "member_access_expression") for each in items)
    return constants.listed(b, items, None) if items and is_plain else None


def _receiver(b: Builder, node: Node) -> Expr:
    if node.type == "member_access_expression":
        return b.value(node.child_by_field_name("expression"))
    # In `a?.b.c()` the grammar hangs all of `.b.c()` to the right of `a`.
    while (parent := node.parent) is not None:
        if parent.type == "conditional_access_expression":
            condition = parent.child_by_field_name("condition")
            if condition != node:
                return b.value(condition)
        node = parent
    return None


def _member(b: Builder, node: Node) -> Expr:
    name, receiver = node.child_by_field_name("name"), _receiver(b, node)
    if name is None:
        return None
    if name.type == "generic_name" and receiver:
        return (GENERIC, split(b, name)[0], arity(name), scope_of(b), receiver)
    return ex.member(receiver, b.text(name))


def _binary(b: Builder, node: Node) -> Expr:
    operator = node.child_by_field_name("operator")
    text = operator.type if operator else ""
    if text in _COMPARISONS:
        return _BOOL
    left = b.value(node.child_by_field_name("left"))
    if text == "??":
        return ex.otherwise(left, b.value(node.child_by_field_name("right")))
    sides = (left, b.value(node.child_by_field_name("right"))) if text == "+" else ()
    return constants.joined(sides, _STRING) if _STRING in map(ex.without_value, sides) else None


def _branches(b: Builder, branches: list[Node | None]) -> Expr:
    # A `new()` or a lambda takes its type from the other branches.
    return ex.either(
        b.value(branch)
        for branch in branches
        if branch and branch.type != "implicit_object_creation_expression"
    )


def _anonymous_object(b: Builder, node: Node) -> Expr:
    fields = []
    for part in operands(node):
        before, after = part.prev_sibling, part.next_sibling
        if after is None or after.type != "=":
            name = before.prev_sibling if before and before.type == "=" else member_name(part)
            fields.append((b.text(name or part), b.value(part)))
    return ex.record(fields)


def _query(b: Builder, node: Node) -> Expr:
    clause = last(node)
    selected = last(clause) if clause and clause.type == "select_clause" else None
    return ex.library("IEnumerable", b.inside(node, selected))


VALUES: dict[str, Converter] = {
    "identifier": name_value,
    "this": lambda b, node: ex.self_(scope_of(b)),
    "base": lambda b, node: ex.super_(scope_of(b)),
    "predefined_type": lambda b, node: ex.class_of(b.type(node)),
    **dict.fromkeys(("generic_name", "qualified_name", "alias_qualified_name"), type_name),
    "member_access_expression": _member,
    "member_binding_expression": _member,
    "element_access_expression": lambda b, node: ex.indexed(b.value(node.child(0))),
    "element_binding_expression": lambda b, node: ex.indexed(_receiver(b, node)),
    "invocation_expression": call,
    **dict.fromkeys(_ANONYMOUS, entity_value),
    **dict.fromkeys(
        ("object_creation_expression", "array_creation_expression", "cast_expression"), type_field
    ),
    **dict.fromkeys(("default_expression", "declaration_expression"), type_field),
    "as_expression": lambda b, node: b.type(node.child_by_field_name("right")),
    "implicit_array_creation_expression": _implicit_array,
    "collection_expression": _collection,
    "anonymous_object_creation_expression": _anonymous_object,
    "tuple_expression": lambda b, node: tuple_of(
        b, ((item.child_by_field_name("name"), b.value(last(item))) for item in operands(node))
    ),
    "query_expression": _query,
    "await_expression": lambda b, node: ex.awaited(b.value(last(node))),
    "binary_expression": _binary,
    "conditional_expression": lambda b, node: _branches(
        b, [node.child_by_field_name("consequence"), node.child_by_field_name("alternative")]
    ),
    "switch_expression": lambda b, node: ex.either(
        b.inside(arm, last(arm)) for arm in node.children if arm.type == "switch_expression_arm"
    ),
    "conditional_access_expression": lambda b, node: b.value(last(node)),
    "parenthesized_expression": lambda b, node: b.value(first(node) or node.child(1)),
    **dict.fromkeys(("checked_expression", "ref_expression"), inner_value),
    **dict.fromkeys(
        ("postfix_unary_expression", "assignment_expression", "with_expression"),
        lambda b, node: b.value(node.child(0)),
    ),
    **dict.fromkeys(("null_literal", "throw_expression"), constant(ex.NOTHING)),
    **dict.fromkeys(("is_expression", "is_pattern_expression"), constant(_BOOL)),
    **dict.fromkeys(("string_literal", "verbatim_string_literal"), _string),
    "raw_string_literal": constant(_STRING),
    "interpolated_string_expression": _interpolated,
    "boolean_literal": lambda b, node: ex.literal(b.text(node) == "true", _BOOL),
    "integer_literal": lambda b, node: constants.integer(b.text(node), ex.library("int")),
    "attribute": _attribute,
    "real_literal": constant(ex.library("double")),
    "character_literal": constant(ex.library("char")),
    "typeof_expression": lambda b, node: ex.library("Type", type_field(b, node)),
}
