"""The text that a shell word expands to, as far as the script itself says."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from graphify.languages.shared.sourcing import ELSEWHERE, SELF, settled
from graphify.languages.syntax import Builder, first, operands

if TYPE_CHECKING:
    from tree_sitter import Node

_EXPANSION = re.compile(r"\$\{?(\w+)(?:\[0\])?(%/\*|:?[-=?].*)?\}?", re.DOTALL)
_KNOWN = {"0": SELF, "BASH_SOURCE": SELF, "HOME": "~", "PWD": "."}
#: Commands that print another spelling of their argument.
_RESPELLING = ("readlink", "greadlink", "realpath", "grealpath", "echo")
_MAX_LENGTH = 500


def expanded(b: Builder, node: Node | None) -> str:
    if node is None:
        return ELSEWHERE
    if node.type in ("word", "number", "string_content"):
        return b.text(node)
    if node.type == "raw_string":
        return b.text(node)[1:-1]
    if node.type in ("string", "concatenation", "command_name"):
        text = settled("".join(expanded(b, part) for part in operands(node)))
        return text if len(text) < _MAX_LENGTH else ELSEWHERE
    if node.type in ("simple_expansion", "expansion"):
        return _variable(b, node)
    if node.type == "command_substitution":
        return _printed(b, node)
    return ELSEWHERE


def arguments(command: Node) -> list[Node]:
    """A command's arguments, options aside."""
    given = command.children_by_field_name("argument")
    return [word for word in given if not (word.text or b"").startswith(b"-")]


def _variable(b: Builder, node: Node) -> str:
    found = _EXPANSION.fullmatch(b.text(node).strip())
    if not found:
        return ELSEWHERE
    name, operation = found[1], found[2] or ""
    value: str = b.memory["variables"].get(name) or _KNOWN.get(name, ELSEWHERE)
    if operation == "%/*":
        return _folder(value)
    if value == ELSEWHERE and operation.lstrip(":")[:1] in ("-", "="):
        default = expanded(b, operands(node)[-1])
        return default if default.startswith(SELF) else value
    return value


def _folder(path: str) -> str:
    return path if path == ELSEWHERE else f"{path}/.."


def _printed(b: Builder, substitution: Node) -> str:
    """What `$(dirname x)`, `$(cd x && pwd)` and their like give."""
    folder = "."
    for command in _commands(substitution):
        name = expanded(b, command.child_by_field_name("name")).rpartition("/")[2]
        words = [expanded(b, word) for word in arguments(command)]
        if name in ("builtin", "command") and words:
            name = words.pop(0)
        if name in ("cd", "pushd") and words:
            relative = not words[0].startswith((SELF, ELSEWHERE, "/", "~"))
            folder = f"{folder}/{words[0]}" if relative else words[0]
        elif name == "pwd":
            return folder
        elif name == "dirname" and words:
            return _folder(words[0])
        elif name in _RESPELLING and len(words) == 1:
            return words[0]
        elif name not in ("unset", "exit", "return"):
            break
    return ELSEWHERE


def _commands(node: Node) -> list[Node]:
    if node.type == "command":
        return [node]
    if node.type == "redirected_statement":
        return _commands(body) if (body := first(node)) else []
    parts = operands(node) if node.type in ("command_substitution", "list", "subshell") else ()
    return [command for part in parts for command in _commands(part)]
