"""What is written before an item or a field: its attributes and its visibility."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from graphify.languages.rust.expressions import start_of_path
from graphify.languages.rust.tags import CRATE, PATH, PRIVATE
from graphify.languages.syntax import Builder, Entity, first
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_NESTING = 4


def before(item: Node) -> Iterator[Node]:
    """Yield an item's attributes, the nearest first."""
    sibling = item.prev_named_sibling
    while sibling is not None and (sibling.is_extra or sibling.type == "attribute_item"):
        if not sibling.is_extra:
            yield sibling
        sibling = sibling.prev_named_sibling


def decorate(b: Builder, entity: Entity | None, item: Node) -> None:
    for written in reversed([*before(item)]):
        if attribute := first(written):
            b.decorate(entity, partial(_attribute, b, attribute.children, 0))


def visibility(b: Builder, item: Node) -> str:
    """`pub(super)` and `pub(in path)` count as `pub(crate)`, which is as far as they can reach."""
    head = item.child(0)
    if head is None or head.type != "visibility_modifier":
        return PRIVATE
    return "" if b.text(head) == "pub" else CRATE


def _attribute(b: Builder, tokens: list[Node], depth: int) -> Expr:
    """`name`, `name(arguments)` or `name = value`, which is a keyword among arguments."""
    last = tokens[-1]
    if len(tokens) > 2 and tokens[1].type == "=":
        name, value = b.text(tokens[0]), _attribute(b, tokens[2:], depth + 1)
        return ex.keyword(name, value) if depth else ex.call(b.free(name), (value,))
    if last.type != "token_tree":
        return b.value(last) if last.type.endswith("_literal") else _path(b, tokens)
    if depth > _MAX_NESTING:
        return None
    inner = (token for token in last.children[1:-1] if not token.is_extra)
    runs = groupby(inner, lambda token: token.type == ",")
    arguments = tuple([_attribute(b, [*run], depth + 1) for is_comma, run in runs if not is_comma])
    return ex.call(_path(b, tokens[:-1]), arguments) if tokens[1:] else ex.literal(arguments, None)


def _path(b: Builder, tokens: list[Node]) -> Expr:
    head, *rest = "".join(map(b.text, tokens)).lstrip(":").split("::")
    found = start_of_path(b, head) if head.isidentifier() else None
    for name in rest:
        found = (PATH, name, found)
    return found
