"""What a reference leads to: the edges that it makes, or the reason why it makes none."""

from __future__ import annotations

from typing import Any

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
from graphify.model import expressions as ex
from graphify.model import graph, ids, kinds
from graphify.model.expressions import Expr

#: (relation, target id, score)
Link = tuple[str, str, int]
#: The edges of a reference, and the reason if it is unresolved.
Outcome = tuple[list[Link], str]

#: Callees that are written as a name. Any other is a value that happens to hold a function.
_DIRECT = frozenset(
    {ex.NAME, ex.MEMBER, ex.DECLARED, ex.INSTANCE, ex.OWN_CLASS, ex.SUPER, ex.CALLABLE, ex.REFINED}
)
_REACHING_FILES = graph.IMPORTING | {graph.USES_COMPONENT}


class Outcomes:
    """Those of one file's references, in one language."""

    def __init__(self, evaluator: Evaluator, path: str) -> None:
        self._evaluator, self._path, self._rules = evaluator, path, evaluator.rules(path)
        #: Expression -> what it holds. Most members are looked up on the same few receivers.
        self._receivers: dict[Expr, Values] = {}

    def of(self, relation: str, target: Expr) -> Outcome:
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
            if (
                value.mode == STATIC
                and value.symbol.kind != "file"
                and (id := node_id(value.symbol))
            ):
                # Some languages write a parent class and an interface alike.
                conforms = relation == "inherits" and value.symbol.kind == "interface"
                calls = self._rules.mention_calls and _needs_no_arguments(value.symbol)
                kind = "conforms" if conforms else "calls" if calls else relation
                links.append((kind, id, value.score))
        return links or _reads(values), "" if links else self._reason(target, values)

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
            elif id := node_id(symbol):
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
            if id := node_id(value.symbol):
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
            return [(relation, id, v.score) for v in found if (id := node_id(v.symbol))]
        if symbol.outside or not symbol.declarations:
            return []
        if value.mode == SUPER:
            return self._called_parent(value)
        if value.mode not in (STATIC, OWN_CLASS):
            method = evaluator.rules(symbol.path).call_method
            found = evaluator.declared_member(value, method, AS_CALLEE) if method else ()
            return [("indirect_call", id, v.score) for v in found if (id := node_id(v.symbol))]
        rules = evaluator.rules(symbol.path)
        if rules.calling_converts or symbol.kind in rules.converting_kinds:
            return [("references", id, value.score)] if (id := node_id(symbol)) else []
        links = []
        if id := node_id(symbol):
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
            links += [("calls", id, v.score) for v in found if (id := node_id(v.symbol))]
            own = found and found[0].through and found[0].through.symbol is parent.symbol
            if not own and (id := node_id(parent.symbol)):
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


def node_id(symbol: Symbol) -> str:
    """A symbol's id in the graph, or "" if it has no node or is a field."""
    return "" if symbol.kind == "field" else symbol.id


def _reads(values: Values) -> list[Link]:
    return [(graph.READS, id, v.score) for v in values if v[0].kind == "field" and (id := v[0].id)]


def _needs_no_arguments(symbol: Symbol) -> bool:
    return symbol.kind in kinds.FUNCTIONS and any(d.takes(0) for d in symbol.declarations)


def _is_known_outside(value: Value) -> bool:
    # An instance of a function type could be any function; `super` may be an outside class's.
    return (value.symbol.outside and value.symbol.key != "fn") or value.mode == SUPER
