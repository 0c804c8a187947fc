"""A declaration's visibility, flags and annotations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.syntax import Builder, Entity, field, first, operands

if TYPE_CHECKING:
    from tree_sitter import Node

ANNOTATIONS = ("annotation", "marker_annotation")
_VISIBILITIES = {"public": "", "protected": "protected", "private": "private"}


def written(node: Node) -> list[Node]:
    """The keywords and annotations in front of a declaration."""
    found = first(node)
    return found.children if found is not None and found.type == "modifiers" else []


def annotation_name(b: Builder, annotation: Node) -> str:
    return b.text(field(annotation, "name") or annotation).rpartition(".")[2]


def apply(b: Builder, entity: Entity | None, node: Node, owner: Entity | None) -> None:
    if entity is None:
        return
    entity.visibility = "" if owner and owner.kind == "interface" else "package"
    for part in written(node):
        kind = part.type
        if kind in _VISIBILITIES:
            entity.visibility = _VISIBILITIES[kind]
        elif kind in ("static", "abstract"):
            entity.flags.append(kind)
        elif kind in ANNOTATIONS:
            b.decorate(entity, part)
            if annotation_name(b, part) == "Override" and not _is_accessor(b, entity, node):
                entity.flags.append("override")


def _is_accessor(b: Builder, method: Entity, node: Node) -> bool:
    """A record may mark the accessor of a component with `@Override`."""
    record = node.parent and node.parent.parent
    if record is None or record.type != "record_declaration":
        return False
    components = operands(field(record, "parameters"))
    return any(b.text(field(each, "name") or each) == method.name for each in components)
