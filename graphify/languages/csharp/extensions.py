"""Extension methods: those in scope, and of them the ones that suit a receiver best."""

from __future__ import annotations

from graphify.languages.csharp import names, projects
from graphify.languages.rules import Linker
from graphify.languages.values import AS_CALLEE, Symbol, Value, Values

#: A method's name -> (file, key) of the extension methods that have it.
EXTENSIONS = ":csharp:extensions"

#: The distance of a type parameter or `object`, which any real supertype beats.
_ANYTHING = 1000


def find(linker: Linker, path: str, receiver: Value, name: str) -> Values:
    rows = linker.rows(EXTENSIONS, name)
    if not rows:
        return ()
    opened = linker.memo(("csharp opened", path), _opened, linker, path)
    distances: dict[Value, int] = {}
    for home, key in rows:
        owner = key.rpartition(".")[0]
        if owner in opened or owner.rpartition(".")[0] in opened:
            for method in linker.declared(home, key, AS_CALLEE):
                if fits := _distances(linker, method.symbol, receiver):
                    distances[method] = min(fits)
    nearest = min(distances.values(), default=0)
    return projects.visible(linker, path, tuple(m for m, d in distances.items() if d == nearest))


def _opened(linker: Linker, path: str) -> tuple[str, ...]:
    """The namespaces and static classes whose extension methods a file sees."""
    declared = ("", *linker.notes(path, "namespace"))
    levels = sorted({level for namespace in declared for level in names.outwards(namespace)})
    used = [
        value.symbol.key
        for level in levels
        for using in names.usings(linker, path, level)
        if using.form in ("", "static")
        for value in names.target(linker, path, level, using.target)
    ]
    return (*levels, *used)


def _distances(linker: Linker, method: Symbol, receiver: Value) -> list[int]:
    found = (
        _distance(linker, extended, receiver)
        for declaration in method.declarations
        for _, type in declaration.bases
        for extended in linker.resolve(method.path, type)
    )
    return [distance for distance in found if distance is not None]


def _distance(linker: Linker, wanted: Value, actual: Value, bounded: bool = True) -> int | None:
    """How far up a value's ancestors a type is; None if the value is not of that type."""
    symbol = wanted.symbol
    if symbol.kind == "typevar":
        # A bound may mention its own type parameter, so only the outermost one is checked.
        bounds = linker.resolve(symbol.path, symbol.declarations[0].type) if bounded else ()
        fits = all(_distance(linker, bound, actual, False) is not None for bound in bounds)
        return _ANYTHING - len(bounds) if fits else None
    if symbol.outside and symbol.key == "object":
        return _ANYTHING + 1
    for distance, ancestor in enumerate(linker.ancestors(actual.symbol)):
        # Keys are compared, since the parts of a partial type are different symbols.
        if (ancestor.symbol.key, ancestor.symbol.outside) == (symbol.key, symbol.outside):
            open_ = any(a and a[0].symbol.kind == "typevar" for a in ancestor.arguments)
            given = actual.arguments if open_ or not distance else ancestor.arguments
            return distance if _agree(linker, wanted.arguments, given) else None
    return None


def _agree(linker: Linker, wanted: tuple[Values, ...], given: tuple[Values, ...]) -> bool:
    return len(wanted) != len(given) or all(
        actual.symbol.kind == "typevar" or _distance(linker, type, actual, False) is not None
        for types, actuals in zip(wanted, given, strict=True)
        for type, actual in zip(types[:1], actuals[:1], strict=False)
    )
