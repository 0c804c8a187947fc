"""The typer application, assembled from as few commands as a run needs."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from graphify.cli import left_out, plain, terminal
from graphify.cli.commands import COMMANDS, GROUPS, PLAIN, load
from graphify.cli.notation import reworded
from graphify.features.agents.platforms import PLATFORMS
from graphify.model.errors import UsageError
from graphify.model.version import VERSION

_PROGRAM = "graphify"
_COMPLETING = "_GRAPHIFY_COMPLETE"
#: What a command is likely to be called by someone who has not read the help.
_GUESSES = {
    "build": "update",
    "index": "update",
    "sync": "update",
    "ask": "query",
    "search": "query",
    "callers": "affected",
    "impact": "affected",
    "show": "explain",
    "mcp": "serve",
}


def run(arguments: list[str]) -> int:
    """Parse the arguments, run the command and return its exit code."""
    arguments = left_out.translated(_with_command(arguments))
    chosen = arguments[0] in COMMANDS or arguments[0] in PLATFORMS
    names = [*COMMANDS, *PLATFORMS] if _COMPLETING in os.environ else COMMANDS
    app = _application(arguments[:1] if chosen else names, completion=not chosen)
    try:
        # Calling `app` itself would replace the interpreter's exception hook.
        reworded(typer.main.get_command(app)).main(arguments, _PROGRAM)
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0


def _with_command(arguments: list[str]) -> list[str]:
    """Read `graphify PATH` as `graphify extract PATH`, and refuse what is neither."""
    if not arguments:
        return ["--help"]
    first = arguments[0]
    if first in COMMANDS or first.startswith("-"):
        return arguments
    # `agents` is a platform, and also a likely name for a folder.
    if first in PLATFORMS and (
        {"install", "uninstall"} & {*arguments} or not os.path.exists(first)
    ):
        return arguments
    if os.path.exists(first) or first.startswith(".") or "/" in first or os.sep in first:
        return ["extract", *arguments]
    if first == "help":
        return [*arguments[1:], "--help"]
    if first == "god_nodes":  # Graphify takes this spelling too.
        return ["god-nodes", *arguments[1:]]
    if first == "version":
        return ["--version"]

    from difflib import get_close_matches

    known = [*COMMANDS, *PLATFORMS]
    guesses = [_GUESSES[first]] if first in _GUESSES else get_close_matches(first, known, 2, 0.7)
    near = " or ".join(f"`{name}`" for name in guesses)
    mend = f"Did you mean {near}?" if near else f"`{_PROGRAM} --help` lists the commands."
    raise UsageError(f"`{first}` is neither a command nor a folder. {mend}")


class _Grouped(TyperGroup):
    """Lists the commands by what they are for."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for heading, names in GROUPS.items():
            rows = [(n.ljust(width), self.commands[n].get_short_help_str(120)) for n in names]
            with formatter.section(heading):
                formatter.write_dl(rows)


def _application(names: Iterable[str], completion: bool) -> typer.Typer:
    app = typer.Typer(
        cls=_Grouped,
        add_completion=completion,
        # Plain help and errors, so that rich is never imported.
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name in names:
        platform = PLATFORMS.get(name)
        entry = load("install:for_platform")(platform) if platform else load(COMMANDS[name])
        if isinstance(entry, typer.Typer):
            app.add_typer(entry, name=name)
        else:
            app.command(name)(plain.for_typer(entry) if name in PLAIN else entry)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        terminal.say(f"{_PROGRAM} {VERSION}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", "-v", callback=_print_version, help="Show the version and exit."),
    ] = False,
) -> None:
    """A code knowledge graph that lives in git.

    `graphify .` builds the graph of this folder. Then `graphify hook install` keeps a graph of
    your own current, or `graphify init` starts one that the team commits. For a coding agent,
    run `graphify claude install`, or the same with codex, cursor, gemini and others.
    """
