"""Java finds names by the JVM's common rules."""

from __future__ import annotations

from graphify.languages.rules import Linker, receivers_around
from graphify.languages.shared.jvm import JvmRules
from graphify.languages.values import AS_CALLEE, Values


class Java(JvmRules):
    folder = "java"

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        if want == AS_CALLEE and name in self.universal_members:
            # The innermost class has it from `Object`, so an outer class's is hidden.
            return linker.member(path, next(receivers_around(linker, path, scope), ()), name, want)
        return super().name(linker, path, scope, name, want)


RULES = Java()
