"""Every command, and where it lives. Importing this imports none of them."""

from __future__ import annotations

from importlib import import_module
from typing import Any

#: Heading in `--help` -> command -> `module` or `module:name` in this package. The name, by
#: default `command`, is a function with typer's annotations, or a `typer.Typer` of subcommands.
GROUPS = {
    "Build": {
        "update": "update",
        "extract": "update",
        "watch": "watch",
        "status": "status",
        "coverage": "coverage",
    },
    "Ask": {
        "query": "query",
        "affected": "affected",
        "explain": "look:explain_command",
        "path": "look:path_command",
        "find": "look:find_command",
        "section": "look:section_command",
        "god-nodes": "look:god_nodes_command",
        "stats": "look:stats_command",
    },
    "Keep it in git": {
        "hook": "hook",
        "init": "init",
        "check": "check",
        "resolve": "resolve",
        "merge-driver": "from_git:merge_driver_command",
    },
    "Changes and history": {
        "diff": "diff",
        "prs": "prs",
        "history": "history",
        "log": "log",
    },
    "Reports": {
        "report": "report",
        "cluster-only": "report:cluster_only",
        "export": "export",
        "tree": "tree",
        "benchmark": "benchmark",
    },
    "Coding agents": {
        "install": "install",
        "uninstall": "install:uninstall",
        "serve": "serve",
        "save-result": "save_result",
        "reflect": "reflect",
    },
    "Documents and models": {
        "add": "fetch:add_command",
        "semantic": "semantic",
        "label": "label",
    },
    "Several repositories": {
        "clone": "fetch:clone_command",
        "merge-graphs": "repositories:merge_command",
        "global": "repositories:global_command",
    },
}
COMMANDS = {name: target for group in GROUPS.values() for name, target in group.items()}

#: Those of the commands that are declared with `plain`'s annotations in place of typer's.
PLAIN = frozenset(
    {
        "extract",
        "update",
        "watch",
        "add",
        "clone",
        "explain",
        "section",
        "path",
        "find",
        "god-nodes",
        "stats",
        "affected",
        "diff",
        "prs",
        "serve",
        "benchmark",
        "query",
        "save-result",
        "coverage",
        "label",
    }
)

#: Leading words -> a function from the remaining arguments to an exit code. These never load typer.
#: One that is not also in `COMMANDS` is left out of `--help`.
DIRECT: dict[tuple[str, ...], str] = {
    ("hook", "run"): "from_git:hook_run",
    ("save-result",): "save_result:direct",
    ("merge-driver",): "from_git:merge_driver",
    ("hook-guard",): "from_agent:hook_guard",
    ("hook-check",): "from_agent:hook_check",
    ("provider",): "left_out:provider",
    ("diagnose",): "left_out:diagnose",
    ("check-update",): "left_out:check_update",
}


def load(target: str) -> Any:
    """Import what an entry of either table names."""
    module, _, name = target.partition(":")
    return getattr(import_module(f"{__package__}.{module}"), name or "command")
