"""C#'s namespaces, variables and uses."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.csharp import definitions, expressions, type_syntax
from graphify.languages.csharp.expressions import last
from graphify.languages.csharp.tags import IMPORTED, Using, qualify
from graphify.languages.csharp.type_syntax import dotted, last_part, scope_of
from graphify.languages.syntax import (
    Builder,
    Captures,
    Lazy,
    Syntax,
    element_of,
    first,
    named_child,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_CAPITALISED = re.compile(rb"\b[A-Z]\w*")
_DECONSTRUCTIONS = ("parenthesized_variable_designation", "tuple_pattern")
#: A type written directly in one of these has an edge of another kind.
_OWN_EDGE = frozenset(
    {"base_list", "primary_constructor_base_type", "object_creation_expression", "using_directive"}
)
_TYPE_CONTEXTS = {
    "parameter": "parameter_type",
    "parameter_list": "parameter_type",
    "method_declaration": "return_type",
    "local_function_statement": "return_type",
    "type_argument_list": "generic_arg",
}


class CSharp(Syntax):
    values = expressions.VALUES
    types = type_syntax.TYPES
    table_signs = (b"MigrationBuilder",)

    def begin(self, b: Builder, source: bytes) -> None:
        b.memory["size"] = len(source)
        b.memory["words"] = b" ".join(sorted(set(_CAPITALISED.findall(source)))).decode()

    def expected(self, b: Builder, function: Node) -> Expr:
        return expressions.expected(b, function)

    # Definitions.

    def do_namespace(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := node.child_by_field_name("name"):
            text = dotted(b, name)
            end = 0 if node.type == "namespace_declaration" else b.memory["size"]
            b.define(
                node, "namespace", text, key=qualify(scope_of(b), text), in_graph=False, end=end
            )
            b.note("namespace", scope_of(b))

    def do_type_definition(self, b: Builder, node: Node, captures: Captures) -> None:
        definitions.define_type(b, node)

    def do_member(self, b: Builder, node: Node, captures: Captures) -> None:
        definitions.define_member(b, node)

    def do_positional(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := node.child_by_field_name("name"):
            entity = b.define(node, "property", b.text(name), type=node.child_by_field_name("type"))
            definitions.decorate(b, entity, node)

    def do_enum_member(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := node.child_by_field_name("name"):
            member = b.field(b.text(name), node, type=ex.instance(ex.declared(scope_of(b))))
            definitions.decorate(b, member, node)

    def do_accessor(self, b: Builder, node: Node, captures: Captures) -> None:
        body, keyword = node.child_by_field_name("body"), node.child_by_field_name("name")
        if body and keyword and b.routine:
            b.block(node)
            b.bind("field", keyword, type=b.routine.type)
            if b.text(keyword) != "get":
                b.bind("value", keyword, type=b.routine.type)

    def do_lambda(self, b: Builder, node: Node, captures: Captures) -> None:
        body = last(node)
        value = body if body and body.type != "block" else None
        b.anonymous(node, body, node.child_by_field_name("type"), value)
        definitions.declare_parameters(b, node.child_by_field_name("parameters"))

    def do_return(self, b: Builder, node: Node, captures: Captures) -> None:
        if b.routine and b.routine.kind == "lambda":
            b.returns(first(node))

    # Variables.

    def do_variable(self, b: Builder, node: Node, captures: Captures) -> None:
        name = first(node)
        if name is None or node.parent is None:
            return
        type = _stated(node.parent)
        value = last(node) if node.child_count > 2 else None
        if b.level == "container":
            definitions.define_field(b, b.text(name), node, type, value)
            b.block(node)  # Its initialiser may declare locals.
        elif type is not None:
            b.bind(b.text(name), name, type=type, kind="hidden")
        else:
            _bind(b, name, node, value)

    def do_foreach(self, b: Builder, node: Node, captures: Captures) -> None:
        b.block(node)
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left and right:
            _bind(b, left, right, _or_stated(b, node, partial(element_of, b, right)))

    def do_designation(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.type == "declaration_expression":
            _declare_expression(b, node)
        elif name := node.child_by_field_name("name"):
            _bind(b, name, node, partial(expressions.matched, b, node))
        elif names := named_child(node, _DECONSTRUCTIONS[0]):
            _bind(b, names, node, partial(expressions.matched, b, node))

    def do_range_variable(self, b: Builder, node: Node, captures: Captures) -> None:
        name = node.child_by_field_name("name")
        source = name.next_named_sibling if name else None
        if name is None or source is None or node.parent is None:
            return
        item: Lazy = source if node.type == "let_clause" else partial(element_of, b, source)
        _bind(b, name, source, _or_stated(b, node, item))
        if (into := named_child(node, "join_into_clause")) and (group := first(into)):
            _bind(b, group, into, source)
        if node == first(node.parent):
            for continued in node.parent.children_by_field_name("name"):
                _bind(b, continued, continued, None)

    # Uses.

    def do_using(self, b: Builder, node: Node, captures: Captures) -> None:
        if not (parts := operands(node)):
            return
        target, alias = parts[-1], node.child_by_field_name("name")
        keywords = {part.type for part in node.children}
        form = b.text(alias) if alias else "static" if "static" in keywords else ""
        named = target.type in type_syntax.NAMES
        if alias and (not named or last_part(target).type == "generic_name"):
            b.alias(form, partial(b.type, target))
        if named:
            using = Using(scope_of(b), dotted(b, target), form)
            b.note("global using" if "global" in keywords else "using", tuple(using))
            words = "" if form else b.memory["words"]
            b.use("imports", (IMPORTED, using.target, using.scope, words), node, "import")

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        function = node.child_by_field_name("function")
        if function is None:
            return
        name = expressions.member_name(function)
        b.skip(function)
        if name != function and name.parent:
            b.skip(name.parent)
        if function.type != "identifier" or b.text(function) != "nameof":
            b.use("calls", partial(expressions.call, b, node), name, "call", whole=node)

    def do_new(self, b: Builder, node: Node, captures: Captures) -> None:
        type = node.child_by_field_name("type")
        if type is None or type.type != "array_type":  # The grammar reads `new T[1]` so.
            b.use("instantiates", partial(expressions.creation, b, node), node)

    def do_initializer(self, b: Builder, node: Node, captures: Captures) -> None:
        b.use("calls", partial(expressions.delegation, b, node), node, "call")

    def do_named_members(self, b: Builder, node: Node, captures: Captures) -> None:
        """In `new T { A = 1 }` and `T { A: 1 }`, `A` is a member of `T`, not a name in scope."""
        if node.type == "initializer_expression":
            names = [first(i) for i in node.named_children if i.type == "assignment_expression"]
        else:
            names = [first(node)] if node.child_count > 1 else []
        for name in names:
            while name is not None and name.type == "member_access_expression":
                b.skip(name)
                name = first(name)
            if name is not None and name.type == "identifier":
                b.skip(name)
                context = "" if node.type == "subpattern" else "write"
                b.use("references", partial(_named_member, b, node, name), name, context)

    def do_attribute(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := node.child_by_field_name("name"):
            b.use("references", partial(expressions.attribute_type, b, name), name, "attribute")

    def do_type(self, b: Builder, node: Node, captures: Captures) -> None:
        name: Node | None = node
        while name is not None and name.type in type_syntax.WRAPPERS:
            name = first(name)
        if name is None or name.type not in type_syntax.NAMES or node.parent is None:
            return
        place = node.parent.type
        if place not in _OWN_EDGE or node.type == "array_type":
            b.skip(name)
            b.use("references", partial(_type, b, name), name, _TYPE_CONTEXTS.get(place, "type"))


def _stated(declaration: Node) -> Node | None:
    """A declaration's type, unless that is `var`."""
    type = declaration.child_by_field_name("type")
    return type if type is not None and type.type != "implicit_type" else None


def _or_stated(b: Builder, declaration: Node, value: Lazy) -> Lazy:
    type = _stated(declaration)
    return partial(b.type, type) if type else value


def _bind(b: Builder, target: Node, after: Node, value: Lazy) -> None:
    """Declare a name, or each name of a deconstruction, from the end of `after`."""
    if target.type == "identifier":
        b.skip(target)
        b.bind(b.text(target), after, value=value, kind="hidden")
    elif target.type in (*_DECONSTRUCTIONS, "tuple_expression"):
        for position, part in enumerate(operands(target), 1):
            _bind(b, part, after, partial(_item, b, value, position))
    elif target.type == "argument" and target.named_child_count:
        inner = operands(target)[-1]
        if inner.type != "identifier":  # That one is assigned to, not declared.
            _bind(b, inner, after, value)
    elif target.type == "declaration_expression":
        _bind(b, operands(target)[-1], after, _or_stated(b, target, value))


def _declare_expression(b: Builder, node: Node) -> None:
    """`out var x`, or a deconstruction on the left of `=`."""
    whole = node
    while whole.parent and whole.parent.type in ("argument", "tuple_expression"):
        whole = whole.parent
    parent = whole.parent
    if parent is None or parent.type == "foreach_statement":
        return
    if parent.type == "assignment_expression":
        _bind(b, whole, parent, parent.child_by_field_name("right"))
    else:
        _bind(b, node, node, partial(expressions.expected, b, node))


def _item(b: Builder, value: Lazy, position: int) -> Expr:
    return ex.member(b.value(value), f"Item{position}")


def _type(b: Builder, name: Node) -> Expr:
    return ex.instance(type_syntax.type_name(b, name))


def _named_member(b: Builder, node: Node, name: Node) -> Expr:
    owner = expressions.matched if node.type == "subpattern" else expressions.initialised
    return ex.member(owner(b, node), b.text(name))


SYNTAX = CSharp()
