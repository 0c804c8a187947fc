"""Reads the blocks of a file of HCL, and what their expressions refer to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node, Parser
from tree_sitter_language_pack import get_parser

from graphify.languages.hcl import environment, names
from graphify.languages.hcl.environment import key_of, text_of
from graphify.languages.hcl.names import named
from graphify.languages.shared.outline import Outline
from graphify.model import expressions as ex
from graphify.model.facts import Facts, skipped

#: A block's type -> what its address starts with, where that differs.
_PREFIXES = {"resource": [], "variable": ["var"]}
_KINDS = ("resource", "data", "module", "variable", "output", "provider")
_BUILT_IN = frozenset({"each", "count", "self", "path", "terraform"})
_META_ARGUMENTS = ("source", "version", "count", "for_each", "providers", "depends_on")
#: These hold names that are no references: of attributes, of types, and of what no longer exists.
_INERT = ("ignore_changes", "required_providers", "moved", "removed", "iterator")
#: The levels of syntax that the walks below can take, in any process.
_MAX_DEPTH = 400
_PROTOCOL = re.compile(r"^(?:\w+::)?(?:[\w+]+://)?(?:[^/]*@)?")


@cache
def _parser() -> Parser:
    return get_parser("hcl")


def read(text: str) -> Facts:
    root = _parser().parse(text.encode(errors="replace")).root_node
    level = [root]
    for _ in range(_MAX_DEPTH):
        level = [child for node in level for child in node.named_children]
    if level:
        return skipped("nested too deeply")
    outline = Outline(text)
    for item in _items(root):
        if item.type == "attribute":  # A value for a variable, as in a `.tfvars` file.
            target = named(names.ADDRESS, f"var.{key_of(item)}", "optional")
            outline.use("", "configures", target, _line(item))
            _refer(outline, "", item)
        elif key_of(item) == "locals":
            for local in _items(item):
                _fill(outline, _define(outline, f"local.{key_of(local)}", "local", local), local)
        else:
            _block(outline, item)
    broken = root
    while child := next((child for child in broken.children if child.has_error), None):
        broken = child
    return outline.facts(f"syntax error: line {_line(broken)}" if root.has_error else "")


def _line(node: Node) -> int:
    return node.start_point[0] + 1


def _items(node: Node) -> Iterator[Node]:
    """The attributes and blocks directly in a file or a block."""
    for child in node.named_children:
        if child.type in ("body", "ERROR"):
            yield from _items(child)
        elif child.type in ("attribute", "block"):
            yield child


def _strings(block: Node) -> dict[str, str]:
    """The attributes whose values are plain strings."""
    values = ((key_of(item), text_of(item.named_children[-1])) for item in _items(block))
    return {key: text[1:-1] for key, text in values if re.fullmatch(r'"[^"{]*"', text)}


def _define(outline: Outline, address: str, kind: str, node: Node, signature: str = "") -> str:
    end = node.end_point[0] + 1
    return outline.define(address, kind, _line(node), end, signature=signature, text=text_of(node))


def _block(outline: Outline, block: Node) -> None:
    header = [text_of(c) for c in block.named_children if c.type in ("identifier", "string_lit")]
    kind, *labels = (word.strip('"') for word in header)
    if not labels or "/" in labels[0]:  # A lock file names providers by their address.
        _refer(outline, "", block)
        return
    strings = _strings(block)
    if kind == "provider" and "alias" in strings:
        labels.append(strings["alias"])
    address = ".".join([*_PREFIXES.get(kind, [kind]), *labels]).lstrip("#")
    key = _define(outline, address, kind if kind in _KINDS else "block", block, " ".join(header))
    _fill(outline, key, block)
    if kind == "module" and "source" in strings:
        source = _without_secrets(strings["source"])
        outline.note(f"{names.SOURCE} {key}", source)
        for item in _items(block):
            if key_of(item) == "source":
                outline.use(key, "module_source", named(names.SOURCE, source), _line(item))
            elif item.type == "attribute" and key_of(item) not in _META_ARGUMENTS:
                target = named(names.INPUT, f"var.{key_of(item)}", key)
                outline.use(key, "configures", target, _line(item))


def _without_secrets(source: str) -> str:
    return source if source.startswith(".") else _PROTOCOL.sub("", source.partition("?")[0])


def _fill(outline: Outline, key: str, node: Node) -> None:
    _refer(outline, key, node)
    if key.startswith(("var.", "output.")):
        return
    for name, value, line in environment.settings(node):
        variable = outline.define(name, "env", line, owner=key, text=text_of(value))
        outline.note(names.ENVIRONMENT, (name, variable))
        outline.use(variable, "set_by", ex.declared(key), line)
        for address, _, _, where in _references(value, _bound_around(value), "references"):
            outline.use(variable, "references", named(names.ADDRESS, address, "optional"), where)
    for holder in environment.holders(node):
        for address, _, _, line in _references(holder, frozenset(), "references"):
            if address.startswith("local."):
                source = named(names.ADDRESS, address)
                outline.use(source, "set_by", named(names.PASSED_ON, address, key), line)


def _refer(outline: Outline, key: str, node: Node) -> None:
    for address, attribute, relation, line in _references(node, frozenset(), "references"):
        outline.use(key, relation, named(names.ADDRESS, address), line)
        if address.startswith("module.") and attribute:
            outline.use(key, relation, named(names.OUTPUT, f"output.{attribute}", address), line)


def _references(
    node: Node, bound: frozenset[str], relation: str
) -> Iterator[tuple[str, str, str, int]]:
    """Yield the address, the attribute that is read of it, the relation and the line."""
    key = key_of(node) if node.type != "object_elem" else ""
    if key in _INERT:
        return
    relation = "depends_on" if key == "depends_on" else relation
    prefix = ["provider"] if key in ("provider", "providers") and node.type != "block" else []
    bound |= _bound_by(node)
    for child in node.named_children:
        if prefix and child.type == "expression":
            for name in re.findall(r"(?:^|=\s*)([\w.-]+)", text_of(child)):
                yield f"provider.{name}", "", relation, _line(child)
        elif child.type != "variable_expr":
            yield from _references(child, bound, relation)
        elif (steps := [*_steps(child)])[0] not in bound and steps[0] not in _BUILT_IN:
            length = 3 if steps[0] in ("data", "ephemeral") else 2
            if len(steps) >= length:
                attribute = "".join(steps[length : length + 1])
                yield ".".join(steps[:length]), attribute, relation, _line(child)


def _steps(node: Node) -> Iterator[str]:
    """The names of a traversal, without its indexes."""
    yield text_of(node)
    step = _following(node)
    while step and step.type in ("get_attr", "index", "splat"):
        if step.type != "index":
            yield from re.findall(r"\.\s*([^\W\d][\w-]*)", text_of(step))
        step = _following(step)


def _following(node: Node) -> Node | None:
    """The grammar hangs the attributes of an operation's last operand on the whole operation."""
    while node.next_sibling is None and node.parent and node.parent.type.endswith("operation"):
        node = node.parent
    return node.next_sibling


def _bound_by(node: Node) -> frozenset[str]:
    """The names that a `for` or a `dynamic` block gives to its elements."""
    if node.type == "block" and key_of(node) == "dynamic":
        iterators = [item.named_children[-1] for item in _items(node) if key_of(item) == "iterator"]
        return frozenset(text_of(name).strip('"') for name in iterators or node.named_children[1:2])
    if "for" not in node.type:
        return frozenset()
    heads = (c for c in node.named_children if c.type in ("for_intro", "template_for_start"))
    return frozenset(text_of(n) for c in heads for n in c.named_children if n.type == "identifier")


def _bound_around(node: Node) -> frozenset[str]:
    return _bound_by(node) | _bound_around(node.parent) if node.parent else frozenset()
