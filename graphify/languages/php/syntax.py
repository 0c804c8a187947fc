"""PHP's calls and other uses, on top of its definitions and variables."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.php import expressions, narrowing, returned
from graphify.languages.php.context import class_named
from graphify.languages.php.definitions import define_constant
from graphify.languages.php.expressions import (
    NAMES,
    arguments_of,
    callee,
    class_value,
    literal,
    passed,
)
from graphify.languages.php.includes import parts_of
from graphify.languages.php.tags import CLASS, FUNCTION
from graphify.languages.php.variables import Variables
from graphify.languages.syntax import Builder, Captures, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_FULL_NAME = re.compile(r"[^\W\d][\w\\]*")
_CALLBACK = re.compile(r"\\?(?:([^\W\d][\w\\]*)::)?([^\W\d][\w\\]*)")
#: Functions that take a function's name as a string, and at which position.
_TAKES_CALLBACK = {
    **dict.fromkeys(("call_user_func", "call_user_func_array", "array_map", "ob_start"), 0),
    **dict.fromkeys(("set_error_handler", "set_exception_handler"), 0),
    **dict.fromkeys(("spl_autoload_register", "register_shutdown_function"), 0),
    **dict.fromkeys(("array_filter", "array_reduce", "array_walk", "array_walk_recursive"), 1),
    **dict.fromkeys(("usort", "uasort", "uksort", "preg_replace_callback"), 1),
    **dict.fromkeys(("add_action", "add_filter", "add_shortcode"), 1),
}


class Php(Variables):
    values = expressions.VALUES
    types = expressions.TYPES
    repairs = (
        (rb"\b(public|protected) (?:protected|private)\(set\)", rb"\1"),
        (rb"\b(?:protected|private)\(set\)", b"public"),
        (rb"\(void\) ?(?=[$\w\\])", b""),
    )
    identifiers = frozenset({"variable_name"})
    blocks = frozenset(
        {"compound_statement", "colon_block", "case_statement", "default_statement"}
        | {"foreach_statement", "catch_clause", "else_clause", "else_if_clause"}
    )
    exits = narrowing.EXITS
    members_in_scope = False
    assignment_declares_fields = True
    assignment_narrows = True
    constructors = frozenset({"__construct"})

    def expected(self, b: Builder, function: Node) -> Expr:
        argument = function.parent
        if argument is None or argument.type != "argument":
            return None
        return super().expected(b, argument)

    def do_include(self, b: Builder, node: Node, captures: Captures) -> None:
        operand = first(node) or node
        if operand.type == "parenthesized_expression":
            operand = first(operand) or operand
        written = " ".join(b.text(operand).split())
        b.note("include", (written, parts_of(b, operand)))
        b.use("imports", ex.module(written), node, "import")

    def do_returned_array(self, b: Builder, node: Node, captures: Captures) -> None:
        returned.note_keys(b, node)

    def do_function_call(self, b: Builder, node: Node, captures: Captures) -> None:
        function = node.child_by_field_name("function")
        if function is None:
            return
        b.skip(function)
        name = b.text(function).lstrip("\\").lower() if function.type in NAMES else ""
        if name not in ("isset", "empty", "die", "exit", "eval"):
            _call(b, node, function)
        if name in _TAKES_CALLBACK:
            for callback in arguments_of(node)[_TAKES_CALLBACK[name] :][:1]:
                _named_callback(b, callback)
        elif name == "define" and len(arguments := arguments_of(node)) > 1:
            constant = literal(b, arguments[0]) or ""
            if _FULL_NAME.fullmatch(constant):
                define_constant(b, node, constant, arguments[1])

    def do_method_call(self, b: Builder, node: Node, captures: Captures) -> None:
        _call(b, node, node.child_by_field_name("name") or node)

    def do_new(self, b: Builder, node: Node, captures: Captures) -> None:
        class_ = first(node)
        if class_ is not None and class_.type != "anonymous_class":
            b.use("instantiates", partial(_new, b, node), class_)

    def do_attribute(self, b: Builder, node: Node, captures: Captures) -> None:
        b.use("references", ex.instance(class_value(b, first(node))), node, "decorator")

    def do_static_access(self, b: Builder, node: Node, captures: Captures) -> None:
        owner = first(node)
        found = class_value(b, owner) if owner and owner.type in NAMES else None
        if found and found[0] == CLASS:
            b.use("references", ex.instance(found), node)
        if b.text(node).endswith("::class"):
            b.skip(node)

    def do_array(self, b: Builder, node: Node, captures: Captures) -> None:
        """`[$object, 'method']` is a callable."""
        if node.named_child_count != 2:
            return
        items = [item for element in node.named_children for item in operands(element)]
        method = literal(b, items[1]) if len(items) == 2 else None
        if not method or not method.isidentifier():
            return
        receiver = first(items[0]) or items[0] if items[0].type == "by_ref" else items[0]
        text = b.text(receiver)
        if text == "__CLASS__":
            owner = class_named(b, text, node.start_byte)
            b.use("references", ex.callable_(ex.member(owner, method)), items[1], "callback")
        elif (
            text == "$this"
            or text.endswith("::class")
            or (text.startswith("$") and node.parent and node.parent.type == "argument")
        ):
            target = partial(_method_reference, b, receiver, method)
            b.use("references", target, items[1], "callback")


def _call(b: Builder, node: Node, name: Node) -> None:
    if expressions.is_first_class(node):
        b.use("references", partial(b.value, node), name, "callback")
    else:
        b.use("calls", lambda: ex.call(callee(b, node), passed(b, node)), name, "call", whole=node)


def _new(b: Builder, node: Node) -> Expr:
    return ex.call(expressions.made(b, node), passed(b, node))


def _method_reference(b: Builder, receiver: Node, method: str) -> Expr:
    return ex.callable_(ex.member(b.value(receiver), method))


def _named_callback(b: Builder, node: Node) -> None:
    """A name in a string is a full name, whatever the namespace."""
    found = _CALLBACK.fullmatch(literal(b, node) or "")
    if found is None:
        return
    class_, name = found.groups()
    target: Expr = (FUNCTION, name.rpartition("\\")[2], name)
    if class_:
        target = ex.member((CLASS, class_.rpartition("\\")[2], class_), name)
    b.use("references", ex.callable_(target), node, "callback")


SYNTAX = Php()
