"""The first phase: scopes and the names declared in them. See `languages.syntax.Builder`."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from graphify.extract.scopes import Binding, Draft, DraftParameter, Scope
from graphify.languages.syntax import Entity, Lazy, Syntax
from graphify.model import expressions as ex
from graphify.model import ids, kinds
from graphify.model.facts import Definition

if TYPE_CHECKING:
    from tree_sitter import Node

#: (scope, relation, target, line, context, source)
Use = tuple[Scope, str, Lazy, int, str, Lazy]

_NAMESPACES = ("namespace", "module")


class _Decoded:
    """Source that is not ASCII, sliced by byte offsets as if it were."""

    def __init__(self, source: bytes) -> None:
        self._source = source

    def __getitem__(self, span: slice) -> str:
        return self._source[span].decode("utf-8", "replace")


class Declarations:
    # With this many attributes, an instance's dictionary is measurably slower.
    __slots__ = (
        *("_assignments", "_ordinals", "_qualified", "_taken", "annotations", "blocks"),
        *("_static", "borders"),
        *("characters", "drafts", "entities", "implied", "inner_names", "line_starts", "memory"),
        *("mentions", "narrowed_members", "narrowings", "notes", "regions", "scope", "skipped"),
        *("source", "stores", "syntax", "top", "uses", "extents"),
    )

    def __init__(self, syntax: Syntax, source: bytes) -> None:
        self.syntax = syntax
        self.source = source
        #: The text between two byte offsets.
        self.characters = source.decode() if source.isascii() else _Decoded(source)
        self.memory: dict[str, Any] = {}
        self.scope = self.top = Scope("file", None, len(source) + 1, None)
        self.drafts: list[Draft] = []
        #: Nodes that no syntax declares, such as routes, by their qualified names.
        self.implied: dict[str, Definition] = {}
        self.uses: list[Use] = []
        #: The place in `uses` of each call that spans lines -> how many more it takes.
        self.extents: dict[int, int] = {}
        self.notes: list[tuple[str, Any]] = []
        #: (context, nodes) of the names and members that are read.
        self.mentions: list[tuple[str, list[Node]]] = []
        self.line_starts = [0, *accumulate([len(line) + 1 for line in source.split(b"\n")])]
        #: The byte offsets at which the innermost scope changes, and the scope from each on.
        self.borders = [0]
        self.regions = [self.top]
        #: Every name that some scope other than the file's binds.
        self.inner_names: set[str] = set()
        #: Ids of syntax nodes whose captures are ignored, and of those that are definitions.
        self.skipped: set[int] = set()
        self.entities: dict[int, Draft] = {}
        self.blocks: dict[int, Scope] = {}
        #: (start, end, context) of each written type, which gives the references in it a context.
        self.annotations: list[tuple[int, int, str]] = []
        self.narrowings: dict[str, list[tuple[int, Binding]]] = {}
        self.narrowed_members: tuple[str, ...] = ()
        #: (scope, target, type, value) of assignments to something other than a name.
        self.stores: list[tuple[Scope, Node, Lazy, Lazy]] = []
        self._assignments: list[tuple[str, Binding]] = []
        #: For each key, the number of each block that declares it.
        self._ordinals: dict[str, dict[object, int]] = {}
        self._qualified: dict[str, str] = {}
        self._taken: dict[str, int] = {}
        #: Whether the first function under each key is static.
        self._static: dict[str, bool] = {}

    @property
    def level(self) -> str:
        return self.scope.level

    @property
    def container(self) -> Draft | None:
        return self.scope.container

    @property
    def routine(self) -> Draft | None:
        return self.scope.routine

    def enclosing(self) -> Iterable[Draft]:
        scope: Scope | None = self.scope
        while scope:
            if scope.draft:
                yield scope.draft
            scope = scope.parent

    def text(self, node: Node) -> str:
        start, end = node.byte_range
        return self.characters[start:end]

    def line(self, node: Node) -> int:
        return bisect_right(self.line_starts, node.start_byte)

    def leave(self, position: int) -> None:
        """Leave the scopes that end before a position."""
        while position >= self.scope.end and self.scope.parent:
            self._switch(self.scope.parent, self.scope.end)

    def close(self) -> None:
        self._switch(self.scope.parent or self.top, self.scope.end)

    def release(self) -> None:
        """Break the cycles among scopes, drafts and bindings, to spare the collector a search."""
        for scope in self.regions:
            scope.names.clear()
            scope.draft = scope.container = scope.routine = None
        for name in Declarations.__slots__:
            delattr(self, name)

    def define(
        self,
        node: Node,
        kind: str,
        name: str,
        *,
        body: Node | None = None,
        inner: Node | None = None,
        type: Lazy = None,
        value: Lazy = None,
        owner: str = "",
        key: str = "",
        in_graph: bool = True,
        line: int = 0,
        end: int = 0,
        static: bool = False,
    ) -> Draft:
        outer = self.scope
        if kind == "function" and (owner or self._in_type()):
            kind = "method"
        if kind == "method" and name in self.syntax.constructors:
            kind = "constructor"
        draft = self._declare(name or "#", kind, owner)
        if key:
            draft.key, draft.owner = key, key.rpartition(".")[0]
        if static and kind in kinds.ROUTINES:
            draft.flags.append("static")
        if kind in kinds.ROUTINES and self._static.setdefault(draft.key, static) != static:
            draft.key = f"{draft.owner}.{ids.twin(name)}"
        if name and in_graph:
            self._place(draft, node, line, owner)
            draft.body = body
        if name and not owner and not key and kind != "extension":
            start = node.end_byte if outer.level == "container" else 0
            self._remember(name, Binding(outer, start, node, None, ex.declared(draft.key), True))
        for written in (node, inner):
            if written is not None:
                self.entities[written.id] = draft
        level = "container" if kind in kinds.CONTAINERS else "function"
        scope = self._enter(level, node, end, draft, body, type, value)
        scope.prefix = draft.key
        scope.source = draft.qualified or outer.source
        if level == "container" and (self.syntax.members_in_scope or kind in _NAMESPACES):
            scope.search = draft.key + (ids.STATIC_SCOPE if static else "")
        elif owner and self.syntax.members_in_scope:
            scope.search = draft.owner
        elif static and kind != "constructor" and self.syntax.members_in_scope:
            scope.search = draft.owner + ids.STATIC_SCOPE
        return draft

    def anonymous(self, node: Node, body: Node | None, type: Lazy, value: Lazy) -> None:
        """Enter a function without a name."""
        draft = self.entities[node.id] = Draft("", "", "lambda", "", self.scope)
        draft.node = node
        self._enter("lambda", node, 0, draft, body, type, value)

    def block(self, node: Node, end: int = 0) -> None:
        scope = self.blocks[node.id] = Scope("block", self.scope, end or node.end_byte, None)
        self._switch(scope, node.start_byte)

    def bind(
        self,
        name: str,
        node: Node,
        *,
        type: Lazy = None,
        value: Lazy = None,
        kind: str = "",
        start: int = 0,
        hoisted: bool = False,
    ) -> Draft | None:
        scope, draft = self.scope, None
        if name in scope.shared:
            self.assign(name, node, value)
            return None
        if type is not None:
            self._annotate(type, "type")
        if kind in kinds.TYPES or scope.level in ("file", "container"):
            plain = "field" if self._in_type() else "variable"
            draft = self._declare(name, kind if kind not in ("", "hidden") else plain)
            draft.type = type
            if value is not None:
                draft.values.append((scope, value))
            if draft.kind == "field":
                draft.node = node
            elif kind != "hidden" and scope.level != "function":
                self._place(draft, node)
            if kind in kinds.TYPES:
                self._remember(name, Binding(scope, 0, node, None, ex.declared(draft.key), True))
                return draft
        while hoisted and self.scope.level == "block" and self.scope.parent:
            self.scope = self.scope.parent
        self._remember(name, Binding(scope, start or node.end_byte, node, type, value, False))
        self.scope = scope
        return draft

    def assign(self, name: str, node: Node, value: Lazy) -> None:
        binding = Binding(self.scope, node.end_byte, node, None, value, False)
        binding.declares = False
        self._assignments.append((name, binding))

    def share(self, name: str) -> None:
        if self.scope is not self.top:
            self.scope.shared += (name,)

    def alias(self, name: str, target: Lazy, *, owner: str | None = None) -> None:
        scope = self.scope
        if owner is not None:
            draft = Draft(f"{owner}.{name}" if owner else name, name, "import", owner, scope)
            self.drafts.append(draft)
        else:
            self._remember(name, Binding(scope, 0, None, None, target, True))
            if scope.level not in ("file", "container"):
                return
            draft = self._declare(name, "import")
        draft.values.append((scope, target))

    def field(
        self,
        name: str,
        node: Node | None = None,
        *,
        type: Lazy = None,
        value: Lazy = None,
        owner: str = "",
    ) -> Draft | None:
        scope = self.scope
        owner = owner or (scope.container.key if scope.container else "")
        if not owner:
            return None
        draft = Draft(f"{owner}.{name}", name, "field", owner, scope)
        draft.type, draft.node = type, node
        if value is not None:
            draft.values.append((scope, value))
        self.drafts.append(draft)
        return draft

    def decorate(self, entity: Entity | None, decorator: Lazy) -> None:
        if entity is not None:
            entity.decorators.append(decorator)

    def store(self, target: Node, *, type: Lazy = None, value: Lazy = None) -> None:
        self._annotate(type, "type")
        if self.syntax.assignment_declares_fields:
            self.stores.append((self.scope, target, type, value))

    def add_parameter(self, name: str, type: Lazy, arity: str, passed: str = "") -> int:
        """Add to the innermost function's signature, and return the parameter's position."""
        if type is not None:
            self._annotate(type, "parameter_type")
        routine = self.scope.routine
        if routine is None:
            return 0
        routine.parameters.append(DraftParameter(name, type, arity, passed))
        return len(routine.parameters) - 1

    def type_parameter(self, name: str, bound: Lazy = None) -> None:
        scope = self.scope
        # The marks keep it apart from a member of the same name.
        draft = Draft(f"{scope.prefix}.<{name}>", name, "typevar", "", scope)
        draft.type = bound
        self.drafts.append(draft)
        self._remember(name, Binding(scope, -1, None, None, ex.declared(draft.key), True))
        if scope.draft:
            scope.draft.type_parameters.append(ex.declared(draft.key))

    def returns(self, value: Lazy) -> None:
        routine = self.scope.routine
        if routine is not None:
            routine.values.append((self.scope, value))

    def narrow(self, text: str, type: Lazy, start: int, end: int) -> None:
        binding = Binding(self.scope, start, None, type, None, False)
        if text not in self.narrowings and not text.isidentifier():
            self.narrowed_members += (text,)
        self.narrowings.setdefault(text, []).append((end, binding))

    def use(
        self,
        relation: str,
        target: Lazy,
        node: Node,
        context: str = "",
        *,
        source: Lazy = None,
        whole: Node | None = None,
    ) -> None:
        line = self.line(node)
        if whole is not None and whole.end_byte > self.line_starts[line]:
            self.extents[len(self.uses)] = bisect_right(self.line_starts, whole.end_byte) - line
        self.uses.append((self.scope, relation, target, line, context, source))

    def call(self, node: Node, callee: Node, target: Lazy, context: str = "call") -> None:
        skipped = self.skipped
        if node.id not in skipped:
            skipped.add(node.id)
            skipped.add(callee.id)
            # A chain of calls spans lines, and each call belongs to the line of its own name.
            line = bisect_right(self.line_starts, callee.end_byte)
            if node.end_byte > self.line_starts[line]:
                self.extents[len(self.uses)] = bisect_right(self.line_starts, node.end_byte) - line
            self.uses.append((self.scope, "calls", target, line, context, None))

    def skip(self, node: Node) -> None:
        self.skipped.add(node.id)

    def note(self, name: str, value: Any) -> None:
        self.notes.append((name, value))

    def settle_assignments(self) -> None:
        """Hand each assignment to the scope that declares its name, now that all are known."""
        changed: dict[int, list[Binding]] = {}
        for name, binding in self._assignments:
            scope: Scope | None = binding.scope
            while scope and name not in scope.names:
                scope = scope.parent
            if scope is None and not self.syntax.assignment_declares:
                continue
            if scope is None or scope.level in ("file", "container"):
                self.scope = scope or binding.scope
                if self.scope.level in ("file", "container") and binding.node is not None:
                    draft = self._declare(name, "field" if self._in_type() else "variable")
                    draft.values.append((binding.scope, binding.value))
            bindings = (scope or binding.scope).names.setdefault(name, [])
            bindings.append(binding)
            self.inner_names.add(name)
            changed[id(bindings)] = bindings
        for bindings in changed.values():
            bindings.sort(key=lambda binding: binding.start)

    def _switch(self, scope: Scope, position: int) -> None:
        self.scope = scope
        last = self.borders[-1]
        self.borders.append(position if position > last else last)
        self.regions.append(scope)

    def _in_type(self) -> bool:
        draft = self.scope.draft
        return self.scope.level == "container" and bool(draft and draft.kind not in _NAMESPACES)

    def _remember(self, name: str, binding: Binding) -> None:
        scope = self.scope
        in_type = scope.level == "container" and binding.start >= 0 and self._in_type()
        if in_type and not self.syntax.members_in_body:
            return
        if name in scope.names:
            scope.names[name].append(binding)
        else:
            scope.names[name] = [binding]
            if scope is not self.top:
                self.inner_names.add(name)

    def _annotate(self, type: Lazy, context: str) -> None:
        if type is not None and not isinstance(type, tuple) and not callable(type):
            self.annotations.append((*type.byte_range, context))

    def _enter(
        self,
        level: str,
        node: Node,
        end: int,
        draft: Draft,
        body: Node | None,
        type: Lazy,
        value: Lazy,
    ) -> Scope:
        scope = draft.scope = Scope(level, self.scope, end or node.end_byte, draft)
        self._switch(scope, node.start_byte)
        scope.body_start = body.start_byte if body is not None else 0
        draft.type = type
        if value is not None:
            draft.values.append((scope, value))
        self._annotate(type, "return_type" if draft.kind in kinds.ROUTINES else "type")
        return scope

    def _declare(self, name: str, kind: str, owner: str = "") -> Draft:
        scope = self.scope
        prefix = ".".join(filter(None, (scope.prefix, owner))) if owner else scope.prefix
        key = f"{prefix}.{name}" if prefix else name
        if name == "#" or (scope.level in ("block", "lambda") and not owner):
            # Nothing outside can name it, and namesakes in other blocks are different things.
            ordinals = self._ordinals.setdefault(key, {})
            ordinal = ordinals.setdefault(object() if name == "#" else scope, len(ordinals) + 1)
            key = f"{prefix}.#{ordinal}.{name}"
        draft = Draft(key, name, kind, prefix, scope)
        self.drafts.append(draft)
        return draft

    def _place(self, draft: Draft, node: Node, line: int = 0, owner: str = "") -> None:
        """Give a draft its node: that of its key, or a new one."""
        source = self.scope.source
        draft.parent = f"{source}.{owner}" if source and owner else source or owner
        draft.node = node
        draft.line = line or self.line(node)
        if draft.key not in self._qualified:
            plain = f"{draft.parent}.{draft.name}" if draft.parent else draft.name
            count = self._taken[plain] = self._taken.get(plain, 0) + 1
            self._qualified[draft.key] = ids.namesake(plain, count) if count > 1 else plain
        draft.qualified = self._qualified[draft.key]
