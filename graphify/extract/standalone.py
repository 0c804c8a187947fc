"""Which functions of a file can be read apart from it, and what came of each.

A function is *standalone* if all of this holds:

- It stands directly in the file or in a class, holds no class, and shares its key with nothing.
- It binds no name outside itself, and declares no field by assigning to it.
- No test outside it narrows a type within it.

The file's own names are the linker's to find, so all that such a function sees is its `Setting`.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from graphify.extract.conversion import FileBuilder
from graphify.extract.output import Converted, convert
from graphify.extract.scopes import Draft, Scope
from graphify.model import kinds

#: From the start of a function's first line to its end.
Span = tuple[int, int]

_WORD = re.compile(r"\w+")


class Outline(Protocol):
    """A language's `outline` module, which knows its functions as text."""

    def heads(self, source: bytes) -> Iterator[tuple[int, bytes]]:
        """Yield each line that may start a function, with a text that few others share."""

    def is_closed(self, text: bytes) -> bool:
        """Whether a function binds no name outside itself."""

    def ends(self, source: bytes, start: int, end: int) -> bool:
        """Whether the function that starts at one offset plainly goes no further than the other."""

    def stub(self, text: bytes, name: str) -> bytes:
        """Return the least function of this name that takes up the same lines."""


class Setting(NamedTuple):
    key: str
    qualified: str
    #: The classes and type parameters that the classes around it declare.
    types: tuple[tuple[str, str], ...]
    #: The names in its header that its class has bound before it.
    members: frozenset[str]
    max_size: int


class Function(NamedTuple):
    """A standalone function: its lines as text, and what came of them when they began at `line`."""

    text: bytes
    name: str
    #: The words before its body.
    words: frozenset[str]
    setting: Setting
    line: int
    rows: Converted

    def moved(self, line: int) -> Function:
        if not (by := line - self.line):
            return self
        declarations, definitions, references = self.rows
        definitions = [d._replace(line=d.line + by, end_line=d.end_line + by) for d in definitions]
        references = [r._replace(lines=tuple([at + by for at in r.lines])) for r in references]
        return self._replace(line=line, rows=Converted(declarations, definitions, references))


class Functions:
    """A builder after its first phase, seen as a series of outermost functions."""

    def __init__(self, b: FileBuilder, outline: Outline) -> None:
        self._b, self._outline = b, outline
        #: For each scope, the outermost one around it that is no class's and not the file's.
        self._outermost: dict[Scope, Scope] = {b.top: b.top}
        for scope in b.regions:
            if scope.parent and scope not in self._outermost:
                outer = self._outermost[scope.parent]
                is_first = outer is b.top and scope.level != "container"
                self._outermost[scope] = scope if is_first else outer
        self._types: dict[Scope, tuple[tuple[str, str], ...]] = {b.top: ()}
        self._standalone = dict(self._find_standalone())

    def fits(self, stub: Span, function: Function) -> bool:
        """Whether a stub was read as one, in the setting that its function had."""
        draft = self._standalone.get(stub)
        return draft is not None and self._setting(draft, function.words) == function.setting

    def finish(self, stubs: dict[Span, Function]) -> tuple[Converted, list[Function]]:
        """Run the second phase. Return the whole file's rows, and its standalone functions."""
        old: dict[Scope, Function] = {}
        new: dict[Scope, Function] = {}
        for span, draft in self._standalone.items():
            line = bisect_right(self._b.line_starts, span[0])
            if span in stubs:
                old[draft.scope] = stubs[span].moved(line)
            elif function := self._without_rows(draft, span, line):
                new[draft.scope] = function
        return self._merged(old, new), [*old.values(), *new.values()]

    def _merged(self, old: dict[Scope, Function], new: dict[Scope, Function]) -> Converted:
        """Put the rows of the `old` in place of their stubs', and hand the `new` their own.

        Those of the `new` that turn out to declare a field are removed from it.
        """
        b, declared = self._b, len(self._b.drafts)
        read = convert(b)
        # A field is defined where it is first assigned, which depends on the other methods.
        for field in b.drafts[declared:]:
            new.pop(self._outermost[field.scope], None)
        whole = Converted([], [], [*read.references])
        scopes = {d.qualified: self._outermost[d.scope] for d in b.drafts if d.qualified}
        for draft, row in zip(b.drafts, read.declarations, strict=True):
            scope = self._outermost[draft.scope]
            whole.declarations.extend(old[scope].rows.declarations if scope in old else [row])
            if scope in new:
                new[scope].rows.declarations.append(row)
        for definition in read.definitions:
            scope = scopes.get(definition.qualified, b.top)
            whole.definitions.extend(old[scope].rows.definitions if scope in old else [definition])
            if scope in new:
                new[scope].rows.definitions.append(definition)
        for reference in read.references:
            if (scope := scopes.get(str(reference.source), b.top)) in new:
                new[scope].rows.references.append(reference)
        for function in old.values():
            whole.references.extend(function.rows.references)
        return whole

    def _find_standalone(self) -> Iterator[tuple[Span, Draft]]:
        """Yield the functions that are standalone as far as their syntax tells."""
        b, outermost = self._b, self._outermost
        keys = Counter([draft.key for draft in b.drafts])
        holders = {outermost[d.scope] for d in b.drafts if d.kind in kinds.CONTAINERS}
        narrowed = [
            (binding.start, end)
            for narrowings in b.narrowings.values()
            for end, binding in narrowings
            if outermost[binding.scope].level != "function"
        ]
        for draft in b.drafts:
            scope = draft.scope
            if scope.draft is not draft or outermost[scope] is not scope or draft.node is None:
                continue
            start, end = draft.node.byte_range
            if (
                draft.kind in kinds.ROUTINES
                and draft.kind != "property"  # It hides a field of its name, and a stub would not.
                and keys[draft.key] == 1
                and scope not in holders
                and not (narrowed and any(low < end and start < high for low, high in narrowed))
            ):
                yield (b.source.rfind(b"\n", 0, start) + 1, end), draft

    def _without_rows(self, draft: Draft, span: Span, line: int) -> Function | None:
        """Return a function whose rows are yet to come, if its text is standalone too."""
        b, text = self._b, self._b.source[span[0] : span[1]]
        if not (self._outline.is_closed(text) and self._outline.ends(b.source, *span)):
            return None
        words = frozenset(_WORD.findall(b.characters[span[0] : draft.scope.body_start]))
        setting = self._setting(draft, words)
        return Function(text, draft.name, words, setting, line, Converted([], [], []))

    def _setting(self, draft: Draft, words: frozenset[str]) -> Setting:
        around, end = draft.scope.parent or self._b.top, draft.scope.end
        names = around.names if around.parent else {}
        members = frozenset([word for word in names.keys() & words if names[word][0].start < end])
        return Setting(
            draft.key, draft.qualified, self._types_in(around), members, self._b.max_size
        )

    def _types_in(self, scope: Scope) -> tuple[tuple[str, str], ...]:
        if scope not in self._types:
            found = [*self._types_in(scope.parent or self._b.top)]
            for name, bindings in scope.names.items():
                for binding in bindings:
                    draft = binding.node and self._b.entities.get(binding.node.id)
                    if binding.start < 0 or (draft and draft.kind in kinds.CONTAINERS):
                        found.append((f"{scope.prefix}.{name}", draft.kind if draft else ""))
            self._types[scope] = tuple(found)
        return self._types[scope]
