"""R's assignments and calls, which are all that it has. Classes are calls of known functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.r import tags
from graphify.languages.shared.sourcing import SOURCES
from graphify.languages.shared.walker import Walked, Walker
from graphify.languages.syntax import Builder, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: Functions that call the function that they are given, and its position among the arguments.
_APPLYING = {"do.call": 0, "match.fun": 0, "lapply": 1, "sapply": 1, "vapply": 1}
_PIPES = ("%>%", "%<>%", "%T>%")


class R(Walker):
    def __init__(self, b: Builder) -> None:
        super().__init__(b)
        #: The scope in which an assignment makes a global.
        self.globals = self.names

    def on_binary_operator(self, node: Node) -> None:
        left, right = node.child_by_field_name("lhs"), node.child_by_field_name("rhs")
        operator = self.part(node, "operator")
        if left and right and operator in ("<-", "=", "<<-"):
            self._assign(node, left, right, operator == "<<-")
        elif left and right and operator in ("->", "->>"):
            self._assign(node, right, left, operator == "->>")
        elif operator == "~":
            self._formula(node)
        else:
            self.walk(left)
            if operator.startswith("%"):
                self.call(self._free(operator), node.child_by_field_name("operator") or node)
            if right and operator in _PIPES and right.type in ("identifier", "namespace_operator"):
                self.call(self._value(right), right)
            else:
                self.walk(right)

    def on_unary_operator(self, node: Node) -> None:
        (self._formula if self.part(node, "operator") == "~" else self.descend)(node)

    def on_function_definition(self, node: Node) -> None:
        parameters = operands(node.child_by_field_name("parameters"))
        body = node.child_by_field_name("body")
        with self.scope():
            for name in (self.part(parameter, "name") for parameter in parameters):
                self.names[name] = ex.local(name)
            for statement in operands(body):  # Inner functions may call later ones.
                value = statement.child_by_field_name("rhs")
                defines = self.part(statement, "operator") in ("<-", "=")
                if defines and value and value.type == "function_definition":
                    name = self._word(statement.child_by_field_name("lhs"))
                    self.names[name] = ex.declared(self.key_of(name))
            self.walk_all(parameter.child_by_field_name("default") for parameter in parameters)
            self.walk(body)

    def on_for_statement(self, node: Node) -> None:
        self.walk(node.child_by_field_name("sequence"))
        self.names[self.part(node, "variable")] = ex.local(self.part(node, "variable"))
        self.walk(node.child_by_field_name("body"))

    def on_argument(self, node: Node) -> None:
        value = node.child_by_field_name("value")
        if value and value.type == "braced_expression" and self.b.level == "file":
            self.scoped(value)  # As in `local` and `test_that`.
        else:
            self.walk(value)

    def on_identifier(self, node: Node) -> None:
        value = self._value(node)
        if value and value[0] not in (ex.CALL, ex.SELF, ex.SUPER):
            self.refer(value, node)

    on_namespace_operator = on_identifier

    def on_extract_operator(self, node: Node) -> None:
        self.walk(node.child_by_field_name("lhs"))

    def on_call(self, node: Node) -> None:
        function, word = node.child_by_field_name("function"), self._callee(node)
        subject = self._argument(node, 0)
        if word in ("library", "require") and subject:
            if self._argument(node, "character.only") is None or subject.type == "string":
                self.b.note("library", self._word(subject))
                self.b.use("imports", (tags.QUALIFIED, "", self._word(subject)), node)
        elif word in ("source", "sys.source"):
            if path := self._path(subject):
                self.b.note(SOURCES, path)
            self.b.use("imports", ex.module(path), node)
        elif word in ("setClass", "setRefClass") and self._string(subject):
            self._class(node, node, self._string(subject))
        elif word in ("setGeneric", "setMethod") and (name := self._string(subject)):
            signature = self._argument(node, 1) if word == "setMethod" else None
            classes = self._strings(self._argument(node, "signature") or signature)
            with self.definition(node, "function", ",".join([name, *classes])):
                if word == "setMethod":
                    self.refer(ex.name(name), node)
                self.walk(node.child_by_field_name("arguments"))
        elif function and function.type == "return":
            self.descend(node)
        elif function:
            named = function.child_by_field_name("rhs") or function
            self.call(self._called(function), named)
            if word == "new" and self._string(subject):
                self.call(ex.name(self._string(subject)), node)
            elif word in _APPLYING and (
                name := self._string(self._argument(node, _APPLYING[word]))
            ):
                self.refer(self._free(name), node)
            if function.type not in ("identifier", "namespace_operator"):
                self.walk(function)
            self.walk(node.child_by_field_name("arguments"))

    def _assign(self, node: Node, target: Node, value: Node, outer: bool) -> None:
        name, maker = self._word(target), self._callee(value)
        is_global = self.names is self.globals
        if not name or outer:
            if target.type == "call" and (replacer := self._callee(target)):
                self.call(self._free(f"{replacer}<-"), target)
            self.walk_all((value, target.child_by_field_name("arguments") or target))
        elif value.type == "function_definition" or maker in ("R6Class", "setRefClass", "setClass"):
            if not is_global:
                self.names[name] = ex.declared(self.key_of(name))
            if maker:
                self._class(node, value, name)
            else:
                self._function(node, name, value)
        elif is_global:
            self.names.pop(name, None)
            with self.definition(node, "variable", name) as entity:
                entity.type = self._made(value)  # It evaluates to an instance, as a type does.
                self.walk(value)
        else:
            self.walk(value)
            made = self._made(value)
            self.names[name] = (self.names.get(name, made) == made and made) or ex.local(name)

    def _function(self, node: Node, name: str, function: Node) -> None:
        with self.definition(node, "function", name, function.child_by_field_name("body")):
            self.walk(function)

    def _class(self, node: Node, call: Node, name: str) -> None:
        with self.definition(node, "class", name, call.child_by_field_name("arguments")) as entity:
            inherited = self._value(self._argument(call, "inherit"))
            contained = map(ex.name, self._strings(self._argument(call, "contains")))
            for base in filter(None, (inherited, *contained)):
                entity.bases.append(("inherits", ex.instance(base)))
                self.b.use("inherits", base, call)
            self.names.update(dict.fromkeys(("self", "private", ".self"), ex.self_(self.key)))
            self.names["super"] = ex.super_(self.key)
            for group in ("public", "private", "active", "methods"):
                members = self._argument(call, group)
                for member in operands(members and members.child_by_field_name("arguments")):
                    value = member.child_by_field_name("value")
                    method = self._word(member.child_by_field_name("name"))
                    if method and value and value.type == "function_definition":
                        self._function(member, method, value)
                    elif method:
                        self.b.field(method, type=value and self._made(value))
                        self.walk(value)

    def _formula(self, node: Node) -> None:
        """A formula's names are columns, but its calls are calls."""
        for part in operands(node):
            (self.on_call if part.type == "call" else self._formula)(part)

    def _made(self, node: Node) -> Expr:
        """The object that `Class$new(...)` makes."""
        function = node.child_by_field_name("function") if node.type == "call" else None
        if function and function.type == "extract_operator" and self.part(function, "rhs") == "new":
            return ex.call(self._value(function.child_by_field_name("lhs")))
        return None

    def _called(self, function: Node) -> Expr:
        if function.type != "extract_operator":
            return self._value(function)
        receiver, name = function.child_by_field_name("lhs"), self.part(function, "rhs")
        value = receiver and (self._made(receiver) or self._called(receiver))
        return value if name == "new" else ex.member(value, name)

    def _value(self, node: Node | None) -> Expr:
        if node and node.type == "namespace_operator":
            name = self._word(node.child_by_field_name("rhs"))
            return (tags.QUALIFIED, name, self.part(node, "lhs"))
        return self._free(self._word(node)) if node and node.type == "identifier" else None

    def _free(self, name: str) -> Expr:
        local: Expr = self.names.get(name)
        return local or ex.name(name)

    def _path(self, node: Node | None) -> str:
        if node and self._callee(node) in ("file.path", "here"):
            arguments = operands(node.child_by_field_name("arguments"))
            values = [a.child_by_field_name("value") for a in arguments if a.type == "argument"]
            parts = [self._path(value) for value in values]
            return "/".join(parts) if all(parts) else ""
        return self._string(node)

    def _callee(self, node: Node) -> str:
        function = node.child_by_field_name("function") if node.type == "call" else None
        if function and function.type == "namespace_operator":
            function = function.child_by_field_name("rhs")
        return self._word(function)

    def _argument(self, call: Node, which: int | str) -> Node | None:
        given = [a for a in operands(call.child_by_field_name("arguments")) if a.type == "argument"]
        if isinstance(which, int):
            given = given[which : which + 1]
        else:
            given = [argument for argument in given if self.part(argument, "name") == which]
        return given[0].child_by_field_name("value") if given else None

    def _word(self, node: Node | None) -> str:
        is_name = node is not None and node.type == "identifier"
        return self.text(node).strip("`") if is_name else self._string(node)

    def _string(self, node: Node | None) -> str:
        return self.part(node, "content") if node and node.type == "string" else ""

    def _strings(self, node: Node | None) -> list[str]:
        if node is None or node.type == "function_definition":
            return []
        inner = [text for part in operands(node) for text in self._strings(part)]
        return [self._string(node)] if self._string(node) else inner


SYNTAX = Walked(R)
