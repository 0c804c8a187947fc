"""`save-result` and `reflect`. A saved result is the user's: nothing changes or removes one."""

from __future__ import annotations

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import orjson

from graphify.features.memory import recall, results
from graphify.features.memory.anchors import Symbols
from graphify.features.memory.lessons import Policy, Reflection
from graphify.model.errors import GraphifyError, UsageError
from graphify.project import layout
from graphify.project.backup import Backup
from graphify.project.folder import replace_file, write_files
from graphify.project.reader import Reader
from graphify.query.names import NameNotResolved

_Path = str | os.PathLike[str]


class Saved(NamedTuple):
    file: Path
    #: The ids of the cited nodes.
    nodes: list[str]
    #: The names that are not one node. They are saved too, as given.
    unresolved: list[NameNotResolved]

    def notes(self) -> list[str]:
        return [f"{error} The name is saved, but marks no node." for error in self.unresolved]


def save_result(
    reader: Reader,
    question: str,
    answer: str,
    *,
    nodes: Sequence[str] = (),
    outcome: str | None = None,
    correction: str | None = None,
    type: str = "query",
    folder: _Path | None = None,
) -> Saved:
    """Save an answer in a new file. A correction without an outcome means `corrected`."""
    outcome = outcome or (results.CORRECTED if correction else "")
    if outcome and outcome not in results.OUTCOMES:
        raise UsageError(f"The outcome is `{outcome}`. Give one of {', '.join(results.OUTCOMES)}.")
    if not question.strip():
        raise UsageError("The question is empty. Say what was asked.")
    if not (answer.strip() or correction):
        raise UsageError("The answer is empty. Say what was found.")
    names = tuple(dict.fromkeys(_storable(name) for name in nodes if name.strip()))
    symbols, anchors, unresolved = Symbols(reader.graph), [], []
    for name in names:
        try:
            anchors.append(symbols.anchor(name, reader.node(name)))
        except NameNotResolved as error:
            unresolved.append(error)
    question, answer, type, correction = map(_storable, (question, answer, type, correction or ""))
    date = datetime.now(UTC)
    result = results.Result(question, date, type, outcome, correction, names, tuple(anchors))
    target = _own(reader, layout.MEMORY) if folder is None else Path(folder)
    file = target / results.file_name(result, os.urandom(4).hex())
    _write(file, results.document(result, answer))
    if reader.project:
        Backup(reader.project.repo, recall.home(reader)).sync()
    return Saved(file, [anchor.id for anchor in anchors], unresolved)


def reflect(
    reader: Reader, policy: Policy, folder: _Path | None = None, out: _Path | None = None
) -> tuple[Reflection, Path]:
    """Sum up the saved results in LESSONS.md, or in `out`. Return them and that file."""
    from graphify.features.memory import views

    if not 0 < policy.half_life_days < float("inf"):
        raise UsageError(f"The half-life is {policy.half_life_days:g}. Give some days above 0.")
    if folder is not None and not os.path.isdir(folder):
        raise GraphifyError(f"{os.fspath(folder)} is not a folder. Check --memory-dir.")
    source = _own(reader, layout.MEMORY) if folder is None else Path(folder)
    own = (recall.home(reader) / layout.MEMORY).resolve()
    file = _own(reader, layout.REFLECTIONS) / layout.LESSONS if out is None else Path(out)
    if file.parent.resolve() in (source.resolve(), own):
        raise UsageError(f"{file.parent} is for saved results. Name another place with --out.")
    if file.is_dir():
        raise UsageError(f"{file} is a folder. Name a file with --out.")
    found = recall.reflection(reader, source, policy)
    _write(file, views.lessons_file(found))
    if source.resolve() == own:
        overlay = orjson.dumps(views.record(found), option=orjson.OPT_INDENT_2) + b"\n"
        write_files(recall.home(reader), {layout.LEARNING: overlay})
    return found, file


def _own(reader: Reader, name: str) -> Path:
    """Return a folder beside the graph. If this starts graphify-out/, git is told what to see."""
    home = recall.home(reader)
    if recall.is_linked(home / name):
        raise GraphifyError(
            f"{home / name} is reached by a symbolic link, and graphify follows none. "
            "Name the real place with --memory-dir or --out."
        )
    if reader.project and not home.exists():
        track = reader.project.settings.track
        rules = layout.tracked_ignore(track != "shards") if track else layout.LOCAL_IGNORE
        write_files(home, {layout.IGNORE: rules})
    return home / name


def _write(file: Path, content: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        replace_file(str(file), content, str(file.with_name(f".{os.urandom(4).hex()}.tmp")))
    except OSError as error:
        raise GraphifyError(f"cannot write {file}: {error.strerror or error}") from error


def _storable(text: str) -> str:
    """Spell out the undecodable bytes that a command line may hold."""
    return text.encode(errors="backslashreplace").decode()
