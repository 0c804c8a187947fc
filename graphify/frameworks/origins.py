"""Where a value comes from, as a path into an outside package: `APIRouter().get` in fastapi.

The path is followed through imports, variables, fields, results and base classes, so that a rule
matches what a name means and not how it is spelled.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from graphify.languages.rules import Linker
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    INSTANCE,
    OPAQUE,
    SELF,
    SUPER,
    Symbol,
    Value,
    Values,
)
from graphify.model import expressions as ex
from graphify.model import ids, kinds
from graphify.model.expressions import Expr

#: A parameter of unknown type starts a path as `$name`.
UNTYPED = "$"

#: What pytest passes to a test.
_PROVIDED = "provided"
_MAX_ALTERNATIVES = 6
# What Python's `with` binds is taken for the manager itself.
_TRANSPARENT = (ex.AWAITED, ex.REFINED, ex.CALLABLE, ex.CLASS_OF, "entered")


class Step(NamedTuple):
    name: str
    #: The `call` expression, if the step is called, and the node whose code holds it. An instance
    #: of a type counts as a call without arguments.
    call: Expr = None
    scope: str = ""


class Origin(NamedTuple):
    #: "" if the first name comes from no known package.
    package: str
    steps: tuple[Step, ...]
    #: The id of the variable, function or file in whose code the path starts.
    home: str
    #: The project's class or decorated function through which the path leads out.
    subject: Symbol | None = None

    @property
    def name(self) -> str:
        return self.steps[-1].name

    def path(self, size: int = 0) -> str:
        """Spell the first steps, or all, as `Pattern.matches` takes them."""
        *before, last = self.steps[: size or None]
        return "".join(f".{s.name}()" if s.call else f".{s.name}" for s in before) + f".{last.name}"

    def then(self, name: str) -> Origin:
        return self._replace(steps=(*self.steps, Step(name)))

    def called(self, call: Expr, scope: str) -> Origin:
        last = self.steps[-1]
        if last.call:  # A call of a call's result.
            return self._replace(steps=(*self.steps, Step("call", call, scope)))
        return self._replace(steps=(*self.steps[:-1], Step(last.name, call, scope)))


Origins = tuple[Origin, ...]
_INSTANCE = ex.call(None)


class Tracer:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker

    def trace(self, scope: str, expression: Expr) -> Origins:
        """Return the origins of an expression in the code of a node."""
        if expression is None or expression[0] in (ex.LITERAL, ex.JOINED):
            return ()
        tag, path = expression[0], ids.split_id(scope)[0]
        if tag in _TRANSPARENT:
            return self.trace(scope, expression[1])
        if tag in (ex.EITHER, ex.OTHERWISE):
            found = [origin for each in expression[1:] for origin in self.trace(scope, each)]
            return tuple(found[:_MAX_ALTERNATIVES])
        if tag == ex.LOCAL:
            return (Origin("", (Step(UNTYPED + expression[1]),), scope),)
        if tag == ex.CALL:
            return self._result(scope, expression)
        if tag == ex.MEMBER:
            return self._member(scope, expression)
        if tag == _PROVIDED:
            return self._provided(scope, expression[1])
        if tag == ex.INSTANCE:
            made = ex.call(None, None, expression[2])
            return tuple(o.called(made, scope) for o in self.of_type(scope, expression[1]))
        values = self._evaluate(path, expression)
        if not values and tag == ex.PARAMETER and expression[1][0] == ex.ARGUMENT:
            # A callback's parameter has lost its name, and goes by that of the function called.
            return self.trace(scope, ex.local(ex.last_name(expression[1][1][1])))
        if not values and tag == ex.PARAMETER:  # Of a function whose type is from outside.
            typed = self.trace(scope, expression[1])
            return tuple(origin.then(f"{UNTYPED}{expression[2]}") for origin in typed)
        if not values and tag not in ex.TAGS - {ex.NAME} and (name := ex.last_name(expression)):
            return (Origin("", (Step(name),), scope),)
        return self._of_values(scope, values, ex.last_name(expression))

    def of_callee(self, scope: str, callee: Expr) -> Origins:
        """`new Router()` is a call of `Router`."""
        if callee and callee[0] == ex.NAME:  # The linker has to ask the same, so this is free.
            values = self._linker.evaluate(ids.split_id(scope)[0], callee, AS_CALLEE)
            if values:
                return self._of_values(scope, values, callee[1])
        is_new = callee is not None and callee[0] == ex.INSTANCE
        return self.of_type(scope, callee[1]) if callee and is_new else self.trace(scope, callee)

    def of_type(self, scope: str, name: Expr) -> Origins:
        types = self._linker.evaluate(ids.split_id(scope)[0], name, AS_TYPE)
        if name is None or name[0] == ex.LIBRARY:
            return ()
        if not types or (name[0] == ex.MEMBER and types[0].symbol.outside):
            return self.trace(scope, name)
        return self._of_values(scope, types, ex.last_name(name))

    def of_class(self, type: Symbol) -> Origins:
        """Return the outside ancestors of one of the project's classes."""
        return self._linker.memo((type, "outside ancestors"), self._of_class, type)

    def _of_class(self, type: Symbol) -> Origins:
        found: list[Origin] = []
        for ancestor in self._linker.ancestors(type):
            symbol = ancestor.symbol
            bases = [base for d in symbol.declarations for _, base in d.bases]
            for base in () if symbol.outside else bases:
                known = self._linker.resolve(symbol.path, base)
                if base and (not known or known[0].symbol.outside):
                    scope, name = symbol.id or symbol.path, _without_instance(base)
                    for origin in self.of_type(scope, name):
                        last = Step(origin.name, None, scope)
                        found.append(
                            Origin(origin.package, (*origin.steps[:-1], last), type.id, type)
                        )
        return tuple(dict.fromkeys(found))

    def _member(self, scope: str, expression: tuple[Any, ...]) -> Origins:
        _, receiver, name = expression
        is_unknown = ex.starts_at_a_local(expression)
        values = () if is_unknown else self._evaluate(ids.split_id(scope)[0], expression)
        if values and not values[0].symbol.outside:
            return self._of_values(scope, values, name)
        found = tuple(origin.then(name) for origin in self.trace(scope, receiver))
        if not found and name.startswith(UNTYPED) and (not receiver or receiver[0] == ex.SELF):
            return (Origin("", (Step(name),), scope),)  # A Vue plugin's, such as `this.$axios`.
        return found

    def _result(self, scope: str, call: tuple[Any, ...]) -> Origins:
        callee = call[1]
        functions = self._linker.evaluate(ids.split_id(scope)[0], callee, AS_CALLEE)
        if functions and _is_own_function(functions[0].symbol):
            return self._held(functions[0].symbol)
        if ex.last_name(callee) == "inject" and call[2]:  # Angular's gives an instance.
            types = (o for o in self.trace(scope, call[2][0]) if o.package and len(o.steps) == 1)
            if instances := tuple(origin.called(_INSTANCE, scope) for origin in types):
                return instances
        return tuple(origin.called(call, scope) for origin in self.of_callee(scope, callee))

    def _provided(self, scope: str, fixture: Expr) -> Origins:
        """A plugin's fixture is known by its name alone, and the project's own by what it gives."""
        for value in self._evaluate(ids.split_id(scope)[0], fixture):
            if _is_own_function(value.symbol):
                return self._held(value.symbol)
        return self.trace(scope, ex.local(ex.last_name(fixture)))

    def _evaluate(self, path: str, expression: Expr) -> Values:
        evaluate = self._linker.evaluate
        return evaluate(path, expression, AS_VALUE) or evaluate(path, expression, AS_CALLEE)

    def _of_values(self, scope: str, values: Values, spelling: str) -> Origins:
        found = [origin for value in values for origin in self._of_value(scope, value, spelling)]
        return tuple(found[:_MAX_ALTERNATIVES])

    def _of_value(self, scope: str, value: Value, spelling: str) -> Origins:
        symbol = value.symbol
        is_instance = value.mode in (INSTANCE, SELF, SUPER)
        if symbol.outside:
            package = symbol.path if symbol.kind == "external" else ""
            name = symbol.key or package.rpartition("/")[2] or spelling
            steps = tuple(map(Step, name.replace("::", ".").split(".")))
            found: Origins = (Origin(package, steps, scope),)
            is_instance &= value.mode != OPAQUE
        elif symbol.kind in kinds.VARIABLES or symbol.kind == "type":
            return self._held(symbol)
        elif symbol.kind in kinds.FUNCTIONS:
            return self._decorated(symbol)
        else:
            found = self.of_class(symbol) if symbol.declarations else ()
        return tuple(origin.called(_INSTANCE, scope) for origin in found) if is_instance else found

    def _held(self, symbol: Symbol) -> Origins:
        return self._linker.memo((symbol, "origins"), self._trace_held, symbol)

    def _trace_held(self, symbol: Symbol) -> Origins:
        """A value says more than a type, since it has the arguments that made it."""
        scope, declarations = symbol.id or symbol.path, symbol.declarations[:_MAX_ALTERNATIVES]
        found = [origin for d in declarations for origin in self.trace(scope, _yielded(d.value))]
        if all(origin.steps[0].name.startswith(UNTYPED) for origin in found):
            found = [origin for d in declarations for origin in self.trace(scope, d.type)] or found
        return tuple(dict.fromkeys(found[:_MAX_ALTERNATIVES]))

    def _decorated(self, function: Symbol) -> Origins:
        """A decorated function is what its decorator makes of it: `shared_task().delay`."""
        decorators = [each for d in function.declarations for each in d.decorators]
        if not decorators:
            return ()
        calls = [d if d and d[0] == ex.CALL else ex.call(d) for d in decorators]
        found = self._linker.memo((function, "decorators"), self._trace_all, function, calls)
        return tuple(origin._replace(subject=function) for origin in found)

    def _trace_all(self, function: Symbol, calls: list[Expr]) -> Origins:
        scope = function.id or function.path
        return tuple(origin for call in calls for origin in self.trace(scope, call))


def _without_instance(type: tuple[Any, ...]) -> Expr:
    inner: Expr = type[1] if type[0] == ex.INSTANCE else type
    return inner


def _yielded(result: Expr) -> Expr:
    """A generator that is a fixture or a context manager stands for what it yields."""
    is_generator = result and result[:2] == (ex.INSTANCE, (ex.LIBRARY, "Iterator")) and result[2]
    return result[2][0] if result and is_generator else result


def _is_own_function(symbol: Symbol) -> bool:
    return symbol.kind in kinds.FUNCTIONS and not symbol.outside
