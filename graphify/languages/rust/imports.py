"""`use` trees, `mod` declarations and `extern crate`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.rust import attributes
from graphify.languages.rust.expressions import module_key, start_of_path
from graphify.languages.rust.tags import ANCHOR, CHILD, MODS, PATH, PUBLIC, ROOT, USED, key_of
from graphify.languages.syntax import Builder, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_PATH_ATTRIBUTE = re.compile(r'#\[\s*path\s*=\s*"([^"]*)"')

Segments = tuple[str, ...]


def is_public(item: Node) -> bool:
    head = item.child(0)
    return head is not None and head.type == "visibility_modifier"


def export(b: Builder, name: str) -> None:
    """Let globs outside this module see a name."""
    b.alias(name, None, owner=key_of(PUBLIC, module_key(b)))


def declare_mod(b: Builder, name: str, node: Node) -> None:
    scope, written = module_key(b), _PATH_ATTRIBUTE.search(_attributes(b, node))
    file = written[1] if written else ""
    b.note("mods", (scope, name, file))
    b.alias(name, (CHILD, name, scope, file), owner=key_of(MODS, scope))
    b.use("imports", (CHILD, name, scope, file), node, "import")


def declare_crate(b: Builder, node: Node) -> None:
    name, alias = (node.child_by_field_name(field) for field in ("name", "alias"))
    text = b.text(name or node)
    target = (ANCHOR, "crate", "") if text == "self" else (ROOT, text, "")
    b.use("imports", target, node, "import")
    if alias is not None and b.text(alias) != text:
        b.alias(b.text(alias), target, owner="#extern")
    if "macro_use" in _attributes(b, node):
        b.note("macro_use", text)
    if is_public(node):
        b.alias(b.text(alias) if alias else text, target)
        export(b, b.text(alias) if alias else text)


def declare_use(b: Builder, node: Node) -> None:
    public, scope = is_public(node), module_key(b)
    leaves = list(_leaves(b, node.child_by_field_name("argument"), ()))
    bound = {name for _, name, _ in leaves}
    for segments, name, leaf in leaves:
        # In `use log::log`, the first `log` is not the one being declared.
        is_root = not segments[0] or segments[0] in bound
        target = partial(_path, b, segments, is_root)
        if name == "*":
            written = "::".join(segments)
            b.alias(written, target, owner=key_of("#glob", scope))
            b.note(f"globs {scope}", (written, public))
            b.use("imports_from", target, leaf, "import")
            continue
        b.alias(name, target)
        if segments[-1][:1].isupper():
            b.alias(segments[-1], None, owner=USED)
        b.use("re_exports" if public else "imports", target, leaf, "import")
        if len(segments) > 1 and segments[-2][:1].islower():
            b.use("imports_from", partial(_path, b, segments[:-1], is_root), node, "import")
        elif len(segments) > 1:  # A variant's enum.
            b.use("imports", partial(_path, b, segments[:-1], is_root), leaf, "import")
        if public:
            export(b, name)


def _leaves(
    b: Builder, node: Node | None, prefix: Segments
) -> Iterator[tuple[Segments, str, Node]]:
    """(path, the name it gets, node) of each end of a `use` tree."""
    if node is None:
        return
    if node.type == "use_list":
        for item in operands(node):
            yield from _leaves(b, item, prefix)
        return
    if node.type == "scoped_use_list":
        inner = prefix + _segments(b, node.child_by_field_name("path"))
        yield from _leaves(b, node.child_by_field_name("list"), inner)
        return
    wrapped = node.type in ("use_wildcard", "use_as_clause")
    own = _segments(b, first(node) if wrapped else node)
    segments = prefix if prefix and own == ("self",) else prefix + own
    if segments:
        yield segments, b.text(node.children[-1]) if wrapped else segments[-1], node


def _segments(b: Builder, node: Node | None) -> Segments:
    return tuple("".join(b.text(node).split()).split("::")) if node else ()


def _path(b: Builder, segments: Segments, is_root: bool) -> Expr:
    head, *rest = segments if segments[0] or len(segments) == 1 else segments[1:]
    found = start_of_path(b, head)
    if head.islower() and not (found and found[0] == ANCHOR):
        # A crate that no manifest lists is still a crate.
        root = (ROOT, head, module_key(b))
        found = root if is_root else ex.otherwise(found, root)
    for name in rest:
        found = (PATH, name, found)
    return found


def _attributes(b: Builder, item: Node) -> str:
    return "".join(map(b.text, attributes.before(item)))
