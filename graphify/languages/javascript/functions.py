"""Functions of every form, and their signatures."""

from __future__ import annotations

import re
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from graphify.languages.javascript import expressions, jsdoc, modifiers
from graphify.languages.javascript.state import CALL_SIGNATURE, Owner, property_name, state
from graphify.languages.syntax import Builder, Captures, Entity, Lazy, first, line_of, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_PROPERTY_MODIFIERS = ("accessibility_modifier", "override_modifier", "readonly")
#: A parameter of such a type may be left out.
_TAKES_VOID = re.compile(r":(?:[\w\s|.]*\|)?\s*void\s*(?:\||$)")


def define(
    b: Builder,
    node: Node,
    function: Node,
    name: str,
    *,
    kind: str = "function",
    owner: Owner | None = None,
    this: Lazy = None,
    static: bool = False,
) -> Entity:
    """Declare `function` under a name that `node`, which is or holds it, gives it."""
    tags = jsdoc.tags_before(b, node)
    body = function.child_by_field_name("body")
    written = function.child_by_field_name("name")
    entity = b.define(
        node,
        kind,
        name,
        body=body,
        inner=function,
        type=_result_type(b, function, tags),
        owner=owner.name if owner else "",
        key=f"{owner.key}.{name}" if owner else "",
        in_graph=name != CALL_SIGNATURE,
        line=line_of(written) if written and node == function else 0,
        static=static or bool(owner and owner.static),
    )
    if body is None:
        entity.flags.append("overload")
    modifiers.note_retyping(entity, node, function)
    if owner:
        this = owner.this
    elif entity.kind == "function":
        state(b).named[name] = entity
        if name[:1].isupper():  # By custom, a constructor.
            this = ex.self_(entity.key)
    if written is not None and node != function:
        b.alias(b.text(written), ex.declared(entity.key))
    _enter(b, entity, function, body, tags, this)
    return entity


def do_function(b: Builder, node: Node, captures: Captures) -> None:
    define(b, node, node, property_name(b, node.child_by_field_name("name")))


def do_lambda(b: Builder, node: Node, captures: Captures) -> None:
    if node.id in state(b).done:
        return
    tags, body = jsdoc.tags_before(b, node), node.child_by_field_name("body")
    b.anonymous(node, body, _result_type(b, node, tags), None)
    if name := node.child_by_field_name("name"):
        b.bind(b.text(name), name)
    if entity := b.routine:
        _enter(b, entity, node, body, tags, None)


def do_method(b: Builder, node: Node, captures: Captures) -> None:
    owner = state(b).owners.get(node.id)
    if owner is None and not is_member(b, node):
        do_function_type(b, node, captures)
        return
    name = node.child_by_field_name("name")
    words = keywords(b, node, name)
    kind = "property" if "get" in words or "set" in words else "function"
    text = property_name(b, name) if name else CALL_SIGNATURE
    this, static = receiver(b, words), "static" in words
    method = define(b, node, node, text, kind=kind, owner=owner, this=this, static=static)
    modifiers.describe(b, method, node)


def do_function_type(b: Builder, node: Node, captures: Captures) -> None:
    if node.child_by_field_name("type_parameters"):
        b.block(node)
        declare_type_parameters(b, node)


def do_return(b: Builder, node: Node, captures: Captures) -> None:
    function, value = b.routine, first(node)
    if function and value and function.type is None and "generator" not in function.flags:
        b.returns(partial(_promised, b, value) if "async" in function.flags else value)


def do_yield(b: Builder, node: Node, captures: Captures) -> None:
    delegates = node.child_count > 1 and node.children[1].type == "*"
    b.returns(partial(_yielded, b, first(node), delegates))


def is_member(b: Builder, node: Node) -> bool:
    """Whether a method or property is the container's own, not that of a type written in it."""
    if b.level != "container":
        return False
    if not node.type.endswith("_signature"):
        return True
    body = node.parent
    return body is not None and (body.type != "object_type" or body.id in state(b).done)


def keywords(b: Builder, node: Node, name: Node | None) -> list[str]:
    end = (name or node).start_byte
    return state(b).source[node.start_byte : end].decode(errors="replace").split()[-4:]


def receiver(b: Builder, words: list[str]) -> Expr:
    """What `this` is in a member of the innermost container."""
    container = b.container
    if container is None:
        return None
    return (ex.own_class if "static" in words else ex.self_)(container.key)


def declare_type_parameters(b: Builder, node: Node) -> None:
    for parameter in operands(node.child_by_field_name("type_parameters")):
        if name := parameter.child_by_field_name("name"):
            b.skip(name)
            bound = parameter.child_by_field_name("constraint")
            b.type_parameter(b.text(name), bound or parameter.child_by_field_name("value"))


def _result_type(b: Builder, function: Node, tags: list[jsdoc.Tag]) -> Lazy:
    if function.type == "construct_signature":
        return function.child_by_field_name("type")
    return function.child_by_field_name("return_type") or jsdoc.tagged(b, tags, "returns", "return")


def _enter(
    b: Builder, entity: Entity, node: Node, body: Node | None, tags: list[jsdoc.Tag], this: Lazy
) -> None:
    file = state(b)
    file.done.add(node.id)
    if node.type != "arrow_function" or (entity.kind == "method" and not _in_literal(b)):
        file.this[entity] = jsdoc.tagged(b, tags, "this") or this
    parameters = node.child_by_field_name("parameters")
    single = node.child_by_field_name("parameter")
    head = file.source[node.start_byte : (parameters or single or node).start_byte]
    if b"*" in head:
        entity.flags.append("generator")
    elif b"async" in head.split():
        entity.flags.append("async")
    declare_type_parameters(b, node)
    jsdoc.declare_type_parameters(b, tags)
    _parameters(b, entity, node, [single] if single else operands(parameters), tags)
    if body is not None and body.type == "statement_block":
        file.done.add(body.id)
    elif body is not None and entity.type is None:
        b.returns(partial(_promised, b, body) if "async" in entity.flags else body)


def _in_literal(b: Builder) -> bool:
    """Whether an arrow that is a method takes `this` from further out, as all but a field's do."""
    return b.container is None or b.container.kind != "class"


def _parameters(
    b: Builder, entity: Entity, function: Node, nodes: list[Node], tags: list[jsdoc.Tag]
) -> None:
    documented = jsdoc.parameter_types(b, tags) if tags else {}
    position = 0
    for node in nodes:
        pattern, default, arity = _parts(node)
        written = node.child_by_field_name("type")
        type: Lazy = written
        if written and not arity and _TAKES_VOID.match(b.text(written)):
            arity = "?"
        if pattern.type == "this":
            state(b).this[entity] = partial(b.type, type)
            continue
        name = b.text(pattern) if pattern.type == "identifier" else ""
        if documented:
            type = documented.get(name or next(islice(documented, position, None), ""))
        value: Lazy = None
        if type is None and entity.kind != "lambda":
            value = partial(
                _untyped, b, function, position, name, default, jsdoc.tagged(b, tags, "type")
            )
        elif arity == "*" and type is not None and not documented:
            type = partial(_element_type, b, type)
        # A pattern takes the argument under a name that no code can spell.
        whole = name or f"#{position}"
        b.parameter(whole, node, type=type, value=value, arity=arity)
        if not name:
            argument = partial(b.local, whole, function.end_byte)
            expressions.read_members(b, pattern, argument)
            for target, part in expressions.unpack(b, pattern, argument):
                b.bind(b.text(target), target, value=part)
        elif entity.kind == "constructor" and _is_property(node) and b.container:
            modifiers.describe(b, b.field(name, node, type=first(written), value=default), node)
            state(b).fields[f"{b.container.key}.{name}"] = True
        b.skip(pattern)
        position += 1


def _parts(parameter: Node) -> tuple[Node, Node | None, str]:
    """A parameter's name or pattern, its default value and its arity."""
    if parameter.type == "assignment_pattern":
        pattern, *_, value = operands(parameter)
        return pattern, value, "?"
    pattern = parameter.child_by_field_name("pattern") or parameter
    if pattern.type == "rest_pattern":
        return first(pattern) or pattern, None, "*"
    default = parameter.child_by_field_name("value")
    return pattern, default, "?" if default or parameter.type == "optional_parameter" else ""


def _is_property(parameter: Node) -> bool:
    return any(child.type in _PROPERTY_MODIFIERS for child in parameter.children)


def _untyped(
    b: Builder, function: Node, position: int, name: str, default: Node | None, type: Lazy
) -> Expr:
    wanted = ex.parameter(b.type(type) or expressions.expected(b, function), position)
    return ex.otherwise(
        wanted, default and ex.either([b.value(default), ex.local(name or f"#{position}")])
    )


def _element_type(b: Builder, type: Lazy) -> Expr:
    return ex.element(b.type(type))


def _promised(b: Builder, value: Node) -> Expr:
    return ex.library("Promise", ex.awaited(b.value(value)))


def _yielded(b: Builder, value: Node | None, delegates: bool) -> Expr:
    return ex.library("Iterator", ex.element(b.value(value)) if delegates else b.value(value))
