"""The form of a program's table of commands."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import NamedTuple

from graphify.cli.arguments import Command


class Group(NamedTuple):
    """A command with subcommands, such as `hook`."""

    help: str
    commands: Mapping[str, str]
    #: What each subcommand gets before its declared parameters.
    leading: tuple[object, ...] = ()


#: Heading in `--help` -> command -> `module:function` below `graphify`, or a group of those.
#: The function's name is `command` by default.
Table = Mapping[str, Mapping[str, str | Group]]
#: The heading of the commands that `--help` leaves out.
UNLISTED = ""


def by_name(table: Table) -> dict[str, str | Group]:
    return {name: entry for section in table.values() for name, entry in section.items()}


def load(target: str) -> Command:
    module, _, name = target.partition(":")
    command: Command = getattr(import_module(f"graphify.{module}"), name or "command")
    return command
