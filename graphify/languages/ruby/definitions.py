"""Classes, modules, constants and methods, however they are written."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.ruby import keys
from graphify.languages.ruby.expressions import held, named, segments
from graphify.languages.ruby.frames import Frame, frames
from graphify.languages.syntax import Builder, Entity, Lazy, field
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node


def full_name(names: tuple[str, ...], nesting: tuple[str, ...]) -> str:
    """The key of a constant that is being defined or reopened."""
    if not names[0]:
        return ".".join(names[1:])
    for outer in nesting if len(names) > 1 else ():
        if outer.rpartition(".")[2] == names[0]:
            return ".".join((outer, *names[1:]))
    return ".".join((*nesting[:1], *names))


def define_constant(
    b: Builder, node: Node, name: Node, kind: str, value: Lazy = None
) -> Entity | None:
    names = segments(b, name)
    if not names:
        return None
    frames(b).handled.add(name.id)
    return b.define(
        node,
        kind,
        names[-1],
        body=field(node, "body"),
        value=value,
        owner=".".join(filter(None, names[:-1])),
        key=full_name(names, frames(b).at(node).nesting),
        # The code that computes a value belongs to the class around it.
        end=name.end_byte if kind == "variable" else 0,
    )


def add_base(b: Builder, frame: Frame, owner: str, keyword: str, node: Node) -> None:
    """Record a parent class (`<`), or what `include`, `prepend` or `extend` mixes in."""
    base = named(b, node, frame.nesting, owner)
    b.note(keys.bases(owner), (keyword, base))
    if base:
        frames(b).handled.add(node.id)
        relation = "inherits" if keyword == "<" else "mixes_in"
        b.use(relation, base, node)
        if b.container and b.container.key == owner:
            b.container.bases.append((relation, ex.instance(base)))


def singleton_owner(b: Builder, frame: Frame, target: Node) -> str:
    """The class that `def target.name` or `class << target` adds to."""
    if target.type == "self" and frame.in_class_body:
        return frame.owner
    if names := segments(b, target):
        around = (outer for outer in frame.nesting if (outer.rpartition(".")[2],) == names)
        return next(around, "") or full_name(names, frame.nesting)
    return keys.MAIN if target.type == "self" and not frame.selves else f"#{target.start_byte}"


def define_method(
    b: Builder, node: Node, name: str, owner: str, singleton: bool, value: Lazy
) -> Entity:
    singleton = singleton and owner != keys.MAIN
    kind = "function" if owner == keys.MAIN else "method"
    if name == "initialize" and not singleton:
        kind = "constructor"
    key = f"{keys.side(owner, singleton)}.{keys.method(name)}"
    entity = b.define(node, kind, name, body=field(node, "body"), value=value, key=key)
    state = frames(b)
    state.methods[key] = entity
    start, end, visibility = state.restricted
    if start <= node.start_byte < end:
        entity.visibility = visibility
    elif kind == "method" and node.type != "singleton_method":
        frame = state.at(node)
        entity.visibility = frame.visibility if frame.singleton == singleton else ""
    if node.type not in ("method", "singleton_method"):
        entity.flags.append(keys.GENERATED)
    return entity


def enter_method(b: Builder, node: Node, name: str, owner: str, singleton: bool) -> Frame:
    """Define a method that has a body: a `def`, or the block of a `define_method`."""
    outer = frames(b).at(node)
    entity = define_method(b, node, name, owner, singleton, partial(_result, b, node))
    if outer.in_block:
        entity.flags.append("in block")
    if outer.module_functions and not singleton:
        share_with_module(b, owner, name)
    frame = frames(b).enter(node, block=node.type in ("block", "do_block"))
    frame.method, frame.method_start, frame.in_block = name, node.start_byte, False
    frame.visibility = ""
    if owner != keys.MAIN:
        frame.selves = (ex.own_class(owner) if singleton else ex.self_(owner),)
    return frame


def share_with_module(b: Builder, owner: str, name: str) -> None:
    """Make an instance method one of its module as well, as `module_function` does."""
    member = keys.method(name)
    b.alias(member, ex.declared(f"{owner}.{member}"), owner=keys.side(owner, True))


def define_alias(b: Builder, frame: Frame, new: str, old: str) -> None:
    receiver = ex.own_class(frame.owner) if frame.singleton else ex.self_(frame.owner)
    owner = keys.side(frame.owner, frame.singleton)
    b.alias(keys.method(new), (keys.BARE, old, receiver), owner=owner)


def _result(b: Builder, method: Node) -> Expr:
    body = field(method, "body")
    last = ex.NOTHING if body is None else held(b, body)
    return ex.either([last, None]) if method.start_byte in frames(b).escapes else last
