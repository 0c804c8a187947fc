"""Solidity's definitions, imports and expressions. Inline assembly is not read."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, ClassVar

from graphify.languages.shared import trees
from graphify.languages.shared.trees import child, children, last, rightmost, spelled
from graphify.languages.syntax import (
    Builder,
    Captures,
    Converter,
    Entity,
    Syntax,
    constant,
    field,
    first,
    inner_value,
    line_of,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: The detail of a name that, if it is a contract's, means its constructor. That of any other
#: callee is the number of its arguments.
CONSTRUCTS = "constructs"

_OPERATIONS = ("expression", "binary_expression", "unary_expression", "ternary_expression")
_ALIASES = {"uint": "uint256", "int": "int256", "address payable": "address"}


def _operand(node: Node | None) -> Node | None:
    node = rightmost(node, _OPERATIONS)
    has_options = node is not None and node.type == "struct_expression"  # `f{value: 1}`
    return _operand(first(node)) if has_options else node


def _arguments(b: Builder, node: Node) -> tuple[Expr, ...]:
    given = children(node, "call_argument")
    named = children(given[0], "call_struct_argument") if given else []
    return (None,) * len(named) or b.values(given)


def _call(b: Builder, node: Node) -> Expr:
    callee = _operand(first(node))
    if callee is not None and callee.type == "new_expression":
        return b.type(first(callee))
    value = b.value(callee)
    if value and value[0] == ex.INSTANCE:  # A variable of a function type.
        value = ex.local(spelled(b, callee))
    given = _arguments(b, node)
    return ex.call(ex.refined(value, len(given)), given)


def _member(b: Builder, node: Node) -> Expr:
    return ex.member(b.value(_operand(first(node))), spelled(b, last(node)))


def _type_name(b: Builder, node: Node) -> Expr:
    if held := field(node, "value_type"):
        return ex.library("mapping", b.type(held))
    return ex.library("list", b.type(first(node))) if child(node, "[") else b.type(first(node))


def _primitive(b: Builder, node: Node) -> Expr:
    return ex.library(_ALIASES.get(b.text(node), b.text(node)))


def _result(b: Builder, results: list[Node]) -> Expr:
    types = [b.type(field(result, "type")) for result in results]
    return types[0] if len(types) == 1 else ex.tuple_(types)


class Solidity(Syntax):
    values: ClassVar[dict[str, Converter]] = {
        "identifier": trees.name_or_receiver,
        "member_expression": _member,
        "call_expression": _call,
        "array_access": lambda b, node: ex.indexed(b.value(_operand(first(node)))),
        "type_cast_expression": lambda b, node: b.type(first(node)),
        "payable_conversion_expression": constant(ex.library("address")),
        "boolean_literal": constant(ex.library("bool")),
        **dict.fromkeys(("expression", "call_argument", "parenthesized_expression"), inner_value),
    }
    types: ClassVar[dict[str, Converter]] = {
        "type_name": _type_name,
        "primitive_type": _primitive,
        "user_defined_type": lambda b, node: ex.instance(trees.path_type(b, operands(node))),
    }
    blocks = frozenset({"block_statement"})
    constructors = frozenset({"constructor"})

    def describe(self, b: Builder, entity: Entity, node: Node) -> None:
        for specifier in reversed(children(node, "inheritance_specifier")):  # The last one wins.
            b.base("inherits", first(specifier) or specifier)

    def do_function(self, b: Builder, node: Node, captures: Captures) -> None:
        name = field(node, "name") or node.children[0]
        text = "fallback" if name.type == "function" else b.text(name)
        results = children(field(node, "return_type"), "parameter")
        type = partial(_result, b, results) if results else None
        b.define(node, "function", text, body=field(node, "body"), type=type, line=line_of(name))

    def do_parameter(self, b: Builder, node: Node, captures: Captures) -> None:
        name, type = spelled(b, field(node, "name")), field(node, "type")
        holder = node.parent.type if node.parent else ""
        if holder.endswith("_definition") and holder != "return_type_definition":
            b.parameter(name, node, type=type)
        elif name and b.routine:
            b.bind(name, node, type=type)

    def do_constant(self, b: Builder, node: Node, captures: Captures) -> None:
        if b.container:
            b.field(b.text(node), type=ex.instance(ex.declared(b.container.key)))

    def do_import(self, b: Builder, node: Node, captures: Captures) -> None:
        source = spelled(b, field(node, "source"))[1:-1]
        module, names = ex.module(source), node.children_by_field_name("import_name")
        b.use("imports", module, node, "import")
        for name in names:
            after = name.next_sibling
            alias = after.next_named_sibling if after and after.type == "as" else name
            b.alias(spelled(b, alias), ex.member(module, b.text(name)))
        if not names and (alias := field(node, "alias")):
            b.alias(b.text(alias), module)
        elif not names:
            b.note("opens", source)

    def do_using(self, b: Builder, node: Node, captures: Captures) -> None:
        """Notes the key of two declarations: what is attached, and to which type."""
        for attached in children(node, "type_alias", "using_alias"):
            names = operands(child(attached, "user_defined_type") or attached)
            key = f"#using {len(b.memory)}"
            b.memory[key] = True
            b.alias("what", partial(trees.path_type, b, names), owner=key)
            b.field("for", type=field(node, "source"), owner=key)
            b.note("using", (key, child(node, "global") is not None))

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        callee = _operand(first(node))
        if callee is None or callee.type != "new_expression":
            b.use("calls", node, field(callee, "property") or callee or node, "call")
        elif type := child(first(callee), "user_defined_type"):
            b.skip(type)
            b.use("instantiates", partial(b.type, type), type)
            _construct(b, operands(type), type)

    def do_modifier(self, b: Builder, node: Node, captures: Captures) -> None:
        """A modifier, or in a constructor's header the constructor of a parent."""
        _construct(b, children(node, "identifier"), node)

    def do_signal(self, b: Builder, node: Node, captures: Captures) -> None:
        if (name := _operand(node)) and name.type in ("identifier", "member_expression"):
            b.use("references", name, node)


def _construct(b: Builder, names: list[Node], node: Node) -> None:
    b.use("calls", lambda: ex.call(ex.refined(trees.path_type(b, names), CONSTRUCTS)), node, "call")


SYNTAX = Solidity()
