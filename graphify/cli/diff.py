"""`graphify diff`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.options import Json
from graphify.cli.progress import progress
from graphify.features.diff.comparison import Diff
from graphify.features.diff.revisions import comparing
from graphify.features.diff.views import verdict
from graphify.features.diff.views.formats import FORMATS, render
from graphify.model.errors import GraphifyError, UsageError
from graphify.model.settings import SETTINGS_FILE, unknown_key_lines
from graphify.model.text import one_line
from graphify.project.folder import replace_file
from graphify.project.project import Project

_PROBLEMS = ("broken", "cycles", "forbidden")


def command(
    base: Annotated[
        str | None, Argument("BASE", "A revision, or BASE...HEAD. By default HEAD.")
    ] = None,
    head: Annotated[str | None, Argument("HEAD", "A revision. By default the work tree.")] = None,
    staged: Annotated[bool, Option("--staged", "Compare the staged tree with BASE.")] = False,
    merge: Annotated[
        bool, Option("--merge", "Compare BASE with the result of merging HEAD into it.")
    ] = False,
    format: Annotated[
        str,
        Option(
            "--format", "text, markdown, json, html, sarif or github.", "FORMAT", offers=FORMATS
        ),
    ] = "text",
    as_json: Json = False,
    out: Annotated[str | None, Option("--out", "Write to this file.", "FILE")] = None,
    fail_on: Annotated[
        list[str] | None,
        Option("--fail-on", "Exit with 1 on any of broken,cycles,forbidden.", "KINDS"),
    ] = None,
    depth: Annotated[int, Option("--depth", "How far to follow dependants.", "N", least=1)] = 2,
) -> None:
    """Show how a change alters the graph, what it breaks and which tests reach it."""
    if as_json and format not in ("text", "json"):
        raise UsageError(f"--json and --format {format} disagree. Leave out one.")
    format = _one_of(FORMATS, "json" if as_json else format, "--format")
    words = [word for given in fail_on or () for word in given.replace(",", " ").split()]
    fatal = {_one_of(_PROBLEMS, word, "--fail-on") for word in words}
    if format == "html" and out is None and sys.stdout.isatty():
        raise UsageError("A page is not for a terminal. Name a file, as in --out diff.html.")
    with (
        Project.find() as project,
        progress() as show,
        comparing(project, base, head, staged=staged, merge=merge, depth=depth, progress=show) as (
            found,
            versions,
        ),
    ):
        content = render(format, found, versions, project)
        for line in unknown_key_lines(project.settings):
            terminal.warn(one_line(line))
    if out is not None:
        _write(out, f"{content}\n".encode())
    elif format == "html":
        sys.stdout.write(content)  # As it is: its policy holds a hash of each script.
    else:
        terminal.say(content)
    sys.stdout.flush()
    _enforce(found.diff, fatal)


def _enforce(diff: Diff, fatal: set[str]) -> None:
    if failed := [words for kind, words in verdict.problems(diff).items() if kind in fatal]:
        raise GraphifyError(f"This change has {', '.join(failed)}.")
    if "forbidden" in fatal and diff.ineffective_rules:
        faults = "; ".join(f"`{each.part}` {each.fault}" for each in diff.ineffective_rules)
        raise GraphifyError(
            f"{verdict.ineffective(diff)} could not be applied: {one_line(faults)}. "
            f"Correct {SETTINGS_FILE}."
        )


def _write(out: str, content: bytes) -> None:
    path = Path(out)
    if path.is_symlink() or (path.exists() and not path.is_file()):
        path.write_bytes(content)  # A rename would replace the link, the pipe or the device.
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(out, content)


def _one_of(choices: tuple[str, ...], word: str, flag: str) -> str:
    if word not in choices:
        raise UsageError(f"{flag} does not take `{word}`. Choose from: {', '.join(choices)}.")
    return word
