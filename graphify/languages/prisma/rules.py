"""The files of a schema share their names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.rules import Linker, Rules
from graphify.languages.shared.globals import nearest, top_level
from graphify.languages.values import Values
from graphify.model.facts import Interface, Key

_SPACE = ":prisma"


class Prisma(Rules):
    members_in_scope = False

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        return top_level(_SPACE, path, interface)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        homes = nearest(path, [home for home, _ in linker.rows(_SPACE, name)])
        return linker.declared(path if path in homes else min(homes, default=path), name, want)


RULES = Prisma()
