"""Rewrites the types and ranges in typer's help, such as `<str>` and `x>=1`, in plain words."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import typer

_PLAINER = (
    (r" <(?:str|list\[str\])>$", ""),
    (r"<([\w|]+)>$", r"\1"),
    (r"\bx>=(\d+)\]$", r"\1 or more]"),
    (r"\b(\d+)<=x<=(\d+)\]$", r"\1 to \2]"),
)


class _Formatter(typer.Context.formatter_class):  # type: ignore[valid-type, misc]
    def write_dl(self, rows: Iterable[tuple[str, str]], *args: Any, **options: Any) -> None:
        super().write_dl([(*map(_plainer, row),) for row in rows], *args, **options)


class _Context(typer.Context):
    formatter_class = _Formatter


def reworded(command: Any) -> Any:
    """Return the command, whose help and whose subcommands' help are now in plain words."""
    command.context_class = _Context
    for inner in getattr(command, "commands", {}).values():
        reworded(inner)
    return command


def _plainer(text: str) -> str:
    for pattern, plain in _PLAINER:
        text = re.sub(pattern, plain, text)
    return text
