"""How JavaScript finds what a module exports, and the names that no module declares."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.javascript import components, nuxt, patterns, specifiers
from graphify.languages.javascript.names import BUILTINS
from graphify.languages.javascript.state import (
    AUGMENTS,
    CALL_SIGNATURE,
    COMPONENT,
    EXPORTS,
    GLOBAL,
    IN_TEMPLATE,
    LOADED,
    REQUIRED,
    WHOLE,
)
from graphify.languages.rules import Linker, Rules, folder_of, noted
from graphify.languages.values import (
    AS_TYPE,
    AS_VALUE,
    OWN_CLASS,
    STATIC,
    Symbol,
    Value,
    Values,
    capped,
)
from graphify.model import expressions as ex
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS, FAIR

#: A global name -> the (path, key) of each script or `declare global` that declares it.
GLOBALS = ":javascript:globals"
#: The name of an interface -> the files that add members to one of that name.
AUGMENTED = ":javascript:augmented"

_MAX_NAMESAKES = 4
_DECLARATIONS = {"js": ".d.ts", "jsx": ".d.ts", "mjs": ".d.mts", "cjs": ".d.cts"}
_OF_OBJECTS = frozenset({"toString", "valueOf", "hasOwnProperty"})
_OF_FUNCTIONS = frozenset({"bind", "call", "apply", "name", "length"})


class JavaScript(Rules):
    standard = "node/"
    members_in_scope = False
    static_namesakes = True
    constructors = ("constructor",)
    iterate_methods = ("[iterator]", "[asyncIterator]")
    call_method = CALL_SIGNATURE

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        if path.rpartition("/")[2] == "package.json":
            for name in noted(interface, "name"):
                yield (patterns.PACKAGES, name), folder_of(path)
        if "#alias" in interface and specifiers.BUNDLER_CONFIG.search(path):
            for name, _, _ in noted(interface, "alias"):
                yield (specifiers.ALIASES, name.removesuffix("$").partition("/")[0]), path
        for name in components.global_names(path) if path.endswith(".vue") else ():
            yield (components.COMPONENTS, name), path
        yield from nuxt.publish(path, interface)
        for name in noted(interface, AUGMENTS):
            yield (AUGMENTED, name), path
        is_script = "#module" not in interface
        for key in interface if is_script or GLOBAL in interface else ():
            owner, _, name = key.rpartition(".")
            if owner == GLOBAL or (is_script and not owner and not name.startswith("#")):
                yield (GLOBALS, name), (path, key)

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        if specifier in linker.notes(path, LOADED):
            return components.loaded(linker, path, specifier)
        return specifiers.find(linker, path, specifier) if specifier else linker.file(path)

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        path = module.path
        if linker.declares(path, f"{EXPORTS}.{name}"):
            return linker.declared(path, f"{EXPORTS}.{name}", want)
        whole = linker.declared(path, f"{EXPORTS}.{WHOLE}", want)
        if name == "default":
            return whole or linker.file(path)
        whole = linker.contents(whole or linker.declared(path, f"{EXPORTS}....", AS_VALUE))
        found = linker.member(path, whole, name, want) if whole else ()
        found = found or _starred(linker, path, name, want)
        return found or _unlisted(linker, path, name, want)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        found = linker.lexical(path, scope, name, want)
        if found or linker.declares(path, name):
            return found
        if name == "exports":
            return linker.file(path)
        if (
            name in BUILTINS
            or name.startswith(("HTML", "SVG"))
            or components.is_provided(path, name)
        ):
            return linker.external(path, "", name)
        if name.startswith("$") and path.endswith(".svelte"):
            return linker.lexical(path, scope, name[1:], want)  # A store's value.
        return nuxt.imported(linker, path, name, want) or _global(linker, path, name, want)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        if expression[0] == IN_TEMPLATE:
            return components.in_template(linker, path, expression[1], want)
        if expression[0] == COMPONENT:
            return components.component(linker, path, expression[1])
        modules = linker.evaluate(path, ex.module(expression[-1]), AS_VALUE)
        if len(modules) != 1:
            return modules if expression[0] == REQUIRED else ()
        module = modules[0].symbol
        if expression[0] == REQUIRED:
            inside = module.kind == "file" and linker.declares(module.path, f"{EXPORTS}.{WHOLE}")
            return linker.declared(module.path, f"{EXPORTS}.{WHOLE}", want) if inside else modules
        if module.outside and expression[1] == "default":
            return modules
        return linker.member(path, modules, expression[1], want)

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        """What all objects and functions have, and `exports.x` after `module.exports = f`."""
        symbol = receiver.symbol
        if name in _OF_OBJECTS or (name in _OF_FUNCTIONS and receiver.mode in (STATIC, OWN_CLASS)):
            return linker.external(path, "", name)
        if symbol.path.endswith(".vue") and symbol.key.partition(".")[0] == "default":
            # In any of a component's options, `this` is the component.
            if components.is_provided(symbol.path, name):
                return linker.external(path, "", name)
            return components.option(linker, symbol.path, name, want)
        if receiver.mode != STATIC or symbol.outside or not symbol.declarations:
            return ()
        whole = linker.declared(symbol.path, f"{EXPORTS}.{WHOLE}", AS_VALUE)
        if whole and whole[0].symbol is symbol:
            return linker.declared(symbol.path, f"{EXPORTS}.{name}", want)
        return ()


def _starred(linker: Linker, path: str, name: str, want: int) -> Values:
    """A name that one of a file's `export *` passes on."""
    outside: Values = ()
    # A module is often named after what it exports, which spares a search of a long index.
    endings = (f"/{name}", f"/{name}.js")
    for specifier in sorted(linker.notes(path, "star"), key=lambda s: not s.endswith(endings)):
        modules = linker.evaluate(path, ex.module(specifier), AS_VALUE)
        found = linker.member(path, modules, name, want) if modules else ()
        if found and not found[0].symbol.outside:
            return found
        outside = outside or found
    return outside


def _unlisted(linker: Linker, path: str, name: str, want: int) -> Values:
    """What can be imported without `export`: a JSDoc type, and all of a declaration file."""
    stem, _, extension = path.rpartition(".")
    if extension in _DECLARATIONS:
        described = linker.file(stem + _DECLARATIONS[extension])
        found = linker.member(path, described, name, want) if described else ()
        return found or (linker.declared(path, name, want) if want == AS_TYPE else ())
    return linker.declared(path, name, want) if stem.endswith(".d") else ()


def _global(linker: Linker, path: str, name: str, want: int) -> Values:
    """A script sees what other scripts declare. A module sees what is declared for the compiler."""
    places = linker.rows(GLOBALS, name)
    for address in reversed(linker.notes(path, LOADED)) if places else ():
        for script in linker.evaluate(path, ex.module(address), AS_VALUE):
            if (script.symbol.path, name) in places:
                return capped(linker.declared(script.symbol.path, name, want), script.score)
    if places and linker.declares(path, "#module"):
        places = tuple(place for place in places if place[0].endswith(("ts", "tsx")))
    places = tuple(place for place in places if folder_of(place[0]) == folder_of(path)) or places
    if len(places) > _MAX_NAMESAKES:
        return ()
    found = tuple(value for home, key in places for value in linker.declared(home, key, want))
    return capped(found, FAIR if len(places) == 1 else AMBIGUOUS)


RULES = JavaScript()
