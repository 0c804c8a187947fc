"""Erlang's forms. Records are named `#name` and macros `?NAME`, apart from functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.erlang import tags
from graphify.languages.shared.walker import Walked, Walker
from graphify.languages.syntax import Builder, first, named_child, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: Functions that take a module, a function and a list as their last three arguments.
_APPLYING = ("apply", "spawn", "spawn_link", "spawn_monitor", "hibernate")


class Erlang(Walker):
    def __init__(self, b: Builder) -> None:
        super().__init__(b)
        #: A type is written like a call.
        self.in_type = False
        #: The function whose `-spec` this is.
        self.specified: Expr = None

    def on_module_attribute(self, node: Node) -> None:
        self.b.note("module", self._atom(first(node)))

    def on_behaviour_attribute(self, node: Node) -> None:
        self.b.use("imports", ex.module(self._atom(first(node))), node, "behaviour")

    def on_import_attribute(self, node: Node) -> None:
        module = self._atom(first(node))
        self.b.use("imports", ex.module(module), node)
        for function in node.children_by_field_name("funs"):
            self.b.note("import", (self._atom(first(function)), self._arity(function), module))

    def on_pp_include(self, node: Node) -> None:
        header = (tags.HEADER, self.part(node, "file").strip('"'), node.type == "pp_include_lib")
        self.b.note("include", header)
        self.b.use("includes", header, node)

    on_pp_include_lib = on_pp_include

    def on_function_clause(self, node: Node) -> None:
        name = self._atom(node.child_by_field_name("name"))
        if not name or self.key:
            self.descend(node)
            return
        with self.definition(node, "function", name, node.child_by_field_name("body")) as entity:
            entity.flags.append(f"/{len(operands(node.child_by_field_name('args')))}")
            self.descend(node)

    def on_pp_define(self, node: Node) -> None:
        name, body = self.text(first(first(node))), node.child_by_field_name("replacement")
        with self.definition(node, "macro", f"?{name}", body):
            self.walk(body)

    def on_record_decl(self, node: Node) -> None:
        name = self._atom(first(node))
        with self.definition(node, "struct", f"#{name}", key=f"record {name}"):
            self.descend(node)

    def on_type_alias(self, node: Node) -> None:
        if name := self._atom(first(first(node))):
            with self.definition(node, "type", name, node.child_by_field_name("ty")):
                self.on_field_type(node)

    on_opaque = on_nominal = on_type_alias

    def on_field_type(self, node: Node) -> None:
        outer, self.in_type = self.in_type, True
        self.descend(node)
        self.in_type = outer

    def on_spec(self, node: Node) -> None:
        self.specified = ex.declared(self._atom(node.child_by_field_name("fun")))
        self.on_field_type(node)
        self.specified = None

    on_callback = on_field_type
    on_wild_attribute = Walker.ignore

    def on_record_name(self, node: Node) -> None:
        if name := self._atom(first(node)):
            record = (tags.SHARED, name, f"record {name}")
            self.b.use("references", record, node, source=self.specified)

    def on_macro_call_expr(self, node: Node) -> None:
        name = self.part(node, "name")
        if name != "MODULE":
            use = self.call if named_child(node, "macro_call_args") else self.refer
            use((tags.SHARED, name, f"?{name}"), node)
        self.descend(node)

    def on_call(self, node: Node) -> None:
        callee, arguments = first(node), operands(node.child_by_field_name("args"))
        remote = callee is not None and callee.type == "remote"
        module = first(first(callee)) if remote else None
        name = callee.child_by_field_name("fun") if callee and remote else callee
        if self.in_type:
            type = self._function(module, name, None)
            self.b.use("references", type, node, "type", source=self.specified)
        elif callee and callee.type != "macro_call_expr":
            self.call(self._function(module, name, len(arguments)), name or node)
            applies = self._atom(name) in _APPLYING and len(arguments) >= 3
            if applies and arguments[-1].type == "list" and not named_child(arguments[-1], "pipe"):
                applied = self._function(arguments[-3], arguments[-2], len(operands(arguments[-1])))
                self.refer(applied, node)
        self.descend(node)

    def on_internal_fun(self, node: Node) -> None:
        module, name = first(node.child_by_field_name("module")), node.child_by_field_name("fun")
        self.refer(self._function(module, name, self._arity(node)), node)

    on_external_fun = on_internal_fun

    def _function(self, module: Node | None, written: Node | None, arity: int | None) -> Expr:
        name = self._atom(written)
        if not name:
            return ex.local(self.text(written) if written and written.type == "var" else "")
        if module is None or self.text(module) == "?MODULE":
            return (tags.LOCAL, name, arity)
        home = self._atom(module)
        return (tags.REMOTE, name, arity, home) if home else ex.member(None, name)

    def _atom(self, node: Node | None) -> str:
        return self.text(node).strip("'") if node and node.type == "atom" else ""

    def _arity(self, node: Node) -> int:
        written = self.text(first(node.child_by_field_name("arity")))
        return int(written) if written.isdecimal() else -1


SYNTAX = Walked(Erlang)
