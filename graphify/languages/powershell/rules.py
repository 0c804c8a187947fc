"""How PowerShell finds commands and types: in what is dot-sourced or imported, or else outside."""

from __future__ import annotations

from graphify.languages.powershell.reader import MODULE
from graphify.languages.rules import Linker
from graphify.languages.shared.sourcing import Reached, Sourcing
from graphify.languages.values import Symbol, Values
from graphify.model.graph import AMBIGUOUS, STRONG

_MODULE_FILES = (".psd1", ".psm1")


class PowerShell(Sourcing):
    space = ":powershell"
    members_in_scope = False
    constructors = ("",)
    inherits_constructors = False
    universal_members = frozenset({"Equals", "GetHashCode", "GetType", "ToString"})

    def fold(self, name: str) -> str:
        return name.lower()

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        found = super().module(linker, path, specifier)
        if not found and specifier.startswith(MODULE):
            return linker.external(path, f"powershell/{specifier.partition('/')[2].lower()}")
        return found

    def located(self, linker: Linker, path: str, written: str) -> Reached:
        name = written.rpartition("/")[2]
        if written.startswith(MODULE):
            for ending in _MODULE_FILES:
                if files := linker.rows(f"{self.space}:files", name.lower() + ending):
                    return tuple((file, STRONG if len(files) == 1 else AMBIGUOUS) for file in files)
            return ()
        # A module may be named by its folder, or without its extension.
        endings = [inner + ending for inner in ("", f"/{name}") for ending in _MODULE_FILES]
        for ending in [""] if name.lower().endswith(".ps1") else ["", *endings]:
            if found := super().located(linker, path, written + ending):
                return found
        return ()

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        found = self.visible(linker, path, name, want)
        return linker.external(path, "", name) if found is None else found

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        return linker.declared(owner.path, f"{owner.key}.{name.lower()}", want)


RULES = PowerShell()
