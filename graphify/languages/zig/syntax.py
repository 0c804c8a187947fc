"""Zig's declarations, imports and calls."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.syntax import Builder, Captures, Syntax, first, operands
from graphify.languages.zig import expressions
from graphify.languages.zig.expressions import FIELD, between, chain, imported, typed, valued
from graphify.model import expressions as ex

if TYPE_CHECKING:
    from tree_sitter import Node

_ALIAS = re.compile(r'(?:@import\("[^"]*"\)|@This\(\)|[A-Za-z_]\w*)(?:\.\w+)*')
_MODULE = re.compile(
    rb'\.addModule\(\s*"([^"]+)"[^;]{0,300}?source_file\s*=[^;"]{0,40}"([^"]+\.zig)"'
)


class Zig(Syntax):
    values = expressions.VALUES
    identifiers = frozenset({"IDENTIFIER"})
    blocks = frozenset({"Block"})

    def begin(self, b: Builder, source: bytes) -> None:
        b.memory["seen"] = set()
        for name, root in _MODULE.findall(source):
            b.note("module", (name.decode(), root.decode()))

    def do_function(self, b: Builder, node: Node, captures: Captures) -> None:
        proto = captures["proto"][0]
        name, parts = proto.child_by_field_name("function"), operands(proto)
        if name is None:
            return
        body = next((child for child in operands(node) if child.type == "Block"), None)
        function = b.define(node, "function", b.text(name), body=body)
        if b.text(parts[-1]) == "type":
            for statement in operands(body):
                returned = first(statement)
                if returned and b.text(statement).startswith("return"):
                    b.returns(partial(valued, b, operands(returned)))
        else:
            function.type = partial(typed, b, parts)
        for parameter in (
            p for part in parts if part.type == "ParamDeclList" for p in operands(part)
        ):
            if name := parameter.child_by_field_name("parameter"):
                type = partial(typed, b, operands(operands(parameter)[-1]))
                b.parameter(b.text(name), parameter, type=type)

    def do_test(self, b: Builder, node: Node, captures: Captures) -> None:
        *title, body = operands(node)
        name = " ".join(["test", *(b.text(part).strip('"').replace(".", " ") for part in title)])
        b.define(node, "function", name, body=body).kind = "function"

    def do_variable(self, b: Builder, node: Node, captures: Captures) -> None:
        named = node.child_by_field_name("variable_type_function")
        if named is None:
            return
        name, type, value = b.text(named), between(node, ":", "="), between(node, "=", ";")
        inner = first(first(value[0])) if len(value) == 1 else None
        is_short = len(value) == 1 and value[0].end_byte - value[0].start_byte < 200
        if inner and inner.type == "ContainerDecl" and not inner.next_named_sibling:
            b.define(node, _kind(b, inner), name, inner=inner, body=inner.child(1))
        elif is_short and node.children[0].type == "const" and not type and _is_alias(b, value[0]):
            b.alias(name, value[0])
        else:
            stated = partial(typed, b, type) if type else None
            b.bind(name, node, type=stated, value=partial(valued, b, value))

    def do_container(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.id not in b.memory["seen"]:
            b.define(node, _kind(b, node), "")

    def do_field(self, b: Builder, node: Node, captures: Captures) -> None:
        name = node.child_by_field_name("field_member")
        type = partial(typed, b, between(node, ":", "="))
        if name is None:
            if (tag := first(first(first(node)))) and b.container:
                b.skip(tag)
                b.field(FIELD + b.text(tag), type=ex.self_(b.container.key))
        elif b.container:
            b.field(FIELD + b.text(name), type=type)
        else:
            b.bind(FIELD + b.text(name), node, type=type, kind="hidden")

    def do_header(self, b: Builder, node: Node, captures: Captures) -> None:
        """`if (x) |a|` and `for (xs, ys) |a, b|`."""
        *given, payload = operands(node) or [node]
        if node.type == "WhilePrefix" and payload.type != "PtrPayload" and given:
            payload = given.pop()
        if not payload.type.endswith("Payload") or not given or node.parent is None:
            return
        b.block(node.parent)
        items = operands(given[0]) if node.type == "ForPrefix" else []
        for at, name in enumerate(payload.children_by_field_name("variable")):
            if node.type != "ForPrefix":
                b.bind(b.text(name), payload, value=partial(valued, b, given))
            else:
                item = operands(items[at]) if at < len(items) else []
                b.bind(b.text(name), payload, value=partial(_element, b, item))

    def do_payload(self, b: Builder, node: Node, captures: Captures) -> None:
        for name in operands(node):
            b.bind(b.text(name), node)

    def do_calls(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.id in b.memory["seen"]:
            return
        b.memory["seen"].add(node.id)
        if path := imported(b, node):
            b.use("imports_from", ex.module(path), node, "import")
        parts = operands(node)
        for at, part in enumerate(parts):
            is_call = part.type == "FnCallArguments" and parts[at - 1].type != "BUILTINIDENTIFIER"
            if is_call or part.child_by_field_name("function_call"):
                b.use("calls", partial(chain, b, node, at + 1), part, "call")


def _kind(b: Builder, container: Node) -> str:
    b.memory["seen"].add(container.id)
    return "enum" if b.text(container.children[0]).startswith("enum") else "struct"


def _is_alias(b: Builder, value: Node) -> bool:
    text = b.text(value)
    return bool(_ALIAS.fullmatch(text)) and (text[0] == "@" or b.level in ("file", "container"))


def _element(b: Builder, collection: list[Node]) -> ex.Expr:
    return ex.element(valued(b, collection))


SYNTAX = Zig()
