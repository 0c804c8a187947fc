"""Django's settings: who reads each, and what the dotted paths in them name."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from graphify.frameworks.file import File
from graphify.frameworks.links import look_up
from graphify.frameworks.python.paths import link_path, module_at, strings, values_of
from graphify.frameworks.routes import Router, add_mount
from graphify.frameworks.rules import READ
from graphify.frameworks.uses import Use
from graphify.model import expressions as ex
from graphify.model import ids
from graphify.model.graph import STRONG
from graphify.model.roles import is_test

#: A setting's name -> the variables that define it. The name "" has each file of settings.
_SETTINGS = "django settings"
#: The paths that `DJANGO_SETTINGS_MODULE` names.
_MODULES = "django settings modules"
_LIKELY_PATH = re.compile(r"(?:.*/)?(?:settings/[^/]+|(?:\w+_)?settings(?:_\w+)?\.py)")


def link(file: File) -> None:
    if _holds_settings(file):
        _define(file)
    if not file.hints_at("django_settings"):
        return
    _link_readers(file)
    for use in file.calls("import_string"):
        link_path(file, file.source(use), use.text("0"), use.line)
    for use in file.calls("environ.setdefault"):
        if use.text("0") == "DJANGO_SETTINGS_MODULE" and use.text("1"):
            for module in module_at(file, use.text("1")):
                file.publish(_MODULES, module.symbol.path)


def _holds_settings(file: File) -> bool:
    declares = file.linker.declares
    if declares(file.path, "INSTALLED_APPS") or declares(file.path, "ROOT_URLCONF"):
        return True
    # An application's own `settings.py` reads the project's.
    if _LIKELY_PATH.fullmatch(file.path):
        return not declares(file.path, "settings")
    return bool(file.rows(_MODULES, file.path))


def _define(file: File) -> None:
    file.publish(_SETTINGS, "", file.path)
    for definition in file.facts.definitions:
        if definition.kind != "variable" or definition.owner or not definition.name.isupper():
            continue
        id = ids.node_id(file.path, definition.qualified)
        file.publish(_SETTINGS, definition.name, id)
        values = values_of(file, definition.name)
        for key, text in (each for value in values for each in strings(value)):
            is_code = key != "task" and definition.name != "AUTH_USER_MODEL"
            link_path(file, id, text, definition.line, must_exist=is_code)
            if definition.name == "ROOT_URLCONF" and not is_test(file.path):
                for module in module_at(file, text):
                    add_mount(file, Router((id,), is_root=True), module.symbol.path, "")
    for reference in file.facts.references:
        call = reference.target
        if call and call[0] == ex.CALL and ex.last_name(call[1]) in ("append", "insert", "extend"):
            for _, text in (found for each in call[2] or () for found in strings(each)):
                link_path(file, file.path, text, reference.lines[0])


def _link_readers(file: File) -> None:
    optional = set()
    names = [name for name in file.names_used(READ) if name.isupper()]
    reads = [(use, use.name) for use in (file.uses(READ, names) if names else ()) if _is_read(use)]
    for use in file.calls("{getattr,hasattr}"):
        given, name = use.positional, use.text("1")
        origins = file.tracer.trace(use.scope, given[0].expression) if name else ()
        if any(o.package == "pypi/django" and o.name == "settings" for o in origins):
            reads.append((use, name))
            if use.name == "hasattr" or len(given) > 2:
                optional.add(name)
    for use, name in reads:
        targets = look_up(file.linker, file.path, _SETTINGS, name)
        for target in targets:
            file.link(file.source(use), "references", target, use.line, "setting", STRONG)
        if not targets and name not in optional | _defaults() and file.rows(_SETTINGS, ""):
            file.miss(file.source(use), "references", name, use.line)


def _is_read(use: Use) -> bool:
    path = use.origin.path()
    return use.origin.package == "pypi/django" and path.endswith(f".settings.{use.name}")


@cache
def _defaults() -> set[str]:
    """The settings that Django itself defines."""
    return set(Path(__file__).with_name("django_defaults.txt").read_text("utf-8").split())
