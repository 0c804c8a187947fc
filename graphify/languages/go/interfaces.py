"""Whether a type has the methods of an interface."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.languages.checks import Fault, Program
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
    if len(wanted) != 1 or not (methods := [*_methods(program, wanted[0].symbol)]):
        return None
    given = program.resolve(path, value)
    if len(given) != 1 or given[0].mode != INSTANCE or given[0].score < STRONG:
        return None
    type, interface = given[0].symbol, wanted[0].symbol
    if type.outside or type.kind not in ("struct", "interface", "type") or type is interface:
        return None
    for name, method in methods:
        found = program.namesakes(type, name, AS_CALLEE)
        if found and method and found[0].kind == "method" and not found[0].outside:
            if _arities(found[0]) != _arities(method):
                return Fault(method, f"`{type.name}` implements with other parameters")
        elif not found and name not in _inherited_from_outside(program, type):
            proven = not may_have_unseen(program, type, name) and program.is_whole(type.path)
            if method:
                return Fault(method, f"`{type.name}` does not implement", proven)
            return Fault(type, f"has no `{name}`, and so is no `{interface.name}`", proven)
    return None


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
