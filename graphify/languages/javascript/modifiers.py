"""What is written around a declaration: its visibility, its keywords and its decorators."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.javascript.state import OPTIONAL, RETYPED, WRAPPERS, state
from graphify.languages.syntax import Builder, Entity, first

if TYPE_CHECKING:
    from tree_sitter import Node

_FLAGS = {
    "abstract": "abstract",
    "override_modifier": "override",
    "static": "static",
    "?": OPTIONAL,
}


def describe(b: Builder, entity: Entity | None, node: Node) -> None:
    """Read the modifiers of a class, a member, or a parameter that declares a property."""
    if entity is None:
        return
    decorators = state(b).decorators.pop(node.id, [])
    for child in node.children:
        kind = child.type
        if kind in _FLAGS and _FLAGS[kind] not in entity.flags:
            entity.flags.append(_FLAGS[kind])
        elif kind == "decorator":
            decorators.append(child)
        elif kind == "private_property_identifier":
            entity.visibility = "private"
        elif kind == "accessibility_modifier" and b.text(child) != "public":
            entity.visibility = b.text(child)
    for decorator in decorators:
        b.decorate(entity, first(decorator))


def note_retyping(entity: Entity, declaration: Node, value: Node) -> None:
    """Flag a function or an object whose users see another type than the one that it spells."""
    if declaration == value:
        return
    is_cast = value.parent is not None and value.parent.type in WRAPPERS
    if is_cast or declaration.child_by_field_name("type"):
        entity.flags.append(RETYPED)
