"""A language's parser, queries and syntax, loaded once for each process."""

from __future__ import annotations

import os
import sys
from functools import cache
from importlib import import_module
from typing import cast

import tree_sitter
import tree_sitter_language_pack

from graphify.extract.captures import Vocabulary
from graphify.extract.conversion import FileBuilder
from graphify.extract.output import facts_of
from graphify.extract.source import check_shape, decode
from graphify.languages.registry import Language
from graphify.languages.syntax import Syntax
from graphify.model.facts import Facts

#: Expressions are cut off well before this, so it only has to be the same everywhere.
_RECURSION_LIMIT = 5000


class Grammar:
    def __init__(self, language: Language) -> None:
        module = import_module(f"graphify.languages.{language.folder}.syntax")
        self.syntax: Syntax = module.SYNTAX
        name = cast("tree_sitter_language_pack.SupportedLanguage", language.grammar)
        grammar = tree_sitter_language_pack.get_language(name)
        self.parser = tree_sitter.Parser(grammar)
        folder = os.path.dirname(module.__file__ or "")
        # Where a folder serves several grammars, its `QUERIES` says which files each one takes.
        names = getattr(module, "QUERIES", {}).get(language.grammar, ["queries.scm"])
        self.query = tree_sitter.Query(grammar, "\n".join(_read(folder, name) for name in names))
        self.vocabulary = Vocabulary(self.syntax)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))

    def read(self, blob: bytes) -> Facts:
        text, problem = decode(blob, self.syntax.encoding(blob))
        source = text.encode(errors="replace")
        check_shape(source)
        source = self.syntax.prepare(source)
        root = self.parser.parse(source).root_node
        builder = FileBuilder(self.syntax, source)
        self.syntax.begin(builder, source)
        self.vocabulary.apply(builder, tree_sitter.QueryCursor(self.query).matches(root))
        if root.has_error:
            problem = f"syntax error: line {_first_error(root)}"
        return facts_of(builder, problem)


@cache
def load(language: Language) -> Grammar:
    return Grammar(language)


def _read(folder: str, name: str) -> str:
    with open(os.path.join(folder, name), encoding="utf-8") as file:
        return file.read()


def _first_error(node: tree_sitter.Node) -> int:
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return node.start_point[0] + 1
