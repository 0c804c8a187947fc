"""Go's definitions, bindings, imports and calls."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.go import conversions, expressions, literals
from graphify.languages.go.expressions import declared_parameters
from graphify.languages.go.literals import BASIC, NAMED
from graphify.languages.go.tags import DEFINED, TYPE_PARAMETER
from graphify.languages.syntax import (
    Builder,
    Captures,
    Entity,
    Lazy,
    Syntax,
    first,
    operands,
    operator_of,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_CONSTRAINT = re.compile(rb"^//(?:go:build| ?\+build)[ \t]+(.*\S)", re.MULTILINE)
_KINDS = {"struct_type": "struct", "interface_type": "interface"}
_TAG = re.compile(r'(\w+):"([^"]*)"')
_TYPE_ARGUMENT = rb"[A-Za-z_*\[][\w.*\[\]]*\)|(?:chan|func|struct|interface)\b"


class Go(Syntax):
    values = expressions.VALUES
    types = expressions.TYPES
    # `new` of a value, which has that value's members.
    repairs = ((rb"(?<![\w.])(?<!func )new\((?!%b)" % _TYPE_ARGUMENT, b"("),)
    built_in_types = frozenset(
        """string error int bool byte int64 uint64 int32 uint32 int16 uint16 int8 uint8 uint
        uintptr float64 float32 rune nil _""".split()  # noqa: SIM905
    )
    blank = "_"
    members_in_scope = False
    members_in_body = False
    sees_earlier_parameters = False

    def begin(self, b: Builder, source: bytes) -> None:
        b.memory["source"] = source
        # Ids of the bodies whose definition has opened a scope for them.
        b.memory["bodies"] = set()
        # A function -> the types of its results.
        b.memory["results"] = {}

    def do_package(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := first(node):
            b.note("package", b.text(name))
        if constraint := _CONSTRAINT.search(b.memory["source"], 0, node.start_byte):
            b.note("build", constraint[1].decode(errors="replace"))

    def do_import(self, b: Builder, node: Node, captures: Captures) -> None:
        path, name = node.child_by_field_name("path"), node.child_by_field_name("name")
        if path is not None and (specifier := b.text(path).strip('"`')):
            # Without a name of its own, only the imported package can say what it is called.
            b.note("import", (b.text(name) if name else "", specifier))
            b.use("imports_from", ex.module(specifier), node, "import")

    def do_function(self, b: Builder, node: Node, captures: Captures) -> None:
        field = node.child_by_field_name
        name, body, result = field("name"), field("body"), field("result")
        listed = result is not None and result.type == "parameter_list"
        type: Lazy = partial(expressions.results, b, result) if listed else result
        if body is not None:
            b.memory["bodies"].add(body.id)
        if name is None:
            b.anonymous(node, body, type, None)
        elif receiver := first(field("receiver")):
            _define_method(b, node, b.text(name), receiver, type)
        else:
            b.skip(name)
            nameless = node.type == "method_elem" and bool(b.container and b.container.name == "#")
            entity = b.define(
                node, "function", b.text(name), body=body, type=type, in_graph=not nameless
            )
            _set_visibility(entity)
            if node.type == "method_elem":
                entity.flags.append("abstract")
            _type_parameters(b, node)
        results = declared_parameters(result) if listed else []
        types = [declaration.child_by_field_name("type") for _, declaration in results]
        b.memory["results"][b.routine] = types or [result]
        for name, declaration in declared_parameters(field("parameters")):
            arity = "*" if declaration.type == "variadic_parameter_declaration" else ""
            written = declaration.child_by_field_name("type")
            b.parameter(b.text(name) if name else "_", declaration, type=written, arity=arity)
        for name, declaration in results:
            if name is not None:
                _bind(b, name, declaration, declaration.child_by_field_name("type"), None)

    def do_type(self, b: Builder, node: Node, captures: Captures) -> None:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name is None or written is None:
            return
        b.skip(name)
        if written.type in _KINDS:
            b.memory["bodies"].add(written.id)
            body = first(written) if written.type == "struct_type" else written.child(1)
            entity = b.define(node, _KINDS[written.type], b.text(name), body=body)
        else:
            entity = b.define(node, "type", b.text(name), type=written)
            entity.bases.append(("underlying", written))
            if node.type == "type_spec":
                entity.type = (DEFINED, entity.name, entity.key)
            if written.type == "function_type":
                b.alias("@call", partial(b.type, written), owner=entity.key)
        _set_visibility(entity)
        _type_parameters(b, node)

    def do_members(self, b: Builder, node: Node, captures: Captures) -> None:
        members = operands(first(node) if node.type == "struct_type" else node)
        if members and node.id not in b.memory["bodies"]:
            b.define(node, _KINDS[node.type], "")
        for member in members:
            terms = operands(member) if member.type == "type_elem" else ()
            if len(terms) == 1 and terms[0].type in NAMED:
                _embed(b, terms[0])

    def do_field(self, b: Builder, node: Node, captures: Captures) -> None:
        written, names = node.child_by_field_name("type"), node.children_by_field_name("name")
        fields = [b.bind(b.text(name), node, type=written) for name in names]
        if written is not None and not names:
            _embed(b, written)
            name = b.text(written).partition("[")[0].rpartition(".")[2]
            fields.append(b.field(name, node, type=written))
        tag = node.child_by_field_name("tag")
        for entity in fields:
            _set_visibility(entity)
            # `json:"id"` is kept as the decorator `json("id")`.
            for key, value in _TAG.findall(b.text(tag)) if tag is not None else ():
                b.decorate(entity, ex.call(ex.name(key), (ex.literal(value, BASIC),)))

    def do_block(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.id not in b.memory["bodies"]:
            b.block(node)

    def do_case(self, b: Builder, node: Node, captures: Captures) -> None:
        b.block(node)
        switch = node.parent
        if switch is None or (alias := first(switch.child_by_field_name("alias"))) is None:
            return
        types = [type for type in node.children_by_field_name("type") if type.is_named]
        type = types[0] if len(types) == 1 and b.text(types[0]) != "nil" else None
        _bind(b, alias, node.children[0], type, switch.child_by_field_name("value"))

    def do_variable(self, b: Builder, node: Node, captures: Captures) -> None:
        names = [name for name in node.children_by_field_name("name") if name.is_named]
        type, values = node.child_by_field_name("type"), operands(node.child_by_field_name("value"))
        _declare(b, node, names, type, values)
        conversions.to_types(b, [type] * len(names), values)
        if type and type.type in NAMED and values and [b.text(n) for n in names] == ["_"]:
            _assert_conformance(b, type, values[0])

    def do_constants(self, b: Builder, node: Node, captures: Captures) -> None:
        type: Node | None = None
        values: list[Node] = []
        for spec in operands(node):
            # One without a value repeats the one before it.
            if written := operands(spec.child_by_field_name("value")):
                type, values = spec.child_by_field_name("type"), written
            names = [name for name in spec.children_by_field_name("name") if name.is_named]
            _declare(b, spec, names, type, values)

    def do_declare(self, b: Builder, node: Node, captures: Captures) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None or not any(c.type == ":=" for c in node.children):
            return
        if node.type == "range_clause":
            for position, name in enumerate(operands(left)[:2]):
                _bind(b, name, node, None, partial(expressions.ranged, b, right, position))
        else:
            values = operands(right) if right.type == "expression_list" else [right]
            _declare(b, node, operands(left), None, values)

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        function = first(node)
        if function and node.type != "call_expression" and function.type != "generic_type":
            return  # Plainly a conversion.
        while function is not None and function.type == "parenthesized_expression":
            function = first(function)
        if function is None or function.type == "func_literal":
            return
        named = function
        if function.type in ("index_expression", "generic_type"):
            named = first(function) or function
        # In `f()()` the callee is a call of its own.
        is_call = named.type in ("call_expression", "type_conversion_expression")
        b.call(node, named.children[-1] if is_call else named, partial(_called, b, node, function))

    def do_literal(self, b: Builder, node: Node, captures: Captures) -> None:
        literals.record(b, node)
        conversions.to_elements(b, node)

    def do_assignment(self, b: Builder, node: Node, captures: Captures) -> None:
        if operator_of(node) == "=":
            left, right = (operands(node.child_by_field_name(side)) for side in ("left", "right"))
            conversions.to_variables(b, left, right)

    def do_return(self, b: Builder, node: Node, captures: Captures) -> None:
        conversions.to_types(b, b.memory["results"].get(b.routine, []), operands(first(node)))
        if b.routine and b.routine.name == "TableName":  # ORMs take its result for a constant.
            b.routine.flags.append("const")
            b.returns(first(first(node)))


def _called(b: Builder, call: Node, function: Node) -> Expr:
    callee = expressions.callee(b, function)
    if callee and function.type == "identifier" and expressions.is_local(b, function):
        # A local holds a function as a value, so the call is an indirect one.
        named = callee[0] in (ex.NAME, ex.MEMBER)
        callee = (ex.EITHER, callee) if named else ex.local(b.text(function))
    return ex.call(callee, expressions.arguments_of(b, call))


def _define_method(b: Builder, node: Node, name: str, receiver: Node, type: Lazy) -> None:
    written = named = receiver.child_by_field_name("type")
    arguments: list[Node] = []
    while named is not None and named.type != "type_identifier":
        arguments = arguments or operands(named.child_by_field_name("type_arguments"))
        named = first(named)
    owner = b.text(named) if named else ""
    body = node.child_by_field_name("body")
    entity = b.define(node, "function", name, body=body, type=type, owner=owner)
    _set_visibility(entity)
    if named is not None:
        b.skip(named)
        b.use("method", ex.declared(entity.key), node, source=ex.name(owner))
    for position, argument in enumerate(arguments):
        b.alias(b.text(argument), (TYPE_PARAMETER, owner, position))
    if variable := receiver.child_by_field_name("name"):
        _bind(b, variable, receiver, written, None)


def _type_parameters(b: Builder, node: Node) -> None:
    for name, declaration in declared_parameters(node.child_by_field_name("type_parameters")):
        if name is not None and name.is_named:
            b.skip(name)
            b.type_parameter(b.text(name), declaration.child_by_field_name("type"))


def _embed(b: Builder, written: Node) -> None:
    if b.container and b.container.name == "#":
        b.container.bases.append(("embeds", written))  # It has no node for an edge to start at.
    else:
        b.base("embeds", written)


def _declare(
    b: Builder, node: Node, names: list[Node], type: Node | None, values: list[Node]
) -> None:
    for position, name in enumerate(names):
        value: Lazy = None
        if len(values) == len(names):
            value = values[position]
            if b.routine and _is_repeated(node, values[position]):
                value = partial(_named_result, b, values[position], b.text(name))
        elif values:
            value = partial(expressions.nth, b, values[0], position)
        _bind(b, name, node, type, value)


def _is_repeated(statement: Node, value: Node) -> bool:
    """Whether a call with a constant or no argument is written again in the same block."""
    given = operands(value.child_by_field_name("arguments"))
    if value.type != "call_expression" or any("string" not in each.type for each in given):
        return False
    block = statement.parent and statement.parent.text
    return (block or b"").count(value.text or b"") > 1


def _named_result(b: Builder, call: Node, name: str) -> Expr:
    """Keep apart the results of equal calls, as in `a := NewRouter(); b := NewRouter()`."""
    value = b.value(call)
    if value and value[0] == ex.CALL and value[1] and value[1][0] == ex.MEMBER:
        return ex.call(ex.refined(value[1], name), *value[2:])
    return value


def _bind(b: Builder, name: Node, node: Node, type: Node | None, value: Lazy) -> None:
    b.skip(name)
    if (text := b.text(name)) != "_":
        _set_visibility(b.bind(text, node, type=type, value=None if type else value))


def _set_visibility(entity: Entity | None) -> None:
    if entity is not None and not entity.name[:1].isupper():
        entity.visibility = "package"


def _assert_conformance(b: Builder, interface: Node, value: Node) -> None:
    """`var _ I = (*T)(nil)` is how Go says that a type implements an interface."""
    found = re.fullmatch(r"\(\*(\w+)\)\(nil\)|&?(\w+)\{\}|new\((\w+)\)", b.text(value))
    if found and (name := found[found.lastindex or 0]) != b.text(interface):
        b.use("implements", partial(b.type, interface), interface, source=ex.name(name))


SYNTAX = Go()
