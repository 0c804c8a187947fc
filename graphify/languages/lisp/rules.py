"""How Common Lisp finds a symbol's home package, and what is defined on that symbol."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.rules import Linker, Rules, folder_of, join, noted
from graphify.languages.shared.homes import nearest, one_of
from graphify.languages.shared.standard import standard_names
from graphify.languages.values import AS_VALUE, Values
from graphify.model.facts import Interface, Key

#: A package's name or nickname -> (file, name, key).
PACKAGES = ":lisp"
#: `<namespace> <name>` -> (file, package as written, key, role).
SYMBOLS = ":lisp:symbols"
#: `<option> <package>` -> what a `defpackage` lists under that option.
OPTIONS = ":lisp:options"

_STANDARD = ("cl", "common-lisp")
_USER = ("cl-user", "common-lisp-user")


class Lisp(Rules):
    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for known_as, name, key in noted(interface, "package"):
            yield (PACKAGES, known_as), (path, name, key)
        for namespace, name, *place in noted(interface, "symbol"):
            yield (SYMBOLS, f"{namespace} {name}"), (path, *place)
        for option in ("use", "reexport", "import", "export", "shadow", "nickname"):
            for package, items in noted(interface, option):
                for item in items:
                    yield (OPTIONS, f"{option} {package}"), item

    def module(self, linker: Linker, path: str, specifier: str | tuple[str]) -> Values:
        """A package by its name, or a file by (its path,)."""
        if not isinstance(specifier, str):
            file = join(folder_of(path), specifier[0])
            return linker.file(file) if file else ()
        rows = nearest(path, linker.rows(PACKAGES, specifier))
        found = one_of(linker.declared(file, key, AS_VALUE) for file, _, key in rows)
        return found or linker.external(path, "" if specifier in _STANDARD else f"lisp/{specifier}")

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        _, name, written, namespace, current = expression
        symbol = name.removeprefix("(setf ").removesuffix(")")
        nicknames = dict(_option(linker, "nickname", _canonical(linker, current)))
        package = _canonical(linker, nicknames.get(written, written))
        home = _home(linker, package, symbol)
        if home in _STANDARD:
            return linker.external(path, "", name)
        for key in dict.fromkeys(
            (name, symbol)
        ):  # `setf` also works through an accessor or a macro.
            rows = [
                row
                for row in linker.rows(SYMBOLS, f"{namespace} {key}")
                if _home(linker, _canonical(linker, row[1]), symbol) == home
            ]
            # A generic function stands for its methods. Without one, a call may reach any of them.
            if rows := nearest(path, [row for row in rows if row[3] == "own"]) or rows:
                return one_of(linker.declared(file, node, want) for file, _, node, _ in rows)
        is_own = home == _canonical(linker, current) or linker.rows(PACKAGES, home)
        if is_own and not _uses_outside(linker, home):
            return ()
        return linker.external(path, f"lisp/{home}", name)


def _option(linker: Linker, option: str, package: str) -> tuple[Any, ...]:
    return linker.rows(OPTIONS, f"{option} {package}")


def _canonical(linker: Linker, package: str) -> str:
    rows = linker.rows(PACKAGES, package)
    return rows[0][1] if rows else _USER[0] if package in _USER else package


def _uses_outside(linker: Linker, package: str) -> bool:
    used = _option(linker, "use", package)
    return any(other not in _STANDARD and not linker.rows(PACKAGES, other) for other in used)


def _home(linker: Linker, package: str, symbol: str) -> str:
    """The package whose symbol a name is, when it is read in another."""
    found = linker.memo((PACKAGES, package, symbol), _find_home, linker, package, symbol)
    return found[0] if found else package


def _find_home(linker: Linker, package: str, symbol: str) -> tuple[str]:
    for name, other in _option(linker, "import", package):
        if name == symbol:
            return (_home(linker, _canonical(linker, other), symbol),)
    if symbol in _option(linker, "shadow", package):
        return (package,)
    for other in _option(linker, "use", package) + _option(linker, "reexport", package):
        if _exports(linker, other := _canonical(linker, other), symbol):
            return (_home(linker, other, symbol),)
    return (_STANDARD[0] if symbol in standard_names("lisp") else package,)


def _exports(linker: Linker, package: str, symbol: str) -> bool:
    packages = [package]
    for each in packages:
        others = (_canonical(linker, other) for other in _option(linker, "reexport", each))
        packages += [other for other in others if other not in packages]
    return any(symbol in _option(linker, "export", each) for each in packages)


RULES = Lisp()
