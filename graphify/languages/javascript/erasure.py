"""The imports that TypeScript's compiler drops, since the file uses them as types alone."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from graphify.languages.javascript.state import state
from graphify.languages.syntax import Builder

if TYPE_CHECKING:
    from tree_sitter import Node

_VALUES = ("identifier", "shorthand_property_identifier")
_IN_TYPES = ("nested_type_identifier", "type_query")
_CLASS_DECORATOR = re.compile(rb"^@\w", re.MULTILINE)


def is_erased(b: Builder, statement: Node, name: str) -> bool:
    """Whether the code after an import has one of its names in types, and nowhere else."""
    file, root = state(b), statement.parent
    if not name or not file.is_typescript or root is None:
        return False
    word, end, in_a_type = name.encode(), statement.end_byte, False
    while (start := file.source.find(word, end)) >= 0:
        end = start + len(word)
        node = root.descendant_for_byte_range(start, end)
        if node is None or node.byte_range != (start, end):
            continue
        if node.type == "type_identifier":
            if _is_injected(b, node):
                return False
            in_a_type = True
        elif node.type in _VALUES:
            if (node.parent or node).type not in _IN_TYPES:
                return False
            in_a_type = True
    return in_a_type


def _is_injected(b: Builder, type: Node) -> bool:
    """A decorated class keeps its constructor's parameter types, for a container to read."""
    file = state(b)
    if file.has_decorated_class is None:
        file.has_decorated_class = bool(_CLASS_DECORATOR.search(file.source))
    if not file.has_decorated_class:
        return False
    for _ in ("annotation", "parameter", "parameters", "method"):
        type = type.parent or type
    name = type.child_by_field_name("name")
    return name is not None and b.text(name) == "constructor"
