"""Graphify's commands and options that have no job here."""

from __future__ import annotations

from graphify.cli import terminal
from graphify.model.errors import UsageError

#: Command -> the options that scripts may go on passing. One that ends in `=` takes a value.
#: They tune a page's looks or machinery that does not exist here, so nothing is lost without them.
IGNORED = {
    "extract": "--timing --no-dedup --dedup-llm --allow-partial --allow-dedup-shrink",
    "cluster-only": "--timing --missing-only --min-community-size=",
    "label": "--timing --missing-only --min-community-size=",
    "merge-graphs": "--previous=",
    "reflect": "--analysis= --labels=",
    "tree": "--max-children= --top-k-edges= --label=",
    "export": "--labels= --node-limit= --report= --sections= --lang= --max-sections= "
    "--diagram-scale= --max-diagram-nodes= --max-diagram-edges=",
}


def translated(arguments: list[str]) -> list[str]:
    """Return a command line that was written for Graphify as ours, and say what was dropped."""
    command, *rest = arguments
    if command == "benchmark" and rest and not rest[0].startswith("-"):
        return [command, "--graph", *rest]
    ignored = IGNORED.get(command, "").split()
    kept, words = [command], iter(rest)
    for word in words:
        flag, equals, _ = word.partition("=")
        if command == "export" and flag == "--push":
            raise UsageError(
                "an export connects to no database. Leave out --push and its credentials, and run "
                "the script that is written, as with `cypher-shell -f graphify-out/cypher.txt`."
            )
        if word not in ignored and f"{flag}=" not in ignored:
            kept.append(word)
            continue
        if word not in ignored and not equals:
            next(words, None)
        terminal.warn(f"{flag} is an option of Graphify's that has no effect here.")
    return kept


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
