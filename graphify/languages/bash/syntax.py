"""A shell script's functions, the files that it sources or runs, and its commands."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from graphify.languages.bash.paths import arguments, expanded
from graphify.languages.shared.sourcing import ELSEWHERE, SELF, SOURCES
from graphify.languages.syntax import Builder, Captures, Syntax
from graphify.model import expressions as ex

if TYPE_CHECKING:
    from tree_sitter import Node

_DIRECTIVE = re.compile(
    rb"#\s*shellcheck\s.*\bsource=\"?(?!/dev/null)([^\s\"]+).*\n(?:\s*#.*\n)*\s*\Z"
)
_NAME = re.compile(r"[\w:.+@-]+")
_SHELLS = ("sh", "bash", "dash", "ksh")


class Bash(Syntax):
    members_in_scope = False

    def begin(self, b: Builder, source: bytes) -> None:
        b.memory["source"] = source
        # Name -> the text that it was last given.
        b.memory["variables"] = {}

    def do_function(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := node.child_by_field_name("name"):
            # Wherever a function is defined, it is the whole shell's.
            body, text = node.child_by_field_name("body"), b.text(name)
            b.define(node, "function", text, body=body, key=text)

    def do_variable(self, b: Builder, node: Node, captures: Captures) -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name and node.parent and node.parent.type != "command":
            b.memory["variables"][b.text(name)] = expanded(b, value)

    def do_loop(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := node.child_by_field_name("variable"):
            values = node.children_by_field_name("value")
            text = expanded(b, values[0]) if len(values) == 1 else ELSEWHERE
            b.memory["variables"][b.text(name)] = text

    def do_command(self, b: Builder, node: Node, captures: Captures) -> None:
        word = node.child_by_field_name("name")
        if word is None or b.text(word).startswith("(("):
            return
        name = expanded(b, word)
        if name in ("source", "."):
            _source(b, node)
        elif "/" in name:
            _run(b, word, name)
        elif _NAME.fullmatch(name):
            b.use("calls", ex.call(ex.name(name)), word, "call")
            _passed_on(b, node, name)
        else:
            b.use("calls", ex.call(ex.local(b.text(word).strip('"${}')[:40])), word, "call")


def _source(b: Builder, command: Node) -> None:
    words = arguments(command)
    path = expanded(b, words[0] if words else None)
    if path.startswith((ELSEWHERE, "/", "~")):
        start = command.start_byte
        if stated := _DIRECTIVE.search(b.memory["source"], max(0, start - 300), start):
            path = stated[1].decode(errors="replace").replace("SCRIPTDIR", f"{SELF}/..")
    b.note(SOURCES, path)
    b.use("imports_from", ex.module(path), command, "import")


def _run(b: Builder, word: Node, path: str) -> None:
    b.use("calls", ex.module(path), word, "script")


def _passed_on(b: Builder, command: Node, name: str) -> None:
    """The script or function that a command is given to run."""
    if name not in (*_SHELLS, "exec", "trap", "time") or not (words := arguments(command)):
        return
    text = expanded(b, words[0])
    if name in ("trap", "time"):
        for statement in text.split(";"):
            if found := _NAME.match(statement.strip()):
                b.use("calls", ex.call(ex.name(found[0])), words[0], "call")
    elif " " not in text and ("/" in text or (name in _SHELLS and text.endswith("sh"))):
        _run(b, words[0], text)


SYNTAX = Bash()
