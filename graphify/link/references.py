"""What each reference becomes: edges, or a reason why there is none."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from graphify.languages.packages.names import dependency
from graphify.languages.registry import LANGUAGES
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    OWN_CLASS,
    STATIC,
    SUPER,
    Symbol,
    Value,
    Values,
)
from graphify.link.evaluator import Evaluator
from graphify.link.guests import GuestView
from graphify.link.memo import TooComplex
from graphify.model import expressions as ex
from graphify.model import graph, hyperedges, ids, kinds
from graphify.model.errors import GraphifyError
from graphify.model.expressions import Expr
from graphify.model.facts import FILES, TEMPLATE, Definition, Facts, Guest, Key, Reference, View
from graphify.model.graph import Edge, FileGraph, Node, Unresolved

if TYPE_CHECKING:
    from graphify.frameworks.file import Additions

T = TypeVar("T")

#: (relation, target id, score)
Link = tuple[str, str, int]
#: The edges of a reference, and the reason if it is unresolved.
Outcome = tuple[list[Link], str]

#: Lookups are cut off well before this, so it only has to be the same everywhere.
_RECURSION_LIMIT = 20_000
#: Callees that are written as a name. Any other is a value that happens to hold a function.
_DIRECT = frozenset(
    {ex.NAME, ex.MEMBER, ex.DECLARED, ex.INSTANCE, ex.OWN_CLASS, ex.SUPER, ex.CALLABLE, ex.REFINED}
)
_OF_A_LOCAL: Outcome = ([], graph.UNKNOWN_RECEIVER)
_REACHING_FILES = graph.IMPORTING | {graph.USES_COMPONENT}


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
        self._outcomes: dict[tuple[str, Expr], Outcome] = {}
        #: Expression -> what it holds. Most members are looked up on the same few receivers.
        self._receivers: dict[Expr, Values] = {}
        self._rules = evaluator.rules(path)
        self._arguments_choose = self._rules.overloads or self._rules.scattered_overloads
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
        self._evaluator, self._rules = evaluator, evaluator.rules(self._path)
        self._outcomes, self._receivers, self._arguments_choose = {}, {}, True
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
            _OF_A_LOCAL if ex.starts_at_a_local(target) else self._outcomes.get((relation, target))
        )
        if outcome is None:
            found = self._guarded(self._outcome, relation, target)
            outcome = ([], found) if isinstance(found, str) else found
            self._outcomes[relation, target] = outcome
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
            if id := _node(value.symbol):
                return id, value.symbol.kind
        return self._path, "file"

    def _evaluate(self, expression: Expr, want: int) -> Values:
        if expression and expression[0] == ex.MEMBER and want != AS_TYPE:
            receivers = self._receiver(expression[1])
            return receivers and self._evaluator.member(self._path, receivers, expression[2], want)
        return self._evaluator.evaluate(self._path, expression, want)

    def _receiver(self, expression: Expr) -> Values:
        found = self._receivers.get(expression)
        if found is None:
            found = self._evaluator.contents(self._evaluate(expression, AS_VALUE))
            self._receivers[expression] = found
        return found

    def _outcome(self, relation: str, target: Expr) -> Outcome:
        if target and target[0] == ex.CALL and relation in ("calls", "instantiates"):
            return self._call(target)
        want = AS_VALUE
        if target and target[0] == ex.INSTANCE:
            # The edge goes to the type as it is written, even if that is an alias.
            target, want = target[1], AS_TYPE
        values, rules = self._evaluate(target, want), self._rules
        if not values and want == AS_VALUE and rules.separate_names and rules.functions_are_values:
            values = self._evaluate(target, AS_CALLEE)
        if target and target[0] == ex.FOREIGN:
            reasons = (value.symbol.key for value in values if value.symbol.kind == "missing")
            return self._import(relation, target, values)[0], next(reasons, "")
        if relation in _REACHING_FILES or (target and target[0] == ex.MODULE):
            return self._import(relation, target, values)
        links = []
        if len(values) == 1:
            values = self._defined(values[0], None)
        elif values:
            values = tuple([found for value in values for found in self._defined(value, None)])
        for value in values:
            if value.mode == STATIC and value.symbol.kind != "file" and (id := _node(value.symbol)):
                # Some languages write a parent class and an interface alike.
                conforms = relation == "inherits" and value.symbol.kind == "interface"
                calls = self._rules.mention_calls and _needs_no_arguments(value.symbol)
                kind = "conforms" if conforms else "calls" if calls else relation
                links.append((kind, id, value.score))
        return links or _reads(values), "" if links else self._reason(target, values)

    def _import(self, relation: str, target: Expr, values: Values) -> Outcome:
        links = []
        for value in values:
            symbol = value.symbol
            if symbol.kind == "external":
                if symbol.path:
                    package = dependency(self._evaluator, symbol.path)
                    in_doubt = not all(other.symbol.outside for other in values)
                    score = value.score if in_doubt else graph.EXTRACTED
                    links.append((relation, ids.external_id(package), score))
            elif symbol.kind == "package":
                files = self._evaluator.rules(symbol.path).files(self._evaluator, symbol)
                links += [(relation, path, value.score) for path in files]
            elif symbol.kind == "file":
                language = LANGUAGES.get(self._evaluator.language(symbol.path) or "")
                if language and language.file_type:  # Otherwise it has no node.
                    links.append((relation, symbol.path, value.score))
            elif id := _node(symbol):
                links.append((relation, id, value.score))
        return links + _reads(values), self._reason(target, values)

    def _call(self, call: tuple[Any, ...]) -> Outcome:
        evaluator, path = self._evaluator, self._path
        _, callee, arguments, _ = call
        if callee and callee[0] == ex.INSTANCE:
            made = evaluator.evaluate(path, callee, AS_TYPE)
            callees = tuple(value._replace(mode=STATIC) for value in made)
        else:
            callees = self._evaluate(callee, AS_CALLEE)
        if not callees:
            return [], self._reason(callee, ())
        direct = bool(callee) and (callee[0] in _DIRECT or callee[0] not in ex.TAGS)
        links: list[Link] = []
        reached: list[Value] = []
        for value in evaluator.best_callees(path, callees, arguments):
            if value.symbol.kind not in kinds.VARIABLES:
                own = self._called(value, arguments, direct)
                reached += (value,) if own else self._defined(value, arguments)
                links += own
                continue
            held = evaluator.contents((value,))
            reached += held
            inner = [
                link
                for v in held
                for link in self._called(v, arguments, direct and v.score == graph.EXTRACTED)
            ]
            links += inner
            if id := _node(value.symbol):
                is_alias = any(kind != "indirect_call" for kind, _, _ in inner)
                stands_in = direct and not is_alias and value.symbol.kind == "variable"
                links.append(("calls" if stands_in else "references", id, value.score))
        if links:
            return links + _reads(callees), ""
        if not (reached and all(_is_known_outside(value) for value in reached)):
            return _reads(callees), graph.DYNAMIC
        return _reads(callees), self._reason(callee, tuple(reached))

    def _called(self, value: Value, arguments: tuple[Expr, ...] | None, direct: bool) -> list[Link]:
        evaluator, symbol = self._evaluator, value.symbol
        relation = "calls" if direct else "indirect_call"
        if symbol.kind in kinds.FUNCTIONS:
            found = self._defined(value, arguments)
            return [(relation, id, v.score) for v in found if (id := _node(v.symbol))]
        if symbol.outside or not symbol.declarations:
            return []
        if value.mode == SUPER:
            return self._called_parent(value)
        if value.mode not in (STATIC, OWN_CLASS):
            method = evaluator.rules(symbol.path).call_method
            found = evaluator.declared_member(value, method, AS_CALLEE) if method else ()
            return [("indirect_call", id, v.score) for v in found if (id := _node(v.symbol))]
        rules = evaluator.rules(symbol.path)
        if rules.calling_converts or symbol.kind in rules.converting_kinds:
            return [("references", id, value.score)] if (id := _node(symbol)) else []
        links = []
        if id := _node(symbol):
            links.append(("instantiates" if direct else relation, id, value.score))
        for constructor in evaluator.constructor(value):
            links += self._called(constructor, arguments, direct)
        return links

    def _defined(self, value: Value, arguments: tuple[Expr, ...] | None) -> Values:
        """The overload that the arguments choose, at the place where it has its body."""
        if value.symbol.kind not in kinds.FUNCTIONS:
            return (value,)
        rules = self._evaluator.rules(value.symbol.path)
        if not rules.overloads:
            return (value,)
        chosen = self._evaluator.overloads(self._path, value, arguments)
        return rules.definitions(self._evaluator, chosen[0][0], [meant for _, meant in chosen])

    def _called_parent(self, receiver: Value) -> list[Link]:
        """`super(...)` calls the parent's constructor, or the parent itself if it has none."""
        links = []
        for parent in self._evaluator.ancestors(receiver.symbol)[1:]:
            if parent.symbol.kind in ("trait", "module"):
                continue
            found = self._evaluator.constructor(parent)
            links += [("calls", id, v.score) for v in found if (id := _node(v.symbol))]
            own = found and found[0].through and found[0].through.symbol is parent.symbol
            if not own and (id := _node(parent.symbol)):
                links.append(("calls", id, min(parent.score, graph.STRUCTURAL)))
            break
        return links

    def _is_fully_known(self, receiver: Value) -> bool:
        """Whether all of a value's members are in sight, so that one can be called missing."""
        ancestors = self._evaluator.ancestors(receiver.symbol)
        return all(a.symbol.kind not in ("typevar", "record", "unknown") for a in ancestors)

    def _reason(self, target: Expr, values: Values) -> str:
        if values:
            return graph.EXTERNAL if all(map(_is_known_outside, values)) else ""
        tag = target[0] if target else ""
        if target and tag in (ex.CALLABLE, ex.INSTANCE, ex.REFINED):
            return self._reason(target[1], ())
        if target and tag == ex.MEMBER:
            known = any(map(self._is_fully_known, self._receiver(target[1])))
            return graph.MISSING_MEMBER if known else graph.UNKNOWN_RECEIVER
        if tag == ex.MODULE:
            return graph.MISSING_MODULE
        return (
            graph.UNKNOWN_NAME if tag == ex.NAME or (tag and tag not in ex.TAGS) else graph.DYNAMIC
        )


def _node(symbol: Symbol) -> str:
    """A symbol's id in the graph, or "" if it has no node or is a field."""
    return "" if symbol.kind == "field" else symbol.id


def _reads(values: Values) -> list[Link]:
    return [(graph.READS, id, v.score) for v in values if v[0].kind == "field" and (id := v[0].id)]


def _needs_no_arguments(symbol: Symbol) -> bool:
    return symbol.kind in kinds.FUNCTIONS and any(d.takes(0) for d in symbol.declarations)


def _is_known_outside(value: Value) -> bool:
    # An instance of a function type could be any function; `super` may be an outside class's.
    return (value.symbol.outside and value.symbol.key != "fn") or value.mode == SUPER


def _ordered(lines: tuple[int, ...]) -> tuple[int, ...]:
    return lines if len(lines) == 1 else tuple(sorted(set(lines)))
