"""Adds a model's reading of a source to its facts, and finds what that reading refers to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from zlib import crc32

from graphify.languages.prose.mentions import LANGUAGE, SYMBOL, WORD, mention, mention_words
from graphify.languages.prose.symbols import unique_symbol
from graphify.languages.rules import Linker, folder_of, join, noted
from graphify.languages.shared.outline import Outline
from graphify.languages.values import AS_TYPE, Symbol, Value, Values, capped
from graphify.model import concepts, hyperedges, ids
from graphify.model import expressions as ex
from graphify.model.concepts import CODE, CONTEXT, Concept, Reading
from graphify.model.expressions import Expr
from graphify.model.facts import (
    SYMBOLS,
    Declaration,
    Definition,
    Facts,
    Interface,
    Key,
    Named,
    Reference,
)
from graphify.model.graph import FAIR, GUESS, STRUCTURAL

# How a reading names an edge's target.
_OWN, _CODE, _NAMESAKE = "own concept", "code", "namesake"
_CONCEPTS = ":prose:concept"
_NOTE = "concept"


def with_concepts(facts: Facts, stored: bytes) -> Facts:
    """Return a source's facts with what its stored file says. A bad one costs only itself."""
    try:
        reading = concepts.load(stored)
    except concepts.Unusable as error:
        return _lacking(facts, str(error))
    added = _Addition(facts, reading)
    links = added.outline.facts()
    own = {d.qualified: (Declaration(d.kind, d.qualified, d.owner),) for d in added.nodes}
    facts = facts._replace(
        interface={**facts.interface, **links.interface, **own},
        definitions=(*facts.definitions, *added.nodes),
        references=(*facts.references, *map(_placed, links.references)),
    )
    if dropped := reading.dropped.total():
        return _lacking(facts, f"{concepts.DAMAGED}: {dropped} of their items are left out")
    return facts


def _lacking(facts: Facts, problem: str) -> Facts:
    return facts._replace(status="partial", problem=facts.problem or problem)


def _placed(reference: Reference) -> Reference:
    """Line 0 is no place."""
    return reference._replace(lines=tuple(filter(None, reference.lines)))


class _Addition:
    def __init__(self, facts: Facts, reading: Reading) -> None:
        self.outline = Outline("")
        self.nodes: list[Definition] = []
        file, *self._sections = facts.definitions
        self._last_line = file.end_line
        self._taken = {section.qualified for section in self._sections}
        self._own = {concept.name: self._concept(concept) for concept in reading.concepts}
        for source, target, relation, score in reading.relations:
            node = self._own[source]
            self.outline.use(node.qualified, relation, self._end(target, score), node.line, CONTEXT)
        for label, members, relation, score in reading.hyperedges:
            lines = (self._own[member].line for member in members if member in self._own)
            line = min(filter(None, lines), default=0)
            node = self._define(label, hyperedges.KIND, line, "", f"{relation} {members}")
            for member in members:
                end = self._end(member, score)
                self.outline.use(node.qualified, hyperedges.MEMBER, end, line, relation)

    def _concept(self, concept: Concept) -> Definition:
        name, kind, summary, line = concept
        node = self._define(name, kind, line if line <= self._last_line else 0, summary, summary)
        mention_words(self.outline, node.qualified, f"{name} {summary}", node.line)
        if " " not in name and "." in name:
            self.outline.use(
                node.qualified, "references", self._end(CODE + name, GUESS), node.line, "mention"
            )
        if kind == "concept":
            folded = concepts.fold(name)
            self.outline.note(_NOTE, (folded, node.qualified))
            namesake = ex.foreign(folded, LANGUAGE, (_NAMESAKE, FAIR))
            self.outline.use(node.qualified, "semantically_similar_to", namesake, node.line, "name")
            # A diagram's "rate limiter" is the code's `RateLimiter`.
            if len(words := folded.split()) > 1:
                mention(
                    self.outline, node.qualified, "".join(map(str.title, words)), node.line, WORD
                )
        return node

    def _define(self, name: str, kind: str, line: int, summary: str, content: str) -> Definition:
        qualified, ordinal = f"{kind}:{name}", 1
        while qualified in self._taken:
            ordinal += 1
            qualified = ids.namesake(f"{kind}:{name}", ordinal)
        self._taken.add(qualified)
        around = (s for s in reversed(self._sections) if s.line <= line <= s.end_line)
        owner = next((section.qualified for section in around), "")
        digest = crc32(f"{name} {content}".encode())
        self.nodes.append(Definition(qualified, name, kind, owner, line, line, summary, digest))
        return self.nodes[-1]

    def _end(self, name: str, score: int) -> Expr:
        if name.startswith(CODE):
            return ex.foreign(name.removeprefix(CODE), LANGUAGE, (_CODE, score))
        return ex.foreign(self._own[name].qualified, LANGUAGE, (_OWN, score))


def published(path: str, interface: Interface) -> Iterator[tuple[Key, Any]]:
    for name, key in noted(interface, _NOTE):
        yield (_CONCEPTS, name), (path, key)


def _own(linker: Linker, path: str, key: str, score: int) -> Values:
    return capped(linker.declared(path, key, AS_TYPE), score)


def _namesake(linker: Linker, path: str, name: str, score: int) -> Values:
    """All lead to the first by path, since an edge for every pair would grow as the square."""
    home, key = linker.rows(_CONCEPTS, name)[0]
    return _own(linker, home, key, score)


def _code(linker: Linker, path: str, name: str, score: int) -> Values:
    """An id, or else the only symbol of that name. What a model says of code is never certain."""
    place, qualified = ids.split_id(name)
    for file in filter(None, (join("", place), join(folder_of(path), place))):
        if linker.language(file) is not None:
            found = _symbol(linker, file, qualified) if qualified else linker.file(file)
            return capped(found, min(score, STRUCTURAL))
    dotted = re.sub(r"::|->|[#\\]", ".", name)
    found = linker.memo((_CONCEPTS, dotted), unique_symbol, linker, dotted, SYMBOL)
    return capped(found, min(score, GUESS))


def _symbol(linker: Linker, path: str, qualified: str) -> Values:
    bare = qualified.rpartition(".")[2].partition("~")[0]
    for row in map(Named._make, linker.rows(SYMBOLS, bare)):
        if (row.path, row.node) == (path, qualified):
            return (Value(Symbol(row.kind, path, row.key, (Declaration(row.kind, row.node),))),)
    # Another source's concept, which a graph that was carried over may name.
    is_concept = qualified.partition(":")[0] in concepts.KINDS
    return linker.declared(path, qualified, AS_TYPE) if is_concept else ()


TARGETS = {_OWN: _own, _CODE: _code, _NAMESAKE: _namesake}
