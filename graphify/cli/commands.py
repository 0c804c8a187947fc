"""Every command, and where it lives. Importing this imports none of them."""

from __future__ import annotations

from importlib import import_module
from typing import Any

#: Command -> `module` or `module:name` in this package, in the order of `--help`. The name, by
#: default `command`, is a function with typer's annotations, or a `typer.Typer` of subcommands.
COMMANDS: dict[str, str] = {}

#: Leading words -> a function from the remaining arguments to an exit code. These never load typer.
DIRECT: dict[tuple[str, ...], str] = {}


def load(target: str) -> Any:
    """Import what an entry of either table names."""
    module, _, name = target.partition(":")
    return getattr(import_module(f"{__package__}.{module}"), name or "command")
