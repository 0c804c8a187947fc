"""How Go finds names: in the file, its package, its imports and the universe."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from graphify.languages.go import modules, tags
from graphify.languages.rules import Linker, Rules, folder_of, noted
from graphify.languages.values import (
    AS_TYPE,
    AS_VALUE,
    INSTANCE,
    STATIC,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.model import expressions as ex
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS, FAIR

#: A package, as `<folder>:<name>` -> its files, tests aside.
FILES = ":go"
#: `<package> <key>` -> (file, build constraint) of each declaration.
NAMES = ":go:names"
#: The standard packages that `library.txt` describes.
LIBRARY = ":go:library"

_DESCRIBED = ("iter", "maps", "slices", "sync", "sync/atomic")
UNIVERSE = frozenset(
    """any append bool byte cap clear close comparable complex complex64 complex128 copy delete
    error float32 float64 imag int int8 int16 int32 int64 len make max min new panic print println
    real recover rune string uint uint8 uint16 uint32 uint64 uintptr""".split()  # noqa: SIM905
)
_PLATFORM = re.compile(
    r"(?:_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris"
    r"|wasip1|windows|zos|386|amd64|arm|arm64|loong64|mips\w*?|ppc64(?:le)?|riscv64|s390x|wasm))+"
    r"(?=(?:_test)?\.go$)"
)


class Go(Rules):
    members_in_scope = False
    calling_converts = True
    shallowest_member_wins = True

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        folder = folder_of(path)
        for module in noted(interface, "module"):
            yield (modules.MODULES, module), folder
        for _, specifier in noted(interface, "import"):
            if not modules.is_standard(specifier):
                yield (modules.IMPORTED, modules.family(specifier)), specifier
        constraint = _constraint(path, noted(interface, "build"))
        if constraint == "ignore":
            return  # A program of its own, which only shares the folder.
        for name in noted(interface, "package")[:1]:
            if name != "main" and not path.endswith("_test.go"):
                yield (modules.PACKAGES, folder), name
                yield (FILES, f"{folder}:{name}"), path
            for key, declarations in interface.items():
                d = declarations[0]
                if d.node and (d.kind == "method" or not d.owner) and key not in ("init", "_"):
                    yield (NAMES, f"{folder}:{name} {key}"), (path, constraint)

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        key = (FILES, folder_of(path), path.endswith("_test.go"), specifier)
        return linker.memo(key, _imported, linker, path, specifier)

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        if module.path == LIBRARY:
            return linker.external(LIBRARY, "", f"{module.key}_{name}")
        return _declared(linker, module.key, name, want, "")

    def files(self, linker: Linker, package: Symbol) -> Iterable[str]:
        return linker.rows(FILES, package.key)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        if found := linker.declared(path, name, want) or _in_package(linker, path, name, want):
            return found
        imports = linker.memo((path, "imports"), _imports, linker, path)
        for known_as, packages in imports:
            if known_as == name:
                return packages
        if name in UNIVERSE:
            return linker.external(path, "", name)
        dotted = [package for known_as, some in imports if known_as == "." for package in some]
        # An outside package seems to have every name, so it is asked last.
        dotted.sort(key=lambda package: package.symbol.path != FILES)
        for package in dotted if name[:1].isupper() else ():
            if found := linker.member(path, (package,), name, want):
                return found
        return ()

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        return _in_package(linker, owner.path, f"{owner.key}.{name}", want)

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        """The members of an outside type have outside types, unless it is generic."""
        kinds = {ancestor.symbol.kind for ancestor in linker.ancestors(receiver.symbol)}
        if "external" in kinds and "unknown" not in kinds and not receiver.arguments:
            generic = any(ancestor.arguments for ancestor in linker.ancestors(receiver.symbol))
            return () if generic else linker.external(path, "go/", name)
        return ()

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag, name, operand, *rest = expression
        if tag == tags.CONVERTED:
            return ()
        if tag == tags.DEFINED:
            return tuple(
                _defined(linker, v.symbol) for v in linker.declared(path, operand, AS_TYPE)
            )
        if tag == tags.TYPE_PARAMETER:
            for owner, *_ in linker.evaluate(path, ex.name(name), AS_TYPE)[:1]:
                for declaration in owner.declarations[:1]:
                    for parameter in declaration.type_parameters[operand : operand + 1]:
                        return linker.evaluate(owner.path, parameter, AS_TYPE)
            return ()
        values = linker.resolve(path, operand)
        if tag == tags.SUBSCRIPTED:
            generic = all(value.mode == STATIC for value in values)
            return values if generic else linker.resolve(path, ex.indexed(operand))
        if tag == tags.RESULT:
            return alternatives((_result(value, rest[0]) for value in values), FAIR)
        return alternatives((_ranged(linker, path, value, rest[0]) for value in values), FAIR)


def _constraint(path: str, written: Iterable[str]) -> str:
    """Which builds a file is part of, by its name and its `//go:build` line; "" for all."""
    platform = _PLATFORM.search(path)
    return platform[0][1:] if platform else " ".join(written)


def _imported(linker: Linker, path: str, specifier: str) -> Values:
    found: list[Value] = []
    for folder, score in modules.locate(linker, path, specifier):
        names = linker.rows(modules.PACKAGES, folder)
        for name in names:
            package = linker.package(FILES, f"{folder}:{name}")
            found += capped(package, score if len(names) == 1 else AMBIGUOUS)
    if found or specifier.startswith(".") or modules.is_own(linker, path, specifier):
        return tuple(found)
    return linker.external(path, f"go/{specifier}")


def _imports(linker: Linker, path: str) -> tuple[tuple[str, Values], ...]:
    """The name under which a file knows each package that it imports."""
    found = []
    for name, specifier in linker.notes(path, "import"):
        packages = linker.evaluate(path, ex.module(specifier), AS_VALUE)
        own_name = modules.customary_name(specifier)
        if packages and not packages[0].symbol.outside:
            own_name = packages[0].symbol.key.rpartition(":")[2]
        elif specifier in _DESCRIBED:
            packages = linker.package(LIBRARY, own_name)
        found.append((name or own_name, packages))
    return tuple(found)


def _in_package(linker: Linker, path: str, key: str, want: int) -> Values:
    for package, constraint in linker.memo((path, "package"), _package, linker, path):
        return _declared(linker, package, key, want, constraint)
    return ()


def _package(linker: Linker, path: str) -> tuple[tuple[str, str], ...]:
    constraint = _constraint(path, linker.notes(path, "build"))
    return tuple((f"{folder_of(path)}:{n}", constraint) for n in linker.notes(path, "package")[:1])


def _declared(linker: Linker, package: str, key: str, want: int, constraint: str) -> Values:
    """A package's declaration. Of several for different builds, that for the user's own wins."""
    rows = linker.rows(NAMES, f"{package} {key}")
    if len(rows) < 2:
        return linker.declared(rows[0][0], key, want) if rows else ()
    paths = [path for path, built in rows if built == constraint] if constraint else []
    options = [linker.declared(path, key, want) for path in paths or [path for path, _ in rows]]
    return alternatives(options, AMBIGUOUS)


def _defined(linker: Linker, symbol: Symbol) -> Value:
    parameters = symbol.declarations[0].type_parameters
    arguments = tuple(linker.resolve(symbol.path, ex.instance(name)) for name in parameters)
    return Value(symbol, INSTANCE, arguments)


def _result(results: Value, position: int) -> Values:
    if results.symbol.kind == "external":
        return (results,)
    if results.symbol.outside and results.symbol.key == "tuple":
        return capped(sum(results.arguments[position : position + 1], ()), results.score)
    return ()


def _ranged(linker: Linker, path: str, collection: Value, position: int) -> Values:
    def member(name: str) -> Values:
        return linker.contents(linker.member(path, (collection,), name, AS_VALUE))

    if found := member("@second" if position else "@first"):
        return found
    # An iterator is a function that takes `yield`, whose parameters are the loop's variables.
    for function in member("@call") or (collection,):
        if function.symbol.outside and function.symbol.key == "fn":
            for callback in sum(function.arguments[1:2], ()):
                return capped(sum(callback.arguments[position + 1 :][:1], ()), collection.score)
    return ()


RULES = Go()
