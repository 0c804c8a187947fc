"""Puts a file's graph together from its definitions, its references and its frameworks."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from graphify.languages.registry import LANGUAGES
from graphify.languages.values import (
    AS_TYPE,
)
from graphify.link.evaluator import Evaluator
from graphify.link.guests import GuestView
from graphify.link.memo import TooComplex
from graphify.link.outcomes import Link, Outcome, Outcomes, node_id
from graphify.model import expressions as ex
from graphify.model import graph, hyperedges, ids, kinds
from graphify.model.errors import GraphifyError
from graphify.model.expressions import Expr
from graphify.model.facts import FILES, TEMPLATE, Definition, Facts, Guest, Key, Reference, View
from graphify.model.graph import Edge, FileGraph, Node, Unresolved

if TYPE_CHECKING:
    from graphify.frameworks.file import Additions

T = TypeVar("T")

#: Lookups are cut off well before this, so it only has to be the same everywhere.
_RECURSION_LIMIT = 20_000
_OF_A_LOCAL: Outcome = ([], graph.UNKNOWN_RECEIVER)


class Linked(NamedTuple):
    graph: FileGraph
    #: Every key outside the file that the graph depends on.
    reads: list[Key]
    #: What the file publishes in the `DERIVED` spaces.
    rows: Collection[tuple[Key, Any]]


class Linker:
    """Links files against one unchanging state of the project."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._evaluator = Evaluator(view)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))

    def link(self, path: str, facts: Facts) -> Linked:
        language = LANGUAGES.get(self._view.get((FILES, path)) or "")
        file = _File(self._evaluator, path, facts, language.file_type if language else "code")
        rows = file.apply_frameworks(facts)
        for reference in facts.references:
            file.add(reference)
        for guest in facts.guests:
            if guest.language == TEMPLATE:
                rows = {*rows, *file.add_template(facts, guest)}
        reads = self._evaluator.take_reads() + self._evaluator.finish_including(path)
        for guest in (each for each in facts.guests if each.language != TEMPLATE):
            evaluator = Evaluator(GuestView(self._view, path, guest))
            file.add_guest(evaluator, guest)
            reads += evaluator.take_reads() + evaluator.finish_including(path)
            evaluator.release()
        return Linked(file.finish(), [key for key in reads if key[0] != path], rows)

    def release(self) -> None:
        """Free at once all that was memoised. Nothing can be linked afterwards."""
        self._evaluator.release()


class _File:
    def __init__(self, evaluator: Evaluator, path: str, facts: Facts, file_type: str) -> None:
        self._evaluator = evaluator
        self._path = path
        self._is_document = file_type != "code"
        #: A reference's source -> its node's id and kind.
        self._origins: dict[str | Expr, tuple[str, str]] = {"": (path, "file")}
        self._outcomes = Outcomes(evaluator, path)
        self._known: dict[tuple[str, Expr], Outcome] = {}
        rules = evaluator.rules(path)
        self._arguments_choose = rules.overloads or rules.scattered_overloads
        self._edges: dict[tuple[str, str, str], tuple[int, str, tuple[int, ...]]] = {}
        self._unresolved: dict[tuple[str, str, str, str], list[int]] = {}
        self._fields: list[Node] = []
        self._accesses: dict[tuple[str, str, str], tuple[int, str, tuple[int, ...]]] = {}
        self._resolved = 0
        self._adopted: dict[tuple[str, int], str] = {}
        end = facts.definitions[0].end_line if facts.definitions else 1
        self._nodes = [Node(path, path.rpartition("/")[2], "file", 1, end, file_type=file_type)]
        self._define(facts.definitions[1:], file_type)

    def add_guest(self, evaluator: Evaluator, guest: Guest) -> None:
        """Go on in another language. A document that holds code is code to whatever it uses."""
        self._evaluator, self._outcomes = evaluator, Outcomes(evaluator, self._path)
        self._known, self._arguments_choose = {}, True
        self._nodes[0] = self._nodes[0]._replace(file_type="code")
        self._define(guest.definitions, "code")
        for reference in guest.references:
            self.add(reference)

    def _define(self, definitions: tuple[Definition, ...], file_type: str) -> None:
        path = self._path
        for qualified, name, kind, owner, line, end_line, signature, digest, _ in definitions:
            id = ids.node_id(path, qualified)
            if kind == "field" and file_type == "code":
                self._fields.append(Node(id, name, kind, line, end_line, signature, digest))
                continue
            self._origins[qualified] = (id, kind)
            own_type = file_type if file_type == "code" else kinds.MODELLED.get(kind, file_type)
            self._nodes.append(Node(id, name, kind, line, end_line, signature, digest, own_type))
            relation = "method" if owner and kind in kinds.MEMBERS else "contains"
            sites = (line,) if line else ()
            self._edges[ids.node_id(path, owner), id, relation] = (graph.EXTRACTED, "", sites)

    def apply_frameworks(self, facts: Facts) -> Collection[tuple[Key, Any]]:
        """Add what the frameworks in use make of the file, and return its derived rows."""
        self._evaluator.begin_reference()
        rules = self._evaluator.frameworks(self._path)
        if rules is None:
            return ()
        from graphify.frameworks.engine import apply

        return self._take(lambda: apply(self._evaluator.public, rules, self._path, facts))

    def add_template(self, facts: Facts, guest: Guest) -> Collection[tuple[Key, Any]]:
        """Add what the file uses as a template, which makes it code, and return its rows."""
        from graphify.frameworks import template_uses
        from graphify.languages.templates.rules import engine_of

        linker = self._evaluator.public
        if not (engine := engine_of(linker, self._path)):
            return ()
        self._nodes[0] = self._nodes[0]._replace(file_type="code")
        return self._take(lambda: template_uses.link(linker, self._path, facts, guest, engine))

    def _take(self, work: Callable[[], Additions]) -> Collection[tuple[Key, Any]]:
        added = self._guarded(work)
        if isinstance(added, str):
            self._unresolved[self._path, "frameworks", "references", added] = [1]
            return ()
        self._adopted |= added.adopted
        for node in added.nodes.values():
            self._nodes.append(node)
            owner = added.owners.get(node.id, self._path)
            self._edges[owner, node.id, "contains"] = (graph.EXTRACTED, "", (node.line,))
        for source, target, relation, score, context, lines in added.edges:
            self._record(source, "", [(relation, target, score)], context, lines)
        for source, name, relation, reason, lines in added.unresolved:
            self._unresolved.setdefault((source, name, relation, reason), []).extend(lines)
        return added.rows

    def add(self, reference: Reference) -> None:
        source, relation, target, context, lines, _ = reference
        if relation == graph.CONVERTS:
            return
        if target and target[0] == ex.CALL and not self._arguments_choose:
            target = (ex.CALL, target[1], None, ())
        outcome = (
            _OF_A_LOCAL if ex.starts_at_a_local(target) else self._known.get((relation, target))
        )
        if outcome is None:
            found = self._guarded(self._outcomes.of, relation, target)
            outcome = ([], found) if isinstance(found, str) else found
            self._known[relation, target] = outcome
        links, reason = outcome
        if not links and not reason and target and target[0] == ex.FOREIGN:
            return
        try:
            origin, origin_kind = self._origins.get(source) or self._origin(source)
        except TooComplex:
            origin, origin_kind, links, reason = self._path, "file", [], graph.TOO_COMPLEX
        for owner, own in self._owners(origin, lines) if self._adopted else ((origin, lines),):
            if reason:
                called = target[1] if target and target[0] == ex.CALL else target
                key = (owner, ex.last_name(called), relation, reason)
                self._unresolved.setdefault(key, []).extend(own)
            else:
                self._resolved += len(own)
            if links:
                self._record(owner, origin_kind, links, context, own)

    def _owners(self, origin: str, lines: tuple[int, ...]) -> list[tuple[str, tuple[int, ...]]]:
        return [(self._adopted.get((origin, line), origin), (line,)) for line in lines]

    def _record(
        self, origin: str, origin_kind: str, links: list[Link], context: str, lines: tuple[int, ...]
    ) -> None:
        access, context = (graph.WRITES, "") if context == "write" else (graph.READS, context)
        for kind, id, score in links:
            edges = self._edges
            if kind == graph.READS:
                kind, edges = access, self._accesses
            elif kind == "conforms":
                kind = "inherits" if origin_kind == "interface" else "implements"
            if id == origin and kind != "calls":
                continue
            if kind == "references" and (origin, id, graph.HANDLES) in edges:
                continue
            known = edges.get((origin, id, kind))
            if known is None:
                edges[origin, id, kind] = (score, context, lines)
            else:
                # Whichever use comes first, the edge is the same.
                how = known[1] if known[1] == "middleware" else min(context, known[1])
                merged = (max(score, known[0]), how, known[2] + lines)
                edges[origin, id, kind] = merged

    def finish(self) -> FileGraph:
        make = tuple.__new__  # Twice as fast as calling the class.
        edges, accesses = (
            [
                make(Edge, (*key, score, context, _ordered(lines)))
                for key, (score, context, lines) in sorted(table.items(), key=itemgetter(0))
            ]
            for table in (self._edges, self._accesses)
        )
        unresolved = [
            make(Unresolved, (*key, _ordered(tuple(lines))))
            for key, lines in sorted(self._unresolved.items(), key=itemgetter(0))
        ]
        nodes, fields = sorted(self._nodes), sorted(self._fields) or ()
        file = FileGraph(
            self._path, nodes, edges, unresolved, self._resolved, fields, accesses or ()
        )
        if self._nodes[0].is_prose:
            # A document's misses are dropped, so its hits alone would only flatter the coverage.
            file = file._replace(resolved=0)
        return hyperedges.drop_incomplete(file) if self._is_document else file

    def _guarded(self, work: Callable[..., T], *args: Any) -> T | str:
        """Return a result, or why there is none. The store then lists the file as partly read."""
        self._evaluator.begin_reference()
        try:
            return work(*args)
        except TooComplex:
            return graph.TOO_COMPLEX
        except (GraphifyError, MemoryError):
            raise
        except Exception:
            if os.environ.get("GRAPHIFY_DEBUG"):
                raise
            return graph.INTERNAL_ERROR

    def _origin(self, source: str | Expr) -> tuple[str, str]:
        self._evaluator.begin_reference()
        expression = None if isinstance(source, str) else source
        for value in self._evaluator.evaluate(self._path, expression, AS_TYPE):
            if id := node_id(value.symbol):
                return id, value.symbol.kind
        return self._path, "file"


def _ordered(lines: tuple[int, ...]) -> tuple[int, ...]:
    return lines if len(lines) == 1 else tuple(sorted(set(lines)))
