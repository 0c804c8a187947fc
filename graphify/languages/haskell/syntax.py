"""Haskell's declarations and expressions. A constructor or a field stands for its type."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphify.languages.haskell import tags
from graphify.languages.shared.walker import Walked, Walker
from graphify.languages.syntax import Builder, first, named_child, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES = ("variable", "operator", "constructor", "constructor_operator", "name")
_WRAPPERS = ("prefix_id", "infix_id", "field_name", "parens")
_DATA = ("literal", "list", "tuple", "record")
#: Operators that call their left operand, and their right one.
_CALL_LEFT = ("$", "$!", ".", "<$>", "=<<", "<=<", ">=>")
_CALL_RIGHT = (".", "&", "<&>", ">>=", "<=<", ">=>")
_DIRECTIVE = re.compile(
    rb"^#[ \t]*(?:if|ifn?def|el\w+|endif|define|undef|include|error)\b(?:\\\n|.)*", re.MULTILINE
)


class Haskell(Walker):
    def __init__(self, b: Builder) -> None:
        super().__init__(b)
        self.in_type = False
        #: The keys of the functions that have a type signature.
        self.signed: set[str] = set()

    # Modules.

    def on_header(self, node: Node) -> None:
        self.b.note("module", self.part(node, "module"))
        if exports := node.child_by_field_name("exports"):
            self.b.note("exports", tuple(self._listed(exports)))

    def on_import(self, node: Node) -> None:
        if module := self.part(node, "module"):
            words = {word.type for word in node.children}
            names = node.child_by_field_name("names")
            listed = tuple(self._listed(names)) if names else ()
            alias, hiding = self.part(node, "alias") or module, not names or "hiding" in words
            self.b.note("import", (module, alias, "qualified" in words, hiding, listed))
            self.b.use("imports", ex.module(module), node)

    def _listed(self, names: Node) -> Iterator[tuple[str, str, str]]:
        """(`name`, `members` or `module`, qualifier, key) for each item of an import or export."""
        for item in operands(names):
            if item.type == "module_export":
                yield "module", self.part(item, "module"), ""
            elif named := self._name(named_child(item, *_NAMES, "qualified", "prefix_id")):
                _, name, qualifier, key = named
                is_pattern = self.text(item).startswith("pattern ")
                yield "name", qualifier, tags.CONSTRUCTOR + name if is_pattern else key
                for member in operands(named_child(item, "children")):
                    if member.type == "all_names":
                        yield "members", qualifier, name
                    elif inner := self._name(member):
                        yield "name", qualifier, inner[3]

    # Declarations.

    def on_top_splice(self, node: Node) -> None:
        self.b.note("splice", True)
        self.descend(node)

    def on_data_type(self, node: Node) -> None:
        name = self._word(node.child_by_field_name("name"))
        kind = "struct" if node.type in ("data_type", "newtype") else "type"
        if not name:
            return
        with self.definition(node, kind, name):
            for key in self._members(node):
                self.b.alias(key, ex.declared(self.key), owner="")
            self._types(*(part for part in operands(node) if part.type != "deriving"))
            for deriving in (part for part in operands(node) if part.type == "deriving"):
                for class_ in self._classes(deriving.child_by_field_name("classes")):
                    self.b.use("implements", self._name(class_), class_)

    on_newtype = on_type_synomym = on_type_family = on_data_family = on_data_type

    def _members(self, node: Node) -> Iterator[str]:
        """The keys of the constructors and fields that a type declares."""
        for part in operands(node):
            if part.type in ("constructor", "constructor_operator", "field_name"):
                yield from (named[3] for named in [self._name(part)] if named)
            elif part.type != "deriving":
                yield from self._members(part)

    def on_class(self, node: Node) -> None:
        name, body = self.part(node, "name"), node.child_by_field_name("declarations")
        if name:
            with self.definition(node, "interface", name, body):
                for class_ in self._classes(first(node.child_by_field_name("context"))):
                    self.b.use("inherits", self._name(class_), class_)
                for declaration in operands(body):
                    for method in self._declared(declaration):
                        self.b.alias(method, ex.declared(self.key_of(method)), owner="")
                self.walk(body)

    def on_instance(self, node: Node) -> None:
        class_, types = node.child_by_field_name("name"), node.child_by_field_name("patterns")
        heads = [self._word(self._head(type)) or self.text(type) for type in operands(types)]
        name = " ".join(" ".join([self._word(class_), *heads]).split())
        body = node.child_by_field_name("declarations")
        if class_:
            with self.definition(node, "object", name, body):
                self.b.use("implements", self._name(class_), class_)
                self._types(types)
                self.walk(body)

    on_deriving_instance = on_instance

    def on_pattern_synonym(self, node: Node) -> None:
        equation = named_child(node, "equation")
        if equation and (name := self._word(self._head(equation.child_by_field_name("synonym")))):
            with self.definition(node, "function", name, key=tags.CONSTRUCTOR + name):
                self._bind(equation.child_by_field_name("pattern"))

    def on_signature(self, node: Node) -> None:
        type, names = node.child_by_field_name("type"), self._declared(node)
        for name in names:
            if self.b.level != "function" or self.names.get(name) != ex.local(name):
                with self.definition(node, self._kind(node.next_named_sibling), name):
                    self.signed.add(self.key)
                    self._types(type)
        if not names:
            self.walk(node.child_by_field_name("expression"))
            self._types(type)

    def on_function(self, node: Node) -> None:
        names = [] if self.in_type else self._declared(node)
        if self.in_type:
            self.descend(node)
        elif names and self.names.get(names[0]) != ex.local(names[0]):
            # The type signature, if there is one, says more than the first equation.
            body = None if self.key_of(names[0]) in self.signed else named_child(node, "match")
            with self.definition(node, self._kind(node), names[0], body):
                self._equation(node)
        else:
            with self.scope():
                self._equation(node)

    def on_bind(self, node: Node) -> None:
        if node.child_by_field_name("arrow"):
            self.on_generator(node)
        else:
            self.on_function(node)

    def on_local_binds(self, node: Node) -> None:
        """They see each other. Only those with parameters get nodes."""
        for declaration in operands(node):
            if declaration.type in ("function", "bind"):
                for name in self._declared(declaration):
                    has_node = declaration.type == "function"
                    self.names[name] = (
                        ex.declared(self.key_of(name)) if has_node else ex.local(name)
                    )
                self._bind(declaration.child_by_field_name("pattern"))
        self.descend(node)

    def _equation(self, node: Node) -> None:
        for field in ("patterns", "pattern"):
            self._bind(node.child_by_field_name(field))
        if infix := named_child(node, "infix") if node.type == "function" else None:
            self._bind(infix.child_by_field_name("left_operand"))
            self._bind(infix.child_by_field_name("right_operand"))
        self.walk(node.child_by_field_name("binds"))
        for match in node.children_by_field_name("match"):
            self.scoped(match)
        self.walk(node.child_by_field_name("expression"))

    def _declared(self, node: Node) -> list[str]:
        if node.type not in ("signature", "function", "bind"):
            return []
        infix = named_child(node, "infix") if node.type == "function" else None
        one = infix.child_by_field_name("operator") if infix else node.child_by_field_name("name")
        written = [one, *operands(node.child_by_field_name("names"))]
        return [name for name in map(self._word, written) if name]

    def _kind(self, node: Node | None) -> str:
        value = first(named_child(node, "match")) if node and node.type == "bind" else None
        is_data = value is not None and value.type in _DATA and self.b.level == "file"
        return "variable" if is_data else "function"

    # Patterns and types.

    def _bind(self, pattern: Node | None) -> None:
        if pattern is None:
            return
        if pattern.type == "variable":
            self.names[self.text(pattern)] = ex.local(self.text(pattern))
        elif pattern.type in ("constructor", "constructor_operator", "qualified"):
            self.refer(self._name(pattern), pattern)
        elif pattern.type == "view_pattern":
            self._called(first(pattern))
            self._bind(operands(pattern)[-1])
        elif pattern.type == "signature":
            self._bind(first(pattern))
            self._types(pattern.child_by_field_name("type"))
        else:
            for part in operands(pattern)[-1 if pattern.type == "field_pattern" else 0 :]:
                self._bind(part)

    def _types(self, *nodes: Node | None) -> None:
        outer, self.in_type = self.in_type, True
        self.walk_all(nodes)
        self.in_type = outer

    def _head(self, node: Node | None) -> Node | None:
        while node and node.type in ("apply", "parens"):
            node = first(node)
        return node

    def _classes(self, node: Node | None) -> list[Node]:
        written = operands(node) if node and node.type == "tuple" else [node]
        heads = filter(None, map(self._head, written))
        return [head for head in heads if head.type in ("name", "qualified")]

    def on_type_application(self, node: Node) -> None:
        self._types(first(node))

    # Expressions.

    on_do = on_let_in = Walker.scoped
    on_fixity = on_quasiquote = Walker.ignore

    def on_lambda(self, node: Node) -> None:
        with self.scope():
            self._equation(node)

    on_alternative = on_lambda

    def on_generator(self, node: Node) -> None:
        self._called(node.child_by_field_name("expression"), node.type == "bind")
        self._bind(node.child_by_field_name("pattern"))

    on_pattern_guard = on_generator

    def on_list_comprehension(self, node: Node) -> None:
        with self.scope():
            self.walk_all([*operands(node)[1:], first(node)])

    def on_exp(self, node: Node) -> None:
        self._called(first(node))

    def on_projection(self, node: Node) -> None:
        self.walk(first(node))

    def on_apply(self, node: Node) -> None:
        function, *arguments = operands(node)
        self._called(function)
        self.walk_all(arguments)

    def on_infix(self, node: Node, called: bool = False) -> None:
        """The grammar nests to the right whatever the fixity, so only neighbours count."""
        rest: Node | None = node
        while rest and rest.type == "infix":
            operator = rest.child_by_field_name("operator")
            word = self.text(operator)
            self._called(rest.child_by_field_name("left_operand"), called or word in _CALL_LEFT)
            self._called(operator)
            rest, called = rest.child_by_field_name("right_operand"), word in _CALL_RIGHT
        self._called(rest, called)

    def on_variable(self, node: Node) -> None:
        named = self._name(node)
        if not self.in_type or (named and named[0] == tags.NAME and named[3][0].isupper()):
            self.refer(named, node, "type" if self.in_type else "")

    on_operator = on_constructor = on_constructor_operator = on_variable
    on_name = on_qualified = on_variable

    def _called(self, node: Node | None, certain: bool = True) -> None:
        named = self._name(node) if certain and not self.in_type else None
        if node and named and named[-1] != tags.CONSTRUCTOR + named[1]:
            self.call(named, node)
        else:
            self.walk(node)

    def _name(self, node: Node | None) -> Expr:
        while node and node.type in _WRAPPERS:
            node = first(node)
        qualifier = ""
        if node and node.type == "qualified":
            qualifier, node = self.part(node, "module").rstrip("."), node.child_by_field_name("id")
        if node is None or node.type not in _NAMES or not (name := self.text(node)):
            return None
        key = tags.CONSTRUCTOR + name if node.type.startswith("constructor") else name
        local: Expr = None if qualifier else self.names.get(key)
        return local or (tags.NAME, name, qualifier, key)

    def _word(self, node: Node | None) -> str:
        while node and node.type in (*_WRAPPERS, "qualified"):
            node = node.child_by_field_name("id") or first(node)
        return self.text(node) if node and node.type in _NAMES else ""


class HaskellSyntax(Walked):
    def prepare(self, source: bytes) -> bytes:
        """Blank the preprocessor's lines, or the grammar would skip each `#else` branch."""
        return _DIRECTIVE.sub(lambda found: b"\n" * found[0].count(b"\n"), source)


SYNTAX = HaskellSyntax(Haskell)
