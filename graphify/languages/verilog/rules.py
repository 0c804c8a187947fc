"""How Verilog finds names: in scope, through imports and includes, and among all design units."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.rules import Linker, Rules, folder_of, join, noted
from graphify.languages.shared import globals
from graphify.languages.shared.sourcing import Reached, closure
from graphify.languages.values import AS_TYPE, Symbol, Values, alternatives, capped
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS, EXTRACTED, STRONG

NAMES = ":verilog"
#: A base name -> the files that have it, and (file, scope, path) of each include of one.
FILES = ":verilog:files"
INCLUDERS = ":verilog:includers"

_STANDARD = ("std", "mailbox", "process", "semaphore", "randomize")
_UVM = ("uvm_", "`uvm_", "`UVM_")


class Verilog(Rules):
    constructors = ("new",)
    universal_members = frozenset(
        """constraint_mode delete exists insert name num pop_back pop_front push_back push_front
        rand_mode randomize size""".split()  # noqa: SIM905
    )

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        yield from globals.top_level(NAMES, path, interface)
        yield (FILES, _base(path)), path
        for scope, included in noted(interface, "include"):
            if scope:
                yield (INCLUDERS, _base(included)), (path, scope, included)

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        beside = join(folder_of(path), specifier)
        if beside and (found := linker.file(beside)):
            return found
        files = [
            f for f in linker.rows(FILES, _base(specifier)) if f"/{f}".endswith(f"/{specifier}")
        ]
        if not files and specifier.startswith(_UVM):
            return linker.external(path, "")
        return capped(alternatives(map(linker.file, files), AMBIGUOUS), STRONG)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        if name.endswith("::"):  # An imported package.
            name = name.removesuffix("::")
        elif found := _in_scope(linker, path, scope, name, want):
            return found
        elif name[0] == "`":
            homes = dict(linker.rows(NAMES, name))
            near = linker.memo((path, "included"), self._included, linker, path) if homes else ()
            macros = [
                capped(linker.declared(f, name, want), score) for f, score in near if f in homes
            ]
            if macros:
                return alternatives(macros, AMBIGUOUS)
        else:
            # An included file lies in the scope that includes it.
            hosts = [_in_scope(linker, *host, name, want) for host in self._hosts(linker, path)]
            if any(hosts):
                return alternatives(filter(None, hosts), AMBIGUOUS)
        if found := globals.find(linker, path, NAMES, name, want):
            return found
        return linker.external(path, "", name) if name in _STANDARD or name.startswith(_UVM) else ()

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        for scope, written in linker.notes(owner.path, "include"):
            files = self.module(linker, owner.path, written) if scope == owner.key else ()
            found = [
                capped(linker.declared(file.symbol.path, name, want), file.score)
                for file in files
                if not file.symbol.outside
            ]
            if any(found):
                return alternatives(filter(None, found), AMBIGUOUS)
        return ()

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        return linker.resolve(path, expression[2])

    def _hosts(self, linker: Linker, path: str) -> list[tuple[str, str]]:
        """The (file, scope) of each module or package that includes a file."""
        return [
            (host, scope)
            for host, scope, written in linker.rows(INCLUDERS, _base(path))
            if any(file.symbol.path == path for file in self.module(linker, host, written))
        ]

    def _included(self, linker: Linker, path: str) -> Reached:
        """The files whose macros a file is sure to see."""

        def step(file: str) -> Reached:
            found = (self.module(linker, file, name) for _, name in linker.notes(file, "include"))
            return tuple((v.symbol.path, v.score) for some in found for v in some if v.symbol.path)

        hosts = [(host, STRONG) for host, _ in self._hosts(linker, path)]
        return closure(((path, EXTRACTED), *hosts), step)


def _base(path: str) -> str:
    return path.rpartition("/")[2]


def _in_scope(linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
    if found := linker.lexical(path, scope, name, want):
        return found
    imports = linker.notes(path, "import")
    for wanted in (name, "*"):
        for home, package, imported in reversed(imports):
            if imported == wanted and (not home or f"{scope}.".startswith(f"{home}.")):
                packages = globals.find(linker, path, NAMES, package, AS_TYPE)
                found = linker.member(path, packages, name, want)
                if found and not found[0].symbol.outside:
                    return found
    return ()


RULES = Verilog()
