"""The `graphify` program: every command, and where it lives. Only the one that runs is imported."""

import sys
from collections.abc import Sequence

from graphify.cli import program
from graphify.cli.commands import UNLISTED, Group, Table

COMMANDS: Table = {
    "Build": {
        "update": "cli.update",
        "extract": "cli.update",
        "watch": "cli.watch",
        "status": "cli.status",
        "coverage": "cli.coverage",
    },
    "Ask": {
        "context": "cli.context",
        "query": "cli.query",
        "affected": "cli.affected",
        "explain": "cli.ask:explain_command",
        "path": "cli.ask:path_command",
        "find": "cli.ask:find_command",
        "section": "cli.ask:section_command",
        "routes": "cli.routes",
        "unused": "cli.unused",
        "god-nodes": "cli.ask:god_nodes_command",
        "stats": "cli.ask:stats_command",
    },
    "Keep it in git": {
        "hook": Group(
            "Keep the graph current from git's hooks.",
            {
                "install": "cli.hook:install",
                "uninstall": "cli.hook:uninstall",
                "status": "cli.hook:status",
                "run": "cli.git_hooks:hook_run",
            },
        ),
        "init": "cli.init",
        "check": "cli.check",
        "resolve": "cli.resolve",
        "merge-driver": "cli.git_hooks:merge_driver",
    },
    "Changes and history": {
        "diff": "cli.diff",
        "prs": "cli.prs",
        "history": "cli.history",
        "log": "cli.log",
    },
    "Reports": {
        "report": "cli.report",
        "cluster-only": "cli.report:cluster_only",
        "export": "cli.export",
        "tree": "cli.tree",
        "benchmark": "cli.benchmark",
    },
    "Coding agents": {
        "install": "cli.install",
        "uninstall": "cli.install:uninstall",
        "serve": "serve",
        "save-result": "cli.save_result",
        "reflect": "cli.reflect",
    },
    "Documents and models": {
        "add": "cli.fetch:add_command",
        "semantic": Group(
            "Let a coding agent find the concepts in documents and images. Calls no model.",
            {"pending": "cli.semantic:pending", "add": "cli.semantic:add"},
        ),
        "label": "cli.label",
    },
    "Several repositories": {
        "clone": "cli.fetch:clone_command",
        "merge-graphs": "cli.repositories:merge_command",
        "global": Group(
            "Keep one graph of all your repositories.",
            {
                "add": "cli.repositories:add",
                "remove": "cli.repositories:remove",
                "list": "cli.repositories:list_",
                "path": "cli.repositories:path",
            },
        ),
    },
    UNLISTED: {
        "hook-guard": "cli.agent_hooks:hook_guard",
        "hook-check": "cli.agent_hooks:hook_check",
    },
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit code."""
    return program.run(COMMANDS, argv)


if __name__ == "__main__":
    sys.exit(main())
