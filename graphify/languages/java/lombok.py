"""The members that Lombok's annotations add to a class."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.java import modifiers
from graphify.languages.syntax import Builder, Entity, Lazy, field, line_of, operands
from graphify.model import expressions as ex

if TYPE_CHECKING:
    from tree_sitter import Node

#: Flags of a class: Lombok adds to it; it adds members whose names are not worked out.
USED, OPEN = "lombok", "made members"

_GETTERS, _SETTERS = {"Getter", "Data", "Value"}, {"Setter", "Data"}
_BUILDERS = {"Builder", "SuperBuilder"}
_LOGGERS = {"Slf4j", "XSlf4j", "Log", "Log4j", "Log4j2", "CommonsLog", "JBossLog", "CustomLog"}
_CONSTRUCTORS = {"Data", "Value", "StandardException", *_BUILDERS}
_OPEN = {"Accessors", "Delegate", "ExtensionMethod", "FieldNameConstants", "With", "Wither"}
_KNOWN = {"FieldDefaults"} | _GETTERS | _SETTERS | _LOGGERS | _CONSTRUCTORS | _OPEN


def begin(b: Builder, source: bytes) -> None:
    b.memory["lombok"] = b"lombok." in source


def add_to_class(b: Builder, type: Entity, node: Node) -> None:
    members = _members(field(node, "body"))
    own = _annotations(b, node)
    names = own.union(*(_annotations(b, member) for member in members))
    constructs = own & _CONSTRUCTORS or any(name.endswith("ArgsConstructor") for name in own)
    options = "".join(b.text(part) for part in modifiers.written(node))
    renames = any(word in options for word in ("staticName", "staticConstructor", "MethodName"))
    flags = {USED: names & _KNOWN or constructs, OPEN: names & _OPEN or renames}
    type.flags += [flag for flag, holds in flags.items() if holds]
    if constructs:
        b.define(node, "constructor", type.name, in_graph=False, end=node.start_byte + 1)
        b.parameter("fields", node, arity="*")
        b.close()
    if own & _LOGGERS:
        b.field("log", type=ex.OUTSIDE)
    if names & _BUILDERS:
        for name in ("builder", "toBuilder"):
            b.define(node, "method", name, in_graph=False, end=node.start_byte + 1)
            b.close()
        if f"{type.name}Builder" not in {_name(b, member) for member in members}:
            b.alias(f"{type.name}Builder", ex.OUTSIDE)


def add_accessors(b: Builder, held: Entity, node: Node, type: Lazy) -> None:
    """Define the getter and the setter of a field, unless the class has its own."""
    body, owner = node.parent, b.container
    if body is not None and body.type == "enum_body_declarations":
        body = body.parent
    if body is None or body.parent is None or owner is None or USED not in owner.flags:
        return
    names = _annotations(b, node)
    if "static" not in held.flags:
        names |= _annotations(b, body.parent)
    is_boolean = b.text(field(node, "type") or node) == "boolean"
    has_prefix = is_boolean and held.name.startswith("is") and held.name[2:3].isupper()
    stem = held.name[2:] if has_prefix else held.name[:1].upper() + held.name[1:]
    getter, setter = ("is" if is_boolean else "get") + stem, f"set{stem}"
    for name, wanted in ((getter, _GETTERS), (setter, _SETTERS)):
        count = int(name == setter)
        if names & wanted and (name, count) not in _methods(b, body):
            # A project may set its setters to return their receiver.
            result = ex.self_(owner.key) if count else type
            line = line_of(field(node, "declarator") or node)
            b.define(node, "method", name, type=result, line=line, end=node.start_byte)
            if count:
                b.parameter(held.name, node, type=type)
            target = ex.member(ex.self_(owner.key), held.name)
            b.use("references", target, field(node, "declarator") or node, "write" * count)
            b.close()


def _members(body: Node | None) -> list[Node]:
    parts = operands(body)
    return operands(parts[-1]) if parts and parts[-1].type == "enum_body_declarations" else parts


def _methods(b: Builder, body: Node) -> set[tuple[str, int]]:
    key = f"methods {body.id}"
    if key not in b.memory:
        methods = (each for each in _members(body) if each.type == "method_declaration")
        b.memory[key] = {(_name(b, m), len(operands(field(m, "parameters")))) for m in methods}
    found: set[tuple[str, int]] = b.memory[key]
    return found


def _name(b: Builder, node: Node) -> str:
    return b.text(name) if (name := field(node, "name")) else ""


def _annotations(b: Builder, node: Node) -> set[str]:
    parts = (part for part in modifiers.written(node) if part.type in modifiers.ANNOTATIONS)
    names = {modifiers.annotation_name(b, part) for part in parts}
    return names - {"Value"} if node.type == "field_declaration" else names  # That is Spring's.
