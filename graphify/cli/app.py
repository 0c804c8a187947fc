"""Help, completion and usage errors: the typer application for a table of commands."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from graphify.cli import terminal
from graphify.cli.arguments import Argument, Option, parameters
from graphify.cli.commands import UNLISTED, Group, Table, by_name, load
from graphify.cli.help_text import reworded
from graphify.features.agents.platforms import PLATFORMS, Platform
from graphify.model.errors import UsageError
from graphify.model.version import VERSION

_PROGRAM = "graphify"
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
    "diagnose": "coverage",
    "check-update": "status",
}


def run(table: Table, arguments: list[str]) -> int:
    """Parse the arguments, run the command and return its exit code."""
    arguments = _with_command(by_name(table), arguments)
    try:
        # Calling a `Typer` itself would replace the interpreter's exception hook.
        application(table, arguments[0]).main(arguments, _PROGRAM)
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0


def _with_command(commands: Collection[str], arguments: list[str]) -> list[str]:
    """Read `graphify PATH` as `graphify extract PATH`, and refuse what is neither."""
    if not arguments:
        return ["--help"]
    first = arguments[0]
    if first in commands or first.startswith("-"):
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

    known = [*commands, *PLATFORMS]
    guesses = [_GUESSES[first]] if first in _GUESSES else get_close_matches(first, known, 2, 0.7)
    near = " or ".join(f"`{name}`" for name in guesses)
    mend = f"Did you mean {near}?" if near else f"`{_PROGRAM} --help` lists the commands."
    raise UsageError(f"`{first}` is neither a command nor a folder. {mend}")


def application(table: Table, first_word: str = "") -> Any:
    """Return typer's root command. If the first word names a command, no other is imported."""

    class Sections(TyperGroup):
        def format_commands(self, ctx: Any, formatter: Any) -> None:
            width = max(map(len, by_name(table)))
            for heading, names in table.items():
                rows = [(n.ljust(width), self.commands[n].get_short_help_str(120)) for n in names]
                if heading != UNLISTED:
                    with formatter.section(heading):
                        formatter.write_dl(rows)

    entries = by_name(table) | {name: _group(platform) for name, platform in PLATFORMS.items()}
    app = typer.Typer(
        cls=Sections,
        add_completion=first_word not in entries,
        # Plain help and errors, so that rich is not imported.
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name in [first_word] if first_word in entries else entries:
        if isinstance(entry := entries[name], Group):
            group = typer.Typer(help=entry.help, no_args_is_help=True)
            for inner, target in entry.commands.items():
                group.command(inner)(_callback(target, *entry.leading))
            app.add_typer(group, name=name)
        else:
            app.command(name, hidden=name in table.get(UNLISTED, ()))(_callback(entry))
    return reworded(typer.main.get_command(app))


def _group(platform: Platform) -> Group:
    commands = {"install": "cli.install:add_platform", "uninstall": "cli.install:remove_platform"}
    return Group(f"Set this project up for {platform.name}.", commands, (platform,))


def _callback(target: str, *leading: object) -> Callable[..., None]:
    """Return a command as a function with typer's annotations."""
    command = load(target)

    def call(**values: object) -> None:
        raise typer.Exit(command(*leading, **values) or 0)

    declared = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=_for_typer(how, default), annotation=kind)
        for name, kind, how, default in parameters(command)
    ]
    vars(call)["__signature__"] = Signature(declared)
    call.__doc__ = command.__doc__
    return call


def _for_typer(how: Argument | Option, default: object) -> Any:
    offers = (lambda: [*how.offers]) if how.offers else None
    if isinstance(how, Argument):
        return typer.Argument(default, metavar=how.metavar, help=how.help, autocompletion=offers)
    return typer.Option(
        default,
        *how.flag.split(),
        help=how.help,
        metavar=how.metavar,
        min=how.least,
        max=how.most,
        formats=["%Y-%m-%d"],  # For a `datetime`.
        callback=how.check,
        autocompletion=offers,
    )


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
