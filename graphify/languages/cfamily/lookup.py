"""Name lookup: classes, namespaces and `using`, among the files that a file includes."""

from __future__ import annotations

from itertools import chain
from operator import attrgetter

from graphify.languages.cfamily import frameworks, includes
from graphify.languages.cfamily.includes import MAX_CANDIDATES
from graphify.languages.cfamily.names import STANDARD_NAMES
from graphify.languages.cfamily.tags import SELECTOR
from graphify.languages.rules import Linker
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    OPAQUE,
    STATIC,
    Symbol,
    Value,
    Values,
    capped,
)
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.facts import Declaration
from graphify.model.graph import AMBIGUOUS, STRONG

#: The full name of a namespace -> "". Also the space of namespaces as packages.
NAMESPACES = ":cfamily"
#: The full name of a macro, or of a member of a namespace -> the files that declare it.
NAMES = ":cfamily:names"
#: The full name of a class -> the files that declare it without a body.
FORWARD = ":cfamily:forward"
#: The last two parts of a name -> (path, key) of the definitions that other files can link to.
DEFINITIONS = ":cfamily:definitions"

_HEADERS = (".h", ".cuh", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".tcc")
_TYPES = kinds.CLASSES | kinds.TYPES | {"macro", "package", "external"}


def tail(key: str) -> str:
    """What a declaration and its definition have in common, whatever `using` is in force."""
    return ".".join(key.split(".")[-2:])


def is_header(path: str) -> bool:
    return path.endswith(_HEADERS)


def signature(declaration: Declaration) -> tuple[str, ...]:
    return tuple([ex.last_name(parameter.type) for parameter in declaration.parameters])


def one_of(values: Values) -> Values:
    if len(values) > MAX_CANDIDATES:
        return ()
    return capped(values, AMBIGUOUS) if len(values) > 1 else values


def unqualified(linker: Linker, path: str, key: str, name: str, want: int) -> Values:
    """A bare name, seen from inside the declaration with a key."""
    while True:
        for around in scope(linker, path, key):
            if around.symbol.kind == "package":
                found = _in_namespace(linker, path, around.symbol.key, name, want)
            elif want == AS_TYPE and _is_named_in_bases(around.symbol, name):
                found = ()  # Looking among its ancestors would need this very name.
            else:
                found = _in_class(linker, path, around, name, want)
            if found:
                return found
        if not key:
            break
        key = key.rpartition(".")[0]
    reserved = name.startswith(("__", "pthread_"))
    if name in STANDARD_NAMES or name == "std" or reserved:
        return linker.external(path, includes.STANDARD + "std" if name == "std" else "")
    opened = any(parts[-1] == "std" for _, parts in _usings(linker, path))
    if opened or frameworks.provides(linker, path, name):
        return linker.external(path, "", name)
    return ()


def qualified(linker: Linker, path: str, owner: Value, name: str, want: int) -> Values:
    symbol = owner.symbol
    if symbol.kind == "package":
        found = _in_namespace(linker, path, symbol.key, name, want)
        standard = not found and not symbol.key and name in STANDARD_NAMES
        return linker.external(path, "") if standard else found
    if symbol.kind == "external":
        return linker.external(path, symbol.path, name)
    if symbol.outside and name.endswith("iterator"):
        begin = linker.member(path, linker.instantiate((owner,)), "begin", AS_CALLEE)
        return linker.result(path, begin)
    owners = tuple(value._replace(mode=STATIC) for value in linker.instantiate((owner,)))
    return linker.member(path, owners, name, want) if owners else ()


def is_foreign(linker: Linker, path: str, qualifier: str) -> bool:
    """Whether a qualifier that was not found looks like the namespace of an included library."""
    return qualifier.islower() and any(each.has_foreign for each in includes.headers(linker, path))


def scope(linker: Linker, path: str, key: str) -> Values:
    """The class or namespace that a file means by a key."""
    return linker.memo((NAMESPACES, "scope", path, key), _scope, linker, path, key)


def defined(linker: Linker, owners: Values, key: str, want: int) -> Values:
    """The definitions, anywhere, of what one of these scopes declares under a key."""
    symbols = [owner.symbol for owner in owners]
    found: Values = ()
    for path, other in linker.rows(DEFINITIONS, tail(key)):
        # Equal names are not enough for a class: two files may each have their own.
        same = "." not in key or (other == key and symbols and symbols[0].kind == "package")
        if same or any(v.symbol in symbols for v in scope(linker, path, other.rpartition(".")[0])):
            found += linker.declared(path, other, want)
    return found


def _scope(linker: Linker, path: str, key: str) -> Values:
    if not key:
        return linker.package(NAMESPACES, "")
    if own := linker.declared(path, key, AS_TYPE):
        kind = own[0].symbol.kind
        if kind == "namespace":
            return linker.package(NAMESPACES, key)
        return own if kind in kinds.CLASSES else ()
    outer, _, name = key.rpartition(".")
    found = linker.evaluate(path, ex.name(name, outer), AS_TYPE)
    if found and found[0].symbol.kind == "package":
        return found
    return tuple(value._replace(mode=STATIC) for value in linker.instantiate(found))


def _is_named_in_bases(symbol: Symbol, name: str) -> bool:
    def mentions(part: object) -> bool:
        return any(map(mentions, part)) if isinstance(part, tuple) else part == name

    return any(mentions(declaration.bases) for declaration in symbol.declarations)


def _in_class(linker: Linker, path: str, owner: Value, name: str, want: int) -> Values:
    receivers = (owner,) if want == AS_TYPE else linker.instantiate((owner,))
    return tuple(
        value
        for value in linker.member(path, receivers, name, want)
        if value.mode != OPAQUE
        and value.symbol.kind not in ("constructor", "external")
        and not value.symbol.flagged(SELECTOR)
        and (want != AS_TYPE or value.symbol.kind in _TYPES)
        and value.through is not None  # Otherwise it lies behind an `operator->`.
    )


def _usings(linker: Linker, path: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    def gather() -> tuple[tuple[str, tuple[str, ...]], ...]:
        usings = map(attrgetter("usings"), includes.headers(linker, path))
        return tuple(dict.fromkeys(chain.from_iterable(usings)))

    return linker.memo((NAMESPACES, "usings", path), gather)


def _opened(linker: Linker, path: str, namespace: str) -> tuple[str, ...]:
    """The namespaces that `using namespace` adds to one, directly or through another."""
    order = [namespace]
    for current in order:
        for where, parts in _usings(linker, path):
            # A directive in a method is noted with its class, and counts for the file.
            if where == current or (not current and not linker.rows(NAMESPACES, where)):
                outer = where.split(".") if where and parts[0] else []
                keys = [".".join(filter(None, [*outer[:n], *parts])) for n in range(len(outer) + 1)]
                key = next((k for k in reversed(keys) if linker.rows(NAMESPACES, k)), None)
                inner = (f"{opened}.{keys[0]}" for opened in order[1:])
                key = key or next((k for k in inner if linker.rows(NAMESPACES, k)), None)
                if key and key not in order:
                    order.append(key)
    return tuple(order)


def _in_namespace(linker: Linker, path: str, namespace: str, name: str, want: int) -> Values:
    for opened in linker.memo((NAMESPACES, path, namespace), _opened, linker, path, namespace):
        key = f"{opened}.{name}" if opened else name
        if found := linker.memo((NAMES, path, key, want), _visible, linker, path, key, want):
            return found
    return ()


def _visible(linker: Linker, path: str, key: str, want: int) -> Values:
    """What a full name means in a file."""
    if want == AS_TYPE and key != "std" and linker.rows(NAMESPACES, key):
        return linker.package(NAMESPACES, key)
    declarers = linker.rows(NAMES, key)
    if not declarers:
        return ()
    included = includes.among(linker, path, declarers)
    found = _declared(linker, included, key, want) or _unseen(linker, path, declarers, key, want)
    if found and all(value.symbol.kind in ("function", "method") for value in found):
        return _overloads(found)
    if found and found[0].symbol.path == path and found[0].symbol.declarations[0].node:
        return found[:1]
    placed = tuple(v for v in found if not v.symbol.declarations or v.symbol.declarations[0].node)
    if found and not placed and found[0].symbol.kind == "variable":  # `extern`
        owners = linker.package(NAMESPACES, key.rpartition(".")[0])
        return one_of(defined(linker, owners, key, want)) or found[:1]
    functions = tuple(v for v in found if v not in placed and v.symbol.kind == "function")
    return one_of(placed + functions[:1]) or found[:1]


def _declared(linker: Linker, files: list[str], key: str, want: int) -> Values:
    found = dict.fromkeys(value for file in files for value in linker.declared(file, key, want))
    return tuple(value for value in found if want != AS_TYPE or value.symbol.kind in _TYPES)


def _unseen(linker: Linker, path: str, declarers: tuple[str, ...], key: str, want: int) -> Values:
    """A name that no included file declares, where the language still allows its use."""
    if key in STANDARD_NAMES:
        return ()
    forward = linker.rows(FORWARD, key) if want == AS_TYPE else ()
    if includes.among(linker, path, forward):
        headers = [file for file in declarers if is_header(file)]
        return capped(_declared(linker, headers or list(declarers), key, want), STRONG)
    if includes.has_foreign(linker, path):
        return ()
    # C calls undeclared functions, and a header may count on what was included before it.
    files = [*filter(is_header, declarers)] if is_header(path) else []
    if not files and want != AS_TYPE and linker.language(path) == "c":
        linked = [file for file, other in linker.rows(DEFINITIONS, tail(key)) if other == key]
        if len(linked) > MAX_CANDIDATES:
            return ()
        return capped(one_of(_declared(linker, linked, key, want)), STRONG)
    return capped(_declared(linker, files, key, want), STRONG) if len(files) == 1 else ()


def _overloads(found: Values) -> Values:
    """Drop the files that only repeat a nearer file's prototypes."""
    seen: set[tuple[str, ...]] = set()
    kept = []
    for value in found:
        signatures = set(map(signature, value.symbol.declarations))
        if not signatures <= seen or value.symbol.declarations[0].node:
            kept.append(value)
        seen |= signatures
    return tuple(kept)
