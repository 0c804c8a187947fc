"""Classes, types, namespaces, and the object literals that have methods."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.javascript import expressions, functions, jsdoc, modifiers
from graphify.languages.javascript.state import (
    AUGMENTS,
    FUNCTIONS,
    GLOBAL,
    INDEXED,
    LOOSE_BASE,
    WRAPPERS,
    Owner,
    bare,
    property_name,
    state,
    string,
)
from graphify.languages.syntax import Builder, Captures, Entity, first, line_of, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_UTILITY_TYPE = re.compile(r"(?:Partial|Omit|Pick|Exclude|Extract)\s*<")


def define_value(
    b: Builder, node: Node, name: str, value: Node, owner: Owner | None = None
) -> bool:
    """Declare a function, a class or an object with methods under a name, if a value is one."""
    value = bare(value)
    if value.type in FUNCTIONS:
        functions.define(b, node, value, name, owner=owner, this=_receiver(b))
    elif value.type == "class":
        _class(b, node, value, name, owner)
    elif value.type == "object" and _has_functions(value):
        define_object(b, node, value, name, owner)
    else:
        return False
    return True


def define_object(
    b: Builder, node: Node, literal: Node, name: str, owner: Owner | None = None
) -> None:
    entity = _container(b, node, literal, "object", name, owner)
    modifiers.note_retyping(entity, node, literal)
    if type := node.child_by_field_name("type"):
        entity.bases.append(("implements", type))
    for part in operands(literal) if literal.type == "object" else ():
        if part.type == "shorthand_property_identifier":
            b.alias(b.text(part), part, owner=entity.key)
        elif part.type == "spread_element":
            entity.bases.append(("inherits", partial(b.value, first(part))))
        elif part.type == "pair":
            state(b).pairs.add(part.id)


def do_object(b: Builder, node: Node, captures: Captures) -> None:
    if node.id in state(b).done:
        return
    kinds = {part.type for part in node.named_children}
    # The arrows in an argument are callbacks; those that a function returns are its methods.
    if "method_definition" in kinds or (
        "pair" in kinds and _is_result(node) and _has_functions(node, depth=0)
    ):
        define_object(b, node, node, "")


def do_pair(b: Builder, node: Node, captures: Captures) -> None:
    file = state(b)
    owner = file.owners.get(node.id)
    if owner is None and node.id not in file.pairs:
        return
    name = property_name(b, node.child_by_field_name("key"))
    value = node.child_by_field_name("value")
    if value is None or not name or define_value(b, node, name, value, owner):
        return
    if owner:
        b.alias(name, value, owner=owner.key)
    else:
        b.field(name, node, value=value)


def do_class(b: Builder, node: Node, captures: Captures) -> None:
    if node.id not in state(b).done:
        _class(b, node, node, property_name(b, node.child_by_field_name("name")), None)


def do_field(b: Builder, node: Node, captures: Captures) -> None:
    if not functions.is_member(b, node) or b.container is None:
        return
    key = node.child_by_field_name("name") or node.child_by_field_name("property")
    name, value = property_name(b, key), node.child_by_field_name("value")
    if value is not None and bare(value).type in FUNCTIONS:
        words = functions.keywords(b, node, key)
        this, static = functions.receiver(b, words), "static" in words
        method = functions.define(b, node, bare(value), name, this=this, static=static)
        modifiers.describe(b, method, node)
        return
    written = first(node.child_by_field_name("type"))
    type = written or jsdoc.tagged(b, jsdoc.tags_before(b, node), "type")
    state(b).fields[f"{b.container.key}.{name}"] = type is not None
    modifiers.describe(b, b.bind(name, node, type=type, value=value), node)


def do_index_signature(b: Builder, node: Node, captures: Captures) -> None:
    if b.container and functions.is_member(b, node):
        b.container.flags.append(INDEXED)


def do_interface(b: Builder, node: Node, captures: Captures) -> None:
    entity = _container(b, node, node, "interface", _name(b, node))
    if entity.key.startswith("#"):
        b.note(AUGMENTS, entity.name)
    for clause in node.named_children:
        if clause.type == "extends_type_clause":
            for base in operands(clause):
                _add_type_base(b, "inherits", base)


def do_type_alias(b: Builder, node: Node, captures: Captures) -> None:
    meaning = node.child_by_field_name("value")
    if meaning and meaning.type == "object_type" and _has_methods(meaning):
        # Its methods need nodes, so it is taken for the interface that it could have been.
        state(b).done.add(meaning.id)
        _container(b, node, node, "interface", _name(b, node))
        return
    b.define(node, "type", _name(b, node), type=meaning)
    functions.declare_type_parameters(b, node)


def do_type_literal(b: Builder, node: Node, captures: Captures) -> None:
    if node.id not in state(b).done and _has_methods(node):
        _container(b, node, node, "interface", "")


def do_type_variable(b: Builder, node: Node, captures: Captures) -> None:
    if name := first(node):
        b.skip(name)
        b.type_parameter(b.text(name))


def do_enum(b: Builder, node: Node, captures: Captures) -> None:
    _container(b, node, node, "enum", _name(b, node))
    for member in operands(node.child_by_field_name("body")):
        name = property_name(b, member.child_by_field_name("name") or member)
        text = string(b, member.child_by_field_name("value"))
        b.field(name, member, value=ex.literal(text, ex.OUTSIDE) if text else ex.OUTSIDE)


def do_namespace(b: Builder, node: Node, captures: Captures) -> None:
    body = node.child_by_field_name("body") or first(node)
    if body is None or body.type != "statement_block":
        return
    state(b).done.add(body.id)
    name = node.child_by_field_name("name")
    if name is None or name.type == "string":
        key = f"#{property_name(b, name)}" if name else GLOBAL
        b.define(node, "namespace", key, key=key, body=body, in_graph=False)
        return
    for part in b.text(name).split("."):
        b.define(node, "namespace", part.strip(), body=body)


def _name(b: Builder, node: Node) -> str:
    name = node.child_by_field_name("name")
    if name is not None:
        b.skip(name)
    return property_name(b, name)


def _receiver(b: Builder) -> Expr:
    return functions.receiver(b, []) if b.level == "container" else None


def _container(
    b: Builder, node: Node, inner: Node, kind: str, name: str, owner: Owner | None = None
) -> Entity:
    file = state(b)
    written = inner.child_by_field_name("name")
    entity = b.define(
        node,
        kind,
        name,
        body=inner if kind == "object" else inner.child_by_field_name("body"),
        inner=inner,
        owner=owner.name if owner else "",
        key=f"{owner.key}.{name}" if owner else "",
        line=line_of(written) if written and node == inner else 0,
    )
    file.done.add(inner.id)
    if name and not owner:
        file.named[name] = entity
    if kind != "object":
        file.this[entity] = ex.self_(entity.key)
        functions.declare_type_parameters(b, inner)
    return entity


def _class(b: Builder, node: Node, class_: Node, name: str, owner: Owner | None) -> None:
    tags = jsdoc.tags_before(b, node)
    own_name = _name(b, class_)
    if own_name and (owner or own_name != name):
        b.block(node)  # In which the class is known by its own name as well.
        b.alias(own_name, partial(b.entity, class_))
    modifiers.describe(b, _container(b, node, class_, "class", name, owner), class_)
    jsdoc.declare_type_parameters(b, tags)
    heritage = next((part for part in class_.children if part.type == "class_heritage"), None)
    for clause in operands(heritage):
        if clause.type == "implements_clause":
            for base in operands(clause):
                _add_type_base(b, "implements", base)
        else:
            parent = (
                clause.child_by_field_name("value") if clause.type == "extends_clause" else None
            )
            _extend(b, parent or clause, clause)


def _add_type_base(b: Builder, relation: str, base: Node) -> None:
    b.base(relation, base)
    if b.container and _UTILITY_TYPE.search(b.text(base)):
        b.container.flags.append(LOOSE_BASE)


def _extend(b: Builder, parent: Node, clause: Node) -> None:
    if parent.type == "call_expression":
        # A mixin: `extends Timestamped(Model)` has the members of what it makes and of `Model`.
        b.base("mixes_in", parent, partial(_instance, b, parent, parent))
        wrapped = first(parent.child_by_field_name("arguments"))
        if wrapped and wrapped.type in ("identifier", "member_expression", "call_expression"):
            _extend(b, wrapped, wrapped)
    else:
        b.base("inherits", parent, partial(_instance, b, parent, clause))


def _instance(b: Builder, parent: Node, clause: Node) -> Expr:
    arguments = expressions.type_arguments(b, clause) if clause != parent else ()
    return ex.instance(b.value(parent), arguments)


def _has_methods(type: Node) -> bool:
    return any(member.type == "method_signature" for member in type.named_children)


def _has_functions(literal: Node, depth: int = 2) -> bool:
    for part in literal.named_children:
        value = part.child_by_field_name("value") if part.type == "pair" else part
        kind = value.type if value else ""
        if kind == "method_definition" or kind in FUNCTIONS:
            return True
        if value and kind == "object" and depth and _has_functions(value, depth - 1):
            return True
    return False


def _is_result(node: Node) -> bool:
    parent = node.parent
    while parent is not None and parent.type in WRAPPERS:
        parent = parent.parent
    return parent is not None and parent.type in ("return_statement", "arrow_function")
