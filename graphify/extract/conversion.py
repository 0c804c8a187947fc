"""The second phase: syntax nodes become expressions, and locals are replaced by their values."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, partial
from re import Pattern
from typing import cast

from tree_sitter import Node

from graphify.extract.declarations import Declarations
from graphify.extract.scopes import Binding, Draft, Scope, Variable
from graphify.languages.syntax import Converter, Lazy, Syntax, name_value
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

#: The most syntax nodes that go into one expression; the rest are unknown. Replacing locals by
#: their values could otherwise double an expression's size with every line.
MAX_SIZE = 120
#: The same in a file that writes a table out in one call.
MAX_TABLE_SIZE = 3000
#: The longest chain of locals that is converted at once.
MAX_CHAIN = 24
#: The longest chain of locals in one expression. Each `x = x.next()` holds all those before it.
MAX_LINKS = 256
#: A function that returns more different expressions than this has an unknown result.
MAX_RESULTS = 6
#: In bytes. Longer text is rarely just names, and looking costs as much as it is long.
_LONGEST_CHAIN = 200
_STRINGS = frozenset({"str", "string", "String"})


@cache
def _converters(syntax: Syntax) -> dict[str, Converter]:
    """Most nodes are names, so those go straight to the builder."""
    name = cast("Converter", FileBuilder.name)
    return {type: name if c is name_value else c for type, c in syntax.values.items()}


class FileBuilder(Declarations):
    __slots__ = (
        "_chains",
        "_converted",
        "_cuts",
        "_followed",
        "_links",
        "_size",
        "_types",
        "_values",
        "_variables",
        "max_size",
    )

    def __init__(self, syntax: Syntax, source: bytes) -> None:
        super().__init__(syntax, source)
        self._values = _converters(syntax)
        self._types = syntax.types
        has_tables = any(sign in source for sign in syntax.table_signs)
        self.max_size = MAX_TABLE_SIZE if has_tables else MAX_SIZE
        self._size = 0
        self._followed = 0
        #: The longest chain among the locals in the value that is being converted.
        self._links = 0
        #: `a.b.c` -> its first name and the others.
        self._chains: dict[str, tuple[str, list[str]]] = {}
        #: Counts the conversions whose result depends on what else was being converted.
        self._cuts = 0
        #: (converter, node's id) -> the scope, and the expression with its size and its links.
        self._converted: dict[tuple[Converter, int], tuple[Scope, Expr, int, int]] = {}
        #: By the id of a list of bindings.
        self._variables: dict[int, Variable] = {}

    def release(self) -> None:
        self._variables.clear()
        self.forget()
        super().release()

    def begin(self, scope: Scope) -> None:
        """Start on a new expression."""
        self.scope = scope
        self._size = 0

    # These two belong to the first phase, but leave work for the second.

    def parameter(
        self,
        name: str,
        node: Node,
        *,
        type: Lazy = None,
        value: Lazy = None,
        arity: str = "",
        passed: str = "",
    ) -> None:
        position = self.add_parameter(name, type, arity, passed)
        if arity == "*":
            type = partial(self._list_of, type)
        elif arity == "**":
            type = None
        elif type is None and value is None:
            value = self.expected_parameter(position)
        self.bind(name, node, type=type, value=value)
        if isinstance(type, Node) and self.text(type).lstrip(": ") in _STRINGS:
            routine, bindings = self.scope.routine, self.scope.names.get(name)
            if bindings and routine and routine.kind != "lambda":
                bindings[-1].type = partial(self._passed_string, name, type)

    def base(self, relation: str, node: Node, type: Lazy = None) -> None:
        container = self.scope.container
        if container is None:
            return
        container.bases.append((relation, type or node))
        source = partial(self.type, container.type) if container.kind == "extension" else None
        self.use(relation, partial(self.type, type or node), node, source=source)
        self.annotations.append((node.start_byte, node.end_byte, "base"))

    def expected_parameter(self, position: int) -> Lazy:
        """What the surroundings of the innermost function say of a parameter without a type."""
        routine = self.scope.routine
        if routine is None or routine.kind != "lambda":
            return None
        return partial(self._expected, routine, position)

    def value(self, lazy: Lazy) -> Expr:
        if type(lazy) is Node:
            convert = self._values.get(lazy.type)
            self._size += 1
            return convert(self, lazy) if convert and self._size < self.max_size else None
        return lazy() if callable(lazy) else lazy

    def type(self, lazy: Lazy) -> Expr:
        if type(lazy) is Node:
            convert = self._types.get(lazy.type)
            self._size += 1
            return convert(self, lazy) if convert and self._size < self.max_size else None
        return lazy() if callable(lazy) else lazy

    def values(self, nodes: Iterable[Node]) -> tuple[Expr, ...]:
        return tuple([self.value(node) for node in nodes if not node.is_extra])

    def types(self, nodes: Iterable[Node]) -> tuple[Expr, ...]:
        return tuple([self.type(node) for node in nodes if not node.is_extra])

    def inside(self, block: Node, value: Lazy) -> Expr:
        scope, self.scope = self.scope, self.blocks.get(block.id, self.scope)
        found = self.value(value)
        self.scope = scope
        return found

    def apart(self, value: Lazy) -> Expr:
        size, self._size = self._size, 0
        found = self.value(value)
        self._size = size
        return found

    def once(self, convert: Converter, node: Node) -> Expr:
        key, size, links = (convert, node.id), self._size, self._links
        known = self._converted.get(key)
        if known and known[0] is self.scope and size + known[2] < self.max_size:
            _, found, cost, self._links = known
            self._size = size + cost
        else:
            scope, cuts, self._links = self.scope, self._cuts, 0
            found = convert(self, node)
            if self._size < self.max_size and self._cuts == cuts:
                self._converted[key] = (scope, found, self._size - size, self._links)
        if links > self._links:
            self._links = links
        return found

    def forget(self) -> None:
        """Drop what `once` has kept."""
        self._converted.clear()

    def name(self, node: Node) -> Expr:
        start, end = node.byte_range
        return self._name(self.characters[start:end], start)

    def chain(self, node: Node, plain: Pattern[str]) -> Expr:
        start, end = node.byte_range
        if end - start > _LONGEST_CHAIN:
            return None
        text = self.characters[start:end]
        if text not in self._chains:
            if not plain.fullmatch(text) or text.startswith(self.narrowed_members):
                return None
            names = text.split(".")
            self._chains[text] = (names[0], names[1:])
        head, members = self._chains[text]
        size = self._size + len(members)
        if size >= self.max_size:
            return None
        self._size = size
        found = self._name(head, start)
        for member in members:
            found = (ex.MEMBER, found, member)
        return found

    def _name(self, text: str, start: int) -> Expr:
        scope = self.scope
        if text not in self.narrowings:
            # The two commonest cases first: a local that is bound once, and no local at all.
            bindings = scope.names.get(text)
            if bindings is None:
                if scope.routine and text not in self.inner_names:
                    return (ex.NAME, text, scope.search)
            elif len(bindings) == 1 and scope.level != "file" and scope.level != "container":
                binding = bindings[0]
                if binding.start <= start >= scope.body_start:
                    free = not binding.cost and self._size < self.max_size
                    return (binding.known if free else self._held(binding)) or (ex.LOCAL, text)
        return self.local(text, start) or (ex.NAME, text, scope.search)

    def free(self, text: str) -> Expr:
        return (ex.NAME, text, self.scope.search)

    def local(self, text: str, position: int) -> Expr:
        if text not in self.inner_names and self.scope.routine and text not in self.narrowings:
            return None
        scope = self._declaring_scope(text, position)
        bindings = scope.names[text] if scope else []
        if text in self.narrowings and (narrower := self._narrower(text, position, bindings)):
            return narrower
        if scope is None:
            return None
        if scope.level == "container":
            hidden = bindings[0].start < 0  # A type parameter.
            return self._held(bindings[0]) if hidden else ex.declared(f"{scope.prefix}.{text}")
        if scope.level == "file" and (
            # A file's variables are the linker's to find, unless a script reuses one.
            len(bindings) == 1 or self.scope.routine or self._indexed(bindings).has_fixed
        ):
            return None
        return self._variable(scope, bindings, position) or ex.local(text)

    def mention(self, text: str, start: int) -> Expr:
        """What an identifier refers to as a name; None if that is a local variable."""
        scope = self._declaring_scope(text, start) if text in self.inner_names else None
        if scope is None or scope is self.top:
            return (ex.NAME, text, self.scope.search)
        if scope.level != "container" and not scope.names[text][-1].fixed:
            return None
        return self.local(text, start)

    def type_name(self, text: str) -> Expr:
        scope = self.scope if text in self.inner_names else self.top
        while scope.parent:
            for binding in scope.names.get(text, ()):
                if binding.fixed and (binding.start < 0 or scope.level != "container"):
                    return self._held(binding)
                if binding.fixed and self._is_nested_type(scope, binding):
                    return self._held(binding)
            scope = scope.parent
        return self.free(text)

    def narrowed(self, node: Node) -> Expr:
        if not self.narrowed_members or (text := self.text(node)) not in self.narrowings:
            return None
        return self._narrower(text, node.start_byte, [])

    def entity(self, node: Node) -> Expr:
        draft = self.entities.get(node.id)
        if draft is not None and not draft.key:
            self._cuts += 1  # It is left out while its own parameters are worked out.
        if draft is None or draft.busy:
            return None
        if draft.key:
            return ex.declared(draft.key)
        scope, self.scope, draft.busy = self.scope, draft.scope, True
        result = self.type(draft.type) if draft.type is not None else self.results(draft)
        parameters = [self.type(p.type) for p in draft.parameters if p.arity != "**"]
        self.scope, draft.busy = scope, False
        return ex.function(result, parameters)

    def results(self, draft: Draft) -> Expr:
        """Whatever a function returns, or a variable is assigned."""
        if len(draft.values) > 3 * MAX_RESULTS:
            return None
        options = []
        for scope, value in draft.values:
            self.scope = scope
            options.append(self.value(value))
        if len(options) < 2:
            return options[0] if options else None
        joined = ex.either(options)
        return None if joined and joined[0] == ex.EITHER and len(joined) > MAX_RESULTS else joined

    def _is_nested_type(self, scope: Scope, binding: Binding) -> bool:
        """Whether a member is a type that the linker would not find by its bare name."""
        if self.syntax.members_in_scope or binding.node is None:
            return False
        draft = self.entities.get(binding.node.id)
        direct = self.scope is scope or self.scope.parent is scope
        return direct and draft is not None and draft.kind == "class"

    def _declaring_scope(self, text: str, position: int) -> Scope | None:
        """The scope whose bindings a name at this position means."""
        scope: Scope | None = self.scope
        direct = True  # No function's body lies between the position and the scope.
        while scope is not None:
            bindings = scope.names.get(text)
            in_body = position >= scope.body_start
            if bindings:
                start = bindings[0].start
                if start < 0 or scope.parent is None:
                    return scope
                if scope.level == "container":
                    if self.syntax.members_in_scope or scope.search == scope.prefix:
                        return None
                    if direct and in_body and start <= position:
                        return scope
                elif not in_body:
                    if 0 < start <= position and self.syntax.sees_earlier_parameters:
                        return scope
                elif start <= position or (self.syntax.hoists and bindings[0].cost != -2):
                    return scope
            if in_body and scope.draft:
                direct = False
            scope = scope.parent
        return None

    def _indexed(self, bindings: list[Binding]) -> Variable:
        if id(bindings) not in self._variables:
            self._variables[id(bindings)] = Variable(bindings)
        return self._variables[id(bindings)]

    def _variable(self, scope: Scope, bindings: list[Binding], position: int) -> Expr:
        if len(bindings) == 1:
            return self._held(bindings[0])
        variable = self._indexed(bindings)
        earlier, declaration = variable.all.last(position), variable.typed.last(position)
        if not self.syntax.assignment_narrows:
            latest = variable.declaring.last(position)
            if declaration is not None and declaration is latest:
                return self._held(declaration)
        found: list[Binding | None]
        if not earlier or (self.syntax.hoists and scope.routine is not self.scope.routine):
            found = list(bindings[-MAX_RESULTS:])  # A closure may run after any of them.
        else:
            found = variable.reaching(position, self.syntax)
        # A declaration without a value only waits for the assignments.
        valued = [
            b for b in found if b is None or b.value is not None or b.start <= scope.body_start
        ]
        held = ex.either([self._held(binding) if binding else None for binding in valued or found])
        if declaration is None or found == [declaration] or not self.syntax.assignment_narrows:
            return held
        if held and held[0] == ex.EITHER and None in held:
            return self._held(declaration)
        return ex.otherwise(held, self._held(declaration))

    def _held(self, binding: Binding) -> Expr:
        if binding.cost == -1 and self._followed < MAX_CHAIN:
            if binding.value is None and binding.type is None:
                binding.cost = 0
                return None
            scope, size, links = self.scope, self._size, self._links
            self.scope, self._size, self._links, binding.cost = binding.scope, 0, 0, -2
            self._followed += 1
            known = self.type(binding.type) if binding.type is not None else None
            binding.known = known or self.value(binding.value)
            self._followed -= 1
            if self._links < MAX_LINKS:
                binding.links = self._links + 1
            else:
                binding.known = None
            binding.cost = min(self._size, self.max_size) if binding.known else 0
            self.scope, self._size, self._links = scope, size, links
        if binding.cost < 0 or self._size + binding.cost > 2 * self.max_size:
            self._cuts += 1
            return None
        self._size += binding.cost
        if binding.links > self._links:
            self._links = binding.links
        return binding.known

    def _narrower(self, text: str, position: int, bindings: list[Binding]) -> Expr:
        for end, narrowing in reversed(self.narrowings[text]):
            if narrowing.start <= position < end:
                assigned = bindings and self._indexed(bindings).is_assigned(
                    narrowing.start, position
                )
                return None if assigned else self._held(narrowing)
        return None

    def _passed_string(self, name: str, type: Node) -> Expr:
        """Keep a string parameter's name, so that a URL can be followed to the callers."""
        known = self.type(type)
        return known and ex.joined([ex.local(name)], known)

    def _list_of(self, type: Lazy) -> Expr:
        return ex.library("list", self.type(type))

    def _expected(self, function: Draft, position: int) -> Expr:
        if function.node is None or function.scope.parent is None:
            return None
        # The call holds the function itself, which must not be converted for its own parameters.
        busy, function.busy, self.scope = function.busy, True, function.scope.parent
        expected = self.syntax.expected(self, function.node)
        function.busy = busy
        return ex.parameter(expected, position)
