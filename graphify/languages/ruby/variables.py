"""Everything that makes a local or an instance variable: assignments, parameters, patterns."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.ruby import keys
from graphify.languages.ruby.expressions import CONSTANTS, held, method_name, method_of, yielded
from graphify.languages.ruby.frames import frames
from graphify.languages.syntax import Builder, Lazy, field, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import BY_KEYWORD, BY_POSITION

if TYPE_CHECKING:
    from tree_sitter import Node

_GROUPS = ("left_assignment_list", "destructured_left_assignment", "rest_assignment")
#: A parameter's syntax -> the arity and the way of passing of what it takes.
_KINDS = {
    **dict.fromkeys(("identifier", "optional_parameter"), (("", BY_POSITION),)),
    "destructured_parameter": (("", BY_POSITION),),
    "keyword_parameter": (("", BY_KEYWORD),),
    "splat_parameter": (("*", ""),),
    "hash_splat_parameter": (("**", ""),),
    "forward_parameter": (("*", ""), ("**", "")),
}
_COLLECTED = {"splat_parameter": ex.library("list"), "hash_splat_parameter": ex.library("Hash")}


def assign(b: Builder, target: Node, site: Node, value: Lazy) -> None:
    """Give a target a value, which it has from the end of `site` on."""
    state, kind = frames(b), target.type
    frame, value = state.at(site), value and partial(held, b, value)
    if kind in ("identifier", "hash_key_symbol"):
        name = b.text(target)
        state.handled.add(target.id)
        if name in frame.locals:
            b.assign(name, site, value)
        else:
            frame.locals.add(name)
            b.bind(name, site, value=value)
    elif kind == "instance_variable":
        receiver = frame.selves[-1] if frame.selves else None
        owner = keys.side(receiver[1], receiver[0] == ex.OWN_CLASS) if receiver else keys.MAIN
        b.field(b.text(target), target, value=value, owner=owner)
        state.handled.add(target.id)
        if receiver:
            b.use("references", target, target, "write")
    elif kind == "call":
        setter = f"{method_name(b, target)}="
        word = field(target, "method") or target
        b.call(word, word, lambda: ex.call(method_of(b, target, setter), (b.value(value),)))
        if site.type != "operator_assignment":  # That one calls the reader as well.
            state.handled.add(target.id)
    elif kind in _GROUPS:
        parts = operands(target)
        listed = field(site, "right") if kind == "left_assignment_list" else None
        values = operands(listed) if listed and listed.type == "right_assignment_list" else []
        spread = any(n.type in ("rest_assignment", "splat_argument") for n in parts + values)
        paired = len(values) == len(parts) and not spread
        for position, part in enumerate(parts):
            assign(b, part, site, values[position] if paired else None)


def declare_parameters(b: Builder, node: Node) -> None:
    owner = node.parent
    is_block = node.type == "block_parameters" and owner is not None
    for position, parameter in enumerate(operands(node)):
        value: Lazy = _COLLECTED.get(parameter.type)
        if default := field(parameter, "value"):
            value = partial(_default, b, default)
        elif is_block and owner and position == 0 and parameter.type == "identifier":
            value = partial(yielded, b, owner.parent)
        if node.type == "method_parameters" and parameter.type in _KINDS:
            _add_to_signature(b, parameter, value)
        else:
            _declare(b, parameter, value)


def bind_pattern(b: Builder, pattern: Node) -> None:
    """Declare the variables of a `case/in` pattern."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        kind, parts = node.type, operands(node)
        if kind == "identifier":
            assign(b, node, node, None)
        elif kind == "keyword_pattern" and len(parts) == 1:
            assign(b, parts[0], node, None)
        elif kind == "as_pattern" and parts[0].type in CONSTANTS:
            assign(b, parts[-1], node, partial(instances, b, parts[:1]))
        elif kind not in ("variable_reference_pattern", "expression_reference_pattern", "lambda"):
            pending += reversed(parts)


def instances(b: Builder, classes: list[Node]) -> Expr:
    return ex.either(map(ex.instance, b.values(classes))) if classes else ex.OUTSIDE


def _add_to_signature(b: Builder, parameter: Node, value: Lazy) -> None:
    name = parameter if parameter.type == "identifier" else field(parameter, "name")
    text = "" if name is None else b.text(name)
    for arity, passed in _KINDS[parameter.type]:
        arity = "?" if field(parameter, "value") else arity
        b.parameter(text, parameter, value=value, arity=arity, passed=passed)
    if name is not None:
        frames(b).handled.add(name.id)
        frames(b).at(parameter).locals.add(text)
    elif parameter.type == "destructured_parameter":
        _declare(b, parameter, None)


def _declare(b: Builder, parameter: Node, value: Lazy) -> None:
    if parameter.type == "destructured_parameter":
        for part in operands(parameter):
            _declare(b, part, None)
    elif name := parameter if parameter.type == "identifier" else field(parameter, "name"):
        frames(b).handled.add(name.id)
        frames(b).at(parameter).locals.add(b.text(name))
        b.bind(b.text(name), parameter, value=value)


def _default(b: Builder, default: Node) -> Expr:
    """A default is one possibility. A literal one says little of what callers pass."""
    value = b.value(default) if default.type == "call" or default.type in CONSTANTS else None
    return value and ex.either([value, None])
