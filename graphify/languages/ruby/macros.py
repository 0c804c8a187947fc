"""Calls that are declarations in all but syntax: `require`, `include`, `attr_reader` and so on."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.ruby import definitions, keys
from graphify.languages.ruby.expressions import arguments_of, method_of
from graphify.languages.ruby.frames import Frame, frames
from graphify.languages.ruby.literals import items, literal
from graphify.languages.ruby.names import words
from graphify.languages.syntax import Builder, field, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: Gives a call its meaning, and says whether that is all there is to it.
Macro = Callable[[Builder, Frame, "Node", str], bool]

_HERE = r"(?:__dir__|File\.dirname\(__FILE__\))"
_PATH = r"""["']([^"'#]+)["']"""
#: The usual ways to spell a path from the current file, each with what goes before that path.
_ANCHORED = [
    (re.compile(rf"File\.expand_path\({_PATH},{_HERE}\)"), ""),
    (re.compile(rf"File\.expand_path\({_PATH},__FILE__\)"), "file/"),
    (re.compile(rf"File\.join\({_HERE},{_PATH}\)"), ""),
    (re.compile(rf"{_HERE}\+{_PATH}"), "."),
    (re.compile(rf'"#\{{{_HERE}\}}/([^"#]+)"'), ""),
]
_CALLBACK = re.compile(
    r"(?:(?:skip|prepend|append)_)?(?:before|after|around)_\w+|validates?|helper_method|rescue_from"
)
_CALLBACK_OPTIONS = words("if unless with")
_RESTRICTIONS = words("private protected public private_class_method public_class_method")
_SENDERS = words("send __send__ public_send try try!")


def apply(b: Builder, frame: Frame, call: Node, name: str) -> bool:
    """Record what a call declares or names. True if it needs no edge of its own."""
    receiver = field(call, "receiver")
    if name in _SENDERS or name in ("method", "public_method", "instance_method"):
        _named_method(b, frame, call, name)
    elif receiver is not None and receiver.type != "self":
        pass
    elif name in ("require", "require_relative", "load", "autoload"):
        return _require(b, call, name)
    elif frame.in_class_body and name in _IN_CLASS:
        return _IN_CLASS[name](b, frame, call, name)
    elif frame.in_class_body and _CALLBACK.fullmatch(name):
        _callbacks(b, frame, call, name)
    elif name == "include" and not frame.selves and not frame.method:
        return _mixin(b, frame, call, name)
    return False


def define_attributes(b: Builder, frame: Frame, call: Node, macro: str) -> bool:
    for symbol in arguments_of(call):
        if symbol.type == "simple_symbol":
            frames(b).pending[symbol.id] = partial(_attribute, b, frame, macro)
    return True


def _attribute(b: Builder, frame: Frame, macro: str, symbol: Node) -> None:
    name, owner, singleton = literal(b, symbol), frame.owner, frame.singleton
    receiver = ex.own_class(owner) if singleton else ex.self_(owner)
    written = f"{name}=" if macro == "attr_writer" else name
    value = (keys.STATE, f"@{name}", receiver)
    entity = definitions.define_method(b, symbol, written, owner, singleton, value)
    if macro == "attr_accessor":  # The reader's node stands for the writer too.
        b.alias(keys.method(f"{name}="), ex.declared(entity.key), owner=keys.side(owner, singleton))


def _require(b: Builder, call: Node, macro: str) -> bool:
    arguments = arguments_of(call)
    if len(arguments) != 1 + (macro == "autoload"):
        return False
    path, relative = literal(b, arguments[-1]), macro == "require_relative"
    if not path:
        text = "".join(b.text(arguments[-1]).split())
        spelled = (start + m[1] for pattern, start in _ANCHORED if (m := pattern.fullmatch(text)))
        path, relative = next(spelled, ""), True
    if not path or (macro == "load" and not path.endswith((".rb", ".rake"))):
        return False
    specifier = f"./{path}" if relative else path
    b.note("requires", specifier)
    b.use("imports", ex.module(specifier), call, "import")
    return True


def _mixin(b: Builder, frame: Frame, call: Node, macro: str) -> bool:
    keyword = "extend" if frame.singleton else macro
    # Of several in one call the first wins, as if it had been mixed in last.
    for module in reversed(arguments_of(call)):
        if module.type == "self":
            b.note(keys.bases(frame.owner), (keyword, ex.declared(frame.owner)))
        else:
            definitions.add_base(b, frame, frame.owner, keyword, module)
    return True


def _module_function(b: Builder, frame: Frame, call: Node, macro: str) -> bool:
    for argument in arguments_of(call):
        defined = field(argument, "name") if argument.type == "method" else None
        if name := b.text(defined) if defined is not None else literal(b, argument):
            definitions.share_with_module(b, frame.owner, name)
    return True


def _restrict(b: Builder, frame: Frame, call: Node, macro: str) -> bool:
    """`private :name` is about a method that exists, and `private def name` about one to come."""
    word, _, of_class = macro.partition("_")
    state, visibility = frames(b), "" if word == "public" else word
    state.restricted = (*call.byte_range, visibility)
    owner = keys.side(frame.owner, frame.singleton or bool(of_class))
    for argument in arguments_of(call):
        if method := state.methods.get(f"{owner}.{keys.method(literal(b, argument))}"):
            method.visibility = visibility
    return False


def _alias_method(b: Builder, frame: Frame, call: Node, macro: str) -> bool:
    names = [literal(b, argument) for argument in arguments_of(call)]
    if len(names) == 2 and all(names):
        definitions.define_alias(b, frame, *names)
    return True


def _define_method(b: Builder, frame: Frame, call: Node, macro: str) -> bool:
    arguments, block = arguments_of(call), field(call, "block")
    if block is not None and arguments and (name := literal(b, arguments[0])):
        singleton = frame.singleton or macro == "define_singleton_method"
        frames(b).pending[block.id] = lambda node: definitions.enter_method(
            b, node, name, frame.owner, singleton
        )
    return True


def _generated(b: Builder, frame: Frame, call: Node, macro: str) -> bool:
    """Methods that a library writes. Only their names are known."""
    symbols = arguments_of(call)[_GENERATED[macro]]
    singleton = frame.singleton or macro == "scope"
    for symbol in symbols if "prefix:" not in b.text(call) else ():
        if symbol.type == "simple_symbol":
            frames(b).pending[symbol.id] = lambda node: definitions.define_method(
                b, node, literal(b, node), frame.owner, singleton, None
            )
    return False


def _class_methods(b: Builder, frame: Frame, call: Node, macro: str) -> bool:
    def enter(block: Node) -> None:
        key = keys.nested(frame.owner, keys.CLASS_METHODS)
        b.define(block, "module", keys.CLASS_METHODS, body=field(block, "body"), key=key)
        b.block(block)
        frames(b).enter(block, block=True).become(key)

    if block := field(call, "block"):
        frames(b).pending[block.id] = enter
    return False


def _callbacks(b: Builder, frame: Frame, call: Node, macro: str) -> None:
    for argument in arguments_of(call):
        symbols = [argument] if macro != "validates" else []  # That one names attributes.
        if argument.type == "pair":
            key, value = field(argument, "key"), field(argument, "value")
            wanted = key is not None and b.text(key).lstrip(":") in _CALLBACK_OPTIONS
            symbols = (operands(value) or [value]) if wanted and value is not None else []
        for symbol in symbols:
            if symbol.type == "simple_symbol":
                target = (keys.BARE, literal(b, symbol), ex.self_(frame.owner))
                b.use("references", target, symbol, "callback")


def _named_method(b: Builder, frame: Frame, call: Node, macro: str) -> None:
    arguments = arguments_of(call)
    name = literal(b, arguments[0]) if arguments else ""
    if not name:
        return

    def target() -> Expr:
        if macro != "instance_method":
            return method_of(b, call, name)
        receiver = field(call, "receiver")
        class_ = ex.declared(frame.owner) if receiver is None else b.value(receiver)
        return ex.member(ex.instance(class_), name)

    if macro in _SENDERS:
        b.call(arguments[0], arguments[0], lambda: ex.call(target(), items(b, arguments[1:])))
    else:
        b.use("references", target, arguments[0])


#: Which of a macro's arguments name methods.
_GENERATED = {
    "delegate": slice(None),
    "def_delegators": slice(1, None),
    "def_delegator": slice(-1, None),
    **dict.fromkeys(("scope", "belongs_to", "has_one", "has_many"), slice(1)),
}
_IN_CLASS: dict[str, Macro] = {
    **dict.fromkeys(("include", "prepend", "extend"), _mixin),
    **dict.fromkeys(("attr", "attr_reader", "attr_writer", "attr_accessor"), define_attributes),
    **dict.fromkeys(("define_method", "define_singleton_method"), _define_method),
    **dict.fromkeys(_GENERATED, _generated),
    **dict.fromkeys(_RESTRICTIONS, _restrict),
    "module_function": _module_function,
    "alias_method": _alias_method,
    "class_methods": _class_methods,
}
