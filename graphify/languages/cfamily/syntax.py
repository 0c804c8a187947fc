"""C and C++ syntax: the preprocessor's lines, namespaces and uses."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.cfamily import dialects, expressions, gaps, macros, objc
from graphify.languages.cfamily.declarators import components, skip_name, spelling
from graphify.languages.cfamily.definitions import construct, skip_uses
from graphify.languages.cfamily.tags import INITIALISED, INITIALISER, SCOPE
from graphify.languages.syntax import Builder, Captures, first, operands
from graphify.model import expressions as ex

if TYPE_CHECKING:
    from tree_sitter import Node

QUERIES = {
    "cpp": ["queries.scm", "cpp.scm"],
    "cuda": ["queries.scm", "cpp.scm"],
    "objc": ["queries.scm", "objc.scm"],
}

_MATLAB = re.compile(rb"^[ \t]*(?:%|function\b|classdef\b|end\b)", re.MULTILINE)
_C = re.compile(rb"^[ \t]*(?:#[ \t]*(?:import|include)|@(?:end|import))\b", re.MULTILINE)
_NAMES = ("identifier", "qualified_identifier", "template_function")
_FACTORIES = ("make_unique", "make_shared")


class CFamily(objc.ObjectiveC):
    values = expressions.VALUES | objc.VALUES
    types = expressions.TYPES | objc.TYPES
    blocks = frozenset({"compound_statement", "case_statement"})

    def dialect(self, language: str, source: bytes) -> str:
        if language == "objc":
            return "MATLAB" if _MATLAB.search(source) and not _C.search(source) else language
        if language not in ("cpp", "header"):
            return language
        if b"@" in source and objc.MARKS.search(source):
            return "objc"
        if b"__global__ " in source or b"__device__ " in source:
            return "cuda"
        return "c" if language == "header" and not dialects.is_cpp(source) else "cpp"

    def prepare(self, source: bytes) -> bytes:
        if b"@" in source and (objc.MARKS.search(source) or b"\n#import" in b"\n" + source):
            plain = macros.without_noise(objc.without_annotations(source), objective=True)
            return objc.without_conditions(plain)
        return macros.without_noise(source)

    def begin(self, b: Builder, source: bytes) -> None:
        b.memory.update(
            {
                "cpp": False,
                "objc": False,
                "anonymous until": 0,  # The end of the anonymous namespace around here.
                "namespaces": set(),
                "access": {},  # The visibility in force in each class.
                "handled": set(),  # Qualified names and calls that need no use of their own.
                "typedefs": {},  # The names that `typedef` gives to nameless structs.
                "untyped": set(),  # Locals that are only known by what is assigned to them.
            }
        )

    def do_cpp(self, b: Builder, node: Node, captures: Captures) -> None:
        b.memory["cpp"] = True
        b.note("cpp", True)

    def do_include(self, b: Builder, node: Node, captures: Captures) -> None:
        path = node.child_by_field_name("path")
        if path is not None and path.type in ("string_literal", "system_lib_string"):
            specifier = b.text(path)[1:-1].replace("\\", "/")
            specifier = f"<{specifier}>" if path.type == "system_lib_string" else specifier
            b.note("include", specifier)
            b.use("imports", ex.module(specifier), node, "import")

    def do_macro(self, b: Builder, node: Node, captures: Captures) -> None:
        skip_uses(b, node)
        name, body = node.child_by_field_name("name"), node.child_by_field_name("value")
        parameters = node.child_by_field_name("parameters")
        if name is None or (body is None and parameters is None):
            return  # An include guard, or a switch.
        b.define(node, "macro", b.text(name), body=body, key=b.text(name))
        for parameter in parameters.children[1:-1] if parameters else ():
            if parameter.type == "identifier":
                b.parameter(b.text(parameter), parameter)
        if parameters is None or "..." in b.text(parameters):
            b.parameter("", name, arity="*")
        own = {b.text(name), *(b.text(parameter) for parameter in operands(parameters))}
        for used, called in macros.names_used(b.text(body).strip() if body else "", own):
            if called:
                b.use("calls", ex.call(b.free(used)), node, "call")
            else:
                b.use("references", b.free(used), node)

    def do_unread(self, b: Builder, node: Node, captures: Captures) -> None:
        skip_uses(b, node.child_by_field_name("name") or node)

    def do_namespace(self, b: Builder, node: Node, captures: Captures) -> None:
        name = node.child_by_field_name("name")
        if name is None:
            b.memory["anonymous until"] = max(b.memory["anonymous until"], node.end_byte)
        elif node.children[0].type == "inline":
            b.alias(b.text(name), (SCOPE, b.container.key if b.container else ""))
        else:
            for part in components(name):
                b.memory["namespaces"].add(spelling(b, part))
                b.define(node, "namespace", spelling(b, part), in_graph=False)

    def do_namespace_alias(self, b: Builder, node: Node, captures: Captures) -> None:
        name, *_, target = operands(node)
        b.alias(b.text(name), partial(expressions.named, b, target, True))

    def do_using(self, b: Builder, node: Node, captures: Captures) -> None:
        target = operands(node)[-1]
        skip_name(b, target)
        parts = tuple(spelling(b, part) for part in components(target))
        if node.children[1].type in ("namespace", "enum"):
            b.note("using", (b.container.key if b.container else "", parts))
        elif b.routine or b.container is None or b.container.kind == "namespace":
            # In a class, it only brings back members that are inherited anyway.
            b.alias(parts[-1], partial(expressions.named, b, target, True))

    def do_assignment(self, b: Builder, node: Node, captures: Captures) -> None:
        left = node.child_by_field_name("left") if b.memory["untyped"] else None
        if left is not None and b.text(left) in b.memory["untyped"]:
            b.assign(b.text(left), node, node.child_by_field_name("right"))

    def do_return(self, b: Builder, node: Node, captures: Captures) -> None:
        if b.routine is not None and b.routine.type is None and (value := first(node)):
            b.returns(value)

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        function = node.child_by_field_name("function")
        if function is None or function.type == "primitive_type" or node.id in b.memory["handled"]:
            return
        name = function.child_by_field_name("field") or function
        if function.type in _NAMES or name != function:
            b.skip(function)
            skip_name(b, name)
        last = components(name)[-1] if name.child_count else None
        if last is not None and spelling(b, last) in expressions.CASTS:
            return
        if last is not None and spelling(b, last) in _FACTORIES:
            made = first(first(last.child_by_field_name("arguments")))
            if made is not None:
                construct(b, made, node.child_by_field_name("arguments"))
        b.use("calls", node, name, "call")

    def do_new(self, b: Builder, node: Node, captures: Captures) -> None:
        if (type := node.child_by_field_name("type")) and b.text(type) == gaps.ANY_TYPE.decode():
            b.skip(type)
        elif type:
            given = node.child_by_field_name("arguments") or node.child_by_field_name("value")
            construct(b, type, given)

    def do_designated(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.children_by_field_name("designator")[-1].type == "field_designator":
            b.use("references", partial(expressions.initialised, b, node), node, "write")

    def do_initialiser(self, b: Builder, node: Node, captures: Captures) -> None:
        name, *_, given = operands(node)
        skip_name(b, name)
        text = spelling(b, components(name)[-1])
        b.use(
            "calls",
            lambda: ex.call(
                (INITIALISER, text, expressions.named(b, name, True)),
                expressions.arguments(b, given),
            ),
            name,
            "call",
        )
        b.use("references", lambda: (INITIALISED, text, expressions.this(b, node)), name, "write")

    def do_qualified(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.id in b.memory["handled"]:
            return
        skip_name(b, node)
        last = components(node)[-1]
        if last is not None and last.type in ("type_identifier", "template_type"):
            b.use("references", lambda: ex.instance(expressions.named(b, node, True)), node, "type")
        else:
            b.use("references", node, node)


SYNTAX = CFamily()
