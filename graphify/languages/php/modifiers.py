"""What is written before a declaration: its visibility, its keywords and its attributes."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.php.expressions import class_value, passed
from graphify.languages.syntax import Builder, Entity, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_FLAGS = {"abstract_modifier": "abstract", "static_modifier": "static"}


def describe(b: Builder, entity: Entity | None, node: Node) -> None:
    if entity is None:
        return
    for child in node.named_children:
        if child.type in _FLAGS:
            entity.flags.append(_FLAGS[child.type])
        elif child.type == "visibility_modifier":
            # `private(set)` hides nothing from a reader.
            if (word := b.text(child).lower()) in ("private", "protected"):
                entity.visibility = word
        elif child.type == "attribute_list":
            for attribute in (each for group in operands(child) for each in operands(group)):
                b.decorate(entity, partial(_attribute, b, attribute))
                if b.text(attribute).lstrip("\\") == "Override":
                    entity.flags.append("override")


def _attribute(b: Builder, node: Node) -> Expr:
    class_ = class_value(b, first(node))
    return ex.call(class_, passed(b, node)) if node.child_by_field_name("parameters") else class_
