"""How Lua finds modules, along a guessed `package.path`, and globals, in any file."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.lua.expressions import GLOBAL, REQUIRED, RESULT
from graphify.languages.rules import Linker, Rules, folders_above, noted, within
from graphify.languages.shared import globals
from graphify.languages.values import (
    AS_VALUE,
    STATIC,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.model import expressions as ex
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS, EXTRACTED, FAIR, STRONG

#: A global's dotted name -> (file, key). As a package, a global table that several files fill.
GLOBALS = ":lua"
#: The name of a global table that has functions -> "".
TABLES = ":lua:tables"
#: The last part of a module's name -> (the file's path as a module, the file).
MODULES = ":lua:modules"

_ROOTS = ("lua", "src", "lib", "lualib")
_LIBRARIES = frozenset(
    "bit bit32 coroutine debug ffi io jit math os package string table utf8".split()  # noqa: SIM905
)
_STANDARD = _LIBRARIES | frozenset(
    """_G _ENV _VERSION arg assert collectgarbage dofile error getfenv getmetatable ipairs load
    loadfile loadstring module next pairs pcall print rawequal rawget rawlen rawset require select
    setfenv setmetatable tonumber tostring type unpack warn xpcall
    love ngx vim""".split()  # noqa: SIM905
)
_BUSTED = ("after_each", "before_each", "describe", "it", "pending", "setup", "teardown")


class Lua(Rules):
    members_in_scope = False
    #: What the class libraries run when a class is called.
    constructors = ("init", "initialize", "_init", "new")

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        module = path.removesuffix(".lua")
        for name in {module, module.removesuffix("/init")} - {path}:
            yield (MODULES, name.rpartition("/")[2]), (name, path)
        for key in noted(interface, "global"):
            yield (GLOBALS, key), (path, key)
            while key := key.rpartition(".")[0]:
                yield (TABLES, key), ""

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        name = specifier.replace(".", "/")
        first = name.partition("/")[0]
        if first in _LIBRARIES and first == name:
            return linker.external(path, "", name)
        # A folder that might be in `package.path` -> the file; `a.lua` before `a/init.lua`.
        roots = {
            module.removesuffix(name).rstrip("/"): file
            for module, file in reversed(linker.rows(MODULES, name.rpartition("/")[2]))
            if f"/{module}".endswith(f"/{name}") and file != path
        }
        for folder in reversed([*folders_above(path)]):
            for root in (folder, *(within(folder, root) for root in _ROOTS)):
                if root in roots:
                    sure = len(roots) == 1 or not folder
                    return capped(linker.file(roots[root]), EXTRACTED if sure else STRONG)
        files = [f for root, f in roots.items() if "/" in name or root.rpartition("/")[2] in _ROOTS]
        if files:
            return capped(alternatives(map(linker.file, files), AMBIGUOUS), STRONG)
        return linker.external(path, f"luarocks/{first}") if first else ()

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        return linker.declared(path, name, want) or _global(linker, path, name, want)

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        if module.kind == "file":
            return linker.declared(module.path, name, want)
        found = _global(linker, GLOBALS, f"{module.key}.{name}", want)
        standard = module.key.partition(".")[0] in _STANDARD
        return found or (linker.external(GLOBALS, "", name) if standard else ())

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        if (owner.path, owner.key) not in linker.rows(GLOBALS, owner.key):
            return ()
        return _global(linker, owner.path, f"{owner.key}.{name}", want)

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        """A class library gives its classes a `new`."""
        makes = name == "new" and receiver.mode == STATIC and receiver.symbol.kind == "class"
        return capped((receiver,), STRONG) if makes else ()

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag, name, *operands = expression
        if tag == GLOBAL:
            return _global(linker, path, name, want)
        if tag == REQUIRED:
            modules = linker.evaluate(path, ex.module(name), AS_VALUE)
            return alternatives((_returned(linker, module, want) for module in modules), FAIR)
        tables = linker.resolve(path, operands[0])
        return alternatives((_behind(linker, path, table) for table in tables), FAIR)


def _global(linker: Linker, path: str, name: str, want: int) -> Values:
    places = linker.rows(GLOBALS, name)
    own = any(home == path for home, _ in places)
    if linker.rows(TABLES, name) and not own and (len(places) != 1 or name in _STANDARD):
        return linker.package(GLOBALS, name)
    if name in _STANDARD and not own:
        return linker.external(path, "", name)
    if name in _BUSTED and not places:
        return linker.external(path, "luarocks/busted", name)
    return globals.find(linker, path, GLOBALS, name, want)


def _returned(linker: Linker, module: Value, want: int) -> Values:
    home = module.symbol
    if home.kind != "file" or not linker.declares(home.path, RESULT):
        return (module,)
    return capped(linker.declared(home.path, RESULT, want), module.score)


def _behind(linker: Linker, path: str, metatable: Value) -> Values:
    symbol = metatable.symbol
    if symbol.kind == "record":
        index = linker.member(path, (metatable,), "__index", AS_VALUE)
    else:
        index = linker.declared(symbol.path, f"{symbol.key}.__index", AS_VALUE)
    tables = tuple(v for v in linker.contents(index) if v.symbol.kind in ("class", "object"))
    if tables and tables[0].symbol is not symbol:
        return tables
    return (metatable,) if symbol.kind in ("class", "object") else ()


RULES = Lua()
