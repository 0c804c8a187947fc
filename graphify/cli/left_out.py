"""Graphify's commands that have no job here. Each names what replaces it."""

from __future__ import annotations

from graphify.cli import terminal
from graphify.model.errors import UsageError


def provider(arguments: list[str]) -> int:
    raise UsageError(
        "there is no `provider` command. Give `graphify extract --backend` the base URL of any "
        "OpenAI-compatible server, or keep it in `git config graphify.backend`."
    )


def diagnose(arguments: list[str]) -> int:
    raise UsageError(
        "there is no `diagnose` command, since edges between the same nodes are never collapsed. "
        "`graphify coverage` shows what the graph misses, and `graphify check` verifies its files."
    )


def check_update(arguments: list[str]) -> int:
    """Succeed, because cron jobs run this and nothing is wrong."""
    terminal.warn(
        "`check-update` does nothing, since every answer brings the graph up to date. "
        "`graphify status` shows whether graphify-out/ is current."
    )
    return 0
