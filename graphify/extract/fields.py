"""Gives fields and enum members their names in the graph, once all other nodes have theirs."""

from __future__ import annotations

from zlib import crc32

from tree_sitter import Node

from graphify.extract.conversion import FileBuilder
from graphify.extract.scopes import Draft
from graphify.model import ids
from graphify.model.facts import Definition


def place_fields(b: FileBuilder) -> list[Definition]:
    """Return a definition for each field, at the first place that declares or assigns it."""
    owners: dict[str, str] = {}
    fields: dict[str, list[Draft]] = {}
    properties = set()
    for draft in b.drafts:
        if draft.kind == "field":
            if draft.node is not None:
                fields.setdefault(draft.key, []).append(draft)
        elif draft.qualified:
            owners.setdefault(draft.key, draft.qualified)
            if draft.kind == "property":
                properties.add(draft.key)
    taken = set(owners.values())
    definitions = []
    for key, drafts in fields.items():
        first = drafts[0]
        if key in properties or first.owner not in owners:
            continue
        owner, ordinal = owners[first.owner], 1
        qualified = plain = f"{owner}.{first.name}"
        while qualified in taken:  # A method may have its name.
            ordinal += 1
            qualified = ids.namesake(plain, ordinal)
        taken.add(qualified)
        for draft in drafts:
            draft.qualified = qualified
        definitions.append(_definition(b, first, owner))
    return definitions


def _definition(b: FileBuilder, field: Draft, owner: str) -> Definition:
    """A signature has the field's type and never its value, which may be a secret."""
    assert field.node is not None
    type = " ".join(b.text(field.type).split()) if isinstance(field.type, Node) else ""
    signature = f"{field.name}: {type}" if type else field.name
    text = type + "".join(b.text(field.node).replace(field.name, "", 1).split())
    line = b.line(field.node)
    end_line = line + b.source.count(b"\n", *field.node.byte_range)
    digest = crc32(text.encode(errors="replace"))
    key = field.key if field.key != field.qualified else ""
    summary = (line, end_line, signature, digest, key)
    return Definition(field.qualified, field.name, "field", owner, *summary)
