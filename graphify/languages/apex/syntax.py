"""Where Apex's syntax differs from Java's."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from graphify.languages.java import expressions
from graphify.languages.java.syntax import Java
from graphify.languages.shared.trees import child, last, spelled
from graphify.languages.syntax import Builder, Captures, constant, field, first, line_of, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: The others that use `.cls`.
_OTHERS = {
    "TeX": re.compile(rb"^\\(?:NeedsTeXFormat|ProvidesClass|LoadClass|def)\b", re.MULTILINE),
    "Visual Basic": re.compile(rb"^(?:VERSION 1\.0 CLASS|Attribute VB_Name)", re.MULTILINE),
}


def _name(b: Builder, node: Node) -> Expr:
    """A local may be written in another case than its declaration."""
    text = b.text(node)
    spellings = (text, *b.memory.get(text.lower(), ()))
    return next(filter(None, (b.local(s, node.start_byte) for s in spellings)), b.free(text))


def _stated(b: Builder, node: Node) -> Expr:
    return b.type(field(node, "type"))


def _new_collection(b: Builder, node: Node) -> Expr:
    return ex.library("list", _stated(b, node)) if field(node, "dimensions") else _stated(b, node)


class Apex(Java):
    values = expressions.VALUES | {
        "identifier": _name,
        "array_creation_expression": _new_collection,
        "map_creation_expression": _stated,
        "int": constant(ex.library("Integer")),
        "boolean": constant(ex.library("boolean")),
        "query_expression": constant(ex.OUTSIDE),
    }

    def dialect(self, language: str, source: bytes) -> str:
        return next((name for name, marks in _OTHERS.items() if marks.search(source)), language)

    def do_bases(self, b: Builder, node: Node, captures: Captures) -> None:
        relation = "implements" if node.type == "interfaces" else "inherits"
        for base in operands(node if node.type == "superclass" else first(node)):
            b.base(relation, base)

    def do_parameter(self, b: Builder, node: Node, captures: Captures) -> None:
        name, type = _spelling(b, node), field(node, "type")
        if node.parent is not None and node.parent.type == "catch_clause":
            b.bind(name, node, type=type)
        else:
            b.parameter(name, node, type=type)

    def do_variables(self, b: Builder, node: Node, captures: Captures) -> None:
        names = [_spelling(b, part) for part in node.children_by_field_name("declarator")]
        accessors, type = child(node, "accessor_list"), field(node, "type")
        if names and any(child(accessor, "block") for accessor in operands(accessors)):
            line = line_of(field(node, "declarator") or node)
            b.define(node, "property", names[0], body=last(node), type=type, line=line)
            b.bind("value", type or node, type=type)
        else:
            super().do_variables(b, node, captures)

    def do_loop(self, b: Builder, node: Node, captures: Captures) -> None:
        _spelling(b, node.parent or node)
        super().do_loop(b, node, captures)


def _spelling(b: Builder, declaration: Node) -> str:
    """Remember how a variable's name is written."""
    name = spelled(b, field(declaration, "name"))
    b.memory.setdefault(name.lower(), {})[name] = None
    return name


SYNTAX = Apex()
