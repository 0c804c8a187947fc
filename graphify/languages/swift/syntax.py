"""Swift's definitions, bindings and imports."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.shared.trees import child, children, last, spelled
from graphify.languages.swift import expressions, tags
from graphify.languages.syntax import (
    Builder,
    Captures,
    Entity,
    Lazy,
    Syntax,
    field,
    first,
    item_of,
    line_of,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_KINDS = {"protocol": "interface", "actor": "class"}
_BODIES = ("computed_property", "willset_didset_block", "protocol_property_requirements")
# What the grammar cannot read, and no edge depends on. Every branch of an `#if` is read.
_NOISE = re.compile(
    rb"^[ \t]*#(?:if|elseif|else|endif|error|warning)\b.*"
    rb"|\b(?:sending|consume) (?=[@\w])|(?<=nonisolated)\(\w+\)"
    rb"|#(?=_sourceLocation)|@Sendable\b|@(?:isolated|convention)\(\w+\)"
    rb"|(?<=throws)\([\w. ]+\)",
    re.MULTILINE,
)
_EMPTY_ATTRIBUTE = re.compile(rb"(@\w+)\(\)")
_VOID_ARGUMENT = re.compile(rb"(?:(?<=\w\()|(?<=: ))\(\)(?=[,)])")


class Swift(Syntax):
    values = expressions.VALUES
    types = expressions.TYPES
    # The grammar takes the block after `if let x = await y` for a trailing closure.
    repairs = ((rb"(?<!for try )\bawait (?=[\w(])", b""),)
    identifiers = frozenset({"simple_identifier"})
    blocks = frozenset({"statements"})
    constructors = frozenset({"init"})

    def prepare(self, source: bytes) -> bytes:
        source = _EMPTY_ATTRIBUTE.sub(rb"\1  ", source)
        return _VOID_ARGUMENT.sub(b"[]", _NOISE.sub(lambda m: b" " * len(m[0]), source))

    def expected(self, b: Builder, function: Node) -> Expr:
        return expressions.expected(b, function)

    def do_import(self, b: Builder, node: Node, captures: Captures) -> None:
        module = spelled(b, first(child(node, "identifier")))
        b.note("import", module)
        if "@_exported" in b.text(node):
            b.note("export", module)
        b.use("imports", ex.module(module), node, "import")

    def do_type(self, b: Builder, node: Node, captures: Captures) -> None:
        word, name = spelled(b, field(node, "declaration_kind")), field(node, "name")
        if name is None:
            return
        b.skip(name)
        text = _dotted(b, name) or ("Array" if name.type == "array_type" else spelled(b, name))
        own = (tags.EXTENDED, text) if word == "extension" else None
        entity = b.define(
            node, _KINDS.get(word, word), text, body=field(node, "body"), line=line_of(name),
            type=own and ex.instance(own),
        )  # fmt: skip
        _restrict(b, entity, node)
        if own:
            b.use("references", ex.instance(own), name, "type")
        subject = own and ex.either([own, ex.declared(entity.key)])
        for index, base in enumerate(map(last, children(node, "inheritance_specifier"))):
            if base is None:
                continue
            detail = tags.SUPERTYPE if word == "class" and not index else tags.ADOPTED
            target = partial(_supertype, b, base, detail)
            b.skip(base)
            b.use("inherits", target, base, source=subject)
            if own:
                b.note(f"adopts {text}", _dotted(b, base))
            else:
                entity.bases.append(("inherits", target))

    def do_function(self, b: Builder, node: Node, captures: Captures) -> None:
        keyword = child(node, "func", "init", "deinit", "subscript") or node
        name = (keyword.next_sibling if keyword.type == "func" else None) or keyword
        arrow = child(node, "->")
        result: Lazy = _type_in(node, arrow.end_byte) if arrow else None
        if keyword.type == "init" and b.container:
            result = ex.self_(b.container.key)
        body = child(node, "function_body", "computed_property")
        text = spelled(b, name).replace(".", "·")  # Dots part the names in a key.
        entity = b.define(
            node, "function", text, body=body, type=result, line=line_of(name),
            static=_is_static(b, node),
        )  # fmt: skip
        _restrict(b, entity, node)

    def do_property(self, b: Builder, node: Node, captures: Captures) -> None:
        groups: list[list[Node]] = []
        for part in operands(node):
            if part.type == "pattern":
                groups.append([])
            if groups:
                groups[-1].append(part)
        for pattern, *rest in groups:
            type = next((_type_in(p) for p in rest if p.type == "type_annotation"), None)
            body = next((p for p in rest if p.type in _BODIES), None)
            value = next((p for p in rest if p != body and p.type != "type_annotation"), None)
            name = child(pattern, "simple_identifier")
            if name is not None and body is not None and b.level in ("file", "container"):
                entity = b.define(
                    node, "property", spelled(b, name), body=body, type=type, value=value,
                    line=line_of(name), static=_is_static(b, node),
                )  # fmt: skip
                _restrict(b, entity, node)
                for implicit in ("newValue", "oldValue"):
                    b.bind(implicit, pattern, type=type and partial(b.type, type))
            elif name is not None:
                if b.level == "file" and _is_private(b, node):
                    b.note("private", spelled(b, name))
                b.bind(spelled(b, name), node, type=type, value=value)
            else:
                _bind(b, pattern, node, partial(b.type, type) if type else value)

    def do_alias(self, b: Builder, node: Node, captures: Captures) -> None:
        name = child(node, "type_identifier")
        if node.type == "associatedtype_declaration":
            b.bind(spelled(b, name), node, type=_type_in(node), kind="typevar")
        else:
            _restrict(b, b.define(node, "type", spelled(b, name), type=_type_in(node)), node)

    def do_case(self, b: Builder, node: Node, captures: Captures) -> None:
        for name in children(node, "simple_identifier") if b.container else ():
            assert b.container is not None
            own, after = ex.instance(ex.declared(b.container.key)), name.next_sibling
            has_payload = after is not None and after.type == "enum_type_parameters"
            b.field(spelled(b, name), type=own)
            if has_payload:
                b.note("payload", f"{b.container.key}.{spelled(b, name)}")

    def do_type_parameter(self, b: Builder, node: Node, captures: Captures) -> None:
        b.type_parameter(spelled(b, child(node, "type_identifier")), _type_in(node))

    def do_parameter(self, b: Builder, node: Node, captures: Captures) -> None:
        names, type = children(node, "simple_identifier"), _type_in(node)
        name = spelled(b, names[-1]) if names else "_"
        if node.type == "lambda_parameter":
            b.parameter(name, node, type=type)
            return
        after = node.next_sibling
        arity = "*" if child(node, "...") else "?" if after and after.type == "=" else ""
        # The signature holds the label, which no expression can name.
        b.parameter(f"{spelled(b, names[0]) if names else '_'}:", node, type=type, arity=arity)
        held = partial(b.type, type)
        b.bind(name, node, type=(lambda: ex.library("list", held())) if arity == "*" else held)

    def do_lambda(self, b: Builder, node: Node, captures: Captures) -> None:
        body = child(node, "statements")
        statements = operands(body)
        result = partial(b.inside, body, statements[0]) if body and len(statements) == 1 else None
        b.anonymous(node, body, None, result)
        if not child(node, "lambda_function_type") and (opening := child(node, "{")):
            b.parameter("$0", opening)
            b.parameter("$1", opening)

    def do_unwrap(self, b: Builder, node: Node, captures: Captures) -> None:
        """`if let name = value`. Without a value, the name keeps the one that it has."""
        name = part = node.next_sibling
        type = None
        while part and (part := part.next_sibling) and part.type == "type_annotation":
            type = _type_in(part)
        value = part.next_named_sibling if part and part.type == "=" else None
        if name is not None and name.type == "simple_identifier" and value is not None:
            b.bind(spelled(b, name), value, type=type, value=value)

    def do_pattern(self, b: Builder, node: Node, captures: Captures) -> None:
        parent = node.parent
        if parent is None or parent.type == "pattern" or parent.type.endswith("declaration"):
            return
        if each := field(parent, "collection"):
            _bind(b, node, each, lambda: ex.element(b.value(each)))
        else:
            _bind(b, node, node, None)

    def do_catch(self, b: Builder, node: Node, captures: Captures) -> None:
        b.bind("error", node)

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        target = expressions.operand(first(node))
        if expressions.is_subscript(node) or expressions.continues(node):
            return
        if target is not None:
            b.skip(target)
            if b.text(target) == "defer" or target.type == "bang":
                return
        else:
            _note_target(b, node)
        named = last(target) if target and target.type == "navigation_expression" else target
        b.use("calls", node, named or node, "call")


def _type_in(node: Node | None, after: int = 0) -> Node | None:
    parts = (part for part in operands(node) if part.start_byte >= after)
    return next((part for part in parts if part.type in expressions.TYPES), None)


def _dotted(b: Builder, type: Node) -> str:
    return ".".join(spelled(b, part) for part in children(type, "type_identifier"))


def _supertype(b: Builder, node: Node, detail: str) -> Expr:
    type = b.type(node)
    written = type and type[0] == ex.INSTANCE
    return ex.instance(ex.refined(type[1], detail), type[2]) if type and written else None


def _is_static(b: Builder, node: Node) -> bool:
    words = map(b.text, operands(child(node, "modifiers")))
    return bool(child(node, "class")) or not {"static", "class"}.isdisjoint(words)


def _is_private(b: Builder, node: Node) -> bool:
    words = children(child(node, "modifiers"), "visibility_modifier")
    return any(b.text(word) in ("private", "fileprivate") for word in words)


def _restrict(b: Builder, entity: Entity, node: Node) -> None:
    extension = node.parent.parent if node.parent else None
    is_extension = extension is not None and child(extension, "extension")
    if _is_private(b, node) or (extension and is_extension and _is_private(b, extension)):
        entity.flags.append("private")


def _bind(b: Builder, pattern: Node, after: Node, value: Lazy) -> None:
    """Bind the names in a pattern. Those in an enum's payload have unknown values."""
    parts = children(pattern, "pattern")
    if child(pattern, "as"):
        value = partial(b.type, _type_in(pattern))
    elif child(pattern, "."):
        value = None
    elif name := child(pattern, "simple_identifier"):
        b.bind(spelled(b, name), after, value=value)
    for position, part in enumerate(parts):
        _bind(b, part, after, partial(item_of, b, value, position) if parts[1:] else value)


def _note_target(b: Builder, call: Node) -> None:
    """`.target(name: "Kit", path: "Source")` in a package's manifest names a folder's module."""
    if spelled(b, first(call)) in (".target", ".executableTarget", ".testTarget"):
        given = {label: b.text(v).strip('"') for label, v in expressions.arguments(b, call)}
        if "name:" in given and "path:" in given:
            b.note("target", (given["name:"], given["path:"]))


SYNTAX = Swift()
