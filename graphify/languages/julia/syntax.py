"""Julia's definitions and expressions. A file's methods of one function share a node."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.julia import tags
from graphify.languages.shared.walker import Walked, Walker
from graphify.languages.syntax import Builder, first, named_child, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_GROUPS = ("open_tuple", "tuple_expression", "argument_list", "parenthesized_expression")
#: Where `name = value` passes a keyword, and assigns nothing.
_KEYWORDS = ("argument_list", "tuple_expression")


class Julia(Walker):
    def __init__(self, b: Builder) -> None:
        super().__init__(b)
        self.module = ""
        #: The scope in which an assignment makes a global.
        self.globals = self.names

    # Modules.

    def on_module_definition(self, node: Node) -> None:
        outer = self.module, self.globals
        with self.definition(node, "module", self.part(node, "name"), named_child(node, "block")):
            self.module, self.globals = self.key, self.names
            self.walk_all(operands(node)[1:])
        self.module, self.globals = outer

    def on_using_statement(self, node: Node) -> None:
        selected = operands(named_child(node, "selected_import"))
        for item in selected[1:] or operands(node):
            written = first(item) if item.type == "import_alias" else item
            text = f"{self.text(selected[0])}." if selected else ""
            text += self.text(written)
            names = tuple(text.lstrip(".").split("."))
            target = (tags.PATH, names[-1], self.module, len(text) - len(text.lstrip(".")), names)
            alias = names[-1] if written == item else self.text(operands(item)[-1])
            self.b.use("imports", target, item)
            self.b.note("import", (self.module, alias, target))
            if node.type == "using_statement" and not selected:
                self.b.note("using", (self.module, target))

    on_import_statement = on_using_statement

    def on_export_statement(self, node: Node) -> None:
        self.b.note("export", (self.module, tuple(map(self.text, operands(node)))))

    def _included(self, node: Node | None) -> str:
        """The path in `include("a.jl")` or `include(joinpath(@__DIR__, "a.jl"))`, or ""."""
        if node and node.type == "string_literal" and len(operands(node)) == 1:
            return self.text(named_child(node, "content"))
        if node and node.type == "call_expression" and self.text(first(node)) == "joinpath":
            parts = [self._included(part) for part in operands(named_child(node, "argument_list"))]
            return "/".join(parts) if all(parts) else ""
        return "." if self.text(node) in ("@__DIR__", "@__DIR__()", "dirname(@__FILE__)") else ""

    # Definitions.

    def on_struct_definition(self, node: Node) -> None:
        head, base = first(named_child(node, "type_head")), None
        if head and head.type == "binary_expression":
            head, base = first(head), operands(head)[-1]
        name = self._bare(head)
        if name is None or name.type != "identifier":
            return
        kind = "class" if node.type == "abstract_definition" else "struct"
        body = named_child(node, "block")
        with self.definition(node, kind, self.text(name), body) as entity:
            self._type_parameters(named_child(head, "curly_expression"))
            if base and (parent := self._name(self._bare(base))):
                entity.bases.append(("inherits", ex.instance(parent)))
                self.b.use("inherits", parent, base)
                self.walk(named_child(base, "curly_expression"))
            for member in operands(body):
                if member.type == "const_statement":
                    member = first(member) or member
                if member.type == "assignment" and not self._signature(first(member)):
                    self.walk(operands(member)[-1])
                    member = first(member) or member
                if member.type != "identifier":
                    self.walk(operands(member)[-1] if member.type == "typed_expression" else member)

    on_abstract_definition = on_primitive_definition = on_struct_definition

    def on_function_definition(self, node: Node) -> None:
        self._function(node, first(named_child(node, "signature")), named_child(node, "block"))

    on_macro_definition = on_function_definition

    def on_arrow_function_expression(self, node: Node) -> None:
        with self.scope():
            for parameter in operands(node)[:-1]:
                self._bind(parameter)
            self.walk_all(operands(node)[-1:])

    def on_do_clause(self, node: Node) -> None:
        with self.scope():
            for part in operands(node):
                (self.walk if part.type == "block" else self._bind)(part)

    on_catch_clause = on_let_statement = on_do_clause

    def on_assignment(self, node: Node) -> None:
        target, value = operands(node)[0], operands(node)[-1]
        if node.parent and node.parent.type in _KEYWORDS:
            self.walk(value)
        elif self._signature(target):
            self._function(node, target, value)
        elif self.names is not self.globals:
            self.walk(value)
            # In a loop or a closure, this may be an outer variable that now has another type.
            name = self.text(target)
            for outer in (names for names in self.names.maps[1:] if f"{name}::" in names):
                outer[f"{name}::"] = None
            self._bind(target, self._type_of(value))
        else:
            bare = self._bare(first(target) if target.type == "typed_expression" else target)
            if bare is None or bare.type != "identifier":
                self.descend(node)
                return
            with self.definition(node, "variable", self.text(bare)):
                self._type_parameters(named_child(target, "curly_expression"))
                self.walk(value)

    def _function(self, node: Node, head: Node | None, body: Node | None) -> None:
        call = self._signature(head)
        written = self._bare(first(call) if call else head)
        name = self.text(written) if written and written.type != "interpolation_expression" else ""
        if written and written.type == "parenthesized_expression":  # `(f::Foo)(x)`, or `(+)(a, b)`
            type = self._bare([first(written), *operands(first(written))][-1])
            name = f"({self.text(type)})"
        elif not written or written.type not in ("identifier", "field_expression", "operator"):
            name = ""
        is_macro = node.type == "macro_definition"
        name = f"@{name}" if is_macro else name
        if name and self.b.level == "function":
            self.names[name] = ex.declared(self.key_of(name))
        parameters = (
            named_child(call, "argument_list") if call else named_child(first(node), *_GROUPS)
        )
        kind = "macro" if is_macro else "function"
        with self.definition(node, kind, name, body) if name else self.scope():
            annotations = []
            while call and head and head != call:
                if head.type == "where_expression":
                    self._type_parameters(operands(head)[-1])
                else:
                    annotations += operands(head)[1:]
                head = first(head)
            self.walk_all(annotations)
            self._bind(parameters)
            self._bind(written if name.startswith("(") else None)
            for given in self._positional(parameters) if name else ():
                self._parameter(given)
            self.walk(body)

    def _parameter(self, node: Node) -> None:
        if node.type == "splat_expression" or "Vararg" in self.text(node):
            self.b.parameter("", node, arity="*")
        elif node.type == "assignment":
            self.b.parameter("", node, type=self._type_of(first(node)), arity="?")
        else:
            self.b.parameter("", node, type=self._type_of(node))

    def _type_of(self, node: Node | None) -> Expr:
        """What may name a value's type: its annotation, or the function that made it."""
        if node and node.type in ("typed_expression", "unary_typed_expression"):
            return self._name(self._bare(operands(node)[-1]))
        if node and node.type == "call_expression":
            return self._name(self._bare(first(node)))
        return (
            self.names.get(f"{self.text(node)}::") if node and node.type == "identifier" else None
        )

    def _signature(self, node: Node | None) -> Node | None:
        """The call in `f(x)::T where T`."""
        while node and node.type in ("where_expression", "typed_expression"):
            node = first(node)
        return node if node and node.type == "call_expression" else None

    def _type_parameters(self, node: Node | None) -> None:
        for written in operands(node) if node and node.type == "curly_expression" else [node]:
            bounded = written is not None and written.type == "binary_expression"
            self._bind(first(written) if bounded else written)
            self.walk_all(operands(written)[2:] if bounded else ())

    def _bind(self, node: Node | None, type: Expr = None) -> None:
        """Declare the names in a parameter, or on the left of an assignment."""
        if node is None:
            return
        if node.type == "identifier":
            name = self.text(node)
            # A variable that is assigned again may hold either type.
            known = self.names.maps[0].get(f"{name}::", type) == type
            self.names[name], self.names[f"{name}::"] = ex.local(name), type if known else None
        elif node.type in (*_GROUPS, "splat_expression", "macro_argument_list"):
            for part in operands(node):
                self._bind(part)
        elif node.type == "macrocall_expression":  # `@nospecialize(x)`
            self._bind(operands(node)[-1])
        elif node.type in ("assignment", "typed_expression", "for_binding"):
            self.walk(operands(node)[-1])
            self._bind(first(node), self._type_of(node))
        else:
            self.walk(node)

    # Expressions.

    on_for_statement = on_while_statement = on_try_statement = Walker.scoped
    on_public_statement = Walker.ignore

    def on_for_binding(self, node: Node) -> None:
        self._bind(node)

    def on_local_statement(self, node: Node) -> None:
        for part in operands(node):
            self._bind(part)

    def on_global_statement(self, node: Node) -> None:
        self.walk_all(operands(named_child(node, "assignment"))[-1:])

    def on_where_expression(self, node: Node) -> None:
        with self.scope():
            self._type_parameters(operands(node)[-1])
            self.walk(first(node))

    def on_comprehension_expression(self, node: Node) -> None:
        with self.scope():
            self.walk_all([*operands(node)[1:], first(node)])

    on_generator = on_comprehension_expression

    def on_quote_expression(self, node: Node) -> None:
        """Quoted code is data, but for what is interpolated."""
        for part in operands(node):
            is_code = part.type == "interpolation_expression"
            (self.descend if is_code else self.on_quote_expression)(part)

    on_quote_statement = on_quote_expression

    def on_identifier(self, node: Node) -> None:
        self.refer(self._name(node), node)

    def on_field_expression(self, node: Node) -> None:
        if named := self._name(node):
            self.refer(named, node)
        else:
            self.walk(first(node))

    def on_binary_expression(self, node: Node) -> None:
        *rest, last = operands(node)
        self.walk_all(rest)
        if rest and self.text(rest[-1]) in ("|>", ".|>") and (callee := self._name(last, (None,))):
            self.call(callee, last)
        else:
            self.walk(last)

    def on_call_expression(self, node: Node) -> None:
        written, *rest = operands(node)
        given = self._positional(named_child(node, "argument_list"))
        given = [argument for argument in given if argument.type != "assignment"]
        types = (None,) * bool(named_child(node, "do_clause")) + tuple(map(self._type_of, given))
        if node.type == "broadcast_call_expression":
            types = (None,) * len(types)
        counted = None if any(a.type == "splat_expression" for a in given) else types
        if self.text(written) == "include" and given:
            if path := self._included(given[-1]):
                self.b.note("include", (self.module, path))
            else:
                self.b.note("computed include", True)
            self.b.use("includes", ex.module(path), node)
        elif callee := self._name(self._bare(written), counted):
            self.call(callee, written)
            self.walk(named_child(written, "curly_expression"))
        elif written.type != "operator":
            is_field = written.type == "field_expression"
            self.call(ex.member(None, self.text(operands(written)[-1])) if is_field else None, node)
            self.walk(written)
        self.walk_all(rest)

    on_broadcast_call_expression = on_call_expression

    def on_macrocall_expression(self, node: Node) -> None:
        written, *rest = operands(node)
        self.call(self._name(written), written)
        word, arguments = self.text(written).rpartition("@")[2], operands(rest[0] if rest else None)
        if word == "enum" and arguments:
            self._enum(node, arguments)
        elif word == "testset":
            self.scoped(rest[0] if rest else node)
        else:
            for argument in arguments:  # `@test a ≈ b atol=1` sets an option.
                is_option = argument.type == "assignment" and argument != arguments[0]
                is_option = is_option and not self._signature(first(argument))
                self.walk(operands(argument)[-1] if is_option else argument)
            self.walk_all(rest[1:])

    def _enum(self, node: Node, arguments: list[Node]) -> None:
        def word(part: Node) -> str:
            return self.text(first(part) or part)

        if arguments[-1].type == "compound_statement":
            arguments[-1:] = operands(named_child(arguments[-1], "block") or arguments[-1])
        owner = self.key
        with self.definition(node, "enum", word(arguments[0])):
            for member in arguments[1:]:
                self.b.alias(word(member), ex.declared(self.key), owner=owner)

    def _positional(self, arguments: Node | None) -> list[Node]:
        """What comes before the semicolon."""
        children = arguments.children if arguments else []
        end = next((c.start_byte for c in children if c.type == ";"), None)
        return [part for part in operands(arguments) if end is None or part.start_byte < end]

    def _bare(self, node: Node | None) -> Node | None:
        return first(node) if node and node.type == "parametrized_type_expression" else node

    def _name(self, node: Node | None, types: tuple[Expr, ...] | None = None) -> Expr:
        if node and node.type in ("identifier", "macro_identifier"):
            *modules, name = self.text(node).lstrip("@").split(".")
            name = f"@{name}" if node.type == "macro_identifier" else name
            owner = (tags.NAME, modules[0], self.module, None, None) if modules else None
            local: Expr = self.names.get(name)
            return local or (tags.NAME, name, self.module, owner, types)
        if node and node.type == "field_expression":
            qualifier, name = self._name(first(node)), self.text(operands(node)[-1])
            if qualifier and qualifier[0] == tags.NAME:
                return (tags.NAME, name, self.module, qualifier, types)
        return None


SYNTAX = Walked(Julia)
