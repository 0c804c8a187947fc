"""Reads a file's next version without reading again the functions that did not change.

Each standalone one is replaced by a stub on the same lines. The rest is read as usual, and
the function's earlier rows take the place of the stub's. The facts equal those of the whole text,
but for the order of their rows. A file with a syntax error is read the plain way, and so is one
that follows a convention, since those look across functions.

Most of what `history` reads is versions of large files that barely differ.
"""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import Protocol, cast

from graphify.extract import conventions
from graphify.extract.conventions import queries
from graphify.extract.conversion import FileBuilder
from graphify.extract.output import facts_of
from graphify.extract.standalone import Function, Functions, Outline, Span
from graphify.languages.conventions import Conventions
from graphify.model.facts import Facts

#: How often to try again without the stubs that turned out not to fit.
_ATTEMPTS = 3


class Grammar(Protocol):
    """What is needed here of a language's grammar."""

    folder: str
    conventions: Conventions | None

    def fill(self, source: bytes) -> tuple[FileBuilder, int]: ...


class Earlier:
    """The standalone functions of the last file that was read."""

    def __init__(self) -> None:
        self._functions: dict[bytes, list[Function]] = {}
        #: How many functions were not read again.
        self.reused = 0

    def read(self, grammar: Grammar, source: bytes, problem: str) -> Facts | None:
        """Return the facts of prepared source, or None if it has to be read the plain way."""
        if grammar.conventions and conventions.any_hinted(grammar.conventions, source):
            return None
        outline = cast("Outline", import_module(f"graphify.languages.{grammar.folder}.outline"))
        heads = [*outline.heads(source)]
        unchanged = dict(self._find(outline, source, heads))
        for _ in range(_ATTEMPTS):
            skeleton, starts = _stubbed(outline, source, unchanged)
            b, error = grammar.fill(skeleton)
            if error or any(use[4] == queries.CONTEXT for use in b.uses):
                b.release()
                break
            functions = Functions(b, outline)
            stubs = {span: unchanged[start] for span, start in starts.items()}
            if misfits := [span for span in stubs if not functions.fits(span, stubs[span])]:
                b.release()
                for span in misfits:
                    del unchanged[starts[span]]
                continue
            converted, standalone = functions.finish(stubs)
            self.reused += len(stubs)
            self._keep(source, heads, standalone)
            return facts_of(b, converted, problem)
        return None

    def _find(
        self, outline: Outline, source: bytes, heads: list[tuple[int, bytes]]
    ) -> Iterator[tuple[int, Function]]:
        """Yield the places whose text is that of a known function. It may yet be in a string."""
        end = 0
        for start, head in heads:
            for function in self._functions.get(head, ()) if start >= end else ():
                stop = start + len(function.text)
                if source.startswith(function.text, start) and outline.ends(source, start, stop):
                    yield start, function
                    end = stop
                    break

    def _keep(
        self, source: bytes, heads: list[tuple[int, bytes]], standalone: list[Function]
    ) -> None:
        by_line = {function.line: function for function in standalone}
        self._functions = {}
        line, last = 1, 0
        for start, head in heads:
            line, last = line + source.count(b"\n", last, start), start
            if line in by_line:
                self._functions.setdefault(head, []).append(by_line[line])


def _stubbed(
    outline: Outline, source: bytes, functions: dict[int, Function]
) -> tuple[bytes, dict[Span, int]]:
    """Return the source with stubs, and for each stub where its function starts."""
    parts: list[bytes] = []
    starts = {}
    read = written = 0
    for start, function in functions.items():
        stub = outline.stub(function.text, function.name)
        parts += source[read:start], stub
        written += start - read
        starts[written, written + len(stub)] = start
        read, written = start + len(function.text), written + len(stub)
    return b"".join([*parts, source[read:]]), starts
