"""Whether the user has named a backend, and whether anything overrules that.

Every `update` asks, so this loads nothing of the backends.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from graphify.model.settings import SETTINGS_FILE, Settings, parse_settings
from graphify.project.project import Project, settings_on_disk
from graphify.snapshot.own_config import own_config
from graphify.snapshot.paths import native

_VARIABLE = "GRAPHIFY_BACKEND"
_BACKEND = "graphify.backend"
_MODEL = "graphify.model"
_NONE = "none"

HOW_TO_NAME = f"Name one with --backend, {_VARIABLE} or `git config {_BACKEND}`."


class Consent(NamedTuple):
    #: A provider's name or a base URL; "" if no model may be called.
    backend: str = ""
    model: str | None = None
    #: Where the user named it.
    origin: str = ""
    #: Why a backend that is named somewhere is not used.
    refusal: str = ""


def consent(project: Project, settings: Settings, flag: str | None, model: str | None) -> Consent:
    """Take the first of --backend, the variable and the user's git config that says anything."""
    config = own_config(project.root, project.repo, "graphify")
    variable = os.environ.get(_VARIABLE, "").strip()
    configured = config.values.get(_BACKEND, "").strip()
    places = {"--backend": flag, _VARIABLE: variable, f"git config {_BACKEND}": configured}
    origin, name = next(((place, name) for place, name in places.items() if name), ("", ""))
    if name.lower() == _NONE:
        return Consent(refusal=f"{origin} is {_NONE}" if origin == "--backend" else "")
    if not name:
        if file := config.ignored.get(_BACKEND):
            return Consent(refusal=f"{_BACKEND} is set in {file}, which belongs to the project")
        if any(value.lower() != _NONE for value in settings.values.get("backend", ())):
            return Consent(refusal=f"{SETTINGS_FILE} can forbid a backend, but cannot name one")
        return Consent()
    if variable.lower() == _NONE:
        return Consent(refusal=f"{_VARIABLE} is {_NONE}")
    if settings.code_only:
        return Consent(refusal="the graph is --code-only")
    if file := forbidding_file(project, settings):
        return Consent(refusal=f"{file} says backend={_NONE}")
    if settings.track and settings != parse_settings(project.settings_text()):
        # They may hold an `exclude` that the user takes to be in force.
        return Consent(refusal=f"the changes to {SETTINGS_FILE} are not staged")
    if not model and name.lower() == configured.lower():
        model = config.values.get(_MODEL)
    return Consent(name, model, origin)


def allowed_paths(project: Project) -> Callable[[str], bool]:
    """Return a test for whether no settings file between the root and a file forbids models."""

    @cache
    def allowed(folder: str) -> bool:
        if not folder:
            return True
        return allowed(folder.rpartition("/")[0]) and not _forbids_in(project.root / native(folder))

    return lambda path: allowed(path.rpartition("/")[0])


def forbidding_file(project: Project, settings: Settings) -> Path | None:
    """Look up to the repository's top, or naming a subfolder would get round the rule."""
    if _forbids(settings):
        return project.root / SETTINGS_FILE
    for folder in (project.root, *project.root.parents):
        if _forbids_in(folder):
            return folder / SETTINGS_FILE
        if (folder / ".git").exists():
            break
    return None


def _forbids_in(folder: Path) -> bool:
    return _forbids(parse_settings(settings_on_disk(folder) or b""))


def _forbids(settings: Settings) -> bool:
    return any(value.lower() == _NONE for value in settings.values.get("backend", ()))
