"""A language's parser, queries and syntax, loaded once for each process."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any, cast

import tree_sitter

from graphify.extract import conventions
from graphify.extract.captures import Vocabulary
from graphify.extract.conversion import FileBuilder
from graphify.extract.output import convert, facts_of
from graphify.extract.reuse import Earlier
from graphify.extract.source import check_shape, decode
from graphify.extract.work import Work
from graphify.languages.conventions import CONVENTIONS
from graphify.languages.registry import LANGUAGES, Language
from graphify.languages.syntax import Syntax
from graphify.model.facts import Facts, skipped

#: Expressions are cut off well before this, so it only has to be the same everywhere.
_RECURSION_LIMIT = 5000


class Grammar:
    def __init__(self, language: Language) -> None:
        module = import_module(f"graphify.languages.{language.folder}.syntax")
        self.name, self.folder = language.name, language.folder
        self.syntax: Syntax = module.SYNTAX
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        if not self.syntax.has_grammar:
            return
        grammar = _compiled(language.grammar)
        self.parser = tree_sitter.Parser(grammar)
        folder = os.path.dirname(module.__file__ or "")
        # Where a folder serves several grammars, its `QUERIES` says which files each one takes.
        names = getattr(module, "QUERIES", {}).get(language.grammar, ["queries.scm"])
        self.query = None
        if self.syntax.has_queries:
            self.query = tree_sitter.Query(grammar, "\n".join(_read(folder, n) for n in names))
        self.vocabulary = Vocabulary(self.syntax)
        self.conventions = CONVENTIONS.get(language.folder)

    def read(self, blob: bytes, earlier: Earlier | None = None) -> Facts:
        text, problem = decode(blob, self.syntax.encoding(blob))
        source = text.encode(errors="replace")
        check_shape(source)
        if (dialect := self.syntax.dialect(self.name, source)) not in LANGUAGES:
            return skipped(f"unsupported language: {dialect}")
        if dialect != self.name:
            return load(LANGUAGES[dialect]).read(blob)
        source = self.syntax.prepare(source)
        if earlier and self.syntax.has_outline and (facts := earlier.read(self, source, problem)):
            return facts
        builder, line = self.fill(source)
        if line:
            problem = "; ".join(filter(None, (problem, f"syntax error: line {line}")))
        return facts_of(builder, convert(builder), problem)

    def fill(self, source: bytes) -> tuple[FileBuilder, int]:
        """Run the first phase. Return the builder, and the line of the first error or 0."""
        return (self._parse if self.syntax.has_grammar else self._scan)(source)

    def tree(self, source: bytes, work: Work) -> tuple[bytes, tree_sitter.Node]:
        """Parse prepared source, repaired if need be. Return the text that was parsed, too."""
        parse = cache(partial(work.parse, self.parser))
        if parse(source).has_error:
            source = self.syntax.repair(source, parse)
        return source, parse(source)

    def _begin(self, source: bytes) -> FileBuilder:
        builder = FileBuilder(self.syntax, source)
        self.syntax.begin(builder, source)
        return builder

    def _scan(self, source: bytes) -> tuple[FileBuilder, int]:
        builder = self._begin(source)
        error = self.syntax.scan(builder, source)
        builder.settle_assignments()
        return builder, 0 if error is None else source.count(b"\n", 0, error) + 1

    def _parse(self, source: bytes) -> tuple[FileBuilder, int]:
        work = Work()
        source, root = self.tree(source, work)
        builder = self._begin(source)
        if self.query is None:
            self.syntax.walk(builder, root)
        else:
            self.vocabulary.apply(builder, work.matches(self.query, root))
        if self.conventions is not None:
            conventions.apply(self.conventions, builder, root)
        return builder, _first_error(root) if root.has_error else 0


@cache
def load(language: Language) -> Grammar:
    return Grammar(language)


def _compiled(name: str) -> tree_sitter.Language:
    """Load a grammar's library by itself: importing the pack takes a tenth of a hook's time."""
    pack = find_spec("tree_sitter_language_pack")
    folders = pack.submodule_search_locations if pack else None
    spec = PathFinder.find_spec(name, [os.path.join(top, "bindings") for top in folders or ()])
    if spec is not None:
        with suppress(ImportError):
            return tree_sitter.Language(module_from_spec(spec).language())
    from tree_sitter_language_pack import get_language

    return get_language(cast("Any", name))


def _read(folder: str, name: str) -> str:
    with open(os.path.join(folder, name), encoding="utf-8") as file:
        return file.read()


def _first_error(node: tree_sitter.Node) -> int:
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return node.start_point[0] + 1
