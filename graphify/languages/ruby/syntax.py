"""Ruby's handlers. They run in source order, as Ruby's parser tells locals from calls."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.ruby import definitions, expressions, keys, macros, variables
from graphify.languages.ruby.expressions import CONSTANTS, arguments_of, method_name
from graphify.languages.ruby.frames import Frame, Frames, frames
from graphify.languages.ruby.names import words
from graphify.languages.syntax import Builder, Captures, Syntax, field, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: Calls that make a class, with its kind.
_FACTORIES = {
    ("Class", "new"): "class",
    ("Struct", "new"): "class",
    ("Data", "define"): "class",
    ("Module", "new"): "module",
}
#: Methods whose block runs with another `self`.
_EVALUATORS = words("instance_eval instance_exec class_eval class_exec module_eval module_exec")
_VISIBILITIES = words("private protected public module_function")
#: Words that the grammar takes for identifiers, though they are never calls.
_KEYWORDS = words("__FILE__ __LINE__ __ENCODING__ _1 _2 _3")


class Ruby(Syntax):
    values = expressions.VALUES
    blocks = words("""
        then else do block do_block if_modifier unless_modifier while_modifier until_modifier
    """)
    choices = words("if unless case case_match")
    exits = words("return next break")
    members_in_scope = False
    assignment_narrows = True

    def begin(self, b: Builder, source: bytes) -> None:
        b.memory["frames"] = Frames(len(source))

    def do_program(self, b: Builder, node: Node, captures: Captures) -> None:
        b.block(node)  # A variable of a file or a class body is a local like any other.

    def do_class(self, b: Builder, node: Node, captures: Captures) -> None:
        outer, name = frames(b).at(node), field(node, "name")
        entity = name and definitions.define_constant(b, node, name, node.type)
        if not entity:
            entity = b.define(node, node.type, "")
        parent = first(field(node, "superclass"))
        if parent is not None:
            definitions.add_base(b, outer, entity.key, "<", parent)
        b.block(node)
        frame = frames(b).enter(node)
        frame.become(entity.key)
        frame.nesting = (entity.key, *outer.nesting)
        if parent is not None and _factory(b, parent):
            macros.define_attributes(b, frame, parent, "attr_accessor")

    def do_singleton_class(self, b: Builder, node: Node, captures: Captures) -> None:
        owner = definitions.singleton_owner(b, frames(b).at(node), field(node, "value") or node)
        b.block(node)
        frame = frames(b).enter(node)
        frame.become(owner)
        frame.singleton = True

    def do_method(self, b: Builder, node: Node, captures: Captures) -> None:
        state, name, target = frames(b), field(node, "name"), field(node, "object")
        if name is None:
            return
        state.handled.update(part.id for part in (name, *operands(name), target) if part)
        frame = state.at(node)
        owner = definitions.singleton_owner(b, frame, target) if target else frame.owner
        definitions.enter_method(b, node, b.text(name), owner, frame.singleton or bool(target))

    def do_alias(self, b: Builder, node: Node, captures: Captures) -> None:
        self.do_undef(b, node, captures)
        names = [b.text(name).lstrip(":") for name in operands(node)]
        if len(names) == 2:
            definitions.define_alias(b, frames(b).at(node), *names)

    def do_undef(self, b: Builder, node: Node, captures: Captures) -> None:
        frames(b).handled.update(n.id for name in operands(node) for n in (name, *operands(name)))

    def do_block(self, b: Builder, node: Node, captures: Captures) -> None:
        state, call = frames(b), node.parent
        if special := state.pending.pop(node.id, None):
            special(node)
            return
        if call is not None and (kind := _factory(b, call)):
            _make_class(b, call, b.define(node, kind, "").key)
            state.pending.pop(node.id)(node)
            return
        b.block(node)
        frame = state.enter(node, block=True)
        if call is not None and call.type == "call" and method_name(b, call) in _EVALUATORS:
            if field(call, "receiver") is not None:
                frame.become(f"#{node.start_byte}")
        elif frame.in_class_body and not frame.singleton:
            # Callbacks, routes and tests are declared on the class, but run on an instance.
            frame.selves = (ex.own_class(frame.owner), ex.self_(frame.owner))

    def do_return(self, b: Builder, node: Node, captures: Captures) -> None:
        frame, values = frames(b).at(node), operands(first(node))
        if frame.in_block:  # It may leave a lambda, and not the method.
            frames(b).escapes.add(frame.method_start)
        elif values:
            value = values[0] if len(values) == 1 else ex.library("list")
            b.returns(partial(expressions.held, b, value))

    def do_parameters(self, b: Builder, node: Node, captures: Captures) -> None:
        variables.declare_parameters(b, node)

    def do_assignment(self, b: Builder, node: Node, captures: Captures) -> None:
        left, right = field(node, "left"), field(node, "right")
        if left is None or right is None:
            return
        operator = field(node, "operator")
        if left.type in CONSTANTS:
            kind = _factory(b, right)
            entity = definitions.define_constant(
                b, node, left, kind or "variable", None if kind else right
            )
            if entity and kind:
                _make_class(b, right, entity.key)
        elif operator is None or left.type == "call":
            variables.assign(b, left, node, right)
        elif operator.type in ("||=", "&&="):
            known = b.text(left) in frames(b).at(node).locals
            variables.assign(b, left, node, node if known else right)
        elif left.type == "identifier" and b.text(left) not in frames(b).at(node).locals:
            variables.assign(b, left, node, None)

    def do_for(self, b: Builder, node: Node, captures: Captures) -> None:
        target, source = field(node, "pattern"), field(node, "value")
        if target is not None and source is not None:
            variables.assign(b, target, source, lambda: ex.element(b.value(first(source))))

    def do_rescue(self, b: Builder, node: Node, captures: Captures) -> None:
        if target := first(field(node, "variable")):
            classes = operands(field(node, "exceptions"))
            variables.assign(b, target, target, partial(variables.instances, b, classes))

    def do_pattern(self, b: Builder, node: Node, captures: Captures) -> None:
        if pattern := field(node, "pattern"):
            variables.bind_pattern(b, pattern)

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        state, written = frames(b), field(node, "method")
        name = method_name(b, node)
        if written is not None:
            state.handled.add(written.id)
            if written.type == "super":
                _call_above(b, node, written, node)
                return
        if node.id in state.handled or macros.apply(b, state.at(node), node, name):
            return
        if name == "new" and (receiver := field(node, "receiver")) and receiver.type in CONSTANTS:
            _skip_constant(state, receiver)  # It gets an `instantiates` edge.
        b.call(node, written or field(node, "operator") or node, partial(_sent, b, node, name))

    def do_super(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.id not in frames(b).handled:
            _call_above(b, node, node, None)

    def do_state(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.id not in frames(b).handled and frames(b).at(node).selves:
            b.use("references", node, node)

    def do_word(self, b: Builder, node: Node, captures: Captures) -> None:
        state = frames(b)
        if node.id in state.handled:
            return
        if node.type != "identifier" and not (node.parent and node.parent.named_child_count == 1):
            return  # A key is read only where it has no value, as in `point(x:, y:)`.
        frame, name = state.at(node), b.text(node)
        if name in frame.locals or name in _KEYWORDS or (name == "it" and frame.in_block):
            return
        if name in _VISIBILITIES and frame.in_class_body:
            frame.module_functions = name == "module_function"
            frame.visibility = name if name in ("private", "protected") else ""
            return
        state.calls.add(node.id)
        b.call(node, node, ex.call(expressions.bare(frame, name), ()))

    def do_constant(self, b: Builder, node: Node, captures: Captures) -> None:
        state = frames(b)
        if node.id not in state.handled:
            b.use("references", node, node)
        _skip_constant(state, node)

    def do_symbol(self, b: Builder, node: Node, captures: Captures) -> None:
        if special := frames(b).pending.pop(node.id, None):
            special(node)
        elif (passed := node.parent) and passed.type == "block_argument":
            call, name = passed.parent and passed.parent.parent, b.text(node)[1:]
            b.use("references", lambda: ex.member(expressions.yielded(b, call), name), node)


def _sent(b: Builder, call: Node, name: str) -> Expr:
    return ex.call(expressions.method_of(b, call, name), expressions.passed(b, call))


def _call_above(b: Builder, node: Node, keyword: Node, call: Node | None) -> None:
    """A bare `super` passes on the method's own arguments, which are not recorded."""
    above = expressions.overridden(frames(b).at(node))
    if b.routine and "override" not in b.routine.flags:
        b.routine.flags.append("override")
    listed = call if field(call, "arguments") else None
    b.call(node, keyword, lambda: ex.call(above, listed and expressions.passed(b, listed)))


def _skip_constant(state: Frames, node: Node) -> None:
    """`A::B` is one reference, and its parts are none."""
    state.handled.add(node.id)
    state.handled.update(part.id for part in operands(node) if part.type in CONSTANTS)


def _factory(b: Builder, node: Node) -> str:
    """The kind of class that a node makes, if it is a call such as `Struct.new`."""
    receiver = field(node, "receiver") if node.type == "call" else None
    if receiver is None or receiver.type not in CONSTANTS:
        return ""
    return _FACTORIES.get((b.text(receiver).lstrip(":"), method_name(b, node)), "")


def _make_class(b: Builder, call: Node, key: str) -> None:
    """Fill in the class that a factory makes. Its block is a class body, but nests no constants."""
    state, arguments = frames(b), arguments_of(call)
    if arguments and b.text(call).lstrip(":").startswith("Class"):
        definitions.add_base(b, state.at(call), key, "<", arguments[0])
    elif arguments:
        b.note(keys.bases(key), ("<", None))
        members = Frame(call.end_byte)
        members.become(key)
        macros.define_attributes(b, members, call, "attr_accessor")

    def enter(block: Node) -> None:
        b.block(block)
        state.enter(block, block=True).become(key)

    if block := field(call, "block"):
        state.pending[block.id] = enter


SYNTAX = Ruby()
