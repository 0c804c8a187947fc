"""How Python finds modules and names, and how pytest finds fixtures."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.python import layout
from graphify.languages.python.expressions import ENTERED, FIXTURE, FROM
from graphify.languages.python.names import BUILTINS, OBJECT_MEMBERS, STANDARD_MODULES
from graphify.languages.rules import Linker, Rules, folder_of, folders_above, join, within
from graphify.languages.values import (
    AS_CALLEE,
    AS_VALUE,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS, FAIR, STRONG, WEAK

#: Folders that hold Python files, by path: any of them can be a namespace package.
FOLDERS = ":python"
#: The name of a regular package -> the folders that hold one of that name.
PACKAGES = ":python:packages"
#: The name of a module -> the folders that hold a file of that name.
MODULES = ":python:modules"

_MAX_NAMESAKES = 4
_EXTENSIONS = (".py", ".pyi")
_SOURCE_FOLDERS = ("", "src", "lib")


class Python(Rules):
    standard = "python/"
    members_in_scope = False
    constructors = ("__init__",)
    universal_members = OBJECT_MEMBERS
    iterate_methods = ("__iter__", "__aiter__")
    index_method = "__getitem__"
    call_method = "__call__"

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for folder in folders_above(path):
            yield (FOLDERS, folder), ""
        folder, _, name = path.rpartition("/")
        if folder and name in ("__init__.py", "__init__.pyi"):
            yield (PACKAGES, folder.rpartition("/")[2]), folder_of(folder)
        elif name.endswith(".py"):
            yield (MODULES, name.removesuffix(".py")), folder

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        name = specifier.lstrip(".")
        if name != specifier:
            base = join(folder_of(path), "../" * (len(specifier) - len(name) - 1))
            return () if base is None else _at(linker, join(base, name.replace(".", "/")) or "")
        folder = folder_of(path)
        return linker.memo((FOLDERS, folder, name), _absolute, linker, path, name)

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        if module.kind == "package":
            return _at(linker, within(module.key, name))
        path = module.path
        found = linker.declared(path, name, want) or _submodule(linker, path, name)
        return found or _starred(linker, path, name, want)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        found = linker.declared(path, name, want) or _starred(linker, path, name, want)
        if found or linker.declares(path, name):
            return found
        if name in BUILTINS:
            return linker.external(path, "", name)
        for specifier in linker.notes(path, "star"):
            for module in self.module(linker, path, specifier):
                if module.symbol.outside:
                    return linker.external(path, module.symbol.path, name)
        return ()

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag = expression[0]
        if tag == FROM:
            _, name, specifier = expression
            modules = linker.evaluate(path, ("module", specifier), AS_VALUE)
            if modules and modules[0].symbol.path == path:
                # `from . import x` in an `__init__.py` is the submodule, not this very import.
                return _submodule(linker, path, name) or linker.declared(path, name, want)
            return linker.member(path, modules, name, want)
        if tag == FIXTURE:
            return _fixture(linker, path, *expression[1:])
        values = linker.resolve(path, expression[1])
        if tag == ENTERED:
            return alternatives((_entered(linker, path, value) for value in values), FAIR)
        provided = linker.result(path, tuple(v for v in values if not v.symbol.outside))
        return alternatives((_yielded(linker, path, value) for value in provided), FAIR)


def _at(linker: Linker, stem: str, namespace: bool = True) -> Values:
    """The package or module at a path without extension."""
    for extension in _EXTENSIONS:
        found = linker.file(within(stem, "__init__" + extension)) or linker.file(stem + extension)
        if found:
            return found
    return linker.package(FOLDERS, stem) if namespace and linker.rows(FOLDERS, stem) else ()


def _is_package(linker: Linker, folder: str) -> bool:
    return any(linker.file(within(folder, "__init__" + extension)) for extension in _EXTENSIONS)


def _roots(linker: Linker, path: str) -> tuple[str, ...]:
    """The folders that are likely on `sys.path` when a file runs, nearest first."""
    roots = []
    for folder in folders_above(path):
        if not folder or not _is_package(linker, folder):
            for name in _SOURCE_FOLDERS:
                root = within(folder, name) if name else folder
                if not name or linker.rows(FOLDERS, root):
                    roots.append(root)
            roots += layout.stated_roots(linker, folder)
    return tuple(roots)


def _absolute(linker: Linker, path: str, name: str) -> Values:
    top, relative = name.partition(".")[0], name.replace(".", "/")
    if top in STANDARD_MODULES:
        return linker.external(path, f"python/{top}")
    roots = linker.memo((FOLDERS, folder_of(path)), _roots, linker, path)
    for root in roots:
        if found := _at(linker, within(root, relative), namespace=False):
            return found
    stated = layout.stated_places(linker, path, name)
    for stem, is_own in stated:
        if found := _at(linker, stem):
            return found if is_own else capped(found, STRONG)
    # Another project in the same repository, which would be installed.
    homes = [
        home
        for home in linker.rows(PACKAGES, top)
        if (not home or not _is_package(linker, home))
        and not layout.means_library(linker, path, top, within(home, top))
    ]
    elsewhere = [found for home in homes if (found := _at(linker, within(home, relative)))]
    if elsewhere:
        return capped(alternatives(elsewhere, AMBIGUOUS), STRONG)
    if stated or any(_at(linker, within(root, top), namespace=False) for root in roots):
        return ()  # The package is ours, but lacks the module.
    for root in roots:
        # A folder is a weak sign: `tests/requests/` does not stand in for the package.
        likely = root.rpartition("/")[2] in _SOURCE_FOLDERS or folder_of(path) == root
        if likely and (found := _at(linker, within(root, relative))):
            return found
    outside, namesakes = linker.external(path, f"pypi/{top}"), _namesakes(linker, path, name)
    return capped((*namesakes, *outside), AMBIGUOUS) if namesakes else outside


def _namesakes(linker: Linker, path: str, name: str) -> Values:
    """Modules that an undeclared import may mean, if `sys.path` is changed when the file runs."""
    folders = linker.rows(MODULES, name.rpartition(".")[2])
    if not folders or layout.is_required(linker, path, name.partition(".")[0]):
        return ()
    tail = f"/{name.replace('.', '/')}.py"
    found: list[Value] = []
    for folder in folders:
        file = within(folder, tail.rpartition("/")[2])
        if f"/{file}".endswith(tail) and not _is_package(linker, file[: -len(tail)]):
            found += linker.file(file)
    return tuple(found) if len(found) <= _MAX_NAMESAKES else ()


def _submodule(linker: Linker, path: str, name: str) -> Values:
    folder, _, file = path.rpartition("/")
    return _at(linker, within(folder, name)) if file.startswith("__init__.") else ()


def _starred(linker: Linker, path: str, name: str, want: int) -> Values:
    """A name that one of a file's `import *` brings. The last one wins."""
    for specifier in reversed(linker.notes(path, "star")):
        for module in linker.evaluate(path, ("module", specifier), AS_VALUE):
            if module.symbol.kind != "file":
                continue
            listed = linker.notes(module.symbol.path, "all")
            # An `__all__` that is computed is noted as empty.
            public = name in listed[-1] if listed and listed[-1] else not name.startswith("_")
            if public and (found := linker.member(path, (module,), name, want)):
                return found
    return ()


def _fixture(linker: Linker, path: str, name: str, class_key: str, taker: str) -> Values:
    """The fixture that pytest would pass: the class's, the module's, or the nearest conftest's."""
    places = [(path, f"{class_key}.{name}")] if class_key else []
    for file in (path, *(within(folder, "conftest.py") for folder in folders_above(path))):
        places += [(file, f"#fixtures.{name}"), (file, name)]
    for file, key in places:
        found = linker.declared(file, key, AS_CALLEE)
        # A fixture that takes its own name overrides an outer one.
        symbol = found[0].symbol if found else None
        if symbol and symbol.flagged("fixture") and (symbol.path, symbol.key) != (path, taker):
            return capped(found, WEAK)
    return linker.external(path, "")


def _yielded(linker: Linker, path: str, value: Value) -> Values:
    is_generator = value.symbol.outside and value.symbol.key == "Iterator"
    return linker.element(path, (value,)) if is_generator else (value,)


def _entered(linker: Linker, path: str, manager: Value) -> Values:
    if manager.symbol.outside:
        # A generator here is a `contextmanager`; most other outside managers give themselves.
        return _yielded(linker, path, manager)
    for method in ("__enter__", "__aenter__"):
        found = linker.member(path, (manager,), method, AS_CALLEE)
        if found and not found[0].symbol.outside:
            return linker.result(path, found)
    return (manager,)


RULES = Python()
