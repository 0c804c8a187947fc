"""Builds the facts of a file that is read without tree-sitter: SQL, a document, a manifest."""

from __future__ import annotations

from typing import Any
from zlib import crc32

from graphify.model import ids
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration, Definition, Facts, Reference


class Outline:
    def __init__(self, text: str) -> None:
        self._lines = text.removesuffix("\n").split("\n")
        self._rows: dict[str, list[Declaration]] = {}
        self._definitions = {"": Definition("", "", "file", "", 1, len(self._lines))}
        self._ordinals: dict[str, int] = {}
        self._references: dict[tuple[str | Expr, str, Expr, str], list[int]] = {}

    def define(
        self,
        name: str,
        kind: str,
        line: int,
        end_line: int = 0,
        *,
        owner: str = "",
        signature: str = "",
        distinct: bool = False,
        prefix: str = "",
        text: str = "",
    ) -> str:
        """Add a node, and return its qualified name, which is also its declaration's key.

        A second definition of a name shares the first one's node, unless it is `distinct`. A
        `prefix` qualifies it as an owner would, but is no node. Its `text` is by default its lines.
        """
        qualified = plain = f"{owner or prefix}.{name}" if owner or prefix else name
        while distinct and qualified in self._definitions:
            ordinal = self._ordinals[plain] = self._ordinals.get(plain, 1) + 1
            qualified = ids.namesake(plain, ordinal)
        if qualified not in self._definitions:
            end_line = max(line, end_line)
            text = text or "".join(self._lines[line - 1 : end_line])
            text = "".join(text.replace(name, "", 1).split())
            digest = crc32(text.encode(errors="replace"))
            place = (owner, line, end_line, signature, digest)
            self._definitions[qualified] = Definition(qualified, name, kind, *place)
            self._rows[qualified] = [Declaration(kind, qualified, owner)]
        return qualified

    def use(
        self, source: str | Expr, relation: str, target: Expr, line: int, context: str = ""
    ) -> None:
        self._references.setdefault((source, relation, target, context), []).append(line)

    def note(self, name: str, value: Any) -> None:
        self._rows.setdefault(f"#{name}", []).append(Declaration("note", value=value))

    def facts(self, problem: str = "") -> Facts:
        return Facts(
            {key: tuple(row) for key, row in self._rows.items()},
            tuple(self._definitions.values()),
            tuple(Reference(*use, tuple(lines)) for use, lines in self._references.items()),
            "partial" if problem else "parsed",
            problem,
        )
