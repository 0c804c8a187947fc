"""Rust's items and bindings."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.rust import attributes, expressions, imports, macros, patterns
from graphify.languages.rust.expressions import arguments_of, initializers, last_segment, module_key
from graphify.languages.rust.tags import ATTACHED, BLANKET, HAS_MACROS, RECEIVER, key_of
from graphify.languages.syntax import (
    Builder,
    Captures,
    Entity,
    Lazy,
    Parse,
    Syntax,
    called,
    element_of,
    first,
    line_breaks,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_ITEM_LISTS = ("source_file", "declaration_list")
_KINDS = {
    "function_item": "function",
    "function_signature_item": "function",
    "struct_item": "struct",
    "union_item": "struct",
    "enum_item": "enum",
    "trait_item": "trait",
    "type_item": "type",
    "const_item": "variable",
    "static_item": "variable",
}
#: (trait, associated type) -> the member that stands for the syntax that the trait serves.
_OPERATORS = {
    ("Deref", "Target"): "@deref",
    ("IntoIterator", "Item"): "@element",
    ("Index", "Output"): "@index",
    ("Future", "Output"): "@await",
}


class Rust(Syntax):
    values = expressions.VALUES
    types = expressions.TYPES
    repairs = (
        (rb"(?<=::<)-(?=\d)", b""),
        (rb"\bsafe (?=fn |static )", b""),
    )
    members_in_scope = False
    members_in_body = False
    sees_earlier_parameters = False

    def prepare(self, source: bytes) -> bytes:
        return macros.expose(source)

    def repair(self, source: bytes, parse: Parse) -> bytes:
        """The grammar allows no `#[cfg]` on a part of a tuple or of a pattern."""

        def replace(found: re.Match[bytes]) -> bytes:
            node = parse(source).descendant_for_byte_range(*found.span())
            holder = node.parent if node and node.type == "attribute_item" else node
            is_read = holder and (not holder.has_error or holder.type in _ITEM_LISTS)
            return found[0] if is_read else line_breaks(found)

        return super().repair(re.sub(rb"#\[cfg\([^\[\]]*\)\]", replace, source), parse)

    def begin(self, b: Builder, source: bytes) -> None:
        #: An `impl`'s key -> the name of its type, that type, and the name of its trait.
        b.memory["impls"] = {}

    def do_item(self, b: Builder, node: Node, captures: Captures) -> None:
        written, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if written is None:
            return
        b.skip(written)
        kind, name = _KINDS[node.type], b.text(written)
        type = node.child_by_field_name("return_type" if kind == "function" else "type")
        container = b.container if b.level == "container" else None
        if container is not None and container.kind == "extension":
            entity = _define_member(b, container, node, name, type)
        else:
            if imports.is_public(node) and b.level in ("file", "container"):
                imports.export(b, name)
            entity = b.define(node, kind, name, body=body, type=type, in_graph=name != "_")
        _describe(b, entity, node, container)
        _type_parameters(b, node)
        if kind == "struct":
            _fields(b, body, "")
        elif kind == "enum":
            _variants(b, entity, body)
        elif kind == "trait":
            for bound in operands(node.child_by_field_name("bounds")):
                if bound.type not in ("lifetime", "removed_trait_bound"):
                    b.base("inherits", bound)

    def do_impl(self, b: Builder, node: Node, captures: Captures) -> None:
        type, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
        body = node.child_by_field_name("body")
        if type is None or body is None:
            return
        name, trait_name = last_segment(b, type), last_segment(b, trait) if trait else ""
        header = " ".join(" ".join(b.text(part) for part in node.children[:-1]).split())
        around = next((entity.key for entity in b.enclosing() if entity.key), "")
        key = key_of(around, header.replace(".", ""))
        impl = b.define(node, "extension", name, body=body, type=type, key=key, in_graph=False)
        attributes.decorate(b, impl, node)
        is_blanket = name in _type_parameters(b, node)
        b.memory["impls"][key] = (name, type, trait_name)
        b.note("impls", (key, BLANKET if is_blanket else name, trait_name))
        if trait is not None and not any(part.type == "!" for part in node.children):
            impl.bases.append(("implements", trait))
            target = partial(expressions.path, b, trait)
            _attach(b, "implements", trait_name, target, type, trait)

    def do_associated_type(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := node.child_by_field_name("name"):
            b.skip(name)
            bounds = node.child_by_field_name("bounds")
            entity = b.define(node, "typevar", b.text(name), type=bounds, in_graph=False)
            attributes.decorate(b, entity, node)
            entity.flags.append("abstract")

    def do_mod(self, b: Builder, node: Node, captures: Captures) -> None:
        name, body = b.text(node.child_by_field_name("name") or node), node.children[-1]
        if imports.is_public(node):
            imports.export(b, name)
        if body.type == "declaration_list":
            b.define(node, "module", name, body=body, in_graph=False)
        else:
            imports.declare_mod(b, name, node)

    def do_use(self, b: Builder, node: Node, captures: Captures) -> None:
        b.memory["use end"] = node.end_byte
        imports.declare_use(b, node)

    def do_crate(self, b: Builder, node: Node, captures: Captures) -> None:
        imports.declare_crate(b, node)

    def do_macro_rules(self, b: Builder, node: Node, captures: Captures) -> None:
        if written := node.child_by_field_name("name"):
            name = b.text(written)
            key = key_of(module_key(b), f"{name}!")
            b.note("macros", (name, key))
            b.define(node, "macro", name, body=written.next_sibling, key=key)

    def do_macro(self, b: Builder, node: Node, captures: Captures) -> None:
        macros.invoke(b, node)
        if b.level == "container" and b.container and HAS_MACROS not in b.container.flags:
            b.container.flags.append(HAS_MACROS)

    def do_closure(self, b: Builder, node: Node, captures: Captures) -> None:
        body = node.child_by_field_name("body")
        b.anonymous(node, body, node.child_by_field_name("return_type"), body)

    def do_parameters(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.parent is None or node.parent.type == "function_type":
            return
        written = [c for c in node.children if c.type == "_" or (c.is_named and not c.is_extra)]
        for position, parameter in enumerate(written):
            typed = parameter.type == "parameter"
            pattern = parameter.child_by_field_name("pattern") if typed else parameter
            type = parameter.child_by_field_name("type") if typed else None
            if pattern is None or pattern.type in ("self", "self_parameter", "attribute_item"):
                continue
            name = b.text(pattern) if pattern.type == "identifier" else f"#{position}"
            arity = "*" if parameter.type == "variadic_parameter" else ""
            b.parameter(name, parameter, type=type, arity=arity)
            if pattern.type != "identifier":
                patterns.bind(b, pattern, partial(b.local, name, node.parent.end_byte), parameter)

    def do_let(self, b: Builder, node: Node, captures: Captures) -> None:
        pattern, type = node.child_by_field_name("pattern"), node.child_by_field_name("type")
        value = node.child_by_field_name("value")
        if type is None:
            patterns.bind(b, pattern, value, node)
        elif pattern is not None and pattern.type == "identifier":
            b.bind(b.text(pattern), node, type=type, value=value)
        else:
            patterns.bind(b, pattern, partial(b.type, type), node)

    def do_if(self, b: Builder, node: Node, captures: Captures) -> None:
        """What `if let` binds is not seen in the `else`."""
        b.block(node, (node.child_by_field_name("consequence") or node).end_byte)

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        if callee := node.child_by_field_name("function"):
            # In `f()()` the callee is a call of its own.
            place = callee.children[-1] if callee.type == "call_expression" else callee
            if callee.type == "scoped_identifier" and last_segment(b, callee)[:1].isupper():
                b.use("references", callee, callee)  # The call itself leads to the variant's enum.
            b.call(node, place, partial(_called, b, node, callee))

    def do_literal(self, b: Builder, node: Node, captures: Captures) -> None:
        name = node.child_by_field_name("name")
        if name is None:
            return
        b.skip(name)
        b.use("instantiates", lambda: ex.call(_made(b, name), initializers(b, node)), name)
        if expressions.is_variant(b, name):
            b.use("references", partial(expressions.path, b, name), name)
            return
        for key in map(expressions.initialized, operands(node.child_by_field_name("body"))):
            if key is not None and key.type != "integer_literal":
                b.use("references", partial(expressions.field_of, b, name, key), key, "write")

    def do_for(self, b: Builder, node: Node, captures: Captures) -> None:
        b.block(node)
        if value := node.child_by_field_name("value"):
            item = partial(element_of, b, value)
            patterns.bind(b, node.child_by_field_name("pattern"), item, value)

    def do_arm(self, b: Builder, node: Node, captures: Captures) -> None:
        b.block(node)
        match = node.parent.parent if node.parent else None
        guarded = node.child_by_field_name("pattern")
        if match is not None and guarded is not None and (pattern := guarded.child(0)):
            patterns.bind(b, pattern, match.child_by_field_name("value"), pattern)

    def do_scoped_type(self, b: Builder, node: Node, captures: Captures) -> None:
        b.skip(node.children[-1])

    def do_prefix(self, b: Builder, node: Node, captures: Captures) -> None:
        """`Type::member` is a use of the type too."""
        prefix = first(node)
        if prefix is None or node.start_byte < b.memory.get("use end", 0):
            return
        name = b.text(prefix).rpartition("::")[2]
        if name[:1].isupper() and name != "Self" and prefix.type.endswith("identifier"):
            b.use("references", partial(b.type, prefix), prefix, "type")


def _describe(b: Builder, entity: Entity, item: Node, container: Entity | None) -> None:
    attributes.decorate(b, entity, item)
    in_trait = container is not None and container.kind == "trait"
    if container and container.kind == "extension" and container.bases:
        entity.flags.append("override")
    elif not in_trait:
        entity.visibility = attributes.visibility(b, item)
    elif item.children[-1].type == ";" and all(c.type != "=" for c in item.children):
        entity.flags.append("abstract")
    head = first(item.child_by_field_name("parameters"))
    if head and (head.child_by_field_name("pattern") or head).type in ("self", "self_parameter"):
        entity.flags.append(RECEIVER)


def _made(b: Builder, name: Node) -> Expr:
    return ex.instance(expressions.path(b, name))


def _define_member(b: Builder, impl: Entity, node: Node, name: str, type: Node | None) -> Entity:
    owner, subject, trait = b.memory["impls"][impl.key]
    kind, key = _KINDS[node.type], f"{impl.key}.{name}"
    if kind == "function":
        _attach(b, "method", name, ex.declared(key), subject, node)
    elif (trait, name) in _OPERATORS:
        b.field(_OPERATORS[trait, name], type=type)
    elif (trait, name) == ("Iterator", "Item"):
        impl.bases[:] = [("implements", lambda: ex.library("Iterator", b.type(type)))]
    body = node.child_by_field_name("body")
    return b.define(
        node, kind, name, body=body, type=type, owner=owner, key=key, in_graph=kind != "type"
    )


def _attach(b: Builder, relation: str, name: str, target: Lazy, type: Node, node: Node) -> None:
    """Record an edge that starts at the type of an `impl`, wherever that is declared."""

    def subject() -> Expr:
        found = b.type(type)
        return found[1] if found and found[0] == ex.INSTANCE else None

    b.use(relation, lambda: (ATTACHED, name, subject(), b.value(target)), node, source=subject)


def _type_parameters(b: Builder, item: Node) -> list[str]:
    parameters = operands(item.child_by_field_name("type_parameters"))
    if not parameters:
        return []
    clauses = [p for part in item.children if part.type == "where_clause" for p in operands(part)]
    names = []
    for parameter in parameters:
        written = parameter.child_by_field_name("name")
        if written is None or parameter.type == "lifetime_parameter":
            continue
        name = b.text(written)
        about = [parameter, *(clause for clause in clauses if b.text(clause.children[0]) == name)]
        bounds = [n for part in about for n in operands(part.child_by_field_name("bounds"))]
        b.skip(written)
        b.type_parameter(name, partial(expressions.bounds, b, bounds))
        names.append(name)
    return names


def _fields(b: Builder, body: Node | None, prefix: str) -> None:
    if body is None:
        return
    for position, type in enumerate(body.children_by_field_name("type")):
        attributes.decorate(b, b.field(f"{prefix}{position}", type=type), type)
    for field in body.named_children:
        if field.type == "field_declaration" and (name := field.child_by_field_name("name")):
            node, written = None if prefix else field, field.child_by_field_name("type")
            entity = b.field(prefix + b.text(name), node, type=written)
            attributes.decorate(b, entity, field)
            if entity and not prefix:
                entity.visibility = attributes.visibility(b, field)


def _variants(b: Builder, enum: Entity, body: Node | None) -> None:
    """A variant stands for its enum, which holds the fields of all as `@Variant_field`."""
    for variant in operands(body):
        if name := variant.child_by_field_name("name"):
            b.alias(b.text(name), ex.declared(enum.key), owner=enum.key)
            entity = b.field(b.text(name), variant, type=ex.instance(ex.declared(enum.key)))
            attributes.decorate(b, entity, variant)
            _fields(b, variant.child_by_field_name("body"), f"@{b.text(name)}_")


def _called(b: Builder, call: Node, callee: Node) -> Expr:
    """The last call of a long chain keeps its arguments."""
    arguments = b.apart(lambda: ex.call(None, arguments_of(b, call)))
    return ex.call(called(b, callee), arguments and arguments[2])


SYNTAX = Rust()
