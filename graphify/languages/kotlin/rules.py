"""How Kotlin finds top-level functions, extensions, companions and implicit receivers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from graphify.languages.kotlin.expressions import BARE, IT, RECEIVER, THIS
from graphify.languages.kotlin.names import ANY_MEMBERS, IMPLICIT_NAMES
from graphify.languages.rules import Linker, folder_of, noted, receivers_around
from graphify.languages.shared.jvm import (
    DECLARATIONS,
    FACADES,
    JvmRules,
    nearest,
    package_of,
)
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    INSTANCE,
    OPAQUE,
    STATIC,
    Symbol,
    Value,
    Values,
    capped,
)
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.facts import Declaration, Interface, Key
from graphify.model.graph import STRONG

_ANYTHING = 1000  # The distance of a receiver from `T` or `Any`.


class Kotlin(JvmRules):
    folder = "kotlin"
    implicit_names = JvmRules.implicit_names | IMPLICIT_NAMES
    universal_members = JvmRules.universal_members | ANY_MEMBERS
    index_method = "get"
    call_method = "invoke"

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        yield from super().publish(path, interface)
        stem = path.rpartition("/")[2].rpartition(".")[0]
        facade = f"{stem[:1].upper()}{stem[1:]}Kt"
        yield (FACADES, ".".join([*noted(interface, "package"), facade])), path

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        if want == AS_TYPE:
            return super().name(linker, path, scope, name, want)
        return self._bare(linker, path, (BARE, name, scope, None, (), None), want)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag = expression[0]
        if tag == BARE:
            return self._bare(linker, path, expression, want)
        if tag == THIS:
            return next(filter(None, (linker.resolve(path, e) for e in expression[2:])), ())
        if tag not in (RECEIVER, IT):
            return super().evaluate(linker, path, expression, want)
        functions = [v for v in linker.resolve(path, expression[2]) if v.symbol.key == "fn"]
        parameters = functions[0].arguments[1:] if functions else ()
        marked = [v for values in parameters for v in values if v.symbol.key == "@Receiver"]
        if tag == RECEIVER:
            return capped(marked[0].arguments[0], STRONG) if marked else ()
        if functions and len(parameters) == len(marked):
            return linker.resolve(path, expression[3])
        return linker.resolve(path, ex.parameter(expression[2], 0))

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        found = super().module_member(linker, module, name, want)
        if not found and want == AS_CALLEE:  # A constructor.
            found = super().module_member(linker, module, name, AS_TYPE)
        return found

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        if name.startswith("@"):
            return ()
        for companion in _companion(linker, owner):
            above = linker.ancestors(companion.symbol) if want != AS_TYPE else (companion,)
            for holder in (v.symbol for v in above if not v.symbol.outside):
                if found := linker.declared(holder.path, f"{holder.key}.{name}", want):
                    return found
        return ()

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        symbol = receiver.symbol
        if want == AS_TYPE:
            return super().extension(linker, path, receiver, name, want)
        key = (":kotlin", path, symbol, receiver.mode == STATIC, name, want)
        if found := linker.memo(key, self._extension, linker, path, receiver, name, want):
            return found
        if symbol.outside:
            return _as_kotlin(linker, path, receiver, name, want)
        if want == AS_CALLEE and name == "copy" and linker.declares(symbol.path, _first(symbol)):
            return (Value(linker.external(path, "", "fn")[0].symbol, INSTANCE, ((receiver,),)),)
        if want == AS_CALLEE:  # A nested class's constructor, or a property that holds a function.
            return _declared(linker.member(path, (receiver,), name, AS_VALUE))
        getter = f"get{name[:1].upper()}{name[1:]}"
        for ancestor in linker.ancestors(symbol):
            owner = ancestor.symbol
            if owner.declarations and linker.declares(owner.path, f"{owner.key}.{getter}"):
                return linker.result(path, linker.member(path, (receiver,), getter, AS_CALLEE))
        return ()

    def _bare(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        _, name, scope, count, around, local = expression
        if local:
            held = linker.resolve(path, local)
            if not held or any(_is_callable(linker, path, value) for value in held):
                return held
        opaque: Values = ()
        for receiver in around:
            found = linker.member(path, linker.resolve(path, receiver), name, want)
            if _declared(found) and _may_take(linker, found[0], count):
                return found
            opaque = opaque or found
        for wanted in (want, AS_VALUE) if want == AS_CALLEE else (want,):
            if found := self._in_scope(linker, path, scope, name, wanted, count):
                return (want == AS_CALLEE and _factory(linker, path, found[0], count)) or found
        found = opaque or self.outsider(linker, path, scope, name, want)
        if found or around or count is None:
            return found
        # Nothing else has the name, so this is a call with the wrong number of arguments.
        return self._in_scope(linker, path, scope, name, want, None)

    def _in_scope(
        self, linker: Linker, path: str, scope: str, name: str, want: int, count: int | None
    ) -> Values:
        members = tuple(
            value
            for value in linker.lexical(path, scope, name, want)
            if "." in value.symbol.key and value.symbol.kind != "constructor"
        )
        if members and _may_take(linker, members[0], count):
            return members
        for this in receivers_around(linker, path, scope):
            if found := self._extension(linker, path, this[0], name, want):
                return tuple(value._replace(receiver=this[0]) for value in found)

        def fit(symbol: Symbol, declaration: Declaration) -> int | None:
            if symbol.kind in kinds.ROUTINES and declaration.bases:
                return None
            return 0 if symbol.kind not in kinds.FUNCTIONS or _takes(declaration, count) else None

        return self._top_level(linker, path, name, want, fit) or members

    def _extension(self, linker: Linker, path: str, this: Value, name: str, want: int) -> Values:
        symbol = this.symbol
        if this.mode == STATIC and symbol.kind != "object":
            subjects = _companion(linker, symbol)
        else:
            bound = symbol.declarations[0].type if symbol.kind == "typevar" else None
            subjects = (this, *linker.resolve(symbol.path, bound))

        def fit(extension: Symbol, declaration: Declaration) -> int | None:
            if extension.kind not in kinds.ROUTINES or not declaration.bases:
                return None
            extended = linker.resolve(extension.path, declaration.bases[0][1])
            return _distance(linker, subjects, extended)

        keys = dict.fromkeys(linker.notes(path, f"extension {name}"))
        own = [linker.declared(path, key, want) for key in keys]
        return _best(linker, path, own, fit) or self._top_level(linker, path, name, want, fit)

    def _top_level(self, linker: Linker, path: str, name: str, want: int, fit: Fit) -> Values:
        for level in self._levels(linker, path, name, want):
            if found := _best(linker, path, level, fit):
                return found
        return ()

    def _levels(self, linker: Linker, path: str, name: str, want: int) -> Iterator[list[Values]]:
        """What a name may mean: by an import, in the file's package, and by a wildcard."""
        package = package_of(linker, path)
        for full_names in (
            linker.notes(path, f"import {name}"),
            [f"{package}.{name}" if package else name],
            [f"{holder}.{name}" for holder in linker.notes(path, "wildcard")],
        ):
            level = []
            for full_name in full_names:
                holder, _, last = full_name.rpartition(".")
                homes = linker.rows(DECLARATIONS, full_name)
                level += [linker.declared(home, last, want) for home in homes]
                if not homes and holder != package:
                    found = linker.member(path, self.qualified(linker, path, holder), last, want)
                    explicit = full_name in linker.notes(path, f"import {name}")
                    if explicit or not any(value.symbol.outside for value in found):
                        level.append(tuple(v for v in found if v.symbol.kind != "package"))
            yield level


#: How far a declaration is from suiting a use; None if it does not.
Fit = Callable[[Symbol, Declaration], int | None]


def _best(linker: Linker, path: str, candidates: list[Values], fit: Fit) -> Values:
    ranked: list[tuple[tuple[int, bool], Value]] = []
    for value in (value for values in candidates for value in values):
        symbol = value.symbol
        for declaration in symbol.declarations or (Declaration("external"),):
            elsewhere = symbol.path != path
            hidden = elsewhere and declaration.visibility == "private"
            if not hidden and (distance := fit(symbol, declaration)) is not None:
                ranked.append(((distance, elsewhere), value))
    best = min((rank for rank, _ in ranked), default=None)
    return nearest(linker, folder_of(path), [value for rank, value in ranked if rank == best])


def _distance(linker: Linker, subjects: Values, extended: Values) -> int | None:
    """How far above a receiver's type the type is that an extension extends."""
    above = [a.symbol for subject in subjects for a in linker.ancestors(subject.symbol)]
    for target in (value.symbol for value in extended):
        if target.kind == "typevar" and (bound := target.declarations[0].type):
            bounds = [v for v in linker.resolve(target.path, bound) if v.symbol.kind != "typevar"]
            return _distance(linker, subjects, tuple(bounds))
        if target.kind == "typevar" or (target.outside and target.key == "Object"):
            return _ANYTHING if above else None
        for distance, symbol in enumerate(above):
            # Each language describes the standard library for itself.
            if symbol is target or (symbol.outside and target.outside and symbol.key == target.key):
                return distance
    return None


def _as_kotlin(linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
    """What Kotlin adds to a collection that another language's code hands over."""
    for own in linker.external(path, "", receiver.symbol.key):
        if own.symbol.declarations and own.symbol is not receiver.symbol:
            found = linker.member(path, linker.instantiate((own,), receiver.arguments), name, want)
            return tuple(
                v._replace(through=v.through._replace(arguments=receiver.arguments))
                for v in found
                if v.through and len(v.through.arguments) in (0, len(receiver.arguments))
            )
    return ()


def _companion(linker: Linker, owner: Symbol) -> Values:
    return () if owner.outside else linker.declared(owner.path, f"{owner.key}.@companion", AS_TYPE)


def _factory(linker: Linker, path: str, callee: Value, count: int | None) -> Values:
    """The `invoke` that `Foo()` means when `Foo` has no constructor for the call."""
    symbol = callee.symbol
    if symbol.outside or symbol.kind not in ("class", "interface", "object"):
        return ()
    invoke = _declared(linker.member(path, (callee,), "invoke", AS_CALLEE))
    if not invoke or not (symbol.kind == "object" or _companion(linker, symbol)):
        return ()
    constructors = linker.declared(symbol.path, f"{symbol.key}.{symbol.name}", AS_CALLEE)
    usable = (
        _takes(declaration, count) and (symbol.path == path or declaration.visibility != "private")
        for constructor in constructors
        for declaration in constructor.symbol.declarations
    )
    implied = symbol.kind == "class" and not constructors and not count
    return () if implied or any(usable) else invoke


def _first(data_class: Symbol) -> str:
    return f"{data_class.key}.@component1"


def _declared(values: Values) -> Values:
    return tuple(value for value in values if value.mode != OPAQUE)


def _is_callable(linker: Linker, path: str, value: Value) -> bool:
    invoke = _declared(linker.member(path, (value,), "invoke", AS_CALLEE))
    return value.symbol.key == "fn" or value.symbol.kind == "external" or bool(invoke)


def _takes(declaration: Declaration, count: int | None) -> bool:
    return count is None or declaration.takes(count)


def _may_take(linker: Linker, member: Value, count: int | None) -> bool:
    """Whether a member, or an overload that it inherits, takes that many arguments."""
    symbol = member.symbol
    if symbol.kind not in kinds.FUNCTIONS or any(_takes(d, count) for d in symbol.declarations):
        return True
    owners = linker.ancestors(member.receiver.symbol) if member.receiver else ()
    return any(
        _takes(declaration, count)
        for owner in (value.symbol for value in owners if value.symbol.declarations)
        for overload in linker.declared(owner.path, f"{owner.key}.{symbol.name}", AS_CALLEE)
        for declaration in overload.symbol.declarations
    )


RULES = Kotlin()
