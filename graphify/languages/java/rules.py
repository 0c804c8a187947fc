"""Java finds names by the JVM's common rules."""

from __future__ import annotations

from typing import Any

from graphify.languages.java.expressions import LABEL
from graphify.languages.rules import Linker, receivers_around
from graphify.languages.shared.jvm import JvmRules
from graphify.languages.values import AS_CALLEE, Values


class Java(JvmRules):
    folder = "java"
    functions_are_values = False

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        if want == AS_CALLEE and name in self.universal_members:
            # The innermost class has it from `Object`, so an outer class's is hidden.
            return linker.member(path, next(receivers_around(linker, path, scope), ()), name, want)
        return super().name(linker, path, scope, name, want)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        if expression[0] != LABEL:
            return super().evaluate(linker, path, expression, want)
        _, name, subject, in_scope = expression
        subjects = linker.resolve(path, subject)
        if subjects and (enum := subjects[0].symbol).kind == "enum":
            return linker.declared(enum.path, f"{enum.key}.{name}", want)
        return linker.evaluate(path, in_scope, want) or linker.member(path, subjects, name, want)


RULES = Java()
