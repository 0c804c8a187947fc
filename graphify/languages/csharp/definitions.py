"""Types and their members."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.csharp.expressions import modifiers, result_type
from graphify.languages.csharp.tags import CONSTRUCTOR, MAIN_PART, qualify, with_arity
from graphify.languages.csharp.type_syntax import scope_of
from graphify.languages.shared.trees import children
from graphify.languages.syntax import Builder, Entity, field, first, line_of, named_child, operands
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE_KINDS = {
    "struct_declaration": "struct",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "delegate_declaration": "type",
}
_MEMBER_KINDS = {
    "local_function_statement": "function",
    "constructor_declaration": "constructor",
    "property_declaration": "property",
    "indexer_declaration": "property",
    "event_declaration": "property",
}
_FLAGS = ("static", "abstract", "override", "partial", "const")
#: Of two words, the earlier lets more code in.
_VISIBILITIES = ("public", "internal", "protected", "private")
_EXPLICIT = "explicit_interface_specifier"
_MEMBER_KEYS = {"constructor_declaration": CONSTRUCTOR, "indexer_declaration": "@index"}


def define_type(b: Builder, node: Node) -> None:
    name = node.child_by_field_name("name")
    if name is None:
        return
    kind = _TYPE_KINDS.get(node.type, "class")
    if any(part.type == "struct" for part in node.children):
        kind = "struct"
    nested = b.container is not None and b.container.kind != "namespace"
    arity = len(operands(named_child(node, "type_parameter_list")))
    key = qualify(scope_of(b), with_arity(b.text(name), arity))
    body, owner = node.child_by_field_name("body"), b.container
    entity = b.define(node, kind, b.text(name), body=body, key=key, line=line_of(name))
    _modify(b, entity, node, owner)
    if node.type == "record_declaration":
        entity.flags.append("record")
    _type_parameters(b, node)
    if not nested:
        b.note("type", key)
    if "partial" in modifiers(b, node):
        b.note("partial", key)
        b.use("references", (MAIN_PART, key), name, "partial")
    if kind == "type":
        entity.type = partial(_delegate, b, node)
    elif kind != "enum":
        _bases(b, entity, node)
        if primary := named_child(node, "parameter_list"):
            _primary_constructor(b, entity, primary, node.type == "record_declaration")


def define_member(b: Builder, node: Node) -> None:
    named = node.child_by_field_name("name")
    name, key = _member_name(b, node, named), _MEMBER_KEYS.get(node.type, "")
    body = (
        node.child_by_field_name("body")
        or node.child_by_field_name("accessors")
        or node.child_by_field_name("value")
    )
    entity = b.define(
        node,
        _MEMBER_KINDS.get(node.type, "method"),
        name,
        body=body,
        type=result_type(node),
        key=key and qualify(scope_of(b), key),
        line=line_of(named or result_type(node) or node),
    )
    _modify(b, entity, node, b.container)
    _type_parameters(b, node)
    block = node.parent.parent if node.parent and node.parent.type == "extension_body" else None
    if block is not None and (receiver := named_child(block, "receiver_parameter")):
        _type_parameters(b, block)
        _extend(b, entity, receiver)
    declare_parameters(b, node.child_by_field_name("parameters"), entity)


def define_field(b: Builder, name: str, node: Node, type: Node | None, value: Node | None) -> None:
    entity = b.field(name, node, type=type, value=value)
    if entity and node.parent and node.parent.parent:
        _modify(b, entity, node.parent.parent, b.container)


def decorate(b: Builder, entity: Entity | None, node: Node) -> None:
    for attributes in children(node, "attribute_list"):
        for attribute in children(attributes, "attribute"):
            b.decorate(entity, attribute)


def _modify(b: Builder, entity: Entity, node: Node, owner: Entity | None) -> None:
    decorate(b, entity, node)
    words = modifiers(b, node)
    entity.flags += [word for word in words if word in _FLAGS]
    stated = next((word for word in _VISIBILITIES if word in words), "")
    in_interface = owner is not None and owner.kind == "interface"
    if stated:
        entity.visibility = "" if stated == "public" else stated
    elif owner is None or owner.kind == "namespace":
        entity.visibility = "" if "partial" in words else "internal"
    elif not (in_interface or "partial" in words or named_child(node, _EXPLICIT)):
        entity.visibility = "" if node.type == "local_function_statement" else "private"
    accessors = operands(node.child_by_field_name("accessors"))
    if any("private" in modifiers(b, each) and not children(each, "get") for each in accessors):
        entity.flags.append("private setter")
    if in_interface and entity.kind not in kinds.CLASSES | kinds.TYPES and "static" not in words:
        bodies = (field(each, part) for each in (node, *accessors) for part in ("body", "value"))
        if not any(bodies) and not {"abstract", "const"} & {*words}:
            entity.flags.append("abstract")


def declare_parameters(b: Builder, parameters: Node | None, function: Entity | None = None) -> None:
    if parameters is None:
        return
    if parameters.type == "implicit_parameter":
        b.parameter(b.text(parameters), parameters)
        return
    for parameter in parameters.named_children:
        name = parameter.child_by_field_name("name") if parameter.type == "parameter" else None
        if name is None:
            continue
        if function and "this" in modifiers(b, parameter):
            _extend(b, function, parameter)
            continue
        optional = any(part.type == "=" for part in parameter.children)
        type = parameter.child_by_field_name("type")
        b.parameter(b.text(name), name, type=type, arity="?" if optional else "")
    # The grammar has no node for a `params` parameter: its parts lie in the list itself.
    if rest := parameters.child_by_field_name("name"):
        items = partial(_item_type, b, parameters.child_by_field_name("type"))
        b.parameter(b.text(rest), rest, type=items, arity="*")


def _member_name(b: Builder, node: Node, name: Node | None) -> str:
    if name is not None:
        return ("~" if node.type == "destructor_declaration" else "") + b.text(name)
    if node.type == "indexer_declaration":
        return "Item"  # Its name in metadata.
    operator = node.child_by_field_name("operator")
    return f"operator{b.text(operator)}" if operator else "operator"


def _extend(b: Builder, function: Entity, receiver: Node) -> None:
    type, name = receiver.child_by_field_name("type"), receiver.child_by_field_name("name")
    function.bases.append(("extends", type))
    b.note("extension", function.key)
    if name is not None:
        b.bind(b.text(name), name, type=type)


def _type_parameters(b: Builder, node: Node) -> None:
    parameters = operands(named_child(node, "type_parameter_list"))
    bounds = {}
    for clause in node.named_children if parameters else ():
        if clause.type == "type_parameter_constraints_clause":
            name, *constraints = operands(clause)
            types = (constraint.child_by_field_name("type") for constraint in constraints)
            bounds[b.text(name)] = next(filter(None, types), None)
    for parameter in parameters:
        text = b.text(parameter.child_by_field_name("name") or parameter)
        b.type_parameter(text, bounds.get(text))


def _written_bases(node: Node | None) -> Iterator[Node]:
    for part in operands(node):
        if part.type.startswith("preproc"):
            condition = part.child_by_field_name("condition")
            yield from (base for base in _written_bases(part) if base != condition)
        elif part.type != "argument_list":
            yield part


def _bases(b: Builder, entity: Entity, node: Node) -> None:
    for position, base in enumerate(_written_bases(named_child(node, "base_list"))):
        # Only a class's first base can be a class. The linker sees whether it is.
        inherits = entity.kind == "interface" or (entity.kind == "class" and not position)
        written = first(base) if base.type == "primary_constructor_base_type" else base
        b.base("inherits" if inherits else "implements", written or base)


def _primary_constructor(b: Builder, owner: Entity, parameters: Node, is_record: bool) -> None:
    for parameter in () if is_record else operands(parameters):
        if name := parameter.child_by_field_name("name"):
            b.field(b.text(name), type=parameter.child_by_field_name("type"))
    # It has neither a body nor a node, so its scope ends with its opening bracket.
    key, end = f"{owner.key}.{CONSTRUCTOR}", parameters.start_byte + 1
    b.define(parameters, "constructor", owner.name, key=key, in_graph=False, end=end)
    declare_parameters(b, parameters)


def _item_type(b: Builder, collection: Node | None) -> Expr:
    if collection is not None and collection.type == "array_type":
        return b.type(first(collection))
    return ex.element(b.type(collection))


def _delegate(b: Builder, node: Node) -> Expr:
    parameters = operands(node.child_by_field_name("parameters"))
    types = [b.type(parameter.child_by_field_name("type")) for parameter in parameters]
    return ex.function(b.type(result_type(node)), types)
