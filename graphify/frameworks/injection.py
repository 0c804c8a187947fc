"""Calls that a container makes by type: it injects an implementation, or delivers a message."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.frameworks.arguments import Argument
from graphify.frameworks.controllers import lineage
from graphify.frameworks.file import File
from graphify.frameworks.uses import Use
from graphify.languages.values import Symbol
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.graph import AMBIGUOUS, STRONG


def types_of(file: File, path: str, expression: Expr) -> list[Symbol]:
    """Return the project's types that a value in the file `path` is an instance of."""
    symbols = (value.symbol for value in file.linker.resolve(path, expression))
    return [each for each in symbols if each.kind in kinds.CONTAINERS and not each.outside]


def parameters(symbol: Symbol) -> Iterator[tuple[str, Expr]]:
    return ((p.name, p.type) for each in symbol.declarations for p in each.parameters)


def inject(file: File, consumer: Symbol, line: int, implementations: list[str]) -> None:
    score = STRONG if len(implementations) == 1 else AMBIGUOUS
    for id in implementations:
        file.link(consumer.id, "references", id, line, "injected", score)


def listen(file: File, space: str, message: Expr, handler: str) -> None:
    for type in types_of(file, file.path, message):
        file.publish(space, type.id, handler)


def deliver(file: File, space: str, use: Use, message: Argument) -> None:
    """Link a call to the handlers of its message's type, and of that type's ancestors."""
    for type in types_of(file, message.path, message.expression):
        for (handler,) in (
            row for each in lineage(file, type) for row in file.rows(space, each.id)
        ):
            file.link(file.source(use), "indirect_call", handler, use.line, "message", STRONG)
