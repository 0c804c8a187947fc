"""Scala's definitions, bindings and imports."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.scala import expressions
from graphify.languages.scala.expressions import CONSTRUCTOR, read
from graphify.languages.shared import jvm
from graphify.languages.shared.trees import child, children, last, spelled
from graphify.languages.syntax import (
    Builder,
    Captures,
    Lazy,
    Syntax,
    field,
    first,
    item_of,
    line_of,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_KINDS = {
    "class_definition": "class",
    "full_enum_case": "class",
    "trait_definition": "trait",
    "enum_definition": "enum",
}


class Scala(Syntax):
    values = expressions.VALUES
    types = expressions.TYPES
    blocks = frozenset({"block", "indented_block"})

    def expected(self, b: Builder, function: Node) -> Expr:
        stated = field(function.parent, "type") or field(function.parent, "return_type")
        return b.type(stated) if stated else expressions.expected(b, function)

    def do_package(self, b: Builder, node: Node, captures: Captures) -> None:
        jvm.declare_package(b, "".join(spelled(b, field(node, "name")).split()).replace("`", ""))

    def do_import(self, b: Builder, node: Node, captures: Captures) -> None:
        path: list[str] = []
        for part in node.children[1:]:
            if part.type == ",":
                path = []
            elif part.type in ("identifier", "operator_identifier") and _continues(part):
                path.append(spelled(b, part))
            elif part.is_named and not part.is_extra:
                for selector in operands(part) if part.type == "namespace_selectors" else [part]:
                    _import(b, node, ".".join(path), selector)

    def do_type(self, b: Builder, node: Node, captures: Captures) -> None:
        name, body = field(node, "name"), field(node, "body")
        text = "package" if node.type == "package_object" else spelled(b, name)
        if node.type == "package_object":
            jvm.declare_package(b, spelled(b, name))
        elif node.type == "given_definition" and child(node, "="):
            b.bind(text or "#given", node, type=field(node, "return_type"))
            return
        outer, kind = b.container, _KINDS.get(node.type, "object")
        line, static = line_of(name or node), _is_companion(b, node)
        entity = b.define(node, kind, text, body=body, line=line, static=static)
        bases = field(node, "extend") or node
        types = [part for part in operands(bases) if part.type in expressions.TYPES]
        _inherit(b, types)
        if node.type == "full_enum_case" and outer and not types:
            entity.bases.append(("inherits", ex.instance(ex.declared(outer.key))))
        if child(node, "case") or node.type == "full_enum_case":
            entity.flags.append("case")

    def do_primary(self, b: Builder, node: Node, captures: Captures) -> None:
        """A primary constructor has no node, but must be told from the secondary ones."""
        lists = children(node.parent, "class_parameters")
        if b.container and node == (lists[0] if lists else field(node.parent, "name")):
            key, end = f"{b.container.key}.{CONSTRUCTOR}", [node, *lists][-1].end_byte
            b.define(node, "constructor", CONSTRUCTOR, key=key, in_graph=False, end=end)

    def do_function(self, b: Builder, node: Node, captures: Captures) -> None:
        name, body = field(node, "name"), field(node, "body")
        text = spelled(b, name).replace(".", "·")  # Dots part the names in a key.
        kind, key = "function", ""
        if text == CONSTRUCTOR and b.container:
            kind, key, text = "constructor", f"{b.container.key}.{text}", b.container.name
        entity = b.define(
            node, kind, text, body=body, type=field(node, "return_type"), key=key,
            value=partial(read, b, body) if body else None, line=line_of(name or node),
            static=b.level == "container" and _is_companion(b, node.parent and node.parent.parent),
        )  # fmt: skip
        if node.parent is not None and node.parent.type == "extension_definition":
            subject = first(child(node.parent, "parameters"))
            entity.bases.append(("extends", field(subject, "type")))
            b.bind(spelled(b, field(subject, "name")), name or node, type=field(subject, "type"))

    def do_constant(self, b: Builder, node: Node, captures: Captures) -> None:
        jvm.declare_constant(b, node, spelled(b, field(node, "name")), None)

    def do_type_parameters(self, b: Builder, node: Node, captures: Captures) -> None:
        for part in operands(node):
            name = field(part, "name") if part.type.endswith("type_parameter") else part
            if name is not None and name.type == "identifier":
                bound = name.next_named_sibling
                upper = bound is not None and bound.type == "upper_bound"
                b.type_parameter(b.text(name), first(bound) if upper else None)

    def do_parameter(self, b: Builder, node: Node, captures: Captures) -> None:
        name, type, listed = spelled(b, field(node, "name")), field(node, "type"), node.parent
        if listed is None or listed.parent is None or listed.parent.type == "extension_definition":
            return
        if node.type == "class_parameter" and b.container:
            b.field(name, type=type)
            b.note(f"components {b.container.key}", name)
        # A call is matched by its first list of arguments, so the others count as optional.
        later = child(listed.parent, listed.type) != listed
        arity = "?" if later or field(node, "default_value") else ""
        if child(listed, "implicit", "using"):
            b.bind(name, node, type=type)
        else:
            repeated = type is not None and type.type == "repeated_parameter_type"
            b.parameter(name, node, type=type, arity="*" if repeated else arity)

    def do_lambda(self, b: Builder, node: Node, captures: Captures) -> None:
        b.anonymous(node, child(node, "=>"), None, partial(read, b, last(node)))
        given = field(node, "parameters")
        for part in operands(given) if given and given.type == "bindings" else [given or node]:
            b.parameter(spelled(b, field(part, "name") or part), part, type=field(part, "type"))

    def do_self_type(self, b: Builder, node: Node, captures: Captures) -> None:
        if (own := b.container) is not None:
            name, *types = operands(node)
            if b.text(name) != "this":
                b.field(b.text(name), type=ex.self_(own.key))
            own.bases += [("implements", part) for type in types for part in _parts(type)]

    def do_variable(self, b: Builder, node: Node, captures: Captures) -> None:
        type, value = field(node, "type"), partial(read, b, field(node, "value"))
        for pattern in node.children_by_field_name("name") or [field(node, "pattern") or node]:
            if pattern.type == "identifier":
                b.bind(spelled(b, pattern), node, type=type, value=value)
            else:
                _bind(b, pattern, node, value)

    def do_case(self, b: Builder, node: Node, captures: Captures) -> None:
        cases = node.parent.parent if node.parent else None
        if cases is None or cases.parent is None:
            return
        if cases.parent.type == "match_expression":
            _bind(b, node, node, partial(read, b, first(cases.parent)))
        else:
            _bind(b, node, node, lambda: ex.parameter(expressions.expected(b, cases), 0))

    def do_enumerator(self, b: Builder, node: Node, captures: Captures) -> None:
        pattern, *rest = operands(node)
        if rest:
            value = partial(read, b, rest[0])
            each = child(node, "<-") is not None
            _bind(b, pattern, rest[0], (lambda: ex.element(value())) if each else value)

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        callee = field(node, "function") or field(node, "operator") or node
        if callee.type == "call_expression":
            return
        callee = (first(callee) or callee) if callee.type == "generic_function" else callee
        b.skip(callee)
        b.use("calls", node, field(callee, "field") or callee, "call")

    def do_new(self, b: Builder, node: Node, captures: Captures) -> None:
        type, body = first(node), child(node, "template_body")
        if type is not None and type != body:
            b.skip(type.children[0] if type.type == "generic_type" else type)
            b.use("instantiates", partial(expressions.construction, b, node), type)
        if body is not None:
            entity = b.define(body, "class", "")
            entity.bases += [("inherits", part) for part in _parts(type) if part != body]


def _is_companion(b: Builder, node: Node | None) -> bool:
    if node is None or node.type != "object_definition":
        return False
    name = spelled(b, field(node, "name"))
    types = children(node.parent, "class_definition", "trait_definition", "enum_definition")
    return any(spelled(b, field(type, "name")) == name for type in types)


def _continues(name: Node) -> bool:
    return name.next_sibling is not None and name.next_sibling.type == "."


def _import(b: Builder, node: Node, holder: str, selector: Node) -> None:
    name = spelled(b, field(selector, "name") or selector)
    alias = spelled(b, field(selector, "alias"))
    holder = holder.removeprefix("_root_.")
    if selector.type == "namespace_wildcard":
        jvm.declare_import(b, node, f"{holder}.*")
    elif alias == "_":
        b.note("hidden", f"{holder}.{name}")
    elif holder and selector.type not in expressions.TYPES:
        jvm.declare_import(b, node, f"{holder}.{name}", alias)


def _parts(type: Node | None) -> list[Node]:
    return operands(type) if type is None or type.type == "compound_type" else [type]


def _inherit(b: Builder, types: list[Node]) -> None:
    parents = [part for type in types for part in _parts(type)]
    for parent in reversed(parents):  # The last trait wins.
        b.base("inherits" if parent == parents[0] else "mixes_in", parent)


def _bind(b: Builder, pattern: Node, after: Node, value: Lazy) -> None:
    """Bind the variables in a pattern. A capitalised name is a constant to compare with."""
    parts, type = operands(pattern), field(pattern, "type")
    if pattern.type == "identifier":
        if not b.text(pattern)[:1].isupper() and not b.text(pattern).startswith("`"):
            b.bind(b.text(pattern), after, value=value)
    elif pattern.type == "typed_pattern":
        _bind(b, parts[0], after, partial(b.type, type))
    elif pattern.type == "capture_pattern":
        stated = field(parts[-1], "type")
        _bind(b, parts[0], after, partial(b.type, stated) if stated else value)
        _bind(b, parts[-1], after, value)
    elif pattern.type == "case_class_pattern":
        for position, part in enumerate(parts[1:]):
            _bind(b, part, after, partial(_component, b, type, position, value))
    elif pattern.type != "stable_identifier":
        for position, part in enumerate(parts):
            is_tuple = pattern.type == "tuple_pattern"
            _bind(b, part, after, partial(item_of, b, value, position) if is_tuple else None)


def _component(b: Builder, type: Node | None, position: int, whole: Lazy) -> Expr:
    if spelled(b, type) == "Some":
        return ex.element(b.value(whole))
    return ex.member(b.type(type), f"#{position}")


SYNTAX = Scala()
