"""The paths of `require` and `include`, as far as one file can tell.

A path is a tuple of parts: a text, `(CONSTANT, ...)`, `("dirname", parts)`, or None if unknown.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from graphify.languages.php.context import named
from graphify.languages.php.expressions import arguments_of, literal
from graphify.languages.php.tags import CONSTANT, THIS_FILE, lookup_key
from graphify.languages.syntax import Builder, first, operands

if TYPE_CHECKING:
    from tree_sitter import Node

Parts = tuple[Any, ...]

_KNOWN: dict[str, Parts] = {
    "__FILE__": (THIS_FILE,),
    "__DIR__": (("dirname", (THIS_FILE,)),),
    "DIRECTORY_SEPARATOR": ("/",),
}
_MAX_DEPTH = 12


def parts_of(b: Builder, node: Node | None, depth: int = 0) -> Parts:
    if node is None or depth > _MAX_DEPTH:
        return (None,)
    kind = node.type
    if (text := literal(b, node)) is not None:
        return (text,)
    if kind == "string_content":
        return (b.text(node),)
    if kind in ("name", "qualified_name"):
        text = b.text(node)
        return _KNOWN.get(text.lstrip("\\")) or (named(b, CONSTANT, text, node.start_byte),)
    operator = node.child_by_field_name("operator")
    if kind in ("parenthesized_expression", "encapsed_string") or (
        operator and operator.type == "."
    ):
        return tuple(part for item in operands(node) for part in parts_of(b, item, depth + 1))
    if kind == "function_call_expression" and (arguments := arguments_of(node)):
        function = b.text(first(node) or node).lstrip("\\").lower()
        parts = parts_of(b, arguments[0], depth + 1)
        levels = b.text(arguments[1]) if len(arguments) > 1 else "1"
        if function == "realpath":
            return parts
        if function == "dirname" and levels in tuple("123456789"):
            for _ in range(int(levels)):
                parts = (("dirname", parts),)
            return parts
    return (None,)


def note_constant(b: Builder, full_name: str, value: Node) -> None:
    """Keep a constant's value, in case a path is built from it."""
    parts = parts_of(b, value)
    if None not in parts:
        b.note(f"path.{lookup_key(CONSTANT, full_name)}", parts)
