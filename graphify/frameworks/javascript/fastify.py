"""`@fastify/autoload` registers each file below a folder, with its subfolder as the prefix."""

from __future__ import annotations

import re

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.routes import Router, add_mount
from graphify.languages.rules import folder_of, folders_above, join
from graphify.model import expressions as ex

#: A folder -> the prefix that it is loaded under.
_AUTOLOADED = "autoloaded"


def link(file: File) -> None:
    for use in file.calls("register") if file.hints_at("fastify") else ():
        for given in use.select("1.dir"):
            folder = join(folder_of(file.path), _relative(given))
            if folder and folder != folder_of(file.path):
                file.publish(_AUTOLOADED, folder, use.text("1.options.prefix"))
    for folder in folders_above(file.path) if file.added.nodes else ():
        for (prefix,) in file.rows(_AUTOLOADED, folder):
            below = re.sub("/_", "/:", folder_of(file.path)[len(folder) :])
            add_mount(file, Router((folder,), prefix, is_root=True), file.path, below)


def _relative(folder: Argument) -> str:
    """Spell `join(__dirname, "routes")` without its start."""
    found = folder.followed()
    e = found.expression
    parts = (e[2] or ())[1:] if e and e[0] == ex.CALL else ()
    return "/".join(found.inner(each).text() for each in parts)
