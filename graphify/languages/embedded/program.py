"""Joins pieces of code for a grammar to read, and puts their facts back on the true lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

from graphify.languages.shared.located import Lines
from graphify.languages.shared.manifests import facts_of
from graphify.model import ids
from graphify.model.facts import Facts, Guest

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
        file = ("", "", "file", "", 1, self.lines.last, "", 0)
        definitions = [(*d[:4], true(d[4]), true(d[5]), *d[6:]) for d in facts.definitions[1:]]
        return facts._replace(
            definitions=(file, *definitions),
            references=tuple([(*r[:4], tuple(map(true, r[4]))) for r in facts.references]),
            problem=re.sub(r"(?<=line )\d+", lambda n: str(true(int(n[0]))), facts.problem),
        )


def extended(facts: Facts, references: Iterable[tuple[Any, ...]] = (), problem: str = "") -> Facts:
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
    hosts = {definition[0] for definition in host.definitions}
    taken = hosts | {definition[0] for definition in guest.definitions}
    names = {"": ""}
    for qualified, _, _, owner, *_ in sorted(guest.definitions[1:]):
        name = plain = names.get(owner, owner) + qualified.removeprefix(owner)
        ordinal = 1
        while name in (hosts if name == qualified else taken):
            ordinal += 1
            name = ids.namesake(plain.partition("~")[0] if not owner else plain, ordinal)
        names[qualified] = name
        taken.add(name)
    interface = {
        key: tuple([(d[0], names.get(d[1], d[1]), *d[2:]) for d in row])
        for key, row in guest.interface.items()
    }
    definitions = tuple(
        [(names[d[0]], *d[1:3], names[d[3]], *d[4:]) for d in guest.definitions[1:]]
    )
    references = tuple([(names.get(r[0], r[0]), *r[1:]) for r in guest.references])
    added = tuple(Guest(language, interface, definitions, references))
    return extended(host._replace(guests=(*host.guests, added)), problem=guest.problem)
