"""`graphify prs`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.options import Json
from graphify.features.diff.prs import listing, views
from graphify.model.errors import UsageError
from graphify.project.project import Project


def command(
    which: Annotated[
        str | None, Argument("NUMBER", "Show one pull request in full, or a branch by its name.")
    ] = None,
    base: Annotated[str, Option("--base -b", "Only those into this branch.", "BRANCH")] = "",
    repo: Annotated[str, Option("--repo -R", "Ask gh about this repository.", "OWNER/REPO")] = "",
    local: Annotated[bool, Option("--local", "Take local branches, and do not run gh.")] = False,
    analyse: Annotated[
        bool, Option("--triage/--no-triage", "Whether to compare and rank them, or just list them.")
    ] = True,
    conflicts: Annotated[bool, Option("--conflicts", "Only those that overlap another.")] = False,
    limit: Annotated[int, Option("--limit", "Take the newest N.", "N", least=1)] = listing.LIMIT,
    as_json: Json = False,
) -> None:
    """Rank the open pull requests by risk and by overlap with each other."""
    if conflicts and (which or not analyse):
        raise UsageError("--conflicts compares them all. Leave out NUMBER and --no-triage.")
    with Project.find() as project:
        if which:
            if (number := which.removeprefix("#")).isdecimal() and not local:
                entry = listing.pull_request(project, int(number), repo)
            else:
                entry = listing.branch(project, which, base)
            record, lines = views.impact_record(entry), views.impact(entry)
        else:
            queue = listing.queue(project, base, repo, local=local, analyse=analyse, limit=limit)
            if conflicts:
                queue = listing.only_overlapping(queue)
            record, lines = views.queue_record(queue), views.lines(queue)
    if as_json:
        terminal.say_json(record)
    else:
        terminal.say("\n".join(lines))
