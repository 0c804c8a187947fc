"""Arguments that several commands take, and the values that they stand for."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument, Option
from graphify.project.choices import Choices
from graphify.project.project import Project

if TYPE_CHECKING:
    from graphify.features.documents.preparation import Converting


def _above_zero(resolution: float | None) -> float | None:
    if resolution is not None:
        from graphify.query.communities import check_resolution

        check_resolution(resolution)
    return resolution


Json = Annotated[bool, Option("--json", "Print JSON.")]
Name = Annotated[str, Argument("NAME", "An id, a name, a path, Class.method or path::symbol.")]
GraphFile = Annotated[
    str | None, Option("--graph", "Read this graph.json, ours or Graphify's.", "FILE")
]
At = Annotated[str | None, Option("--at", "Read the graph of this revision.", "REV")]
Root = Annotated[
    str | None,
    Argument(
        "PATH", "The graph's root. By default the nearest graph, or the top of the repository."
    ),
]
CodeOnly = Annotated[
    bool | None, Option("--code-only/--no-code-only", "Leave out documents and media.")
]
Exclude = Annotated[
    list[str] | None,
    Option(
        "--exclude", "Leave out what matches, in .gitignore's syntax. May be repeated.", "PATTERN"
    ),
]
Gitignore = Annotated[
    bool | None,
    Option(
        "--gitignore/--no-gitignore",
        "Whether .gitignore hides untracked files, as it does by default.",
    ),
]
Workers = Annotated[
    int | None,
    Option("--max-workers", "Use at most N processes. By default, all cores.", "N", least=1),
]
Scheduler = Annotated[str | None, Option("--scheduler", "Parse on this Dask cluster.", "ADDRESS")]
NoViz = Annotated[bool, Option("--no-viz", "Do not write graph.html.")]
WhisperModel = Annotated[
    str | None,
    Option(
        "--whisper-model",
        "Transcribe with this size, such as base, or Hugging Face repository, which is downloaded "
        "once; or with the model in this folder.",
        "MODEL",
    ),
]
Resolution = Annotated[
    float | None,
    Option(
        "--resolution",
        "Above 1 gives more and smaller communities, below 1 fewer.",
        "NUMBER",
        check=_above_zero,
    ),
]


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
