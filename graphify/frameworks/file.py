"""One file as rules see it: what it uses of outside packages, and what they add to its graph."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from typing import Any
from zlib import crc32

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.origins import Origin, Step, Tracer
from graphify.frameworks.patterns import Pattern
from graphify.frameworks.rules import CALL, DECORATOR, READ, SUBCLASS, Rule, Rules
from graphify.frameworks.signs import DECORATED, HINTS
from graphify.frameworks.uses import Use
from graphify.languages.rules import Linker, folders_above, within
from graphify.languages.values import AS_CALLEE, AS_TYPE, AS_VALUE, Symbol
from graphify.model import expressions as ex
from graphify.model import ids, kinds
from graphify.model.expressions import Expr
from graphify.model.facts import DERIVED, Definition, Facts, Key, Reference
from graphify.model.graph import STRUCTURAL, UNKNOWN_NAME, Edge, Node, Unresolved

#: Kinds whose code the facts count as their owner's.
_VALUES = ("variable", "field", "type")


class Additions:
    """What the rules add to a file's graph."""

    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        #: A new node -> the node that contains it, unless that is the file.
        self.owners: dict[str, str] = {}
        self.edges: list[Edge] = []
        self.unresolved: list[Unresolved] = []
        self.rows: set[tuple[Key, Any]] = set()
        #: (a node, a line of its code) -> the new node that the line's references belong to.
        self.adopted: dict[tuple[str, int], str] = {}


class File:
    def __init__(self, linker: Linker, rules: Rules, path: str, facts: Facts) -> None:
        self.linker, self.rules, self.path, self.facts = linker, rules, path, facts
        self.tracer = Tracer(linker)
        self.added = Additions()
        #: The calls that add middleware to the routes after them.
        self.middleware: list[tuple[Use, Rule]] = []

    # What the file holds

    def hints_at(self, framework: str) -> bool:
        """Whether this very file has one of a framework's signs."""
        return framework in self.linker.notes(self.path, HINTS)

    def root(self, *markers: str) -> str:
        """Return the nearest folder around the file that has a file with one of these names."""
        for folder in folders_above(self.path):
            if any(self.linker.language(within(folder, name)) is not None for name in markers):
                return folder
        return ""

    def at(self, scope: str, line: int, end_line: int, call: Expr = None) -> Use:
        """Return a place in the file as a use, though no outside package is named there."""
        return Use(self.linker, Origin("", (Step(""),), scope), call, scope, line, end_line)

    def places(self, reference: Reference) -> Iterator[Use]:
        for line in reference.lines:
            scope = self.scope_at(reference.source, line)
            yield self.at(scope, line, line + reference.extent, reference.target)

    def calls(self, *patterns: str) -> list[Use]:
        """Return the calls that match any pattern, in the order of their lines."""
        return self._matching(CALL, patterns)

    def decorators(self, *patterns: str) -> list[Use]:
        return self._matching(DECORATOR, patterns)

    def subclasses(self, *patterns: str) -> list[Use]:
        """Return the classes that have a matching ancestor, each as the `definition` of a use."""
        return self._matching(SUBCLASS, patterns)

    def uses(self, trigger: str, names: Collection[str] | None) -> Iterator[Use]:
        """Yield the uses of a kind. Those whose last name is not among `names` may be left out."""
        if trigger in (CALL, READ):
            for name in self._references[trigger].keys() & (names or self._references[trigger]):
                for reference in self._references[trigger][name]:
                    yield from self._of_reference(reference)
        elif trigger == DECORATOR:
            yield from self._decorators
        else:
            for definition, symbol in self.classes:
                for origin in (
                    self.tracer.of_class(symbol) if symbol.kind in kinds.CONTAINERS else ()
                ):
                    place = (definition.line, definition.end_line, symbol)
                    yield Use(self.linker, origin, None, symbol.id, *place)

    def names_used(self, trigger: str) -> Collection[str]:
        return self._references[trigger].keys()

    @cached_property
    def symbols(self) -> list[tuple[Definition, Symbol]]:
        """The file's definitions, fields included."""
        return self._with_symbols(self.facts.definitions[1:])

    @cached_property
    def classes(self) -> list[tuple[Definition, Symbol]]:
        return self._with_symbols(d for d in self.facts.definitions if d.kind in kinds.CONTAINERS)

    def _with_symbols(self, definitions: Iterable[Definition]) -> list[tuple[Definition, Symbol]]:
        found = []
        for definition in definitions:
            is_type = definition.kind in kinds.CONTAINERS
            want = (
                AS_TYPE
                if is_type
                else AS_CALLEE
                if definition.kind in kinds.FUNCTIONS
                else AS_VALUE
            )
            for value in self.linker.declared(
                self.path, definition.key or definition.qualified, want
            )[:1]:
                if value.symbol.path == self.path:
                    found.append((definition, value.symbol))
        return found

    def around(self, use: Use) -> list[Use]:
        """Return the calls whose arguments or block hold a use, outermost first."""
        return [
            outer
            for outer in self._long_calls
            if outer.line <= use.line
            and use.end_line <= outer.end_line
            and (outer.line, outer.end_line) != (use.line, use.end_line)
            and outer.call not in [step.call for step in use.origin.steps]
            and use.call not in [step.call for step in outer.origin.steps]
        ]

    def decorators_of(self, symbol: Symbol) -> Iterator[Use]:
        """Yield the decorators of a symbol of any file."""
        scope = symbol.id or symbol.path
        for written in (each for d in symbol.declarations for each in d.decorators):
            call = written if written and written[0] == ex.CALL else None
            for origin in self.tracer.of_callee(scope, call[1] if call else written):
                yield Use(self.linker, origin, call, scope, definition=symbol)

    def as_call(self, argument: Argument) -> list[Use]:
        """Return the outside call that made a value, such as `include(...)`, if one did."""
        origins = self.tracer.trace(argument.scope, argument.expression)
        made = (origin for origin in origins if origin.steps[-1].call)
        return [Use(self.linker, o, o.steps[-1].call, o.steps[-1].scope) for o in made]

    def source(self, use: Use) -> str:
        """Return the node that a use's edges start at."""
        return self.added.adopted.get((use.scope, use.line)) or self._node(use.scope)

    # What rules add

    def define(
        self, kind: str, local_name: str, name: str, line: int, end_line: int, text: object = ""
    ) -> str:
        """Add a node, and return its id. Its digest is made of its name and `text`."""
        id, ordinal = ids.node_id(self.path, local_name), 1
        while id in self._kinds or (id in self.added.nodes and self.added.nodes[id].name != name):
            ordinal += 1
            id = ids.node_id(self.path, ids.namesake(local_name, ordinal))
        digest = crc32(f"{name}{text!r}".encode(errors="replace"))
        self.added.nodes.setdefault(id, Node(id, name, kind, line, end_line, "", digest))
        return id

    def link(
        self,
        source: str,
        relation: str,
        target: str,
        line: int,
        context: str = "",
        score: int = STRUCTURAL,
    ) -> None:
        self.added.edges.append(Edge(source, target, relation, score, context, (line,)))

    def miss(
        self, source: str, relation: str, name: str, line: int, reason: str = UNKNOWN_NAME
    ) -> None:
        """Note a use of something that should be in the project, and was not found."""
        self.added.unresolved.append(Unresolved(source, name, relation, reason, (line,)))

    def adopt(self, node: str, use: Use) -> None:
        """Give a new node the code in a call's arguments, such as a handler without a name."""
        # The references in a variable's value are those of the variable's owner.
        is_value = self._kinds.get(use.scope) in _VALUES
        path, qualified = ids.split_id(use.scope)
        owner = ids.node_id(path, qualified.rpartition(".")[0]) if is_value else use.scope
        for line in range(use.line, use.end_line + 1):
            for scope in (use.scope, owner):
                self.added.adopted.setdefault((scope, line), node)

    def publish(self, space: str, key: str, *value: str) -> None:
        """Make a row visible to all files, which are linked again if they have looked for it.

        A row must not depend, however indirectly, on itself.
        """
        self.added.rows.add(((DERIVED + space, key), value))

    def rows(self, space: str, key: str) -> tuple[tuple[str, ...], ...]:
        return self.linker.rows(DERIVED + space, key)

    def _matching(self, trigger: str, texts: tuple[str, ...]) -> list[Use]:
        patterns = [Pattern.of(text) for text in texts]
        names = {name for pattern in patterns for name in pattern.names}
        uses = self.uses(trigger, None if "*" in names else names)
        return in_order(use for use in uses if any(p.matches(use.origin.path()) for p in patterns))

    @cached_property
    def _references(self) -> dict[str, dict[str, list[Reference]]]:
        """The calls and the members that are read, by the name that their paths would end in."""
        calls: dict[str, list[Reference]] = {}
        reads: dict[str, list[Reference]] = {}
        names = cache(self._traced_names)
        for reference in self.facts.references:
            target = reference.target
            if target and target[0] == ex.CALL and (callee := target[1]):
                # A member is called by its own name. A field or any other name may be an alias.
                is_plain = callee[0] == ex.MEMBER and not self._is_own_field(callee)
                for name in (callee[2],) if is_plain else names(callee):
                    calls.setdefault(name, []).append(reference)
            elif target and target[0] == ex.MEMBER and reference.context != "write":
                reads.setdefault(target[2], []).append(reference)
        return {CALL: calls, READ: reads}

    def _traced_names(self, callee: Expr) -> set[str]:
        self.linker.begin_reference()
        return {
            "call" if o.steps[-1].call else o.name for o in self.tracer.of_callee(self.path, callee)
        }

    def _is_own_field(self, member: tuple[Any, ...]) -> bool:
        _, receiver, name = member
        is_own = receiver is not None and receiver[0] == ex.SELF
        return is_own and f"{receiver[1]}.{name}" in self._fields

    def _of_reference(self, reference: Reference) -> Iterator[Use]:
        target = reference.target
        call = target if target and target[0] == ex.CALL else None
        for line in reference.lines:
            self.linker.begin_reference()
            scope = self.scope_at(reference.source, line)
            for origin in self.tracer.of_callee(scope, call[1] if call else target):
                used = _as_callee(origin) if call else origin
                yield Use(self.linker, used, call, scope, line, line + reference.extent)

    @cached_property
    def _decorators(self) -> list[Use]:
        keys = {*self.linker.notes(self.path, DECORATED)}
        decorated = (d for d in self.facts.definitions if (d.key or d.qualified) in keys)
        found = []
        for definition, symbol in self._with_symbols(decorated) if keys else ():
            self.linker.begin_reference()
            for use in self.decorators_of(symbol):
                lines = self._lines.get(use.call, ()) if use.call else ()
                line = max((n for n in lines if n <= definition.line), default=definition.line)
                found.append(use._replace(line=line, end_line=line))
        return found

    @cached_property
    def _lines(self) -> dict[Expr, list[int]]:
        lines: dict[Expr, list[int]] = {}
        for reference in self.facts.references:
            lines.setdefault(reference.target, []).extend(reference.lines)
        return lines

    @cached_property
    def _fields(self) -> set[str]:
        return {each.qualified for each in self.facts.definitions if each.kind == "field"}

    @cached_property
    def _long_calls(self) -> list[Use]:
        long = (reference for reference in self.facts.references if reference.extent)
        return in_order(use for reference in long for use in self._of_reference(reference))

    @cached_property
    def _kinds(self) -> dict[str, str]:
        return {ids.node_id(self.path, d.qualified): d.kind for d in self.facts.definitions}

    @cached_property
    def _variables(self) -> dict[tuple[str, int], str]:
        """(an owner, a line) -> the variable or field that is initialised there."""
        return {
            (each.owner, line): each.qualified
            for each in self.facts.definitions
            if each.kind in _VALUES
            for line in range(each.line, each.end_line + 1)
        }

    def scope_at(self, source: str | Expr, line: int) -> str:
        """Return the node or field whose code holds a reference."""
        if not isinstance(source, str):
            nodes = (
                node_of(value.symbol) for value in self.linker.evaluate(self.path, source, AS_TYPE)
            )
            return next((id for id in nodes if id in self._kinds), self.path)
        return ids.node_id(self.path, self._variables.get((source, line), source))

    def _node(self, scope: str) -> str:
        """A field has no edges of its own."""
        return scope.rpartition(".")[0] if self._kinds.get(scope) == "field" else scope


def in_order(uses: Iterator[Use]) -> list[Use]:
    return sorted(
        uses, key=lambda use: (use.line, -use.end_line, use.origin.path(), repr(use.call))
    )


def _as_callee(origin: Origin) -> Origin:
    return origin.then("call") if origin.steps[-1].call else origin
