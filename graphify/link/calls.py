"""Calls: which overload is meant, what it returns, and what it expects of a callback."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.values import (
    AS_CALLEE,
    AS_VALUE,
    INSTANCE,
    OPAQUE,
    OWN_CLASS,
    SELF,
    STATIC,
    SUPER,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.link.generics import Bindings, is_open
from graphify.link.members import Members
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration
from graphify.model.graph import AMBIGUOUS, FAIR

_NO_CALL = (ex.CALL, None, None, ())
#: A fit below this has an argument of the wrong type.
_MISMATCH = -400

#: A `call` expression: its tag, callee, arguments and type arguments.
Call = tuple[Any, ...]
#: An overload: the function, and the one of its declarations that is meant.
Overload = tuple[Value, Declaration]


class Calls(Members):
    def result(self, path: str, callees: Values, call: Expr = None) -> Values:
        callees = self.best_callees(path, self.contents(callees), (call or _NO_CALL)[2])
        if len(callees) == 1:
            return self._result(path, callees[0], call or _NO_CALL)
        return alternatives((self._result(path, c, call or _NO_CALL) for c in callees), FAIR)

    def element(self, path: str, collections: Values) -> Values:
        return alternatives((self._element(path, value) for value in collections), FAIR)

    def indexed(self, path: str, collection: Value, position: int | None) -> Values:
        if _is_library(collection, "tuple"):
            items = collection.arguments
            if position is None:
                return alternatives(items, FAIR)
            return items[position] if -len(items) <= position < len(items) else ()
        if collection.mode == STATIC:
            return (collection,) if collection.symbol.kind in kinds.CLASSES else ()  # `Box[int]`
        method = (
            self.rules(collection.symbol.path).index_method
            if collection.symbol.declarations
            else ""
        )
        if method and (found := self.declared_member(collection, method, AS_CALLEE)):
            return self.result(path, found)
        return self.syntax_member(path, collection, "@index")

    def syntax_member(self, path: str, receiver: Value, name: str) -> Values:
        """What a library type gives for a loop, a subscript or an `await`."""
        return self.contents(self.member(path, (receiver,), name, AS_VALUE))

    def constructor(self, instance: Value) -> Values:
        """The constructor that makes an instance, or that `super(...)` calls."""
        symbol = instance.symbol
        if not symbol.declarations:
            return ()
        rules = self.rules(symbol.path)
        for name in ("@new",) if symbol.outside else rules.constructors:
            found = self.declared_member(instance, name or symbol.name, AS_CALLEE)
            if found and found[0].symbol.kind in kinds.FUNCTIONS:
                through = found[0].through
                if rules.inherits_constructors or (through and through.symbol is symbol):
                    return found
        return ()

    def overloads(
        self, path: str, callee: Value, arguments: tuple[Expr, ...] | None
    ) -> list[Overload]:
        """The declarations that a call may mean, from all the receiver's ancestors."""
        symbol, receiver = callee.symbol, callee.receiver
        candidates = [(callee, declaration) for declaration in symbol.declarations]
        if arguments is None or any(each and each[0] == ex.SPREAD for each in arguments):
            return candidates
        if receiver and symbol.kind != "constructor" and self.rules(symbol.path).overloads:
            key = (receiver.symbol, "overloads", symbol.name, receiver.mode == SUPER)
            inherited = self.bound(self.memo(key, self._all_members, *key), receiver)
            candidates += [
                (other, declaration)
                for other in inherited
                if other.symbol is not symbol and other.symbol.kind in kinds.FUNCTIONS
                for declaration in other.symbol.declarations
            ]
            if not any(declaration.takes(len(arguments)) for _, declaration in candidates):
                candidates += self._extensions(path, receiver, symbol.name)
        if len(candidates) > 1:
            candidates = [c for c in candidates if c[1].takes(len(arguments))] or candidates
        if len(candidates) == 1:
            return candidates
        actuals = self._actuals(path, arguments)
        fits = [self._fit(candidate, actuals) for candidate in candidates]
        best = max(fits)
        winners = [c for c, fit in zip(candidates, fits, strict=True) if fit == best]
        # The nearest class wins a tie, since that is what an override is.
        return [winner for winner in winners if winner[0].symbol is winners[0][0].symbol]

    def best_callees(
        self, path: str, callees: Values, arguments: tuple[Expr, ...] | None
    ) -> Values:
        """Of the functions that share a name across files, those that suit a call best."""
        if len(callees) == 1 and self._means_outside_overload(path, callees[0], arguments):
            return (Value(self.interned("external", "", callees[0].symbol.name)[0].symbol, OPAQUE),)
        if len(callees) < 2 or not self.rules(path).scattered_overloads:
            return callees
        if any(c.score <= FAIR or c.symbol.kind not in kinds.FUNCTIONS for c in callees):
            return callees  # These are alternatives, not overloads.
        if arguments is not None:
            actuals = self._actuals(path, arguments)
            overloads = [self.overloads(path, callee, arguments)[0] for callee in callees]
            fits = [(o[1].takes(len(arguments)), self._fit(o, actuals)) for o in overloads]
            callees = tuple(c for c, fit in zip(callees, fits, strict=True) if fit == max(fits))
        return capped(callees, AMBIGUOUS) if len(callees) > 1 else callees

    def expected(self, path: str, call: Call, position: int | str) -> Values:
        """The type of the parameter that takes one argument of a call."""
        options: list[Values] = []
        arguments: tuple[Expr, ...] | None = call[2]
        for callee in self.contents(self.evaluate(path, call[1], AS_CALLEE)):
            if _is_library(callee, "fn") and isinstance(position, int):
                options += callee.arguments[position + 1 : position + 2]
                continue
            is_new = call[1][0] == ex.INSTANCE
            for function in self.constructor(callee) if is_new else self._functions(callee):
                for overload in self.overloads(path, function, arguments):
                    type = _parameter_type(overload[1], position)
                    found = self.resolve(overload[0].symbol.path, type)
                    options.append(self._applied(path, found, overload, call))
        return alternatives(filter(None, options), FAIR)

    def signature(self, path: str, function: Value) -> tuple[Values, ...]:
        """The result and parameter types of a function, a function type or an interface for one."""
        if _is_library(function, "fn"):
            return function.arguments
        if function.mode == INSTANCE and function.symbol.declarations:
            for stated in self.syntax_member(path, function, "@call"):
                return stated.arguments
        for callee in self._functions(function):
            declaring = callee.symbol.path
            types = [
                parameter.type
                for parameter in callee.symbol.declarations[0].parameters
                if parameter.arity != "**"
            ]
            parameters = [self.specialise(self.resolve(declaring, type), callee) for type in types]
            return (self.result(path, (function,)), *parameters)
        return ()

    def matching_arguments(self, pattern: Value, actual: Value) -> Iterable[tuple[Values, Values]]:
        path = pattern.symbol.path
        callable_ = _is_library(actual, "fn") or actual.mode == STATIC
        if callable_ and (wanted := self.signature(path, pattern)):
            return zip(wanted[:1], self.signature(path, actual), strict=False)
        direct = list(super().matching_arguments(pattern, actual))
        if direct or not pattern.symbol.outside or len(pattern.arguments) != 1:
            return direct
        return [(pattern.arguments[0], self._element(path, actual))]  # Any iterable will do.

    def _functions(self, callee: Value) -> Values:
        """The functions that run when a value is called."""
        symbol = callee.symbol
        if symbol.kind in kinds.FUNCTIONS:
            return (callee,)
        if callee.mode in (STATIC, OWN_CLASS, SUPER):
            return self.constructor(callee)
        method = self.rules(symbol.path).call_method if symbol.declarations else ""
        found = self.declared_member(callee, method, AS_CALLEE) if method else ()
        return tuple(value for value in found if value.symbol.kind in kinds.FUNCTIONS)

    def _result(self, path: str, callee: Value, call: Call) -> Values:
        symbol = callee.symbol
        if symbol.kind in kinds.FUNCTIONS and callee.mode == STATIC:
            return self._returned(path, callee, call)
        if symbol.kind == "external":
            # An outside function may hand back one of the project's objects; a class does not.
            makes = callee.mode == STATIC and symbol.name[:1].isupper()
            return (Value(symbol, INSTANCE),) if makes else ()
        if callee.mode in (STATIC, OWN_CLASS):
            return self._constructed(path, callee, call)
        if callee.mode not in (INSTANCE, SELF):
            return ()
        if not symbol.outside and (methods := self._functions(callee)):
            return self._returned(path, methods[0], call)
        types = self.signature(path, callee)
        return capped(types[0], callee.score) if types else ()

    def _returned(self, path: str, function: Value, call: Call) -> Values:
        symbol = function.symbol
        if len(symbol.declarations) == 1 and not self.rules(symbol.path).overloads:
            return self._applied(path, self.held(symbol), (function, symbol.declarations[0]), call)
        options = []
        for overload in self.overloads(path, function, call[2]):
            chosen, declaration = overload
            if declaration.type:
                key = (chosen.symbol, "returns", declaration.type)
                found = self.memo(key, self.resolve, chosen.symbol.path, declaration.type)
            else:
                found = self.held(chosen.symbol)
            options.append(self._applied(path, found, overload, call))
        return alternatives(options, FAIR)

    def _constructed(self, path: str, class_: Value, call: Call) -> Values:
        types: tuple[Expr, ...] = call[3] or ()
        made = self.instantiate((class_,), tuple([self.resolve(path, type) for type in types]))
        if types or not call[2] or len(made) != 1 or made[0].arguments:
            return made
        generic = self.generic_instance(made[0].symbol, made[0].mode)
        for constructor in self.constructor(generic) if generic.arguments else ():
            overload = self.overloads(path, constructor, call[2])[0]
            bindings = self._inferred(path, overload, call, {})
            return capped(self.substitute((generic,), bindings), made[0].score)
        return made

    def _applied(self, path: str, type: Values, overload: Overload, call: Call) -> Values:
        """A type from a function's declaration, as it is in one call."""
        function = overload[0]
        if is_open(type):
            bindings = self._inferred(path, overload, call, self.receiver_bindings(function))
            type = self.substitute(type, bindings, function)
        return capped(type, function.score)

    def _inferred(self, path: str, overload: Overload, call: Call, bindings: Bindings) -> Bindings:
        function, declaration = overload
        declaring = function.symbol.path
        for name, type in zip(declaration.type_parameters, call[3] or (), strict=False):
            for variable in self.evaluate(declaring, name, AS_VALUE):
                bindings[variable.symbol] = self.resolve(path, type)
        if function.receiver is not None:
            for _, extended in declaration.bases:
                self.unify(self.resolve(declaring, extended), (function.receiver,), bindings)
        for position, argument in ex.placed(call[2] or ()):
            pattern = (
                self.resolve(declaring, _parameter_type(declaration, position)) if argument else ()
            )
            if _has_unbound(pattern, bindings):
                self.unify(pattern, self.resolve(path, argument), bindings)
        return bindings

    def _element(self, path: str, collection: Value) -> Values:
        symbol = collection.symbol
        if _is_library(collection, "tuple"):
            return alternatives(collection.arguments, FAIR)
        if collection.mode == STATIC:
            return (Value(symbol, INSTANCE),) if symbol.kind == "enum" else ()
        if symbol.declarations and not symbol.outside:
            for method in self.rules(symbol.path).iterate_methods:
                iterators = self.result(path, self.declared_member(collection, method, AS_CALLEE))
                found = [self.syntax_member(path, iterator, "@element") for iterator in iterators]
                if any(found):
                    return alternatives(found, FAIR)
        return self.syntax_member(path, collection, "@element")

    def _means_outside_overload(
        self, path: str, callee: Value, arguments: tuple[Expr, ...] | None
    ) -> bool:
        rules, symbol, receiver = self.rules(path), callee.symbol, callee.receiver
        if not rules.exact_arity or arguments is None or not receiver or symbol.kind != "method":
            return False
        is_extension = any(declaration.bases for declaration in symbol.declarations)
        if not is_extension and any(d.takes(len(arguments)) for d in symbol.declarations):
            return False
        if symbol.name not in rules.universal_members and not any(
            ancestor.symbol.outside for ancestor in self.ancestors(receiver.symbol)
        ):
            return False
        best = self.overloads(path, callee, arguments)[0]
        return not best[1].takes(len(arguments)) or (
            is_extension and self._fit(best, self._actuals(path, arguments)) < _MISMATCH
        )

    def _extensions(self, path: str, receiver: Value, name: str) -> list[Overload]:
        found = self.rules(path).extension(self.public, path, receiver, name, AS_CALLEE)
        return [(v, d) for v in self.bound(found, receiver) for d in v.symbol.declarations]

    def _all_members(self, symbol: Symbol, _: str, name: str, above: bool) -> Values:
        members = [v for found in self.own_members(symbol, name, AS_CALLEE, above) for v in found]
        # A type that declares a name itself may have further overloads of it elsewhere.
        known = {member.symbol for member in members}
        for through in dict.fromkeys(m.through for m in members):
            if through and not (owner := through.symbol).outside:
                added = self.rules(owner.path).added_member(self.public, owner, name, AS_CALLEE)
                members += [v._replace(through=through) for v in added if v.symbol not in known]
        return tuple(members)

    def _actuals(self, path: str, arguments: tuple[Expr, ...]) -> dict[int | str, Values]:
        return {place: self.resolve(path, value) for place, value in ex.placed(arguments)}

    def _fit(self, overload: Overload, actuals: dict[int | str, Values]) -> int:
        """How well arguments suit an overload: more is better, and a mismatch outweighs all."""
        function, declaration = overload
        total = -any(parameter.arity == "*" for parameter in declaration.parameters)
        for position, actual in actuals.items():
            wanted = self.resolve(function.symbol.path, _parameter_type(declaration, position))
            pairs = [
                self._suits(function, w, a) for w in wanted for a in actual if a.mode != OPAQUE
            ]
            total += max(pairs, default=0)
        return total

    def _suits(self, function: Value, wanted: Value, actual: Value) -> int:
        if wanted.symbol.kind == "typevar" or actual.symbol.kind == "typevar":
            return 0
        if _is_library(actual, "fn") or actual.symbol.kind in kinds.FUNCTIONS:
            if self.signature(function.symbol.path, wanted):
                return 10
            return 0 if self.rules(function.symbol.path).takes_functions(wanted.symbol) else -1000
        ancestors = [ancestor.symbol for ancestor in self.ancestors(actual.symbol)]
        if wanted.symbol in ancestors:
            return 100 - min(ancestors.index(wanted.symbol), 50)
        if not wanted.symbol.outside:
            if wanted.symbol.kind in kinds.CLASSES:
                return -1000
            return -900 if actual.symbol.outside else -10  # An extension may make it conform.
        verdict = self.rules(function.symbol.path).accepts(wanted.symbol, actual.symbol)
        return 0 if verdict is None else 20 if verdict else -1000


def _is_library(value: Value, name: str) -> bool:
    return value.symbol.key == name and value.symbol.outside and value.mode == INSTANCE


def _parameter_type(declaration: Declaration, position: int | str) -> Expr:
    if position == -1 and declaration.parameters:
        return declaration.parameters[-1].type
    for index, parameter in enumerate(declaration.parameters):
        takes_the_rest = parameter.arity == "*" and isinstance(position, int)
        if takes_the_rest or (position in (index, parameter.name) and parameter.arity != "**"):
            return parameter.type
    return None


def _has_unbound(values: Values, bindings: Bindings) -> bool:
    return any(
        not bindings.get(value.symbol)
        if value.symbol.kind == "typevar"
        else any(_has_unbound(argument, bindings) for argument in value.arguments)
        for value in values
    )
