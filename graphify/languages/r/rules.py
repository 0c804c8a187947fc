"""How R finds names: in the file, its package, the files sourced with it, and what is attached."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from graphify.languages.r.tags import QUALIFIED
from graphify.languages.rules import Linker, folder_of, folders_above, noted, within
from graphify.languages.shared.homes import first_of, nearest, one_of
from graphify.languages.shared.sourcing import Sourcing
from graphify.languages.shared.standard import standard_names
from graphify.languages.values import AS_CALLEE, Symbol, Values, capped
from graphify.model.facts import Interface, Key
from graphify.model.graph import WEAK

#: A package's name -> (its `DESCRIPTION`,).
PACKAGES = ":r:packages"
#: `<folder>:<name>` -> the files there that define it and are loaded together.
SHARED = ":r:shared"


class R(Sourcing):
    space = ":r"
    members_in_scope = False
    constructors = ("initialize",)
    universal_members = frozenset({"clone"})

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for name in noted(interface, "package"):
            yield (PACKAGES, name), (path,)
        yield from super().publish(path, interface)
        folder, _, base = f"/{path}".rpartition("/")
        is_helper = folder.endswith("/testthat") and base.startswith(("helper", "setup"))
        for key, row in interface.items() if is_helper or folder.endswith("/R") else ():
            if row[0].node and not row[0].owner:
                yield (SHARED, f"{folder_of(path)}:{key}"), path

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        for found in self._candidates(linker, path, name, want):
            # A call passes over what is no function, such as a variable named `c`.
            hides_nothing = want == AS_CALLEE and name in standard_names("r")
            if found and not (hides_nothing and found[0].symbol.kind == "variable"):
                return found
        if name in standard_names("r"):
            return linker.external(path, "", name)
        return ()

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        _, name, package = expression
        folders = [folder_of(file) for (file,) in nearest(path, linker.rows(PACKAGES, package))]
        if not folders:
            return linker.external(path, f"cran/{package}", name)
        if not name:
            return one_of(linker.package(":r", within(folder, "R")) for folder in folders)
        return one_of(_shared(linker, within(folder, "R"), name, want) for folder in folders)

    def files(self, linker: Linker, package: Symbol) -> Iterable[str]:
        return linker.rows(":r:folders", package.key)

    def _candidates(self, linker: Linker, path: str, name: str, want: int) -> Iterator[Values]:
        yield tuple(
            v for v in linker.declared(path, name, want) if not v.symbol.declarations[0].owner
        )
        root = next((f for f in folders_above(path) if _is_package(linker, f)), None)
        if root is not None and path.startswith(within(root, "tests/")):
            yield _shared(linker, within(root, "tests/testthat"), name, want)
        attached = list(linker.notes(path, "library"))
        if root is not None and path.startswith((within(root, "R/"), within(root, "tests/"))):
            yield _shared(linker, within(root, "R"), name, want)
            imports = linker.notes(within(root, "NAMESPACE"), "import")
            attached += ["testthat"] * path.startswith(within(root, "tests/testthat/"))
            attached += [package for imported, package in imports if imported in ("", name)]
        yield self.visible(linker, path, name, want) or ()
        folder = f"/{folder_of(path)}".removesuffix("/R")[1:]
        if any(linker.language(within(folder, app)) for app in ("app.R", "server.R")):
            # Shiny loads the folder `R` beside an application.
            yield capped(_shared(linker, within(folder, "R"), name, want), WEAK)
        yield first_of(
            self.evaluate(linker, path, (QUALIFIED, name, p), want) for p in attached[::-1]
        )


def _is_package(linker: Linker, folder: str) -> bool:
    return linker.declares(within(folder, "DESCRIPTION"), "#package")


def _shared(linker: Linker, folder: str, name: str, want: int) -> Values:
    files = linker.rows(SHARED, f"{folder}:{name}")
    return one_of(linker.declared(file, name, want) for file in files)


RULES = R()
