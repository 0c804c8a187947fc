"""Serialises facts with `marshal`, which is the fastest way but takes built-in types only."""

from __future__ import annotations

import marshal
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

from graphify.model.facts import (
    Declaration,
    Definition,
    Facts,
    Guest,
    Interface,
    Parameter,
    Reference,
)

Rows = tuple[tuple[Any, ...], ...]

_PARAMETERS = Declaration._fields.index("parameters")
# These are twice as fast as `_make`.
_declaration = partial(tuple.__new__, Declaration)
_definition = partial(tuple.__new__, Definition)
_parameter = partial(tuple.__new__, Parameter)
_reference = partial(tuple.__new__, Reference)


class PackedFacts(NamedTuple):
    """The interface is packed separately, since other files load nothing else."""

    status: str
    problem: str
    interface: bytes
    body: bytes

    @staticmethod
    def of(facts: Facts) -> PackedFacts:
        guests = [
            (guest.language, _plain_interface(guest.interface), *_plain_body(guest))
            for guest in facts.guests
        ]
        return PackedFacts(
            facts.status,
            facts.problem.encode(errors="backslashreplace").decode(),
            marshal.dumps(_plain_interface(facts.interface)),
            marshal.dumps((*_plain_body(facts), guests)),
        )

    def for_linking(self) -> Facts:
        """Unpack all but the interface: a linker reads even a file's own through its view."""
        *body, packed_guests = marshal.loads(self.body)
        guests = tuple(
            Guest(language, _named_interface(rows), *_named_body(*rest))
            for language, rows, *rest in packed_guests
        )
        return Facts({}, *_named_body(*body), self.status, self.problem, guests)


class LazyInterface:
    """A packed interface that converts an entry to named tuples only when it is read."""

    def __init__(self, packed: bytes | None) -> None:
        self._rows: dict[str, Rows] = marshal.loads(packed) if packed else {}

    def get(self, key: str) -> tuple[Declaration, ...] | None:
        rows = self._rows.get(key)
        return _declarations(rows) if rows else None


def unpack_interface(packed: bytes | None) -> Interface:
    return _named_interface(marshal.loads(packed)) if packed else {}


def _plain_body(code: Facts | Guest) -> tuple[Rows, Rows]:
    return tuple(map(tuple, code.definitions)), tuple(map(tuple, code.references))


def _named_body(
    definitions: Rows, references: Rows
) -> tuple[tuple[Definition, ...], tuple[Reference, ...]]:
    return tuple(map(_definition, definitions)), tuple(map(_reference, references))


def _plain_interface(interface: Interface) -> dict[str, Rows]:
    return {key: _with_parameters(row, tuple) for key, row in interface.items()}


def _named_interface(rows: dict[str, Rows]) -> Interface:
    return {key: _declarations(row) for key, row in rows.items()}


def _declarations(rows: Rows) -> tuple[Declaration, ...]:
    return tuple(map(_declaration, _with_parameters(rows, _parameter)))


def _with_parameters(declarations: Iterable[tuple[Any, ...]], convert: Any) -> Rows:
    """Return declarations as plain tuples, with `convert` applied to each of their parameters."""
    at = _PARAMETERS
    return tuple(
        [
            (*row[:at], tuple(map(convert, row[at])), *row[at + 1 :]) if row[at] else tuple(row)
            for row in declarations
        ]
    )
