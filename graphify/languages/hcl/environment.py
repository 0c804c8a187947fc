"""Finds the environment variables that a block sets. Their values are never read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

#: The names under which providers and modules take a process's environment.
HOLDER = re.compile(
    r"(?:\w+_)?(?:env|envs|environment|app_settings|config_vars)(?:_(?:vars?|variables|secrets))?"
    r"|secrets"
)
_VARIABLE = re.compile(r"[A-Za-z_]\w*")
#: An entry's own fields are in lower case, and variables hardly ever are.
_CAPITAL = re.compile(r"[A-Z]")
_IN_JSON = re.compile(r'"name"\s*:\s*"(\w+)"\s*,\s*"value(?:From)?"')
_ASSIGNMENT = re.compile(r'"([A-Z_][A-Z\d_]*)=')


class Setting(NamedTuple):
    name: str
    #: The syntax that gives it its value.
    node: Node
    line: int


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def key_of(node: Node) -> str:
    """The name of an attribute, an object's element or a block; "" for other syntax."""
    if node.type not in ("attribute", "object_elem", "block"):
        return ""
    return text_of(node.named_children[0]).strip('"')


def holders(node: Node) -> Iterator[Node]:
    """The outermost parts of a block that hold an environment."""
    key = key_of(node)
    if key == "dynamic" and node.named_child_count > 1:
        key = text_of(node.named_children[1]).strip('"')
    if HOLDER.fullmatch(key):
        yield node
    else:
        for child in node.named_children:
            yield from holders(child)


def settings(block: Node) -> Iterator[Setting]:
    for holder in holders(block):
        yield from _within(holder)
    # A container's definition is often JSON in a heredoc.
    text = text_of(block)
    for found in _IN_JSON.finditer(text):
        line = block.start_point[0] + 1 + text.count("\n", 0, found.start())
        start = block.start_byte + len(text[: found.start(1)].encode())
        yield Setting(found[1], block.descendant_for_byte_range(start, start) or block, line)


def _within(node: Node) -> Iterator[Setting]:
    for child in node.named_children:
        key, line = key_of(child), child.start_point[0] + 1
        if key in ("name", "key") and child.type != "block":
            value = text_of(child.named_children[-1])
            if value.startswith('"') and _VARIABLE.fullmatch(value[1:-1]):
                yield Setting(value[1:-1], node, line)
        elif _VARIABLE.fullmatch(key) and _CAPITAL.match(key):
            yield Setting(key, child, line)
        elif node.type == "tuple" and (found := _ASSIGNMENT.match(text_of(child))):
            yield Setting(found[1], child, line)
        elif not key.startswith("value"):
            yield from _within(child)
