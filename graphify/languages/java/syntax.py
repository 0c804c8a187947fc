"""Java's definitions, bindings and imports."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.java import expressions, lombok, modifiers
from graphify.languages.java.expressions import declared_type
from graphify.languages.shared import jvm
from graphify.languages.syntax import (
    Builder,
    Captures,
    Entity,
    Lazy,
    Syntax,
    field,
    first,
    line_of,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.graph import CONVERTS

if TYPE_CHECKING:
    from tree_sitter import Node

_KINDS = {
    "enum_declaration": "enum",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
}


class Java(Syntax):
    values = expressions.VALUES
    types = expressions.TYPES
    repairs = (
        (rb"\bimport module [\w.]+;", b""),
        (rb"@[\w.]+ ?(?=\.\.\.)", b""),
        (rb"(?<=case )final ", b""),
        # The qualifier of a record's name in a pattern.
        (rb"\b(case|instanceof) (?:\w+\.)+(?=\w+\()", rb"\1 "),
    )

    def prepare(self, source: bytes) -> bytes:
        return b"//" + source[2:] if source.startswith(b"#!") else source

    def begin(self, b: Builder, source: bytes) -> None:
        lombok.begin(b, source)

    def expected(self, b: Builder, function: Node) -> Expr:
        parent = function.parent
        if parent is None or parent.parent is None:
            return None
        outer = parent.parent
        if outer.type == "object_creation_expression":
            call = expressions.construction(b, outer)
            return ex.argument(call, operands(parent).index(function))
        if parent.type == "variable_declarator":
            return b.type(outer.child_by_field_name("type"))
        if parent.type in ("cast_expression", "assignment_expression"):
            return b.value(parent)
        if parent.type == "return_statement":
            return b.type(b.routine.type) if b.routine else None
        return super().expected(b, function)

    def do_package(self, b: Builder, node: Node, captures: Captures) -> None:
        for name in operands(node)[-1:]:
            jvm.declare_package(b, "".join(b.text(name).split()))

    def do_import(self, b: Builder, node: Node, captures: Captures) -> None:
        names = ["".join(b.text(part).split()) for part in operands(node)]
        jvm.declare_import(b, node, ".".join(names))

    def do_type(self, b: Builder, node: Node, captures: Captures) -> None:
        entity = _define(b, node, _KINDS.get(node.type, "class"))
        if entity.kind == "enum":
            own = ex.instance(ex.declared(entity.key))
            entity.bases.append(("implements", ex.library("Enum", own)))
        if node.type == "record_declaration":
            entity.flags.append("record")
            _canonical_constructor(b, node)
        if b.memory["lombok"]:
            lombok.add_to_class(b, entity, node)

    def do_method(self, b: Builder, node: Node, captures: Captures) -> None:
        owner = b.container
        entity = _define(b, node, "constructor" if "constructor" in node.type else "function")
        if node.type == "compact_constructor_declaration" and node.parent:
            _components_as_parameters(b, node.parent.parent)
        if owner and owner.kind == "interface" and _is_abstract(b, node):
            entity.flags.append("abstract")
        if owner and owner.kind == "interface" and _is_the_abstract_method(b, node):
            b.field("@call", type=partial(_function_type, b, node))

    def do_body(self, b: Builder, node: Node, captures: Captures) -> None:
        """The body of an anonymous class, or of an enum's constant."""
        parent, owner = node.parent, b.container
        if parent is None:
            return
        if parent.type == "object_creation_expression":
            entity = b.define(node, "class", "")
            entity.bases.append(("inherits", parent.child_by_field_name("type")))
        elif parent.type == "enum_constant" and owner:
            jvm.enter_constant(b, node, owner, _name(b, parent))

    def do_constant(self, b: Builder, node: Node, captures: Captures) -> None:
        given = partial(expressions.arguments, b, node) if field(node, "arguments") else None
        constant = jvm.declare_constant(b, node, _name(b, node), given)
        for annotation in modifiers.written(node):
            b.decorate(constant, annotation)

    def do_bases(self, b: Builder, node: Node, captures: Captures) -> None:
        relation = "implements" if node.type == "super_interfaces" else "inherits"
        for base in operands(node if node.type == "superclass" else first(node)):
            b.base(relation, base)

    def do_type_parameter(self, b: Builder, node: Node, captures: Captures) -> None:
        bound = node.children[-1] if node.children[-1].type == "type_bound" else None
        for name in operands(node):
            if name.type == "type_identifier":
                b.skip(name)
                b.type_parameter(b.text(name), bound)

    def do_parameter(self, b: Builder, node: Node, captures: Captures) -> None:
        declarator, type, arity = _parameter(node)
        name = _name(b, declarator)
        if b.level == "container":  # A record's component is a field and its accessor.
            held = partial(_list_of, b, type) if arity else type
            b.field(name, type=held)
            accessor = b.define(node, "method", name, type=held)
            for annotation in modifiers.written(node):
                b.decorate(accessor, annotation)
        elif type is not None and b.text(type) == "var":
            b.parameter(name, node)
        else:
            b.parameter(name, node, type=_typed(b, type, declarator), arity=arity)
            for annotation in modifiers.written(node):
                if annotation.type == "annotation":  # Frameworks read its arguments.
                    b.use("references", annotation, annotation, "decorator")

    def do_lambda(self, b: Builder, node: Node, captures: Captures) -> None:
        body, parameters = node.child_by_field_name("body"), node.children[0]
        b.anonymous(node, body, None, body if body is not None and body.type != "block" else None)
        for name in [parameters, *operands(parameters)]:
            if name.type == "identifier":
                b.parameter(b.text(name), name)

    def do_return(self, b: Builder, node: Node, captures: Captures) -> None:
        if b.routine and b.routine.kind == "lambda":
            b.returns(first(node))
        elif b.container and _is_controller(b, node):
            for value in _results(first(node)):
                b.use(CONVERTS, value, value)

    def do_block(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.parent is None or node.parent.type != "method_declaration":
            b.block(node)

    def do_variables(self, b: Builder, node: Node, captures: Captures) -> None:
        type = node.child_by_field_name("type")
        for declarator in node.children_by_field_name("declarator"):
            value = declarator.child_by_field_name("value")
            held = _typed(b, type, declarator)
            entity = b.bind(_name(b, declarator), declarator, type=held, value=value)
            modifiers.apply(b, entity, node, b.container)
            if entity and _is_text_constant(b, node):
                entity.flags.append("const")
            if entity and b.memory["lombok"]:
                lombok.add_accessors(b, entity, node, held)

    def do_loop(self, b: Builder, node: Node, captures: Captures) -> None:
        loop = node.parent
        if loop is not None and (each := loop.child_by_field_name("value")) is not None:
            type = _typed(b, loop.child_by_field_name("type"), loop)
            b.bind(_name(b, loop), each, type=type, value=lambda: ex.element(b.value(each)))

    def do_local(self, b: Builder, node: Node, captures: Captures) -> None:
        """A resource, a caught exception, or the variable of a pattern."""
        parts = [part for part in operands(node) if part.type != "modifiers"]
        if node.type == "instanceof_expression":
            parts = parts[1:]
        if len(parts) > 1 and parts[1].type == "identifier" and b.level != "container":
            b.bind(b.text(parts[1]), node, type=parts[0], value=node.child_by_field_name("value"))

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        b.use("calls", node, node.child_by_field_name("name") or node, "call", whole=node)

    def do_new(self, b: Builder, node: Node, captures: Captures) -> None:
        if (type := node.child_by_field_name("type")) is not None:
            b.skip(type.children[0] if type.type == "generic_type" else type)
            b.use("instantiates", partial(expressions.construction, b, node), type)

    def do_delegation(self, b: Builder, node: Node, captures: Captures) -> None:
        b.use("calls", node, node, "call")

    def do_method_reference(self, b: Builder, node: Node, captures: Captures) -> None:
        b.use("references", node, node.children[-1])

    def do_named_type(self, b: Builder, node: Node, captures: Captures) -> None:
        if (name := first(node)) is not None and name.type != "generic_type":
            context = "type" if node.type == "record_pattern" else "decorator"
            b.use("references", partial(expressions.dotted_type, b, name), name, context)

    def do_label(self, b: Builder, node: Node, captures: Captures) -> None:
        b.skip(node)
        b.use("references", partial(expressions.label, b, node), node)

    def do_scoped(self, b: Builder, node: Node, captures: Captures) -> None:
        for part in operands(node):
            b.skip(part)


def _is_controller(b: Builder, node: Node | None) -> bool:
    """What a method of a `@Controller` returns may name a view, so its value is a fact."""
    while node is not None and node.type != "class_declaration":
        node = node.parent
    written = modifiers.written(node) if node else ()
    return any(b.text(each).partition("(")[0] == "@Controller" for each in written)


def _results(value: Node | None) -> list[Node]:
    if value is not None and value.type == "ternary_expression":
        return [each for branch in operands(value)[1:] for each in _results(branch)]
    return [value] if value else []


def _name(b: Builder, node: Node) -> str:
    name = node.child_by_field_name("name")
    return b.text(name) if name is not None else ""


def _define(b: Builder, node: Node, kind: str) -> Entity:
    name, body, type = map(node.child_by_field_name, ("name", "body", "type"))
    line, owner = line_of(name or node), b.container
    entity = b.define(node, kind, _name(b, node), body=body, type=_typed(b, type, node), line=line)
    modifiers.apply(b, entity, node, owner)
    return entity


def _canonical_constructor(b: Builder, node: Node) -> None:
    """Keep a record's components for the checks, as a constructor that no call has an edge to."""
    b.define(node, "method", "@canonical", in_graph=False, end=node.start_byte + 1)
    _components_as_parameters(b, node)
    b.close()


def _components_as_parameters(b: Builder, record: Node | None) -> None:
    for component in operands(field(record, "parameters")):
        declarator, type, arity = _parameter(component)
        b.parameter(_name(b, declarator), component, type=type, arity=arity)


def _is_text_constant(b: Builder, declaration: Node) -> bool:
    words = (part.type for part in modifiers.written(declaration))
    is_final = declaration.type == "constant_declaration" or "final" in words
    return is_final and b.text(field(declaration, "type") or declaration) == "String"


def _typed(b: Builder, type: Node | None, declarator: Node) -> Lazy:
    if declarator.child_by_field_name("dimensions") is None:
        return type
    return partial(declared_type, b, type, declarator)


def _list_of(b: Builder, type: Node | None) -> Expr:
    return ex.library("list", b.type(type))


def _parameter(node: Node) -> tuple[Node, Node | None, str]:
    """The node that holds a parameter's name, its type and its arity."""
    if node.type != "spread_parameter":
        return node, node.child_by_field_name("type"), ""
    type = next((part for part in operands(node) if part.type in expressions.TYPES), None)
    return node.children[-1], type, "*"


def _is_abstract(b: Builder, node: Node) -> bool:
    bodiless = node.type == "method_declaration" and node.child_by_field_name("body") is None
    return bodiless and _name(b, node) not in ("equals", "hashCode", "toString")


def _is_the_abstract_method(b: Builder, node: Node) -> bool:
    """Whether this is the method that a lambda would implement."""
    others = (m for m in operands(node.parent) if m != node)
    return _is_abstract(b, node) and not any(_is_abstract(b, other) for other in others)


def _function_type(b: Builder, method: Node) -> Expr:
    parameters = operands(method.child_by_field_name("parameters"))
    types = [b.type(_parameter(parameter)[1]) for parameter in parameters]
    return ex.function(b.type(method.child_by_field_name("type")), types)


SYNTAX = Java()
