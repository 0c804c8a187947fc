"""Which functions no test can reach.

A missing edge proves little: frameworks, other processes and reflection call code that nothing
names. So a function counts only if every way up from it ends in code that has no such entrance.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import chain

from graphify.features.diff.breaks.program import Program, Version
from graphify.features.diff.sides import Side
from graphify.features.diff.walk import Walk
from graphify.languages.registry import LANGUAGES, language_of
from graphify.model import ids, kinds
from graphify.model.facts import Declaration
from graphify.model.graph import IMPORTING, OWNERSHIP, SUBTYPING, Node
from graphify.query.dispatch import counterparts, relatives
from graphify.query.matching import owner_id
from graphify.query.mentions import may_hold_code
from graphify.query.testing import Tests, decorator_name

#: The runtime calls these.
_ENTRY_NAMES = frozenset({"main", "Main", "init"})
#: Methods that operators, serializers and the standard library call on any object.
_IMPLICIT = re.compile(
    r"__|.*\W|operator|(get|set|is|to|as|To)[A-Z_]"
    r"|(?i:equals|(get)?hash(code)?|clone|close|dispose|call|invoke|each|inspect|then|next)$"
)
#: Decorators that hand their function or class to nobody.
_INERT = frozenset(
    {"staticmethod", "classmethod", "property", "cached_property", "cache", "lru_cache"}
    | {"contextmanager", "asynccontextmanager", "dataclass", "final", "overload"}
    | {"Deprecated", "SuppressWarnings", "Suppress", "JvmStatic", "inline", "must_use", "allow"}
)
#: Calls that find a function by a computed name.
_REFLECTION = frozenset(
    {"getattr", "globals", "getmembers", "eval", "send", "public_send", "call_user_func"}
    | {"call_user_func_array", "getMethod", "getDeclaredMethod", "GetMethod", "MethodByName"}
    | {"method_exists", "is_callable"}
)
#: The same in syntax: `$this->$name()` and `this[name]()`.
_COMPUTED_CALL = re.compile(r"(->|::)(\$\w+|\{[^}\n]+\})\(|\w\[[^]\n]+\]!?(\?\.)?\(")
#: Tests that have one of these reach routes without spelling their paths.
_NAVIGATION = (
    "reverse(", "url_for(", "url_path_for(", "route(", "url_map", ".routes",
    "cy.visit", "playwright", "selenium", "Selenium", "click_",
)  # fmt: skip


def untested(
    functions: list[Node], head: Side, version: Version, walk: Walk, tests: Tests
) -> list[Node]:
    """Return those of the functions, to which no edge leads from a test, that none can reach."""
    program = Program(version)
    ways = _Ways(head, program, walk, tests)
    above = {node: found for node in functions if (found := ways.everything_above(node))}
    nodes = {node for found in above.values() for node in found}
    text = _Text(head, program, tests, version.search, nodes)
    is_named = cache(lambda node: text.names(node, is_handler=bool(ways.routes(node))))
    return [node for node, found in above.items() if not any(map(is_named, found))]


class _Ways:
    """The ways into a symbol that the graph shows or hints at."""

    def __init__(self, side: Side, program: Program, walk: Walk, tests: Tests) -> None:
        # Every unresolved call of a name counts as a way in, so following values would add none.
        self._side, self._graph, self._program = side, program.graph, program
        self._walk, self._tests = walk, tests
        self._callers = cache(self._possible_callers)
        self._reflects = cache(self._is_reflected_on)
        #: Ids that a test may reach.
        self._open: set[str] = set()

    def everything_above(self, subject: Node) -> list[Node]:
        """Return a symbol and all that may run it; nothing if a test may run any of them."""
        callee, queue = {subject.id: ""}, deque([subject.id])
        while queue:
            id = queue.popleft()
            if id in self._open or id in self._tests or self._has_entrance(self._side.node(id)):
                while id:
                    self._open.add(id)
                    id = callee[id]
                return []
            fresh = sorted(self._callers(self._side.node(id)) - callee.keys())
            callee.update(dict.fromkeys(fresh, id))
            queue += fresh
        return [*map(self._side.node, callee)]

    def routes(self, node: Node) -> set[str]:
        return {e.source for _, e in self._graph.incoming([node.id]) if e.relation == "handles"}

    def _possible_callers(self, node: Node) -> set[str]:
        found = self._walk.callers(node)
        if routes := self.routes(node):
            # The file that declares a route names its handler, and does not call it.
            found -= {ids.split_id(route)[0] for route in routes}
        found |= {use.source for _, use in self._graph.unresolved(node.name)}
        found |= {c.node.id for c in counterparts(self._graph, node) if c.role == "base"}
        if node.kind in kinds.MEMBERS and self._is_called_implicitly(node):
            found.add(owner_id(node))
        return found

    def _is_called_implicitly(self, member: Node) -> bool:
        is_operator = any("operator" in d.flags for d in self._declarations(member.id))
        # A record's components are methods that its header declares.
        is_component = member.name in re.findall(
            r"\w+", self._side.node(owner_id(member)).signature
        )
        return (
            member.kind != "method"
            or is_operator
            or is_component
            or bool(_IMPLICIT.match(member.name))
        )

    def _has_entrance(self, node: Node) -> bool:
        """Whether something that the graph does not show may run a symbol."""
        if node.kind == "route" or self.routes(node):
            return False
        # Top-level code runs when its file is imported or started.
        if node.kind not in kinds.ROUTINES | kinds.CLASSES or node.name in _ENTRY_NAMES:
            return True
        path, owner = ids.split_id(node.id)[0], self._side.node(owner_id(node))
        if self._is_decorated(node.id) or self._reflects(path):
            return True
        if node.kind in kinds.CLASSES:
            return self._is_handed_over(node)
        if owner.kind == "file":
            # What a file does not declare is part of a value, such as an object passed to a call.
            return (
                node.kind != "function"
                or not self._is_top_level(node)
                or self._is_loaded_by_path(path)
            )
        is_private = any(d.visibility == "private" for d in self._declarations(node.id))
        return owner.kind not in kinds.ROUTINES and not is_private and self._is_handed_over(owner)

    def _is_handed_over(self, type: Node) -> bool:
        """Whether outside code may hold a type, and call its methods by convention."""
        language = language_of(ids.split_id(type.id)[0])
        if type.kind not in kinds.CONTAINERS or not language or language.implicit_interfaces:
            return True
        lineage = {type.id} | relatives(self._graph, {type.id}, upwards=True)
        for id in lineage:
            unresolved = self._side.file(ids.split_id(id)[0]).unresolved
            has_base = any(use.source == id and use.relation in SUBTYPING for use in unresolved)
            if has_base or ids.is_external(id) or self._is_decorated(id):
                return True
        edges = [e for _, e in self._graph.incoming([type.id]) if e.relation not in OWNERSHIP]
        is_value = any(e.relation == "references" and "type" not in e.context for e in edges)
        members = [e.target for _, e in self._graph.outgoing([type.id]) if e.relation in OWNERSHIP]
        used = (e.relation not in OWNERSHIP for _, e in self._graph.incoming(members))
        return is_value or not (edges or any(used))

    def _is_top_level(self, node: Node) -> bool:
        return node.name in self._program.interface(ids.split_id(node.id)[0])

    def _is_decorated(self, id: str) -> bool:
        names = (decorator_name(each) for d in self._declarations(id) for each in d.decorators)
        return not _INERT.issuperset(names)

    def _declarations(self, id: str) -> list[Declaration]:
        path, qualified = ids.split_id(id)
        rows = self._program.interface(path).values()
        return [d for row in rows for d in row if d.node == qualified]

    def _is_reflected_on(self, path: str) -> bool:
        """Whether a file, or one that imports it, looks up names at run time."""
        files = (self._side.file(each) for each in chain([path], self._importers(path)))
        uses = (use.name for file in files for use in file.unresolved)
        return bool(_COMPUTED_CALL.search(self._program.text(path))) or any(
            name in _REFLECTION for name in uses
        )

    def _is_loaded_by_path(self, path: str) -> bool:
        """JavaScript's frameworks find pages, handlers and plugins by their files' names."""
        language = language_of(path)
        is_script = language is not None and (language.folder == "javascript" or language.host)
        return bool(is_script) and not self._importers(path)

    def _importers(self, path: str) -> list[str]:
        edges = self._graph.incoming(node.id for node in self._side.file(path).nodes)
        return sorted({user for user, edge in edges if edge.relation in IMPORTING})


class _Text:
    """The ways into a symbol that only the text shows: settings, templates, URLs and scripts."""

    def __init__(
        self,
        side: Side,
        program: Program,
        tests: Tests,
        search: Callable[[Collection[str]], Iterable[str]],
        nodes: set[Node],
    ) -> None:
        self._side, self._program, self._tests = side, program, tests
        words = {word for node in nodes for word in _words(node)}
        self._paths = [*filter(self._may_run_code, search(words))] if words else []

    def names(self, node: Node, is_handler: bool) -> bool:
        """Whether a symbol is spelled where the graph has no use of it."""
        own, text = ids.split_id(node.id)[0], self._program.text
        in_tests = (text(path) for path in self._paths if self._tests.held_by(path))
        if node.kind == "route":
            others = (text(path) for path in self._paths if path != own)
            segment = _segment(node)
            return (
                not segment
                or any(word in each for each in in_tests for word in _words(node))
                or any(f"/{segment}" in each for each in others)
            )
        if is_handler:
            return any(node.name in each for each in in_tests)
        word = re.compile(rf"(?<!\w){re.escape(node.name)}(?!\w)")
        known = {(p, n) for p, edge in self._side.graph.incoming([node.id]) for n in edge.lines}
        known |= {(own, line) for line in range(node.line, node.end_line + 1)}
        return any(
            word.search(row) and (path, number) not in known
            for path in self._paths
            if node.name in text(path)
            for number, row in enumerate(text(path).split("\n"), 1)
        )

    def _may_run_code(self, path: str) -> bool:
        file = self._side.graph.file(path)
        language = LANGUAGES.get(file.language) if file else None
        is_document = language is not None and language.is_prose and not language.host
        return file is not None and may_hold_code(path) and not is_document


def _words(node: Node) -> list[str]:
    if node.kind != "route":
        return [node.name]
    word = _segment(node)
    return [word, word.capitalize(), word.upper(), *_NAVIGATION] if word else []


def _segment(route: Node) -> str:
    """Return the last fixed word of a route's path, in the singular, as helpers spell it."""
    fixed = re.findall(r"[/ ^]([A-Za-z][\w-]*)(?=[/$]|$)", route.name)
    return str(fixed[-1]).removesuffix("s") if fixed else ""
