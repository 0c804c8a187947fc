"""The order of revisions, which their files' names do not give."""

from __future__ import annotations

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.languages.rules import folder_of
from graphify.languages.sql.catalog import ORDER
from graphify.model import expressions as ex

_PARENTS = "alembic parents"


def link(file: File) -> None:
    if not any(each.qualified == "down_revision" for each in file.facts.definitions):
        return
    folder = folder_of(file.path)
    revision, parents = (
        Argument(file.linker, file.path, ex.declared(name))
        for name in ("revision", "down_revision")
    )
    waiting = [parent.text() for parent in parents.items()]
    file.publish(_PARENTS, f"{folder} {revision.text()}", *waiting)
    # A revision has more ancestors than any of its ancestors has.
    ancestors: set[str] = set()
    while waiting:
        if (name := waiting.pop()) not in ancestors:
            ancestors.add(name)
            waiting += [each for row in file.rows(_PARENTS, f"{folder} {name}") for each in row]
    file.publish(ORDER, file.path, str(len(ancestors)))
