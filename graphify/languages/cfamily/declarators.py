"""Takes declarators and qualified names apart."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from graphify.languages.syntax import Builder, operands

if TYPE_CHECKING:
    from tree_sitter import Node

_INDIRECTIONS = {"pointer_declarator": "*", "reference_declarator": "&"}
_NOT_NAMES = ("qualifier", "modifier")
_TEMPLATES = ("template_type", "template_function", "template_method")


class Declarator(NamedTuple):
    name: Node | None
    #: What is applied to the base type, outermost first: `*`, `&`, `[` and `(`.
    shape: str
    #: The function declarator nearest to the name.
    function: Node | None
    value: Node | None

    @property
    def is_function(self) -> bool:
        return self.shape.endswith("(")


def read(node: Node | None) -> Declarator:
    shape, function, value = "", None, None
    while node is not None:
        kind = node.type.removeprefix("abstract_")
        if not kind.endswith("_declarator") or kind == "structured_binding_declarator":
            break
        inner = node.child_by_field_name("declarator")
        if kind == "init_declarator":
            value = node.child_by_field_name("value")
        elif kind == "function_declarator":
            shape, function = shape + "(", node
        elif kind == "array_declarator":
            shape += "["
        else:
            shape += _INDIRECTIONS.get(kind, "")
            names = (c for c in operands(node) if c.type.endswith(("declarator", "ifier", "_name")))
            inner = inner or next((c for c in names if not c.type.endswith(_NOT_NAMES)), None)
        node = inner
    if node is not None and (last := components(node)[-1]) and last.type == "operator_cast":
        return Declarator(node, "(", read(last.child_by_field_name("declarator")).function, None)
    return Declarator(node, shape, function, value)


def components(name: Node) -> list[Node | None]:
    """The parts of `a::b::c`. A leading `::` gives None."""
    if name.type == "nested_namespace_specifier":
        return [part for child in operands(name) for part in components(child)]
    parts: list[Node | None] = []
    while name.type == "qualified_identifier" and (rest := name.child_by_field_name("name")):
        parts.append(name.child_by_field_name("scope"))
        name = rest if rest.is_named else name.children[-1]
    return [*parts, operands(name)[0] if name.type == "dependent_name" else name]


def bare(part: Node) -> Node:
    """A name without its template arguments."""
    return (part.child_by_field_name("name") or part) if part.type in _TEMPLATES else part


def spelling(b: Builder, part: Node | None) -> str:
    if part is None:
        return ""
    text = b.text(bare(part))
    if part.type == "operator_cast":
        return " ".join(text.partition("(")[0].split()).replace(".", "")
    return "".join(text.split()) if part.type in ("operator_name", "destructor_name") else text


def skip_name(b: Builder, name: Node) -> None:
    """Keep a name, and each of its parts, from counting as a use."""
    b.skip(name)
    if not name.child_count:
        return
    inner: Node | None = name
    while inner is not None and inner.type == "qualified_identifier":
        b.memory["handled"].add(inner.id)
        inner = inner.child_by_field_name("name")
    for part in filter(None, components(name)):
        b.skip(bare(part))
        if part.type == "destructor_name":
            b.skip(part.children[-1])
