"""How a shell finds a command: among the functions that are loaded, or else outside."""

from __future__ import annotations

from graphify.languages.rules import Linker
from graphify.languages.shared.sourcing import Sourcing
from graphify.languages.values import Values

_BUILTINS = frozenset(
    """: alias break builtin cd command continue echo eval exec exit false getopts kill popd printf
    pushd pwd read return set shift shopt test trap true type umask wait""".split()  # noqa: SIM905
)


class Bash(Sourcing):
    space = ":bash"

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        found = self.visible(linker, path, name, want)
        if found is None or (not found and name in _BUILTINS):
            return linker.external(path, "", name)
        return found


RULES = Bash()
