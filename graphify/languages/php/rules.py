"""PHP's names: classes, functions and constants are found project-wide by their full names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.php import locations
from graphify.languages.php.names import is_builtin, is_core_function
from graphify.languages.php.tags import (
    BOTH,
    CLASS,
    CONSTANT,
    EACH,
    FUNCTION,
    GLOBAL,
    HELD,
    KEYED,
    lookup_key,
)
from graphify.languages.rules import Linker, Rules, noted
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    INSTANCE,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS, FAIR, STRONG, WEAK

_WANTS = {CLASS: AS_TYPE, FUNCTION: AS_CALLEE, CONSTANT: AS_VALUE, GLOBAL: AS_VALUE}
_EXPORTS = tuple(f"#{tag}." for tag in _WANTS)
#: A name with more definitions than this is unknown rather than ambiguous.
_MAX_CANDIDATES = 6


class Php(Rules):
    members_in_scope = False
    separate_names = True
    constructors = ("__construct",)
    iterate_methods = ("getIterator",)
    index_method = "offsetGet"
    call_method = "__invoke"

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for key in interface:
            if key.startswith(_EXPORTS):
                tag, _, name = key[1:].partition(".")
                yield (f":php:{tag}", name), path
        for namespace in noted(interface, "namespace"):
            yield (":php:namespace", namespace), ""

    def module(self, linker: Linker, path: str, specifier: Any) -> Values:
        """The specifier is the operand of an `include`, as it is written."""
        paths = dict(linker.notes(path, "include"))
        return locations.included(linker, path, paths.get(specifier, ()))

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        """A variable outside any function: the file's own, or one of a file that it includes."""
        if own := linker.lexical(path, scope, name, AS_VALUE):
            return own
        found = (linker.declared(f, name, AS_VALUE) for f in locations.loaded_by(linker, path))
        return capped(alternatives(filter(None, found), AMBIGUOUS), STRONG)

    def evaluate(self, linker: Linker, path: str, expression: Any, want: int) -> Values:
        tag = expression[0]
        if tag == EACH:
            collections = linker.resolve(path, expression[2])
            return alternatives(filter(None, (_each(linker, path, v) for v in collections)), FAIR)
        if tag == HELD:
            return linker.resolve(path, expression[2])
        if tag == KEYED:
            return _keyed(linker, path, *expression[1:])
        if tag == BOTH:
            return _both(linker, *(linker.resolve(path, part) for part in expression[2:]))
        if tag == GLOBAL:
            return self._global(linker, path, expression[1])
        for full_name in expression[2:]:
            if tag == FUNCTION and is_core_function(full_name):
                break  # PHP lets nobody redefine it: a namesake is a polyfill that does not run.
            if homes := linker.rows(f":php:{tag}", lookup_key(tag, full_name)):
                return _defined(linker, path, tag, full_name, homes)
        return _outside(linker, path, tag, expression[-1])

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        """A method that is called in another case than it was declared in."""
        folded = name.lower()
        for methods in (
            linker.notes(owner.path, f"methods.{owner.key}") if want == AS_CALLEE else ()
        ):
            for method in methods:
                if method.lower() == folded:
                    return linker.declared(owner.path, f"{owner.key}.{method}", want)
        return ()

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        """A method that only an `@method` tag declares: it has a result, but no node."""
        for ancestor in linker.ancestors(receiver.symbol) if want == AS_CALLEE else ():
            owner = ancestor.symbol
            if owner.outside or not owner.declarations:
                continue
            if found := linker.declared(owner.path, f"#magic.{owner.key}.{name}", want):
                return found
        return ()

    def _global(self, linker: Linker, path: str, name: str) -> Values:
        if near := linker.contents(self.name(linker, path, "", name, AS_VALUE)):
            return near
        homes = linker.rows(f":php:{GLOBAL}", name)[: 4 * _MAX_CANDIDATES]
        found = alternatives(
            (linker.declared(home, f"#{GLOBAL}.{name}", AS_VALUE) for home in homes), WEAK
        )
        return capped(found, FAIR) if len(found) == 1 else ()


def _defined(linker: Linker, path: str, tag: str, full_name: str, homes: tuple[str, ...]) -> Values:
    if tag == CLASS:
        homes = tuple(home for home in homes if not locations.are_apart(linker, path, home))
        if not homes:
            return _outside(linker, path, tag, full_name)
    if len(homes) > 1:
        homes = _chosen(linker, path, tag, full_name, homes)
    if len(homes) > _MAX_CANDIDATES:
        return ()
    key = f"#{tag}.{lookup_key(tag, full_name)}"
    return alternatives([linker.declared(home, key, _WANTS[tag]) for home in homes], AMBIGUOUS)


def _chosen(
    linker: Linker, path: str, tag: str, full_name: str, homes: tuple[str, ...]
) -> tuple[str, ...]:
    """Of the files that define one name, those that a file would get."""
    if path in homes:
        return (path,)
    if loaded := tuple(file for file in locations.loaded_by(linker, path) if file in homes):
        return loaded
    for file in locations.autoloaded(linker, path, full_name) if tag == CLASS else ():
        if file in homes:
            return (file,)
    return homes


def _outside(linker: Linker, path: str, tag: str, full_name: str) -> Values:
    namespace, _, name = full_name.rpartition("\\")
    if not namespace:
        if not is_builtin(tag, name):
            return ()
        return linker.external(path, "", name.lower() if tag == FUNCTION else name)
    if linker.rows(":php:namespace", full_name.lower()):
        return linker.package(":php", full_name.lower())  # `use` may name a namespace.
    package = locations.package_of(linker, path, full_name)
    if "/" not in package and linker.rows(":php:namespace", namespace.lower()):
        return ()
    return linker.external(path, f"composer/{package}", name)


def _each(linker: Linker, path: str, collection: Value) -> Values:
    symbol, arguments = collection.symbol, collection.arguments
    if symbol.kind == "record":
        return alternatives(map(linker.contents, arguments), FAIR)
    if symbol.outside:
        # By convention the value's type follows the key's, which may be left out.
        known = arguments[min(len(arguments), 2) - 1] if arguments else ()
        return capped(known, FAIR if symbol.path else collection.score)
    if collection.mode < INSTANCE:
        return ()
    for method in ("getIterator", "current"):
        found = linker.result(path, linker.member(path, (collection,), method, AS_CALLEE))
        if method == "getIterator":
            iterators = (v for v in found if v.symbol.outside)
            found = alternatives((_each(linker, path, v) for v in iterators), FAIR)
        if found:
            return found
    return linker.element(path, (collection,))


def _keyed(linker: Linker, path: str, key: str, array: Any) -> Values:
    records = tuple(v for v in linker.resolve(path, array) if v.symbol.kind == "record")
    if records:
        return linker.member(path, records, f"[{key}]", AS_VALUE)
    return linker.evaluate(path, ("indexed", array, None), AS_VALUE)


def _both(linker: Linker, tested: Values, before: Values) -> Values:
    """A value that passed `instanceof` keeps its earlier type, unless the tested one implies it."""
    if len(tested) != 1 or len(before) != 1 or before[0].symbol.outside:
        return tested
    new, old = tested[0].symbol, before[0].symbol
    if any(ancestor.symbol is new for ancestor in linker.ancestors(old)):
        return before
    implied = any(ancestor.symbol is old for ancestor in linker.ancestors(new))
    return tested if implied or "interface" not in (new.kind, old.kind) else tested + before


RULES = Php()
