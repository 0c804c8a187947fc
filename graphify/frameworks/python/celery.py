"""Celery's tasks by name, which is their dotted path unless they are given another."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.frameworks.arguments import node_of
from graphify.frameworks.file import File
from graphify.frameworks.links import look_up
from graphify.frameworks.python.paths import strings, symbol_at, values_of
from graphify.languages.python.names import STORED
from graphify.model import expressions as ex
from graphify.model import ids
from graphify.model.expressions import Expr
from graphify.model.graph import STRONG

_SCHEDULE = "beat_schedule"


def link(file: File) -> None:
    for use in file.calls("{send_task,signature}"):
        if use.origin.package == "pypi/celery":
            _run(file, file.source(use), use.text("0 | name"), use.line)
    for source, schedule, line in _schedules(file) if file.hints_at("celery") else ():
        for key, name in strings(schedule):
            if key == "task":
                _run(file, source, name, line)


def _schedules(file: File) -> Iterator[tuple[str, Expr, int]]:
    for each in file.facts.definitions:
        if each.kind == "variable" and each.name.lower().endswith(_SCHEDULE):
            for value in values_of(file, each.qualified):
                yield ids.node_id(file.path, each.qualified), value, each.line
    for use in file.calls("conf.update"):
        if given := use.keyword(_SCHEDULE):
            yield file.source(use), given.followed().expression, use.line
    for name, value in file.linker.notes(file.path, STORED):
        for reference in file.facts.references if name == _SCHEDULE else ():
            if reference.context == "write" and ex.last_name(reference.target) == name:
                yield file.path, value, reference.lines[0]


def _run(file: File, source: str, name: str, line: int) -> None:
    tasks = look_up(file.linker, file.path, "celery tasks", name)
    if not tasks and (symbol := symbol_at(file, name)[0]):
        tasks = [node_of(symbol)]
    for task in filter(None, tasks):
        file.link(source, "indirect_call", task, line, "celery", STRONG)
