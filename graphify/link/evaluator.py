"""Evaluates the expressions of `model.expressions`, one method for each tag."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from graphify.frameworks import signs
from graphify.languages import values as modes
from graphify.languages.registry import LANGUAGES
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    INSTANCE,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.link.calls import Calls
from graphify.link.generics import classes_of
from graphify.link.symbols import rules_of
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import View
from graphify.model.graph import FAIR, STRONG

if TYPE_CHECKING:
    from graphify.frameworks.rules import Rules as FrameworkRules

Tagged = tuple[Any, ...]

_RECEIVERS = {ex.SELF: modes.SELF, ex.OWN_CLASS: modes.OWN_CLASS, ex.SUPER: modes.SUPER}


class Evaluator(Calls):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._frameworks: dict[str, FrameworkRules] = {}
        self._methods: dict[str, Callable[[str, Tagged, int], Values]] = {
            ex.DECLARED: lambda path, e, want: self.declared(path, e[1], want),
            ex.MEMBER: self._member_of,
            ex.CALL: self._call,
            ex.CALLABLE: lambda path, e, want: self.evaluate(path, e[1], AS_CALLEE),
            ex.INSTANCE: self._instance,
            **dict.fromkeys(_RECEIVERS, self._receiver),
            ex.CLASS_OF: lambda path, e, want: classes_of(self.resolve(path, e[1])),
            ex.MODULE: self._module,
            ex.LIBRARY: lambda path, e, want: self.external(path, "", e[1]),
            ex.FOREIGN: lambda path, e, want: rules_of(e[2]).foreign(self, path, e[1], e[3]),
            ex.EITHER: self._either,
            ex.OTHERWISE: self._otherwise,
            ex.REFINED: self._refined,
            ex.RECORD: self._record,
            ex.AWAITED: self._awaited,
            ex.ELEMENT: lambda path, e, want: self.element(path, self.resolve(path, e[1])),
            ex.INDEXED: self._indexed,
            ex.ARGUMENT: lambda path, e, want: self.expected(path, e[1], e[2]),
            ex.PARAMETER: self._parameter,
            **dict.fromkeys(
                (ex.LITERAL, ex.JOINED, ex.KEYWORD),
                lambda path, e, want: self.evaluate(path, e[2], want),
            ),
            ex.SPREAD: lambda path, e, want: (),
            ex.LOCAL: lambda path, e, want: (),
            "nothing": lambda path, e, want: (),
            "outside": lambda path, e, want: self.instantiate(self.interned("external", "", "")),
        }

    def evaluate(self, path: str, expression: Expr, want: int) -> Values:
        if expression is None:
            return ()
        if expression[0] == ex.NAME:
            _, name, scope = expression
            return self.memo((path, name, scope, want), self._free_name, path, scope, name, want)
        method = self._methods.get(expression[0])
        if method is not None:
            return method(path, expression, want)
        own = self.rules(path).evaluate
        return self.memo((path, expression, want), own, self, path, expression, want)

    def frameworks(self, path: str) -> FrameworkRules | None:
        """The rules of the frameworks that the project uses in a file's language, if any."""
        language = LANGUAGES.get(self._language(path))
        folder = signs.folder_of(language) if language else ""
        in_use = self.rows(signs.IN_USE, folder) if folder else ()
        if in_use and folder not in self._frameworks:
            from graphify.frameworks.rules import load

            self._frameworks[folder] = load(folder, in_use)
        return self._frameworks.get(folder)

    def _free_name(self, path: str, scope: str, name: str, want: int) -> Values:
        return self.rules(path).name(self, path, scope, name, want)

    def _module(self, path: str, e: Tagged, want: int) -> Values:
        return self.memo((path, e), self.rules(path).module, self, path, e[1])

    def _member_of(self, path: str, e: Tagged, want: int) -> Values:
        if want == AS_TYPE:
            receivers = self.contents(self.evaluate(path, e[1], AS_TYPE))
        else:
            receivers = self.contents(self.evaluate(path, e[1], modes.AS_VALUE))
        return self.member(path, receivers, e[2], want) if receivers else ()

    def _call(self, path: str, e: Tagged, want: int) -> Values:
        if e[1] and e[1][0] == ex.INSTANCE:  # `new`
            if e[1][2]:
                return self.evaluate(path, e[1], want)
            classes = classes_of(self.evaluate(path, e[1], want))
            return alternatives((self._constructed(path, class_, e) for class_ in classes), FAIR)
        if e[1] and e[1][0] == ex.MEMBER:
            # Each link of a chain of calls is a reference, and holds all the links before it.
            return self.shortcut((path, e), False, self._result_of, path, e)
        return self._result_of(path, e)

    def _result_of(self, path: str, e: Tagged) -> Values:
        callees = self.evaluate(path, e[1], AS_CALLEE)
        found = self.result(path, callees, e) if callees else ()
        rules = None if found and found[0].symbol.kind != "external" else self.frameworks(path)
        if rules and rules.may_type(e[1]):
            from graphify.frameworks.results import result

            return result(self.public, rules, path, e) or found
        return found

    def _instance(self, path: str, e: Tagged, want: int) -> Values:
        return self.shortcut((path, e), True, self._instance_of, path, e)

    def _instance_of(self, path: str, e: Tagged) -> Values:
        arguments = tuple([self.resolve(path, argument) for argument in e[2]])
        return self.instantiate(self.evaluate(path, e[1], AS_TYPE), arguments)

    def _receiver(self, path: str, e: Tagged, want: int) -> Values:
        return self.memo((path, e), self._receiver_of, path, e[1], _RECEIVERS[e[0]])

    def _receiver_of(self, path: str, key: str, mode: int) -> Values:
        container = self.symbol(path, key, AS_TYPE)
        return self.receiver_in(container, mode) if container else ()

    def _either(self, path: str, e: Tagged, want: int) -> Values:
        return alternatives([self.evaluate(path, option, want) for option in e[1:]], FAIR)

    def _otherwise(self, path: str, e: Tagged, want: int) -> Values:
        preferred = self.evaluate(path, e[1], want)
        held = self.contents(preferred)
        # An empty literal says less than the declaration that it is assigned to.
        if held and not all(v.symbol.outside and not any(v.arguments) for v in held):
            return preferred
        return self.evaluate(path, e[2], want) or preferred

    def _refined(self, path: str, e: Tagged, want: int) -> Values:
        found = self.evaluate(path, e[1], want)
        return found and self.rules(path).refine(self, path, found, e[2])

    def _record(self, path: str, e: Tagged, want: int) -> Values:
        symbol = self.interned("record", "", "\0".join(name for name, _ in e[1:]))[0].symbol
        fields = tuple([self.evaluate(path, value, modes.AS_VALUE) for _, value in e[1:]])
        return (Value(symbol, INSTANCE, fields),)

    def _awaited(self, path: str, e: Tagged, want: int) -> Values:
        def settled(value: Value) -> Values:
            promised = self.member(path, (value,), "@await", modes.AS_VALUE)
            return self.contents(promised) if promised else (value,)

        return alternatives(map(settled, self.resolve(path, e[1])), FAIR)

    def _indexed(self, path: str, e: Tagged, want: int) -> Values:
        found = [capped(self.indexed(path, v, e[2]), v.score) for v in self.resolve(path, e[1])]
        return alternatives(found, FAIR)

    def _parameter(self, path: str, e: Tagged, want: int) -> Values:
        signatures = [self.signature(path, value) for value in self.resolve(path, e[1])]
        found = [types[e[2] + 1] for types in signatures if len(types) > e[2] + 1]
        return capped(alternatives(found, FAIR), STRONG)
