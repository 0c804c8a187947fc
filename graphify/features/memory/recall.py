"""Reading working memory for an answer. Where there is none, this loads nothing more."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from graphify.features.memory.marks import NO_LESSONS, Lessons
from graphify.model.graph import Node
from graphify.project import layout
from graphify.project.reader import Reader

if TYPE_CHECKING:
    from graphify.features.memory.lessons import Policy, Reflection
    from graphify.features.memory.results import Result

#: Only a file's head counts, however long its answer is.
_HEAD_BYTES = 1 << 20


def home(reader: Reader) -> Path:
    """Return the folder that holds `memory/`. A tracked graph's is the one that git sees."""
    project = reader.project
    if project is None:
        return reader.root
    usual = project.root / layout.FOLDER
    return usual if project.out == usual or project.settings.track else project.out


def lessons_about(reader: Reader, nodes: Iterable[Node]) -> Lessons:
    """Return the lessons for these nodes, judged against the reader's graph."""
    if not (folder := own_folder(reader)):
        return NO_LESSONS
    wanted = {node.id: node for node in nodes}
    found = reflection(reader, folder, remembered_policy(reader), wanted.values()).lessons
    return {lesson.node.id: lesson for lesson in found if lesson.node.id in wanted}


def whole(reader: Reader) -> Reflection | None:
    """Return all that the graph's own memory says; None if it has none."""
    folder = own_folder(reader)
    return reflection(reader, folder, remembered_policy(reader)) if folder else None


def own_folder(reader: Reader) -> Path | None:
    """Return the graph's memory folder if it exists. A clone's links are never followed."""
    folder = home(reader) / layout.MEMORY
    return folder if os.path.isdir(folder) and not is_linked(folder) else None


def is_linked(folder: Path) -> bool:
    return folder.is_symlink() or folder.parent.is_symlink()


def reflection(
    reader: Reader, folder: Path, policy: Policy, about: Collection[Node] | None = None
) -> Reflection:
    from datetime import UTC, datetime

    from graphify.features.memory.lessons import reflect

    results, skipped = _read(folder)
    found = reflect(reader.graph, results, policy, datetime.now(UTC), about)
    return found._replace(skipped=skipped)


def remembered_policy(reader: Reader) -> Policy:
    """Return the options of the last `reflect`, so that answers agree with LESSONS.md."""
    import orjson

    from graphify.features.memory.lessons import Policy
    from graphify.project.folder import read_file

    with suppress(ValueError, TypeError, KeyError):
        stored = orjson.loads(read_file(home(reader), layout.LEARNING) or b"")
        if min(policy := Policy._make(stored[name] for name in Policy._fields)) > 0:
            return policy
    return Policy()


def _read(folder: Path) -> tuple[list[Result], dict[str, str]]:
    from graphify.features.memory.results import Malformed, parse
    from graphify.project.folder import read_file

    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith(".md"))
    except FileNotFoundError:
        return [], {}
    except OSError as error:
        return [], {f"{layout.MEMORY}/": str(error.strerror).lower()}
    results, skipped = [], {}
    for name in names:
        shown = os.fsencode(name).decode(errors="backslashreplace")
        try:
            if (content := read_file(folder, name, _HEAD_BYTES)) is None:
                raise Malformed("it is not a regular file that may be read")
            # A cut inside a character would make the whole pass for another encoding.
            whole_lines = content.rpartition(b"\n")[0] if len(content) == _HEAD_BYTES else content
            results.append(parse(whole_lines, shown))
        except Malformed as error:
            skipped[shown] = str(error)
    return results, skipped
