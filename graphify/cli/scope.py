"""The arguments that say what to build, in `plain`'s terms, and what they stand for."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from graphify.cli import terminal
from graphify.cli.plain import Argument, Option
from graphify.project.choices import Choices
from graphify.project.project import Project

if TYPE_CHECKING:
    from graphify.features.documents.preparation import Converting


def _above_zero(resolution: float | None) -> float | None:
    if resolution is not None:
        from graphify.query.communities import check_resolution

        check_resolution(resolution)
    return resolution


ROOT = Argument(
    "PATH", "The graph's root. By default the nearest graph, or the top of the repository."
)
CODE_ONLY = Option("--code-only/--no-code-only", "Leave out documents and media.")
EXCLUDE = Option(
    "--exclude", "Leave out what matches, in .gitignore's syntax. May be repeated.", "PATTERN"
)
GITIGNORE = Option(
    "--gitignore/--no-gitignore", "Whether .gitignore hides untracked files, as it does by default."
)
WORKERS = Option("--max-workers", "Use at most N processes. By default, all cores.", "N", least=1)
NO_VIZ = Option("--no-viz", "Do not write graph.html.")
WHISPER_MODEL = Option(
    "--whisper-model",
    "Transcribe with this size, such as base, or Hugging Face repository, which is downloaded "
    "once; or with the model in this folder.",
    "MODEL",
)
RESOLUTION = Option(
    "--resolution",
    "Above 1 gives more and smaller communities, below 1 fewer.",
    "NUMBER",
    check=_above_zero,
)


def open_project(root: str | None, out: str | None = None) -> Project:
    """Return the project at the folder that was named, or else the one around us."""
    return Project.find(".", out) if root is None else Project.at(root, out)


def choices(code_only: bool | None, exclude: list[str] | None, gitignore: bool | None) -> Choices:
    # `--exclude ""` is how the remembered patterns are forgotten.
    return Choices(code_only, tuple(filter(None, exclude)) if exclude else None, gitignore)


def converting(whisper_model: str | None) -> Converting:
    from graphify.features.documents.preparation import Converting

    model = whisper_model or os.environ.get("GRAPHIFY_WHISPER_MODEL", "").strip()
    return Converting(model, terminal.warn)
