"""OCaml's structures and expressions. A name means its latest binding, or a later `open`'s."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphify.languages.ocaml import tags
from graphify.languages.shared.walker import Walked, Walker
from graphify.languages.syntax import Builder, first, named_child, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_PATHS = {
    "value_path": tags.VALUE,
    "constructor_path": tags.CONSTRUCTOR,
    "type_constructor_path": tags.TYPE,
    "class_path": tags.TYPE,
    "module_path": tags.MODULE,
    "extended_module_path": tags.MODULE,
    "module_type_path": tags.SIGNATURE,
}
_BODIES = ("structure", "signature")
_FUNCTIONS = ("fun_expression", "function_expression")
#: What stands for the first module in it.
_AROUND = (
    *("parenthesized_module_expression", "typed_module_expression", "module_application"),
    *("parenthesized_module_type", "module_type_constraint", "module_type_of"),
)


class OCaml(Walker):
    """`names` maps `<namespace> <name>` to an expression and how many modules were open then."""

    def __init__(self, b: Builder) -> None:
        super().__init__(b)
        self.keys: dict[Expr, str] = {}

    on_let_expression = on_let_open_expression = on_let_module_expression = Walker.scoped
    on_let_exception_expression = on_fun_expression = on_match_case = Walker.scoped
    on_for_expression = on_let_class_expression = Walker.scoped
    on_attribute = on_item_attribute = on_floating_attribute = Walker.ignore

    # Modules.

    def on_open_module(self, node: Node) -> None:
        self._open(node.child_by_field_name("module") or first(node), node.type != "open_module")

    on_include_module = on_include_module_type = on_open_module

    def on_local_open_expression(self, node: Node) -> None:
        with self.scope():
            self._enter(self._path(first(node)))
            self.walk_all(operands(node)[1:])

    def on_module_definition(self, node: Node) -> None:
        bindings = [part for part in operands(node) if part.type == "module_binding"]
        for binding in bindings if self._is_recursive(node) else ():
            self._declare(tags.MODULE, self.text(named_child(binding, "module_name")))
        for binding in bindings:
            name = self.text(named_child(binding, "module_name"))
            body = binding.child_by_field_name("body")
            if not name or name == "_":
                self.scoped(binding)
            elif (
                body and body.type == "module_path" and not named_child(binding, "module_parameter")
            ):
                target = self._path(body)
                self.b.use("imports", target, body)
                if self.b.level != "function":
                    self.b.alias(name, target, owner=self.key)
                self._bind(tags.MODULE, name, target)
            else:
                self._module(binding, "module", name)
                self._declare(tags.MODULE, name)

    def on_module_type_definition(self, node: Node) -> None:
        if name := self.text(named_child(node, "module_type_name")):
            self._module(node, "interface", name)
            self._declare(tags.SIGNATURE, name)

    def on_module_parameter(self, node: Node) -> None:
        """A functor's argument has the members of its signature."""
        name, signature = self.text(first(node)), node.child_by_field_name("module_type")
        self.refer(self._path(signature), node, "type")
        self._bind(tags.MODULE, name, self._path(signature) or ex.local(name))

    on_package_pattern = on_module_parameter

    def on_structure(self, node: Node) -> None:
        """One without a name, such as a functor's argument, keeps its members to itself."""
        entity = self.b.define(node, "module", "")
        outer, self.key = self.key, entity.key
        self.scoped(node)
        self.key = outer
        self.b.close()

    on_signature = on_structure

    def _module(self, node: Node, kind: str, name: str) -> None:
        signature = node.child_by_field_name("module_type")
        body = node.child_by_field_name("body") or signature
        with self.definition(node, kind, name, body):
            self.walk_all(part for part in operands(node) if part.type == "module_parameter")
            if signature and signature != body and (declared := self._path(signature)):
                self.b.use("implements", declared, signature)
            while body and body.type in ("functor", *_AROUND[:2]):
                self.walk_all(operands(body)[:-1] if body.type == "functor" else ())
                body = operands(body)[-1] if body.type == "functor" else first(body)
            if body and body.type in _BODIES:
                self.descend(body)
            else:
                self._open(body, True)

    def _open(self, module: Node | None, included: bool) -> None:
        if module and module.type in _BODIES:
            self.descend(module)
        elif module and (target := self._path(module)):
            self.b.use("imports", target, module)
            while module.type == "module_application":
                self.walk_all(operands(module)[1:])
                module = operands(module)[0]
            self._enter(target)
            if included:
                self.b.note("include", (self.key, target))
        else:
            self.walk(module)

    def _enter(self, module: Expr) -> None:
        """Open a module. Names hold its key: its expression holds the opens before it in turn."""
        if module not in self.keys:
            self.keys[module] = f"open {len(self.keys)}"
            self.b.alias(self.keys[module], module, owner="")
        self.opened += (self.keys[module],)

    # Definitions.

    def on_value_definition(self, node: Node) -> None:
        bindings = [part for part in operands(node) if part.type == "let_binding"]
        outermost = self.b.level != "function" and not (
            node.parent and node.parent.type.endswith("_expression")
        )
        defined = [self._defined(binding, outermost) for binding in bindings]
        for name in filter(None, defined) if self._is_recursive(node) else ():
            self._declare(tags.VALUE, name)
        for binding, name in zip(bindings, defined, strict=True):
            body = binding.child_by_field_name("body")
            kind = "function" if self._is_function(binding) else "variable"
            with self.definition(binding, kind, name, body) if name else self.scope():
                self.walk_all(operands(binding)[1:])
        for binding, name in zip(bindings, defined, strict=True):
            if name:
                self._declare(tags.VALUE, name)
            else:
                self.walk(first(binding))

    def on_value_specification(self, node: Node) -> None:
        name = self._word(first(node))
        if node.type == "external" or self.b.container:
            kind = "function" if named_child(node, "function_type") else "variable"
            with self.definition(node, kind, name):
                self.walk_all(operands(node)[1:])
            self._declare(tags.VALUE, name)
        else:  # In an interface file: the node is the implementation's.
            self.b.alias(name, None, owner="")
            self.walk_all(operands(node)[1:])

    on_external = on_value_specification

    def on_type_definition(self, node: Node) -> None:
        bindings = [(part, self.part(part, "name")) for part in operands(node)]
        bindings = [(part, name) for part, name in bindings if name and "." not in name]
        for _, name in () if self.text(node).startswith("type nonrec") else bindings:
            self._declare(tags.TYPE, name)
        for binding, name in bindings:
            with self.definition(binding, "type", name, binding.child_by_field_name("body")):
                self.descend(binding)
            self._declare(tags.TYPE, name)
            for constructor in self._constructors(binding.child_by_field_name("body")):
                self._constructor(constructor, name)

    def on_exception_definition(self, node: Node) -> None:
        for name in self._constructors(node):
            with self.definition(node, "type", name):
                self.descend(node)
            self._constructor(name, name)

    def on_class_binding(self, node: Node) -> None:
        if name := self.text(named_child(node, "class_name")):
            self._declare(tags.TYPE, name)
            with self.definition(node, "class", name, node.child_by_field_name("body")):
                self.descend(node)

    def on_object_expression(self, node: Node) -> None:
        container = self.b.container
        with self.scope():
            for part in operands(node):
                self.walk(part)
                if part.type == "value_pattern" and container and self.b.level == "container":
                    self._bind(tags.VALUE, self.text(part), ex.self_(container.key))

    def on_inheritance_definition(self, node: Node) -> None:
        parent = first(node)
        base = self._path(first(parent) if parent and parent.type != "class_path" else parent)
        if base and self.b.container and self.b.level == "container":
            self.b.container.bases.append(("inherits", ex.instance(base)))
            self.b.use("inherits", base, node)
            if alias := named_child(node, "value_pattern", "value_name"):
                self._bind(tags.VALUE, self.text(alias), ex.super_(self.b.container.key))

    def on_instance_variable_definition(self, node: Node) -> None:
        self.descend(node)
        if name := named_child(node, "instance_variable_name"):
            self.on_value_pattern(name)

    def on_method_definition(self, node: Node) -> None:
        name, body = self.text(named_child(node, "method_name")), node.child_by_field_name("body")
        with self.definition(node, "method", name, body):
            self.descend(node)

    def _defined(self, binding: Node, outermost: bool) -> str:
        """The name of the node that a binding makes, if it makes one."""
        pattern = first(binding)
        named = pattern and pattern.type in ("value_name", "parenthesized_operator")
        name = self._word(pattern) if named and (outermost or self._is_function(binding)) else ""
        return "" if name == "_" else name

    def _is_function(self, binding: Node) -> bool:
        return named_child(binding, "parameter", *_FUNCTIONS) is not None

    def _is_recursive(self, node: Node) -> bool:
        return any(word.type == "rec" for word in node.children)

    def _constructors(self, node: Node | None) -> Iterator[str]:
        for part in operands(node):
            if name := self.text(named_child(part, "constructor_name")):
                yield name

    def _constructor(self, name: str, type: str) -> None:
        target = (tags.OWN, type, tags.TYPE, self.key)
        self.b.alias(tags.key("", tags.CONSTRUCTOR, name), target, owner=self.key)
        self._bind(tags.CONSTRUCTOR, name, target)

    # Patterns and expressions.

    def on_value_pattern(self, node: Node) -> None:
        self._bind(tags.VALUE, self.text(node), ex.local(self.text(node)))

    on_value_name = on_value_pattern

    def on_parameter(self, node: Node) -> None:
        self.walk_all(reversed(operands(node)))  # A default does not see its own parameter.

    def on_field_pattern(self, node: Node) -> None:
        if node.child_by_field_name("pattern"):
            self.walk_all(operands(node)[1:])
        elif field := named_child(first(node), "field_name"):
            self.on_value_pattern(field)

    def on_value_path(self, node: Node) -> None:
        self.refer(self._path(node), node)

    on_constructor_path = on_module_path = on_module_type_path = on_value_path
    on_field_path = Walker.ignore

    def on_type_constructor_path(self, node: Node) -> None:
        self.refer(self._path(node), node, "type")

    def on_application_expression(self, node: Node) -> None:
        function, *arguments = operands(node)
        self._called(function)
        self.walk_all(arguments)

    def on_infix_expression(self, node: Node) -> None:
        left, operator, right = map(node.child_by_field_name, ("left", "operator", "right"))
        word = self.text(operator)
        (self._called if word == "@@" else self.walk)(left)
        (self._called if word == "|>" else self.walk)(right)
        if operator and word not in ("@@", "|>"):
            self.call(self._name(tags.VALUE, word), operator)

    def on_new_expression(self, node: Node) -> None:
        self.b.use("instantiates", ex.call(self._path(first(node))), node)

    def on_method_invocation(self, node: Node) -> None:
        receiver = self._path(first(node))
        known = receiver if receiver and receiver[0] in (ex.SELF, ex.SUPER) else None
        self.call(ex.member(known, self.part(node, "method")), node)
        self.walk(None if known else first(node))

    def _called(self, node: Node | None) -> None:
        if node and node.type == "value_path":
            self.call(self._path(node), node)
        else:
            self.walk(node)

    def _path(self, node: Node | None) -> Expr:
        while node and node.type in _AROUND:
            node = first(node)
        if node is None or node.type not in _PATHS or not operands(node):
            return None
        *modules, last = operands(node)
        name, namespace = self._word(last), _PATHS[node.type]
        if modules:
            return (tags.MEMBER, name, namespace, self._path(modules[0]))
        return self._name(namespace, name)

    def _name(self, namespace: str, name: str) -> Expr:
        binding: tuple[Expr, int] = self.names.get(f"{namespace} {name}", (None, 0))
        bound, count = binding
        opened = self.opened[count:]
        if bound and (not opened or bound[0] in (ex.LOCAL, ex.SELF, ex.SUPER)):
            return bound
        return (tags.NAME, name, namespace, opened, bound)

    def _word(self, node: Node | None) -> str:
        return self.text(node).strip("() \n")

    def _bind(self, namespace: str, name: str, target: Expr) -> None:
        self.names[f"{namespace} {name}"] = (target, len(self.opened))

    def _declare(self, namespace: str, name: str) -> None:
        self._bind(namespace, name, (tags.OWN, name, namespace, self.key))


SYNTAX = Walked(OCaml)
