"""Kotlin's definitions, bindings and imports."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.kotlin import expressions, lambdas, receivers, smart_casts
from graphify.languages.kotlin.expressions import after, type_in
from graphify.languages.kotlin.repairs import FILLER, REPAIRS, prepare
from graphify.languages.shared import jvm, jvm_modules
from graphify.languages.shared.trees import child, last, spelled
from graphify.languages.syntax import (
    Builder,
    Captures,
    Entity,
    Lazy,
    Syntax,
    first,
    line_of,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES = ("simple_identifier", "type_identifier")
_BODIES = ("function_body", "class_body", "enum_class_body", "{")
_ACCESSORS = ("getter", "setter")
_VISIBILITIES = ("private", "protected", "internal")
_FLAGS = ("abstract", "override", "const", "sealed", "data", "expect", "actual")


class Kotlin(Syntax):
    values = expressions.VALUES
    types = expressions.TYPES
    repairs = REPAIRS
    identifiers = frozenset({"simple_identifier", "interpolated_identifier"})
    implicit_receivers = True

    def prepare(self, source: bytes) -> bytes:
        return prepare(source)

    def begin(self, b: Builder, source: bytes) -> None:
        jvm_modules.note_gradle(b, source)

    def expected(self, b: Builder, function: Node) -> Expr:
        return lambdas.expected(b, function)

    def do_package(self, b: Builder, node: Node, captures: Captures) -> None:
        jvm.declare_package(b, _dotted(b, node))

    def do_import(self, b: Builder, node: Node, captures: Captures) -> None:
        name, alias = _dotted(b, node), _name(b, child(node, "import_alias"))
        if child(node, "wildcard_import"):
            jvm.declare_import(b, node, f"{name}.*")
        else:
            jvm.declare_import(b, node, name, alias)
            b.note(f"import {alias or name.rpartition('.')[2]}", name)

    def do_type(self, b: Builder, node: Node, captures: Captures) -> None:
        keyword = child(node, "enum", "interface", "class", "object")
        kind, name = keyword.type if keyword else "class", _name(b, node)
        outer, is_companion = b.container, node.type == "companion_object"
        entity = _define(b, node, kind, name or ("Companion" if is_companion else ""))
        receivers.enter(b, *node.byte_range, None)
        if outer and is_companion:
            b.alias("@companion", ex.declared(entity.key), owner=outer.key)
        if kind == "enum":
            own = ex.instance(ex.declared(entity.key))
            entity.bases.append(("implements", ex.library("Enum", own)))
        if child(node, "fun"):
            for member in operands(child(node, "class_body")):
                if member.type == "function_declaration" and not child(member, "function_body"):
                    b.field("@call", type=partial(_function_type, b, member))

    def do_type_alias(self, b: Builder, node: Node, captures: Captures) -> None:
        _define(b, node, "type", _name(b, node), type_in(node))

    def do_function(self, b: Builder, node: Node, captures: Captures) -> None:
        result = _result(child(node, "function_body"))
        entity = _define(b, node, "function", _name(b, node), type_in(node), result)
        _extend(b, entity, node, node.end_byte)
        if _is_in_interface(node) and not child(node, "function_body"):
            entity.flags.append("abstract")

    def do_anonymous(self, b: Builder, node: Node, captures: Captures) -> None:
        b.anonymous(node, None, type_in(node), _result(child(node, "function_body")))

    def do_lambda(self, b: Builder, node: Node, captures: Captures) -> None:
        lambdas.declare(b, node)

    def do_constructor(self, b: Builder, node: Node, captures: Captures) -> None:
        if b.container:
            _define(b, node, "constructor", b.container.name)

    def do_entry(self, b: Builder, node: Node, captures: Captures) -> None:
        if owner := b.container:
            given = partial(expressions.arguments, b, node)
            has_arguments = child(node, "value_arguments") is not None
            entry = jvm.declare_constant(b, node, _name(b, node), given if has_arguments else None)
            _modify(b, entry, node)
            if body := child(node, "class_body"):
                jvm.enter_constant(b, body, owner, _name(b, node))

    def do_base(self, b: Builder, node: Node, captures: Captures) -> None:
        call = child(node, "constructor_invocation")
        type, owner = type_in(node) or type_in(first(node)), b.container
        if type is None or owner is None:
            return
        if b.text(type) == FILLER:
            b.skip(type)
            return
        if owner.name:
            b.base("inherits", type)
        else:
            owner.bases.append(("inherits", type))
        if call is not None:
            parent = ex.super_(owner.key)
            b.use("calls", lambda: ex.call(parent, expressions.arguments(b, call)), call, "call")
        if child(node, "explicit_delegation"):
            owner.flags.append("delegates")

    def do_type_parameter(self, b: Builder, node: Node, captures: Captures) -> None:
        name = _name(b, node)
        constraints = operands(child(node.parent and node.parent.parent, "type_constraints"))
        bounds = (type_in(c) for c in constraints if _name(b, c) == name)
        b.type_parameter(name, type_in(node) or next(bounds, None))

    def do_class_parameter(self, b: Builder, node: Node, captures: Captures) -> None:
        name, type = _name(b, node), type_in(node)
        arity = "*" if _has(b, node, "vararg") else "?" if child(node, "=") else ""
        b.parameter(name, node, type=type, arity=arity)
        # Even without `val`, the class's initialisers see it.
        held = (lambda: ex.library("list", b.type(type))) if arity == "*" else type
        if child(node, "binding_pattern_kind"):
            _modify(b, b.field(name, node, type=held), node)
        else:
            b.field(name, type=held)
        if node.parent and _has(b, node.parent.parent, "data"):
            position = [p for p in node.parent.children if p.type == node.type].index(node)
            b.field(f"@component{position + 1}", type=held)

    def do_parameters(self, b: Builder, node: Node, captures: Captures) -> None:
        parts = [part for part in node.children if not part.is_extra]
        for before, part, following in zip(parts, parts[1:], parts[2:], strict=False):
            if part.type == "parameter":
                rest = before.type == "parameter_modifiers" and "vararg" in b.text(before)
                arity = "*" if rest else "?" if following.type == "=" else ""
                b.parameter(_name(b, part), part, type=type_in(part), arity=arity)

    def do_property(self, b: Builder, node: Node, captures: Captures) -> None:
        pattern = child(node, "variable_declaration", "multi_variable_declaration")
        if pattern is None:
            return
        value: Lazy = after(node, "=")
        if (delegate := child(node, "property_delegate")) is not None:
            value = partial(_delegated, b, delegate)
        accessors = _accessors(node)
        has_code = any(child(accessor, "function_body") for accessor in accessors)
        if b.level not in ("file", "container") or not (has_code or child(node, "receiver_type")):
            plain = lambdas.bind(b, pattern, node, value)
            _modify(b, plain, node, accessors)
            if plain and _is_in_interface(node):
                plain.flags.append("abstract")
            return
        getter = next((child(a, "function_body") for a in accessors if a.type == "getter"), None)
        end = max(part.end_byte for part in (node, *accessors))
        value = value or _result(getter)
        entity = _define(b, node, "property", _name(b, pattern), type_in(pattern), value, end)
        b.bind("field", pattern, type=entity.type, value=after(node, "="))
        _extend(b, entity, node, end)

    def do_setter(self, b: Builder, node: Node, captures: Captures) -> None:
        if b.routine and (parameter := child(node, "parameter_with_optional_type")):
            b.block(node)
            b.bind(_name(b, parameter), parameter, type=b.routine.type)

    def do_local(self, b: Builder, node: Node, captures: Captures) -> None:
        """The variable of a loop, a `when` or a `catch`."""
        pattern = child(node, "variable_declaration", "multi_variable_declaration")
        if node.type == "when_subject":
            if pattern is not None:
                lambdas.bind(b, pattern, node, last(node))
            return
        b.block(node)
        if node.type == "catch_block":
            lambdas.bind(b, node, node.children[0], None)
        elif pattern is not None and (each := after(node, "in")) is not None:
            lambdas.bind(b, pattern, each, lambda: ex.element(b.value(each)))

    def do_smart_cast(self, b: Builder, node: Node, captures: Captures) -> None:
        smart_casts.narrow(b, node)

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        name = node.children[0]
        if node.type == "infix_expression":
            name = operands(node)[1]
        else:
            b.skip(name)
            if name.type == "navigation_expression":
                name = name.children[-1].children[-1]
        b.use("calls", partial(expressions.invocation, b, node), name, "call", whole=node)

    def do_write(self, b: Builder, node: Node, captures: Captures) -> None:
        suffixes = operands(node)[1:]
        if suffixes and suffixes[-1].type == "navigation_suffix":
            b.use("references", partial(expressions.assigned, b, node), suffixes[-1], "write")

    def do_reference(self, b: Builder, node: Node, captures: Captures) -> None:
        b.use("references", partial(_referenced, b, node), node)

    def do_annotation(self, b: Builder, node: Node, captures: Captures) -> None:
        if type := type_in(node) or type_in(child(node, "constructor_invocation")):
            b.skip(type)
            b.use("references", partial(b.type, type), type, "decorator")


def _name(b: Builder, node: Node | None) -> str:
    name = child(node, *_NAMES)
    return spelled(b, name) if name is not None else ""


def _dotted(b: Builder, header: Node) -> str:
    return ".".join(spelled(b, name) for name in operands(child(header, "identifier")))


def _has(b: Builder, node: Node | None, modifier: str) -> bool:
    return any(b.text(written) == modifier for written in operands(child(node, "modifiers")))


def _define(
    b: Builder,
    node: Node,
    kind: str,
    name: str,
    type: Lazy = None,
    value: Lazy = None,
    end: int = 0,
) -> Entity:
    line = line_of(child(node, *_NAMES, "variable_declaration") or node)
    body = child(node, *_BODIES) if kind != "constructor" else None
    entity = b.define(node, kind, name, body=body, type=type, value=value, line=line, end=end)
    _modify(b, entity, node)
    return entity


def _modify(b: Builder, entity: Entity | None, node: Node, accessors: Sequence[Node] = ()) -> None:
    if entity is None:
        return
    _decorate_from_before(b, entity, node)
    for modifier in operands(child(node, "modifiers")):
        if modifier.type == "annotation":
            b.decorate(entity, modifier)
        elif (word := b.text(modifier)) in _VISIBILITIES:
            entity.visibility = word
        elif word in _FLAGS:
            entity.flags.append(word)
    if any(each.type == "setter" and _has(b, each, "private") for each in accessors):
        entity.flags.append("private setter")


def _decorate_from_before(b: Builder, entity: Entity, node: Node) -> None:
    """The grammar may read `@Name("x")` above a top-level declaration as a statement."""
    is_top_level = node.parent is not None and node.parent.type == "source_file"
    part = node.prev_named_sibling if is_top_level else None
    while part and part.type == "prefix_expression" and (annotation := child(part, "annotation")):
        part = last(part)
        if part and part.type == "parenthesized_expression":
            b.decorate(entity, partial(_with_argument, b, annotation, part))
        else:
            b.decorate(entity, annotation)


def _with_argument(b: Builder, annotation: Node, argument: Node) -> Expr:
    return ex.call(b.value(annotation), (b.value(argument),))


def _is_in_interface(member: Node) -> bool:
    return child(member.parent and member.parent.parent, "interface") is not None


def _extend(b: Builder, entity: Entity, node: Node, end: int) -> None:
    """Make a function or a property an extension, if it has a receiver."""
    if (receiver := child(node, "receiver_type")) is not None:
        entity.bases.append(("extends", receiver))
        receivers.enter(b, node.start_byte, end, partial(b.type, receiver), entity.name)
        if entity.key != entity.name:
            b.note(f"extension {entity.name}", entity.key)


def _result(body: Node | None) -> Node | None:
    return after(body, "=") if body is not None else None


def _accessors(declaration: Node) -> list[Node]:
    """The grammar makes an accessor on a line of its own a sibling of its property."""
    found = [part for part in declaration.children if part.type in _ACCESSORS]
    node = declaration.next_named_sibling
    while node and (node.is_extra or node.type in _ACCESSORS):
        if not node.is_extra:
            found.append(node)
        node = node.next_named_sibling
    return found


def _delegated(b: Builder, delegate: Node) -> Expr:
    return ex.member(b.value(last(delegate)), "@value")


def _function_type(b: Builder, function: Node) -> Expr:
    written = operands(child(function, "function_value_parameters"))
    parameters = [b.type(type_in(p)) for p in written if p.type == "parameter"]
    return ex.function(b.type(type_in(function)), parameters)


def _referenced(b: Builder, node: Node) -> Expr:
    """`Foo::class` refers to `Foo`."""
    found = b.value(node)
    return found[2][0] if found and found[0] == ex.INSTANCE else found


SYNTAX = Kotlin()
