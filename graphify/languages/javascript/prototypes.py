"""Members that are assigned from outside their owner, as they were before `class`."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.javascript import definitions
from graphify.languages.javascript.state import FUNCTIONS, NAMING, Owner, bare, state
from graphify.languages.syntax import Builder, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_GIVEN_METHOD = re.compile(
    rb"^[ \t]*([\w$]+)\.[\w$]+ *= *(?:async\b|function\b|(?:\([^()\n]*\)|\w+) *=>)", re.MULTILINE
)
_OWNER = re.compile(r"([\w$]+)(\.prototype)?")
#: Calls that change their first argument's members or parent.
HELPERS = frozenset({"Object.assign", "Object.setPrototypeOf", "util.inherits", "inherits"})


def is_given_methods(b: Builder, name: str) -> bool:
    """Whether the file has `name.method = function`."""
    file = state(b)
    if file.extended is None:
        file.extended = set(_GIVEN_METHOD.findall(file.source))
    return name.encode() in file.extended


def assign(b: Builder, node: Node, target: Node, value: Node) -> bool:
    """Declare what `Owner.member = value` defines, if anything."""
    receiver, *_, name = operands(target)
    if b.text(name) == "prototype":
        _replace_prototype(b, target, bare(value))
        return False
    owner = _owner(b, receiver)
    if owner is None:
        return False
    if definitions.define_value(b, node, b.text(name), value, owner):
        return True
    if receiver.type == "this" or b.text(name) == "constructor":
        return False
    if value.type in NAMING and b.routine is None:
        b.alias(b.text(name), value, owner=owner.key)
    else:
        b.field(b.text(name), node, value=value, owner=owner.key)
    return False


def helper(b: Builder, name: str, arguments: list[Node]) -> None:
    if len(arguments) < 2:
        return
    if name != "Object.assign":
        _inherit(b, *arguments[:2])
    elif owner := _owner(b, arguments[0]):
        for literal in arguments[1:]:
            adopt(b, literal, owner)


def adopt(b: Builder, literal: Node, owner: Owner) -> None:
    """Make the members of an object literal those of an owner."""
    if literal.type != "object":
        return
    state(b).done.add(literal.id)
    for part in operands(literal):
        if part.type == "shorthand_property_identifier":
            b.alias(b.text(part), part, owner=owner.key)
        else:
            state(b).owners[part.id] = owner


def _owner(b: Builder, node: Node) -> Owner | None:
    if node.type == "this":
        # `this.method = function` in a constructor function.
        maker = b.routine
        if maker and maker.kind == "function" and maker.name[:1].isupper():
            return Owner("", maker.key, ex.self_(maker.key))
        return None
    written = _OWNER.fullmatch(b.text(node))
    if written is None:
        return None
    name, on_prototype = written.groups()
    entity = state(b).named.get(name)
    if entity is None:
        # The type is another file's. Its new methods get nodes, but only it would lead to them.
        return Owner(name, f"#{name}", partial(b.value, node)) if on_prototype else None
    if not on_prototype and (b.local(name, node.start_byte) or ("",))[0] not in ("", ex.DECLARED):
        return None  # A variable hides it.
    this = ex.self_ if on_prototype or entity.kind == "object" else ex.own_class
    return Owner(name, entity.key, this(entity.key), static=this is ex.own_class)


def _replace_prototype(b: Builder, target: Node, value: Node) -> None:
    if value.type == "object" and (owner := _owner(b, target)):
        adopt(b, value, owner)
    elif value.type == "new_expression":
        _inherit(b, target, value)
    elif value.type not in FUNCTIONS and b.text(value).startswith("Object.create("):
        _inherit(b, target, first(value.child_by_field_name("arguments")) or value)


def _inherit(b: Builder, child: Node, parent: Node) -> None:
    entity = state(b).named.get(b.text(child).removesuffix(".prototype"))
    if entity is not None and parent.type != "null":
        base = partial(_parent, b, parent)
        entity.bases.append(("inherits", base))
        b.use("inherits", base, parent, source=ex.declared(entity.key))


def _parent(b: Builder, node: Node) -> Expr:
    value = b.value(node.child_by_field_name("constructor") or node)
    return value if value is None or value[0] == ex.INSTANCE else ex.instance(value)
