"""Joins pieces of code for a grammar to read, and puts their facts back on the true lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

from graphify.languages.shared.located import Lines
from graphify.languages.shared.manifests import facts_of
from graphify.model import ids
from graphify.model.facts import Definition, Facts, Guest, Reference

#: Reads a text with the grammar of the language that is named.
Parse = Callable[[str, str], Facts]


class Program:
    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self._pieces: list[str] = []
        #: The true line of each of the program's.
        self._origins: list[int] = []

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def add(self, code: str, at: int, *, spread: bool = True) -> None:
        """Add code that starts at an offset. Unless it is `spread`, all of it is on that line."""
        line = self.lines.at(at)
        self._pieces.append(code)
        self._origins += [line + n * spread for n in range(code.count("\n") + 1)]

    def read(self, parse: Parse, language: str) -> Facts:
        def true(line: int) -> int:
            return self._origins[min(line, len(self._origins)) - 1]

        facts = parse(language, "\n".join(self._pieces))
        file = Definition("", "", "file", "", 1, self.lines.last)
        definitions = [
            d._replace(line=true(d.line), end_line=true(d.end_line)) for d in facts.definitions[1:]
        ]
        return facts._replace(
            definitions=(file, *definitions),
            references=tuple(
                [r._replace(lines=tuple(map(true, r.lines))) for r in facts.references]
            ),
            problem=re.sub(r"(?<=line )\d+", lambda n: str(true(int(n[0]))), facts.problem),
        )


def extended(facts: Facts, references: Iterable[Reference] = (), problem: str = "") -> Facts:
    """Add what another part of the file gave. The first problem is the one that is reported."""
    problem = facts.problem or problem
    return facts._replace(
        references=(*facts.references, *references),
        status="partial" if problem else "parsed",
        problem=problem,
    )


def with_note(facts: Facts, name: str, values: Iterable[Any]) -> Facts:
    return facts._replace(interface={**facts.interface, **facts_of({name: values}).interface})


def with_guest(host: Facts, language: str, guest: Facts) -> Facts:
    """Add code that shares no name with its host. Where both define one, the guest's is `~2`."""
    if host.status == "skipped":
        return host
    hosts = {definition.qualified for definition in host.definitions}
    taken = hosts | {definition.qualified for definition in guest.definitions}
    names = {"": ""}
    for qualified, owner in sorted((d.qualified, d.owner) for d in guest.definitions[1:]):
        name = plain = names.get(owner, owner) + qualified.removeprefix(owner)
        ordinal = 1
        while name in (hosts if name == qualified else taken):
            ordinal += 1
            name = ids.namesake(plain.partition("~")[0] if not owner else plain, ordinal)
        names[qualified] = name
        taken.add(name)
    interface = {
        key: tuple([d._replace(node=names.get(d.node, d.node)) for d in row])
        for key, row in guest.interface.items()
    }
    definitions = tuple(
        [
            d._replace(qualified=names[d.qualified], owner=names[d.owner])
            for d in guest.definitions[1:]
        ]
    )
    references = tuple(
        r._replace(source=names.get(r.source, r.source)) if isinstance(r.source, str) else r
        for r in guest.references
    )
    added = Guest(language, interface, definitions, references)
    return extended(host._replace(guests=(*host.guests, added)), problem=guest.problem)
