"""What declarations hold, and how type parameters are filled in.

A declaration is evaluated once, with its type parameters left standing as instances of `typevar`
symbols and its receiver as a `SELF` value. Each use then substitutes what it knows.
"""

from __future__ import annotations

from collections.abc import Iterable

from graphify.languages.values import (
    AS_TYPE,
    AS_VALUE,
    INSTANCE,
    OPAQUE,
    OWN_CLASS,
    SELF,
    STATIC,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.link.inclusion import Inclusions
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.graph import EXTRACTED, FAIR, STRONG

#: Type parameter -> what it stands for.
Bindings = dict[Symbol, Values]

#: An inferred type with more alternatives than this says nothing.
MAX_ALTERNATIVES = 4
#: Type arguments nested more deeply are dropped, or a recursive generic would grow without end.
MAX_NESTING = 5


class Generics(Inclusions):
    def evaluate(self, path: str, expression: Expr, want: int) -> Values:
        raise NotImplementedError

    def ancestors(self, symbol: Symbol) -> Values:
        raise NotImplementedError

    def resolve(self, path: str, expression: Expr) -> Values:
        return self.contents(self.evaluate(path, expression, AS_VALUE)) if expression else ()

    def declared(self, path: str, key: str, want: int) -> Values:
        symbol = self.symbol(path, key, want)
        if symbol is None:
            return ()
        if symbol.kind == "import":
            return self.memo((symbol, "import", want), self._imported, symbol, want)
        return (tuple.__new__(Value, (symbol, STATIC, (), EXTRACTED, None, None)),)

    def contents(self, values: Values) -> Values:
        for value in values:
            if value.symbol.kind in kinds.VARIABLES or value.mode == OPAQUE:
                break
        else:
            return values
        if len(values) == 1:
            return self._content(values[0])
        return alternatives(map(self._content, values), FAIR)

    def held(self, symbol: Symbol) -> Values:
        """What a variable holds, a function returns, or an alias means."""
        return self.memo((symbol, "held"), self._held, symbol)

    def instantiate(self, types: Values, arguments: tuple[Values, ...] = ()) -> Values:
        found: list[Value] = []
        for value in types:
            symbol = value.symbol
            if value.mode in (INSTANCE, SELF):
                found.append(value)
            elif symbol.kind == "type":
                meaning = self.held(symbol)
                if arguments:
                    names = self.type_parameters(symbol)
                    meaning = self.substitute(meaning, dict(zip(names, arguments, strict=False)))
                found += capped(meaning, value.score)
            elif symbol.kind in kinds.VARIABLES:
                classes = tuple(v for v in self._content(value) if v.mode in (STATIC, OWN_CLASS))
                found += self.instantiate(classes, arguments)
            elif symbol.kind not in ("file", "package"):
                mode = SELF if value.mode == OWN_CLASS else INSTANCE
                found.append(Value(symbol, mode, arguments, value.score))
        return tuple(found)

    def type_parameters(self, symbol: Symbol) -> tuple[Symbol, ...]:
        return self.memo((symbol, "type parameters"), self._type_parameters, symbol)

    def generic_instance(self, symbol: Symbol, mode: int = INSTANCE) -> Value:
        """An instance whose type arguments are the type's own parameters."""
        names = self.type_parameters(symbol)
        return Value(symbol, mode, tuple([(Value(name, INSTANCE),) for name in names]))

    def as_ancestor(self, value: Value, ancestor: Value) -> Value:
        """An instance seen as one of its `ancestors`, with that one's type arguments filled in."""
        if ancestor.symbol is value.symbol:
            return value
        if not value.arguments or not ancestor.arguments:
            return ancestor
        return self.substitute((ancestor,), self._own_bindings(value))[0]

    def receiver_bindings(self, member: Value) -> Bindings:
        """What the receiver of a member says of the type parameters in the member's type."""
        if member.receiver is None or member.through is None:
            return {}
        seen = self.as_ancestor(member.receiver, member.through)
        bindings = self._own_bindings(seen)
        owner = member.symbol.declarations[0].owner if member.symbol.declarations else ""
        if bindings and (owner != seen.symbol.key or member.symbol.path != seen.symbol.path):
            # An extension names the type's parameters anew.
            extension = self.symbol(member.symbol.path, owner, AS_TYPE)
            if extension is not None and extension.kind == "extension":
                self.unify(self.held(extension), (seen,), bindings)
        return bindings

    def specialise(self, values: Values, member: Value) -> Values:
        """A member's type, as it is for the receiver that it was looked up on."""
        if member.receiver is not None and is_open(values):
            values = self.substitute(values, self.receiver_bindings(member), member)
        return capped(values, member.score)

    def substitute(
        self, values: Values, bindings: Bindings, member: Value | None = None, depth: int = 0
    ) -> Values:
        if depth > MAX_NESTING:
            return ()
        found: list[Value] = []
        for value in values:
            if bindings.get(value.symbol):
                known = capped(bindings[value.symbol], value.score)
                found += known if value.mode == INSTANCE else classes_of(known)
            elif value.mode in (SELF, OWN_CLASS) and member and _is_receiver(value, member):
                found.append(_as_receiver(value, member))
            elif value.arguments:
                inner = [self.substitute(a, bindings, member, depth + 1) for a in value.arguments]
                found.append(Value(value.symbol, value.mode, tuple(inner), value.score))
            else:
                found.append(value)
        return tuple(found)

    def unify(self, patterns: Values, actuals: Values, bindings: Bindings) -> None:
        """Bind the type parameters in a declared type by comparing it with an actual one."""
        for pattern in patterns:
            if pattern.symbol.kind == "typevar":
                known = actuals if pattern.mode == INSTANCE else self.instantiate(actuals)
                if known and not bindings.get(pattern.symbol):
                    bindings[pattern.symbol] = known
            elif pattern.arguments:
                for actual in actuals:
                    for inner, given in self.matching_arguments(pattern, actual):
                        self.unify(inner, given, bindings)

    def matching_arguments(self, pattern: Value, actual: Value) -> Iterable[tuple[Values, Values]]:
        for ancestor in self.ancestors(actual.symbol):
            if ancestor.symbol is pattern.symbol:
                given = self.as_ancestor(actual, ancestor).arguments
                return zip(pattern.arguments, given, strict=False)
        return ()

    def _own_bindings(self, value: Value) -> Bindings:
        if not value.arguments:
            return {}
        return dict(zip(self.type_parameters(value.symbol), value.arguments, strict=False))

    def _content(self, value: Value) -> Values:
        if value.mode == OPAQUE:
            return ()
        if value.symbol.kind not in kinds.VARIABLES:
            return (value,)
        return self.specialise(self.held(value.symbol), value)

    def _imported(self, symbol: Symbol, want: int) -> Values:
        options = [self.evaluate(symbol.path, d.value, want) for d in symbol.declarations]
        if len(options) == 1:
            return options[0]
        # `try: import a; except: import b`, or one name imported as several things.
        inside = [values for values in options if values and not values[0].symbol.outside]
        return alternatives(inside or filter(None, options), FAIR)

    def _held(self, symbol: Symbol) -> Values:
        path = symbol.path
        types = [d.type for d in symbol.declarations if d.type]
        if types:
            return alternatives((self.resolve(path, type) for type in types), FAIR)
        # `None` is only a placeholder, and a declaration without a value says nothing.
        values = [d.value for d in symbol.declarations if d.value and d.value[0] != "nothing"]
        if len(values) > 2 * MAX_ALTERNATIVES:
            return ()
        found = alternatives((self.resolve(path, value) for value in values), FAIR)
        if len(found) > MAX_ALTERNATIVES:
            return ()
        plain_alias = len(values) == 1 and symbol.kind == "variable" and found and not found[0].mode
        return capped(found, EXTRACTED if plain_alias else STRONG)

    def _type_parameters(self, symbol: Symbol) -> tuple[Symbol, ...]:
        for declaration in symbol.declarations:
            if declaration.type_parameters:
                named = (
                    self.evaluate(symbol.path, p, AS_TYPE) for p in declaration.type_parameters
                )
                return tuple([values[0].symbol for values in named if values])
        # Where none are declared, they are those that its bases or its meaning mention.
        found: dict[Symbol, None] = {}
        for declaration in symbol.declarations:
            for _, base in declaration.bases:
                if base and base[0] == "instance":
                    for argument in base[2]:
                        _collect(self.resolve(symbol.path, argument), found)
        if symbol.kind == "type":
            _collect(self.held(symbol), found)
        return tuple(found)


def is_open(values: Values) -> bool:
    """Whether a type mentions a type parameter or the receiver."""
    for value in values:
        if value.mode in (SELF, OWN_CLASS) or value.symbol.kind == "typevar":
            return True
        if value.arguments and any(map(is_open, value.arguments)):
            return True
    return False


def classes_of(instances: Values) -> Values:
    return tuple(
        Value(value.symbol, OWN_CLASS if value.mode == SELF else STATIC, (), value.score)
        for value in instances
        if value.mode in (INSTANCE, SELF)
    )


def _is_receiver(value: Value, member: Value) -> bool:
    return member.through is not None and value.symbol is member.through.symbol


def _as_receiver(value: Value, member: Value) -> Value:
    receiver = member.receiver or value
    exact = receiver.mode in (STATIC, INSTANCE)
    if value.mode == OWN_CLASS:
        return Value(receiver.symbol, STATIC if exact else OWN_CLASS, (), value.score)
    return Value(receiver.symbol, INSTANCE if exact else SELF, receiver.arguments, value.score)


def _collect(values: Values, found: dict[Symbol, None]) -> None:
    for value in values:
        if value.symbol.kind == "typevar":
            found[value.symbol] = None
        for argument in value.arguments:
            _collect(argument, found)
