"""Dart's definitions, bindings and directives."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.dart import expressions
from graphify.languages.dart.expressions import before, type_in, types_in
from graphify.languages.shared.trees import child, children, last, spelled
from graphify.languages.syntax import (
    Builder,
    Captures,
    Lazy,
    Syntax,
    field,
    first,
    line_of,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_KINDS = {"mixin_declaration": "trait", "enum_declaration": "enum"}
# Newer than the grammar: a library without a name, and null-aware elements.
_NOISE = re.compile(rb"^library;|(?:(?<=[\[,:] )|(?<=\[)|(?<=  ))\?(?=\w)", re.MULTILINE)


class Dart(Syntax):
    values = expressions.VALUES
    types = expressions.TYPES

    def prepare(self, source: bytes) -> bytes:
        return _NOISE.sub(lambda found: b" " * len(found[0]), source)

    def begin(self, b: Builder, source: bytes) -> None:
        b.memory["bases"] = set()

    def expected(self, b: Builder, function: Node) -> Expr:
        argument = function.parent
        listed = argument.parent if argument else None
        if argument is None or listed is None or listed.type != "arguments":
            return None
        call = b.value(listed.parent)
        label = spelled(b, first(child(argument, "label")))
        position = label or children(listed, "argument").index(argument)
        return ex.argument(call, position) if call and call[0] == ex.CALL else None

    def do_directive(self, b: Builder, node: Node, captures: Captures) -> None:
        written = child(child(node, "configurable_uri") or node, "uri")
        uri = spelled(b, written).lstrip("r").strip("'\"")
        if node.type == "part_of_directive":
            b.note("part of", uri)
            return
        if node.type == "part_directive":
            b.note("part", uri)
            b.use("includes", ex.module(uri), node, "import")
            return
        filters = tuple(
            (combinator.children[0].type == "show", *(b.text(n) for n in operands(combinator)))
            for combinator in children(node, "combinator")
        )
        exported = node.type == "library_export"
        prefix = spelled(b, child(node, "identifier"))
        b.note("export" if exported else f"import {prefix}", (uri, filters))
        b.use("re_exports" if exported else "imports", ex.module(uri), node, "import")

    def do_type(self, b: Builder, node: Node, captures: Captures) -> None:
        header = child(node, "mixin_application_class") or node
        name = child(header, "identifier")
        body = child(node, "class_body", "enum_body", "extension_body")
        text, line = spelled(b, name), line_of(name or node)
        if node.type == "extension_declaration":
            entity = b.define(node, "extension", text, body=body, type=type_in(node), line=line)
            b.note("extension", entity.key)
            return
        entity = b.define(node, _KINDS.get(node.type, "class"), text, body=body, line=line)
        if entity.kind == "enum":
            own = ex.instance(ex.declared(entity.key))
            b.field("values", type=ex.library("list", own))
            entity.bases.append(("implements", ex.library("Enum")))
        parent = child(header, "superclass", "mixin_application") or node
        for relation, types in (
            ("inherits", types_in(parent)),
            ("mixes_in", types_in(child(parent, "mixins"))[::-1]),  # The last one wins.
            ("implements", types_in(child(node, "interfaces") or child(parent, "interfaces"))),
        ):
            for type in types:
                b.memory["bases"].add(type.id)
                b.base(relation, type)

    def do_function(self, b: Builder, node: Node, captures: Captures) -> None:
        outer = node.parent if node.parent and node.parent.type != "program" else node
        body = child(outer, "function_body") or outer.next_named_sibling
        body = body if body is not None and body.type == "function_body" else None
        names = children(node, "identifier")
        name, key = spelled(b, names[-1] if names else child(node, "binary_operator")), ""
        kind = "property" if node.type[1:] == "etter_signature" else "function"
        result: Lazy = None if node.type == "setter_signature" else type_in(node)
        if "constructor" in node.type and b.container:
            kind, result = "constructor", ex.instance(ex.declared(b.container.key))
            key = f"{b.container.key}.{name if names[1:] else 'new'}"
        b.define(
            node, kind, name or "[]", body=body, type=result, key=key, end=(body or outer).end_byte,
            line=line_of(names[-1] if names else node), static=kind == "constructor",
        )  # fmt: skip

    def do_alias(self, b: Builder, node: Node, captures: Captures) -> None:
        names, equals = children(node, "type_identifier"), child(node, "=")
        if names:
            name = names[0] if equals else names[-1]
            meaning = [t for t in types_in(node) if equals and t.start_byte > equals.start_byte]
            b.memory["bases"].add(name.id)
            b.define(node, "type", b.text(name), type=meaning[0] if meaning else ex.function(None))

    def do_constant(self, b: Builder, node: Node, captures: Captures) -> None:
        if b.container:
            b.field(spelled(b, field(node, "name")), type=ex.instance(ex.declared(b.container.key)))

    def do_type_parameter(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := child(node, "type_identifier"):
            b.type_parameter(b.text(name), type_in(child(node, "type_bound")))

    def do_parameter(self, b: Builder, node: Node, captures: Captures) -> None:
        listed = node.parent
        if listed is None or b.level not in ("function", "lambda"):
            return
        optional = listed.type == "optional_formal_parameters"
        holder = listed.parent.parent if optional and listed.parent else listed.parent
        if holder is not None and holder.type == "formal_parameter":
            return  # It is the parameter of a callback.
        stored = child(node, "constructor_param", "super_formal_parameter")
        name = spelled(b, child(stored or node, "identifier"))
        type: Lazy = type_in(node)
        if stored is not None and b.container:
            type = ex.member(ex.instance(ex.declared(b.container.key)), name)
        elif (own := child(node, "formal_parameter_list")) is not None:
            type = partial(_callback, b, type_in(node), own)
        b.parameter(name, node, type=type, arity="?" if optional else "")

    def do_lambda(self, b: Builder, node: Node, captures: Captures) -> None:
        body = field(node, "body")
        b.anonymous(node, body, None, last(body) if child(body, "=>") else None)

    def do_variable(self, b: Builder, node: Node, captures: Captures) -> None:
        type = type_in(node)
        if node.type != "initialized_variable_definition" and (listed := node.parent):
            outer = listed.parent if listed.type.endswith("_list") else listed
            type = _type_before(listed) if outer and outer.type == "program" else type_in(outer)
        parts = [part for part in operands(node) if part.type != "initialized_identifier"]
        value = parts[-1] if child(node, "=") else None
        b.bind(spelled(b, child(node, "identifier")), node, type=type, value=value)

    def do_loop(self, b: Builder, node: Node, captures: Captures) -> None:
        if (each := last(node.parent)) is not None:
            type = type_in(node.parent)
            b.bind(b.text(node), each, type=type, value=lambda: ex.element(b.value(each)))

    def do_catch(self, b: Builder, node: Node, captures: Captures) -> None:
        b.block(node, (node.next_named_sibling or node).end_byte)
        for position, name in enumerate(operands(child(node, "catch_parameters"))):
            b.bind(b.text(name), name, type=None if position else _type_before(node))

    def do_pattern(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.type == "variable_pattern":
            b.bind(spelled(b, last(node)), node, type=type_in(node))
            return
        pattern = next((part for part in operands(node) if part.type.endswith("pattern")), None)
        for name in _bound_names(pattern):
            b.bind(b.text(name), node)

    def do_promotion(self, b: Builder, node: Node, captures: Captures) -> None:
        """`if (x is Foo)`."""
        test, branch = last(node), field(node.parent, "consequence")
        if branch and test and node.named_child_count == 2 and b.text(test).split()[0] == "is":
            b.narrow(spelled(b, first(node)), type_in(test), *branch.byte_range)

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.parent is not None and node.parent.type != "enum_constant":
            b.use("calls", node, node, "call")

    def do_new(self, b: Builder, node: Node, captures: Captures) -> None:
        b.memory["bases"].update(name.id for name in children(node, "type_identifier"))
        b.use("calls", node, node, "call")

    def do_delegation(self, b: Builder, node: Node, captures: Captures) -> None:
        """`: this(...)` or `: super.named(...)`."""
        holder = node.parent if node.type == "super" else node
        if b.container is not None:
            name, key = spelled(b, child(holder, "identifier")), b.container.key
            own = ex.member(ex.declared(key), name or "new")
            above = ex.member(ex.super_(key), name) if name else ex.super_(key)
            b.use("calls", ex.call(above if child(holder, "super") else own), node, "call")

    def do_type_name(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.id not in b.memory["bases"] and not expressions.is_qualified(node):
            b.use("references", partial(_raw_type, b, node), node, "type")

    def do_member(self, b: Builder, node: Node, captures: Captures) -> None:
        after = first(node.next_named_sibling)
        if after is None or after.type != "argument_part":
            b.use("references", node, node)
        if (receiver := before(node)) is not None and receiver.type == "identifier":
            name = b.text(receiver)
            if name.lstrip("_")[:1].isupper():
                b.use("references", b.free(name), receiver)


def _raw_type(b: Builder, node: Node) -> Expr:
    type = b.type(node)
    return ex.instance(type[1]) if type else ex.OUTSIDE


def _type_before(node: Node) -> Node | None:
    """The start of the type that precedes a node."""
    found, part = None, node.prev_sibling
    while part and part.type in (*expressions.TYPES, "type_arguments", "nullable_type", "."):
        found, part = part, part.prev_sibling
    return found


def _callback(b: Builder, result: Node | None, parameters: Node) -> Expr:
    return ex.function(b.type(result), [b.type(type_in(p)) for p in operands(parameters)])


def _bound_names(pattern: Node | None) -> Iterator[Node]:
    for part in operands(pattern):
        if part.type == "constant_pattern":
            yield from children(part, "identifier")
        else:
            yield from _bound_names(part)


SYNTAX = Dart()
