"""Elixir's forms. All of them are calls to the grammar, told apart by their names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.elixir import tags
from graphify.languages.shared.walker import Walked, Walker
from graphify.languages.syntax import Builder, first, named_child, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_ROUTINES = {
    **dict.fromkeys(("def", "defp", "defdelegate", "defn", "defnp"), "function"),
    **dict.fromkeys(("defmacro", "defmacrop", "defguard", "defguardp"), "macro"),
}
_TYPESPECS = ("spec", "type", "typep", "opaque", "callback", "macrocallback")
_SPECIAL_FORMS = ("case", "cond", "for", "if", "receive", "try", "unless", "with")
_MAX_ITEMS = 16


class Elixir(Walker):
    """`names` holds aliases, and attributes that name a module. Variables never hide functions."""

    def __init__(self, b: Builder) -> None:
        super().__init__(b)
        self.module = ""
        #: The key under which a bare call finds functions: the module's, or in a quote the macro's.
        self.home = self.module_key = ""
        #: Whether this is code for a macro to put elsewhere.
        self.quoted = False

    on_do_block = on_stab_clause = Walker.scoped

    def on_call(self, node: Node, piped: int = 0) -> None:
        target = node.child_by_field_name("target")
        word = self.text(target) if target and target.type == "identifier" else ""
        arguments = operands(named_child(node, "arguments"))
        if word in _ROUTINES and arguments:
            self._routine(node, word, arguments[0])
        elif word in ("defmodule", "defprotocol", "defimpl") and arguments:
            self._module(node, word, arguments[0])
        elif word in ("alias", "import", "require", "use") and arguments:
            self._directive(node, word, arguments)
        elif (
            word == "using"
            and (body := named_child(node, "do_block"))
            and self.key == self.module_key
        ):
            with self.definition(node, "macro", "__using__", body):  # ExUnit's case templates.
                self.walk(body)
        elif word in ("quote", "unquote", "unquote_splicing"):
            outer = self.home, self.quoted
            quoting = word == "quote"
            self.home = self.key if quoting else self.module_key
            self.quoted = quoting
            self.scoped(node)
            self.home, self.quoted = outer
        else:
            rest = operands(node)[1:]
            if target and word not in _SPECIAL_FORMS:
                block = bool(named_child(node, "do_block"))
                callee = self._function(target, len(arguments) + piped + block)
                # Without parentheses, `x.name` reads a field of a map.
                if rest or piped or (callee and callee[0] == tags.REMOTE):
                    # Only frameworks read arguments: of their macros, and of routes' helpers.
                    is_read = word or self.text(target).endswith(("_path", "_url"))
                    passed = (None,) * piped + self._arguments(arguments) if is_read else None
                    call = ex.call(callee, passed)
                    name = target.child_by_field_name("right") or target
                    self.b.use("calls", call, name, "call", whole=node if word else None)
            self.walk_all(rest)

    def _arguments(self, nodes: list[Node], depth: int = 2) -> tuple[Expr, ...]:
        found = []
        for node in nodes[:_MAX_ITEMS]:
            if node.type != "keywords":
                found.append(self._written(node, depth))
                continue
            for pair in operands(node):
                value = self._written(pair.child_by_field_name("value"), depth)
                found.append(ex.keyword(self.part(pair, "key").rstrip(": \n"), value))
        return tuple(found)

    def _written(self, node: Node | None, depth: int) -> Expr:
        """An atom, a string, a module, or a list or a bare call of those. All else is unknown."""
        if node is None:
            return None
        if node.type in ("atom", "boolean"):
            text = self.text(node)
            return ex.literal(text[1:] if node.type == "atom" else text == "true", None)
        if node.type in ("string", "sigil"):
            parts = [part for part in operands(node) if not part.type.startswith("sigil")]
            texts = [None if p.named_child_count else ex.literal(self.text(p), None) for p in parts]
            return texts[0] if len(texts) == 1 else ex.joined(texts[:_MAX_ITEMS], None)
        if module := self._expand(node):
            return self._named_module(module)
        if node.type == "list" and depth:
            return ex.literal(self._arguments(operands(node), depth - 1), None)
        target = node.child_by_field_name("target") if node.type == "call" and depth else None
        if target is None or target.type != "identifier":
            return None
        arguments = operands(named_child(node, "arguments"))
        callee = self._function(target, len(arguments))
        return ex.call(callee, self._arguments(arguments, depth - 1))

    def on_sigil(self, node: Node) -> None:
        """`~p"/users"` is Phoenix's. Most other sigils are the language's own, and call nothing."""
        if self.text(named_child(node, "sigil_name")) == "p":
            callee = (tags.LOCAL, "sigil_p", 2, self.home, self.opened)
            self.b.use("calls", ex.call(callee, (self._written(node, 0),)), node, "call")
        self.descend(node)

    def on_binary_operator(self, node: Node) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        self.walk(left)
        piped = self.part(node, "operator") == "|>"
        if right and piped and right.type == "call":
            self.on_call(right, 1)
        elif right and piped and right.type == "identifier":
            self.call(self._function(right, 1), right)
        else:
            self.walk(right)

    def on_bitstring(self, node: Node) -> None:
        for segment in operands(node):  # `size(8)` after `::` is no call.
            sized = self.part(segment, "operator") == "::"
            self.walk(segment.child_by_field_name("left") if sized else segment)

    def on_unary_operator(self, node: Node) -> None:
        operator, operand = self.part(node, "operator"), first(node)
        if operand and operator == "@":
            self._attribute(operand)
        elif operand and operator == "&" and (captured := self._captured(operand)):
            self.refer(captured, node)
        else:
            self.descend(node)

    def on_alias(self, node: Node) -> None:
        self.refer(self._named_module(self._expand(node)), node)

    def on_dot(self, node: Node) -> None:
        if self._expand(node):
            self.on_alias(node)
        else:
            self.descend(node)

    def _module(self, node: Node, word: str, written: Node) -> None:
        name, protocol = self.text(written).replace("__MODULE__.", ""), ""
        full = f"{self.module}.{name}" if self.module else name
        target = self._option(node, "for")
        if word == "defimpl":
            protocol = self._expand(written)
            subject = self._expand(first(target) if target and target.type == "list" else target)
            name = full = f"{protocol}.{subject or self.module}"
        elif not self._expand(written):
            self.descend(node)  # Its name is computed.
            return
        elif self.module and not name.startswith("Elixir."):
            head = name.partition(".")[0]
            self.names[head] = f"{self.module}.{head}"
        else:
            full = self._expand(written)
        outer = self.module, self.module_key, self.home, self.quoted
        body = named_child(node, "do_block")
        with self.definition(node, "interface" if word == "defprotocol" else "module", name, body):
            self.b.note("module", (full, self.key))
            self.module, self.module_key, self.home, self.quoted = full, self.key, self.key, False
            if protocol:
                self.b.use("implements", self._named_module(protocol), written)
            self.walk_all((target, body or self._option(node, "do")))
        self.module, self.module_key, self.home, self.quoted = outer

    def _routine(self, node: Node, word: str, head: Node) -> None:
        rest: list[Node | None] = [*operands(head.parent)[1:], named_child(node, "do_block")]
        if self.part(head, "operator") == "when":
            rest.append(head.child_by_field_name("right"))
            head = head.child_by_field_name("left") or head
        name = head.child_by_field_name("target") or head
        if name.type != "identifier":  # An operator, or `unquote(name)`.
            self.walk_all(rest)
            return
        parameters = operands(named_child(head, "arguments"))
        defaults = sum(self.part(parameter, "operator") == "\\\\" for parameter in parameters)
        body = named_child(node, "do_block") or named_child(
            named_child(node, "arguments"), "keywords"
        )
        with self.definition(node, _ROUTINES[word], self.text(name), body) as entity:
            entity.flags += [f"/{len(parameters) - left_out}" for left_out in range(defaults + 1)]
            entity.flags += ["private"] * word.endswith("p")
            if word == "defdelegate" and (module := self._expand(self._option(node, "to"))):
                called = self.text(self._option(node, "as")).lstrip(":") or entity.name
                self.call((tags.REMOTE, called, len(parameters), self._named_module(module)), node)
            self.walk_all([*parameters, *rest])

    def _directive(self, node: Node, word: str, arguments: list[Node]) -> None:
        written = arguments[0]
        group = named_child(written, "tuple") if written.type == "dot" else None
        prefix = self._expand(first(written)) if group else ""
        modules = [f"{prefix}.{self.text(name)}" for name in operands(group) if prefix]
        for module in filter(None, modules or [self._expand(written)]):
            self.b.use("imports", self._named_module(module), node)
            directive = None
            short = self.text(self._option(node, "as"))
            if word == "import":
                without = self._listed(node, "except") or ()
                directive = tags.Directive(word, module, "", self._listed(node, "only"), without)
            elif word == "use":
                atom = next((self.text(a)[1:] for a in arguments[1:2] if a.type == "atom"), "")
                directive = tags.Directive(word, module, atom)
                if not self.quoted:
                    self.b.use("mixes_in", self._named_module(module), node)
                    self.b.note("use", (self.key, tuple(directive)))
            elif word == "alias" or short:
                short = short or module.rpartition(".")[2]
                self.names[short] = module
                directive = tags.Directive("alias", module, short)
            if directive and self.quoted:
                self.b.note("quoted", (self.home, tuple(directive)))
            if directive and directive.word != "alias":
                self.opened += (tuple(directive),)
        self.walk_all(arguments[1:] if word == "use" else ())

    def _attribute(self, node: Node) -> None:
        name, value = self.part(node, "target"), first(named_child(node, "arguments"))
        if value is None or name in _TYPESPECS:
            return
        module = self._expand(value)
        self.names[f"@{name}"] = module
        if name == "behaviour" and module and not self.quoted:
            self.b.use("implements", self._named_module(module), node)
        else:
            self.walk_all(operands(node)[1:])

    def _captured(self, node: Node) -> Expr:
        """The function in `&name/2` or `&Module.name/2`."""
        left, arity = first(node), self.part(node, "right")
        if not left or self.part(node, "operator") != "/" or not arity.isdecimal():
            return None
        if left.type not in ("identifier", "call") or named_child(left, "arguments"):
            return None
        return self._function(left.child_by_field_name("target") or left, int(arity))

    def _function(self, target: Node, arity: int) -> Expr:
        if target.type == "identifier":
            return (tags.LOCAL, self.text(target), arity, self.home, self.opened)
        left, name = target.child_by_field_name("left"), self.part(target, "right")
        if name and (module := self._expand(left)):
            return (tags.REMOTE, name, arity, self._named_module(module))
        self.walk(left or target)
        if name:
            return ex.member(None, name)
        return ex.local(self.text(left) if left and left.type == "identifier" else "")

    def _named_module(self, name: str) -> Expr:
        return (tags.MODULE, name, tuple(d for d in self.opened if d[0] == "use"))

    def _expand(self, node: Node | None) -> str:
        """The full name of the module that a node spells, or "". Erlang's start with a colon."""
        if node is None:
            return ""
        if node.type == "alias":
            head, dot, tail = "".join(self.text(node).split()).partition(".")
            return tail if head == "Elixir" and tail else self.names.get(head, head) + dot + tail
        if node.type == "dot" and (right := node.child_by_field_name("right")):
            left = self._expand(first(node)) if right.type == "alias" else ""
            return left and f"{left}.{self.text(right)}"
        text = self.text(node) if node.end_byte - node.start_byte < 100 else ""
        if text == ("unquote(__MODULE__)" if self.quoted else "__MODULE__"):
            return self.module
        return text if node.type == "atom" else self.names.get(text, "")

    def _option(self, call: Node, name: str) -> Node | None:
        for pair in operands(named_child(named_child(call, "arguments"), "keywords")):
            if self.part(pair, "key").rstrip(": \n") == name:
                return pair.child_by_field_name("value")
        return None

    def _listed(self, call: Node, option: str) -> tuple[str, ...] | None:
        listed = self._option(call, option)
        if listed is None or listed.type != "list":
            return None
        pairs = operands(named_child(listed, "keywords"))
        return tuple(f"{self.part(p, 'key').rstrip(': ')}/{self.part(p, 'value')}" for p in pairs)


SYNTAX = Walked(Elixir)
