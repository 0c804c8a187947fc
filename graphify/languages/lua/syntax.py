"""Lua's definitions. A table that is given functions is an object, or with methods a class."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.lua import expressions
from graphify.languages.lua.expressions import (
    REQUIRED,
    RESULT,
    arguments,
    behind,
    callee_text,
    field_name,
    is_local,
    required,
)
from graphify.languages.syntax import Builder, Captures, Entity, Lazy, Syntax, first, operands
from graphify.model import expressions as ex

if TYPE_CHECKING:
    from tree_sitter import Node

_OWNER = re.compile(
    rb"\bfunction\s+([\w.]+)([.:])\w+\s*\(|^[ \t]*([\w.]+)\.(?:\w+\s*=\s*function\b|(__index)\s*=)",
    re.MULTILINE,
)
_RETURNED = re.compile(rb"^return\s+(\w+)\s*(?:--.*)?$", re.MULTILINE)
_PATH = re.compile(r"\w+(?:[.:]\w+)*")
_DERIVING = re.compile(r".*:(?:extend|subclass|derive|new)")
_NAMES = ("identifier", "dot_index_expression")


class Lua(Syntax):
    values = expressions.VALUES
    members_in_scope = False
    members_in_body = False

    def begin(self, b: Builder, source: bytes) -> None:
        kinds: dict[str, str] = {}
        for declared, separator, assigned, index in _OWNER.findall(source):
            owner = (declared or assigned).decode()
            kinds[owner] = "class" if index or separator == b":" else kinds.get(owner, "object")
        b.memory.update(
            kinds=kinds,  # A table's name -> its kind, if functions are put into it.
            returned={name.decode() for name in _RETURNED.findall(source)},
            locals={},  # Name -> the byte ranges in which it is local.
            tables={},  # Name -> (entity, the byte at which the name ends).
            bodies={},  # The id of a table's constructor -> the table's key.
            named={},  # The id of a function expression -> the name that it is assigned to.
            owners=[],  # (start, end, table key) of each function in a table.
        )

    def do_function(self, b: Builder, node: Node, captures: Captures) -> None:
        name = node.child_by_field_name("name")
        if name is not None and node.children[0].type == "local":
            _declare_local(b, b.text(name), node.start_byte, node)
            _function(b, node, b.text(name), local=True)
        elif name is not None:
            _function(b, node, "".join(b.text(name).split()))

    def do_closure(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.id in b.memory["named"]:
            _function(b, node, *b.memory["named"][node.id])
        else:
            b.anonymous(node, node.child_by_field_name("body"), None, None)
            _parameters(b, node, None)

    def do_local(self, b: Builder, node: Node, captures: Captures) -> None:
        inner = first(node)
        if inner is None:
            return
        b.memory[str(inner.id)] = "local"
        for name, value in _pairs(b, inner):
            text = b.text(name)
            _declare_local(b, text, node.end_byte, node)
            if _defines(b, node, text, value, local=True):
                continue
            if b.level == "file" and _is_alias(b, value):
                b.alias(text, value)
            else:
                kind = "hidden" if value is None else ""
                b.bind(text, node, value=value, kind=kind)

    def do_assignment(self, b: Builder, node: Node, captures: Captures) -> None:
        for name, value in () if str(node.id) in b.memory else _pairs(b, node):
            text = b.text(name).removeprefix("_G.")
            if not _PATH.fullmatch(text) or _defines(b, node, text, value, local=False):
                continue
            owner, _, member = text.rpartition(".")
            if owner:
                _member(b, _table_key(b, owner, node), member, value)
            elif is_local(b, text, node.start_byte):
                b.assign(text, node, value)
            elif b.level == "file":
                b.note("global", text)
                b.bind(text, node, value=value)

    def do_table(self, b: Builder, node: Node, captures: Captures) -> None:
        statement = node.parent.parent if node.parent else None
        if statement and statement.type == "return_statement" and b.level == "file":
            b.memory["bodies"][node.id] = b.define(node, "object", "", key=RESULT).key

    def do_field(self, b: Builder, node: Node, captures: Captures) -> None:
        key = b.memory["bodies"].get(node.parent.id) if node.parent else None
        name, value = field_name(b, node), node.child_by_field_name("value")
        if not key or not name.isidentifier() or value is None:
            return
        if value.type == "function_definition":
            b.memory["named"][value.id] = (name, False, key)
        elif _holds_functions(value):
            table = b.define(node, "object", name, body=value, key=f"{key}.{name}")
            b.memory["bodies"][value.id] = table.key
        else:
            _member(b, key, name, value)

    def do_block(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.parent and not node.parent.type.startswith("function_"):
            b.block(node, node.parent.end_byte if node.parent.type == "repeat_statement" else 0)

    def do_loop(self, b: Builder, node: Node, captures: Captures) -> None:
        b.block(node)
        clause = node.child_by_field_name("clause")
        names = first(clause)
        if clause and names:
            for name in operands(names) or [names]:
                _declare_local(b, b.text(name), clause.end_byte, clause)
                b.bind(b.text(name), clause)

    def do_return(self, b: Builder, node: Node, captures: Captures) -> None:
        value = first(first(node))
        if b.routine is not None:
            b.returns(value or ex.NOTHING)
        elif value and value.type == "function_definition":
            b.memory["named"][value.id] = ("return", False, "")
        elif value and (value.type != "table_constructor" or b.level != "file"):
            b.alias(RESULT, value, owner="")

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        callee, given = node.child_by_field_name("name"), arguments(node)
        if callee is None:
            return
        if module := required(b, node):
            b.use("imports_from", ex.module(module), node, "import")
            return
        place = operands(callee)[-1] if callee.type.endswith("index_expression") else callee
        b.use("calls", lambda: ex.call(b.value(callee)), place, "call")
        is_statement = node.parent is not None and node.parent.type in ("chunk", "block")
        if is_statement and callee_text(b, node) == "setmetatable" and len(given) == 2:
            if table := _table(b, b.text(given[0]), node):
                _inherit(b, table, given[1], partial(behind, b, given[1]))
            elif given[0].type == "identifier" and b.routine:
                b.assign(b.text(given[0]), node, node)


def _pairs(b: Builder, statement: Node) -> list[tuple[Node, Lazy]]:
    """Each name in a declaration or an assignment, with its value."""
    parts = operands(statement) if statement.type == "assignment_statement" else [statement]
    values: list[Lazy] = [*operands(parts[1])] if len(parts) > 1 else []
    if len(parts) > 1 and callee_text(b, call := first(parts[1])) == "pcall":
        values = [None, (REQUIRED, module) if (module := required(b, call)) else None]
    names = parts[0].children_by_field_name("name")
    return [(name, values[at] if at < len(values) else None) for at, name in enumerate(names)]


def _declare_local(b: Builder, name: str, start: int, statement: Node) -> None:
    block = statement.parent or statement
    if block.parent and block.parent.type == "repeat_statement":
        block = block.parent
    b.memory["locals"].setdefault(name, []).append((start, block.end_byte))


def _node(value: Lazy) -> Node | None:
    return None if isinstance(value, tuple) or callable(value) else value


def _is_alias(b: Builder, value: Lazy) -> bool:
    node = _node(value)
    return isinstance(value, tuple) or bool(node and (node.type in _NAMES or required(b, node)))


def _holds_functions(value: Node) -> bool:
    fields = operands(value) if value.type == "table_constructor" else ()
    values = [f.child_by_field_name("value") for f in fields if f.child_by_field_name("name")]
    return any(v and (v.type == "function_definition" or _holds_functions(v)) for v in values)


def _table(b: Builder, name: str, place: Node) -> Entity | None:
    """The table that this file declares under a name, unless a later local hides it."""
    table, start, end = b.memory["tables"].get(name, (None, 0, 0))
    locals = b.memory["locals"].get(name.partition(".")[0], ())
    hidden = any(start < begins <= place.start_byte < ends for begins, ends in locals)
    return table if place.start_byte < end and not hidden else None


def _table_key(b: Builder, name: str, place: Node) -> str:
    """The key under which a table's members go; "" if it is some local value."""
    root, dot, rest = name.partition(".")
    if table := _table(b, name, place) or _table(b, root, place):
        return table.key if _table(b, name, place) else f"{table.key}{dot}{rest}"
    if name == "self":
        at = place.start_byte
        return next((key for start, end, key in b.memory["owners"][::-1] if start <= at < end), "")
    return "" if is_local(b, root, place.start_byte) else name


def _member(b: Builder, key: str, name: str, value: Lazy) -> None:
    if key and b.routine is None and _is_alias(b, value):
        b.alias(name, value, owner=key)
    elif key:
        b.field(name, value=value, owner=key)


def _defines(b: Builder, statement: Node, name: str, value: Lazy, *, local: bool) -> bool:
    """Whether an assignment defines a function or a table, and if so see to it."""
    node = _node(value)
    if node is None:
        return False
    if node.type == "function_definition":
        b.memory["named"][node.id] = (name, local)
        return True
    kind = b.memory["kinds"].get(name)
    is_module = name in b.memory["returned"] and node.type == "table_constructor"
    if not kind and not (b.routine is None and (is_module or _holds_functions(node))):
        return False
    owner, _, own_name = name.rpartition(".")
    home = _table_key(b, owner, statement) if owner else ""
    if (owner and not home) or (b.routine and not local) or len(operands(node.parent)) > 1:
        return False
    key = f"{home}.{own_name}" if home else "" if local else name
    table = b.define(statement, kind or "object", own_name, body=node, owner=owner, key=key)
    end = statement.parent.end_byte if local and statement.parent else 1 << 62
    b.memory["tables"][name] = (table, statement.end_byte, end)
    if not local and not is_local(b, name.partition(".")[0], statement.start_byte):
        b.note("global", table.key)
    _fill(b, table, node)
    return True


def _fill(b: Builder, table: Entity, value: Node) -> None:
    """Take a table's members and its parent from the value that it starts as."""
    maker = callee_text(b, value)
    given = arguments(value) if maker else []
    if value.type == "table_constructor":
        b.memory["bodies"][value.id] = table.key
    elif value.type == "binary_expression":  # `T = T or {}`
        _fill(b, table, operands(value)[-1])
    elif maker == "setmetatable" and len(given) == 2:
        _fill(b, table, given[0])
        _inherit(b, table, given[1], partial(behind, b, given[1]))
    elif _DERIVING.fullmatch(maker) and (parent := first(first(value))):
        _inherit(b, table, parent, partial(b.value, parent))
    elif maker.lower().endswith("class"):
        for parent in (node for node in given if node.type in _NAMES):
            _inherit(b, table, parent, partial(b.value, parent))
    else:
        table.bases.append(("inherits", partial(b.value, value)))


def _inherit(b: Builder, table: Entity, place: Node, parent: Lazy) -> None:
    if place.type != "table_constructor" or "__index" in b.text(place):
        b.skip(place)
        table.bases.append(("inherits", parent))
        b.use("inherits", parent, place, source=ex.declared(table.key))


def _function(b: Builder, node: Node, path: str, local: bool = False, home: str = "") -> None:
    """Define a function that is called `path`, or is the field `path` of the table `home`."""
    owner, _, name = path.replace(":", ".").rpartition(".")
    is_global = not (local or home or is_local(b, re.split("[.:]", path)[0], node.start_byte))
    home = home or (_table_key(b, owner, node) if owner else "")
    body = node.child_by_field_name("body")
    if owner and not home and b.routine:
        b.anonymous(node, body, None, None)
    else:
        inner_variable = not (local or owner or home or is_global) and b.routine is not None
        key = (
            f"{home or owner}.{name}" if home or owner else "" if local or inner_variable else name
        )
        key = RESULT if path == "return" else key
        function = b.define(node, "function", name, body=body, owner=owner, key=key)
        function.kind = "method" if ":" in path else "function"
        if is_global:
            b.note("global", function.key)
    if home:
        b.memory["owners"].append((node.start_byte, node.end_byte, home))
    table = _table(b, owner, node)
    receiver = ex.self_(table.key if table else home) if table or not owner else None
    if receiver is None and is_global:
        root, *members = owner.split(".")
        receiver = (expressions.GLOBAL, root)
        for member in members:
            receiver = ex.member(receiver, member)
        receiver = ex.instance(receiver)
    parameters = node.child_by_field_name("parameters")
    if ":" in path and parameters:
        _declare_local(b, "self", parameters.start_byte, parameters)
        b.bind("self", parameters, value=receiver)
    _parameters(b, node, receiver if home else None)


def _parameters(b: Builder, function: Node, receiver: Lazy) -> None:
    parameters = function.child_by_field_name("parameters")
    for name in parameters.children_by_field_name("name") if parameters else ():
        text = b.text(name)
        _declare_local(b, text, name.start_byte, parameters or name)
        b.parameter(text, name, value=receiver if text == "self" else None)


SYNTAX = Lua()
