"""Reads the aliases in a bundler's configuration, as far as they can be told without running it.

Extraction does not know a file's name, so any file's `alias` is noted. Only that of a file which
is named like a configuration is published.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphify.languages.javascript.state import bare, property_name, string
from graphify.languages.syntax import Builder, field, operands

if TYPE_CHECKING:
    from tree_sitter import Node

_KEYWORD = re.compile(rb"alias(?:es)?\b")
_PLAIN_PATTERN = re.compile(r"/\^((?:[\w@~#-]|\\[/.$])+)(\$|\(\.[*+]\)\$?)?/")
#: Functions that give their arguments as one path.
_JOINS = re.compile(r"(?i)resolve|join|path|dir|root|^r$")
_HERE = re.compile(r"_*dirname|import\.meta\.dirname|process\.cwd\(\)")
_MAX_STEPS = 8


def read(b: Builder, program: Node, source: bytes) -> None:
    """Note each alias as (name, target, whether it is for tests alone).

    A name that ends in `$` takes no subpath. A target is a path that starts with a dot, another
    specifier, or "" if it is computed.
    """
    for found in _KEYWORD.finditer(source):
        word = program.descendant_for_byte_range(*found.span())
        if word is None or word.byte_range != found.span():
            continue
        for name, target in _entries(b, word):
            if name := name.replace("/*", "").rstrip("/"):
                place = (_path(b, program, target) or "").removesuffix("/*")
                b.note("alias", (name, place, _is_for_tests(b, word)))


def _entries(b: Builder, word: Node) -> Iterator[tuple[str, Node | None]]:
    holder = word.parent
    if holder is not None and holder.type == "string":
        holder = holder.parent
    if holder is None:
        return
    if holder.type in ("pair", "variable_declarator"):
        yield from _table(b, field(holder, "value"))
    elif holder.type == "call_expression":  # Rollup's `alias({entries})`.
        for options in operands(field(holder, "arguments")):
            yield from _table(b, _pairs(b, options).get("entries", options))
    elif holder.type == "member_expression":
        yield from _changes(b, holder)


def _changes(b: Builder, table: Node) -> Iterator[tuple[str, Node | None]]:
    """`alias = {…}`, `alias[name] = target`, and a chain of `alias.set(name, target)`."""
    while (access := table.parent) and (outer := access.parent):
        key = field(access, "property")
        if access.type == "assignment_expression":
            yield from _table(b, field(access, "right"))
        elif outer.type == "assignment_expression" and field(outer, "left") == access:
            name = property_name(b, key) or string(b, field(access, "index"))
            yield name or "", field(outer, "right")
        elif key and b.text(key) == "set" and len(pair := operands(field(outer, "arguments"))) == 2:
            yield string(b, pair[0]) or "", pair[1]
            table = outer
            continue
        return


def _table(b: Builder, node: Node | None) -> Iterator[tuple[str, Node | None]]:
    node = node and bare(node)
    yield from _pairs(b, node).items()
    for item in operands(node) if node and node.type == "array" else ():
        entry = _pairs(b, item)
        if find := entry.get("find"):
            name = string(b, find)
            if plain := _PLAIN_PATTERN.fullmatch(b.text(find)):
                name = plain[1].replace("\\", "") + ("$" if plain[2] == "$" else "")
            yield name or "", entry.get("replacement")


def _pairs(b: Builder, node: Node | None) -> dict[str, Node | None]:
    pairs = operands(node) if node and node.type == "object" else []
    keyed = ((field(pair, "key"), field(pair, "value")) for pair in pairs if pair.type == "pair")
    return {string(b, key) or property_name(b, key): value for key, value in keyed}


def _path(b: Builder, program: Node, node: Node | None, steps: int = 0) -> str | None:
    """The text that an expression gives, with a dot for the configuration's folder."""
    if node is None or steps > _MAX_STEPS:
        return None
    node = bare(node)

    def joined(nodes: list[Node], separator: str) -> str | None:
        parts = []
        for part in nodes:
            if (text := _path(b, program, part, steps + 1)) is None:
                return None
            parts.append(text)
        return separator.join(filter(None, parts)) if parts else None

    if _HERE.fullmatch(b.text(node)):
        return "."
    if b.text(node) == "import.meta.url":
        return ""
    if node.type == "string_fragment":
        return b.text(node).removesuffix("$1")
    if node.type in ("string", "template_string", "template_substitution", "binary_expression"):
        return joined(operands(node), "")
    if node.type in ("call_expression", "new_expression"):
        callee = b.text(operands(node)[0])
        if callee == "require.resolve":
            return joined(operands(field(node, "arguments")), "")
        if callee == "URL" or _JOINS.search(callee):
            path = joined(operands(field(node, "arguments")), "/")
            return None if path is None else f"./{path}"
    if node.type == "member_expression" and b.text(node).endswith(".pathname"):
        return joined(operands(node)[:1], "")
    if node.type == "identifier":
        declarators = (part for statement in operands(program) for part in operands(statement))
        for declarator in (d for d in declarators if d.type == "variable_declarator"):
            if b.text(operands(declarator)[0]) == b.text(node):
                return _path(b, program, field(declarator, "value"), steps + 1)
    return None


def _is_for_tests(b: Builder, word: Node) -> bool:
    """Whether it stands in Vitest's `test: {alias}`."""
    section = word.parent and word.parent.parent and word.parent.parent.parent
    return property_name(b, field(section, "key")) == "test"
