"""Whether a type has the methods of an interface."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.languages.checks import Fault, Program
from graphify.languages.rules import folder_of
from graphify.languages.values import AS_CALLEE, INSTANCE, Symbol, Values
from graphify.model.expressions import Expr
from graphify.model.graph import STRONG

#: Types of the standard library that projects often embed or implement, with all their methods.
_STANDARD = {
    "io.Reader": "Read",
    "io.Writer": "Write",
    "io.Closer": "Close",
    "io.ReadCloser": "Read Close",
    "io.WriteCloser": "Write Close",
    "io.ReadWriter": "Read Write",
    "fmt.Stringer": "String",
    "sort.Interface": "Len Less Swap",
    "net/http.Handler": "ServeHTTP",
    "net/http.RoundTripper": "RoundTrip",
    "sync.Mutex": "Lock TryLock Unlock",
    "sync.RWMutex": "Lock TryLock Unlock RLock TryRLock RUnlock RLocker",
}
_BUILT_IN = {"error": ["Error"], "basic": [], "list": [], "map": [], "chan": [], "fn": []}


def unsatisfied(program: Program, wanted: Values, path: str, value: Expr) -> Fault | None:
    """Why a value in a file cannot be used as the wanted type, if that is an interface."""
    if len(wanted) != 1 or not (methods := dict(_methods(program, wanted[0].symbol))):
        return None
    given = program.resolve(path, value)
    if len(given) != 1 or given[0].mode != INSTANCE or given[0].score < STRONG:
        return None
    type, interface = given[0].symbol, wanted[0].symbol
    if type.kind == "external" and (own := [f"`{name}`" for name in methods if methods[name]]):
        return Fault(interface, f"needs {', '.join(own)} of a type outside the project", False)
    if type.outside or type.kind not in ("struct", "interface", "type") or type is interface:
        return None
    faults = (_lack(program, type, interface, *each) for each in methods.items())
    return max(filter(None, faults), key=lambda fault: fault.proven, default=None)


def differ(one: Values, other: Values) -> bool:
    """Whether two types are certainly not the same. Only the project's own are told apart."""
    if len(one) != 1 or len(other) != 1:
        return False
    a, b = one[0], other[0]
    if a.symbol is b.symbol:
        is_tuple = a.symbol.outside and a.symbol.key == "tuple"
        if is_tuple and len(a.arguments) != len(b.arguments):
            return True
        return any(map(differ, a.arguments, b.arguments))
    names = {(folder_of(each.path), each.key) for each in (a.symbol, b.symbol)}
    are_named = all(each.id and each.kind != "typevar" for each in (a.symbol, b.symbol))
    return are_named and len(names) == 2


def _lack(
    program: Program, type: Symbol, interface: Symbol, name: str, method: Symbol | None
) -> Fault | None:
    found = _nearest(program, type, name)
    if len(found) == 1:
        if method and found[0].id and _is_unlike(program, found[0], method):
            return Fault(method, f"`{type.name}` implements with another signature")
        return None
    if not found and name in _inherited_from_outside(program, type):
        return None
    proven = not may_have_unseen(program, type, name) and program.is_whole(type.path)
    if method:
        return Fault(method, f"`{type.name}` does not implement", proven)
    return Fault(type, f"has no `{name}`, and so is no `{interface.name}`", proven)


def _nearest(program: Program, type: Symbol, name: str) -> list[Symbol]:
    """The members of a name that are embedded least deep. A struct has none of several such."""
    level, seen = [type], {type}
    while level:
        own = [
            member
            for each in level
            for member in program.namesakes(each, name, AS_CALLEE)[:1]
            if each.kind == "interface" or member.key == f"{each.key}.{name}"
        ]
        if own:
            return own
        written = [(e.path, base) for e in level for d in e.declarations for _, base in d.bases]
        bases = (found[0].symbol for place in written if (found := program.resolve(*place)))
        level = [base for base in dict.fromkeys(bases) if base not in seen]
        seen.update(level)
    return []


def _is_unlike(program: Program, one: Symbol, other: Symbol) -> bool:
    def types(method: Symbol) -> list[Values]:
        first = method.declarations[0]
        written = (first.type, *(parameter.type for parameter in first.parameters))
        return [program.resolve(method.path, each) for each in written]

    if one.kind != "method":
        return True
    return _arities(one) != _arities(other) or any(map(differ, types(one), types(other)))


def may_have_unseen(program: Program, type: Symbol, name: str) -> bool:
    """Whether a type may get a member from an outside type that it embeds."""
    for ancestor in program.ancestors(type):
        each = ancestor.symbol
        if each.kind == "unknown" or (each.outside and name[:1].isupper()):
            known = _known_methods(each)
            if known is None or name in known:
                return True
    return False


def _methods(program: Program, interface: Symbol) -> Iterator[tuple[str, Symbol | None]]:
    """Yield each known method of an interface by name, with its symbol if it is the project's."""
    if interface.kind != "interface" and not interface.outside:
        return
    for ancestor in program.ancestors(interface):
        each = ancestor.symbol
        if each.outside:
            yield from ((name, None) for name in _known_methods(each) or ())
        elif each.kind == "interface":
            yield from ((m.name, m) for m in program.members(each) if m.flagged("abstract"))


def _inherited_from_outside(program: Program, type: Symbol) -> set[str]:
    outside = (each.symbol for each in program.ancestors(type) if each.symbol.outside)
    return {name for each in outside for name in _known_methods(each) or ()}


def _known_methods(outside: Symbol) -> list[str] | None:
    if outside.kind != "external":
        return _BUILT_IN.get(outside.key)
    listed = _STANDARD.get(f"{outside.path.removeprefix('go/')}.{outside.name}")
    return None if listed is None else listed.split()


def _arities(method: Symbol) -> list[str]:
    return [parameter.arity for parameter in method.declarations[0].parameters]
