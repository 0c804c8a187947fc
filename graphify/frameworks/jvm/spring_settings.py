"""The keys of `application.properties` and `application.yml`, and the code that reads each."""

from __future__ import annotations

import re

from graphify.frameworks.controllers import members
from graphify.frameworks.file import File
from graphify.frameworks.jvm.names import annotations_of, is_from, module_of
from graphify.frameworks.routes import Router, add_mount
from graphify.frameworks.uses import Use
from graphify.languages.java.settings import CONTEXT_PATH, KEYS
from graphify.languages.shared.globals import nearest
from graphify.model import ids
from graphify.model.graph import STRONG
from graphify.model.roles import is_test

_KEYS, _CONTEXT_PATHS = "spring settings", "spring context paths"
_SPRING = "org.springframework."
_PLACEHOLDER = re.compile(r"\$\{([\w.\[\]-]+)(:)?")
#: The file of no particular profile.
_DEFAULT_FILE = re.compile(r"(?:.*/)?application\.\w+")


def link(file: File) -> None:
    for key, line in file.linker.notes(file.path, KEYS):
        file.publish(_KEYS, _relaxed(key), file.define("setting", key, key, line, line))
    mount_application(file)
    if file.hints_at("spring_settings"):
        _read_placeholders(file)
        _bind_properties(file)


def mount_application(file: File) -> None:
    """Put a module's routes under the context path, if this file sets it."""
    if _DEFAULT_FILE.fullmatch(file.path) and not is_test(file.path):
        for path in file.linker.notes(file.path, CONTEXT_PATH)[:1]:
            add_mount(file, Router((file.path,), is_root=True), application_key(file.path), path)
            file.publish(_CONTEXT_PATHS, module_of(file.path), path)


def application_key(path: str) -> str:
    """Return the key of the router that has all the routes of a file's module."""
    return f"application:{module_of(path)}"


def context_path(file: File) -> str:
    return next((path for (path,) in file.rows(_CONTEXT_PATHS, module_of(file.path))), "")


def _read_placeholders(file: File) -> None:
    """Spring fills in `${key}` in `@Value`, and in most of its other annotations."""
    # Only the call of a parameter's annotation is among the facts.
    for use in (*file.decorators("*"), *file.calls("Value")):
        texts = [each.text() for each in use.positional] + _keyword_texts(use)
        for key, has_default in _PLACEHOLDER.findall(" ".join(texts)):
            if is_from(file, use, _SPRING):
                _read(file, use, key, is_required=not has_default)
    getters = "{getProperty,getRequiredProperty,containsProperty}"
    for use in file.calls(f"{{Environment,ConfigurableEnvironment}}().{getters}"):
        if key := use.text("0"):
            _read(file, use, key, is_required="Required" in use.name)


def _keyword_texts(use: Use) -> list[str]:
    names = [each[1] for each in (use.call and use.call[2]) or () if each and each[0] == "keyword"]
    return [text for name in names for text in use.texts(name)]


def _bind_properties(file: File) -> None:
    for type, found in members(file):
        if bound := annotations_of(file, type, _SPRING).get("ConfigurationProperties"):
            prefix = bound.text("prefix | value | 0")
            for definition, symbol in found:
                place = file.at(type.id, definition.line, definition.line)
                _read(file, place, f"{prefix}.{symbol.name}", is_required=False)


def _read(file: File, use: Use, key: str, *, is_required: bool) -> None:
    """Every profile's file in the nearest module sets the same key."""
    found = [id for (id,) in file.rows(_KEYS, _relaxed(key))]
    homes = nearest(file.path, {ids.split_id(id)[0] for id in found})
    for id in found:
        if module_of(id) in map(module_of, homes):
            file.link(file.source(use), "references", id, use.line, "setting", STRONG)
    if not found and is_required and not key.isupper():
        file.miss(file.source(use), "references", key, use.line)


def _relaxed(key: str) -> str:
    """`max-size`, `maxSize` and `max_size` are one key."""
    return re.sub(r"[-_]|\[\d+\]", "", key).lower()
