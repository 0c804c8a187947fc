"""`graphify history`."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Literal

from graphify.cli import options, summary, terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.progress import progress
from graphify.model.text import count
from graphify.project.project import Effort, Project

CUT_OFF = "This clone is shallow, so older commits are missing. Run `git fetch --unshallow`."


_Every = Literal["commit", "day", "week", "month", "tag"]
_DAY = "YYYY-MM-DD"


def command(
    rev: Annotated[str, Argument("REV", "Where the history ends.")] = "HEAD",
    every: Annotated[_Every, Option("--every", "Which commits are checkpoints.")] = "week",
    since: Annotated[datetime | None, Option("--since", "The first day, in UTC.", _DAY)] = None,
    until: Annotated[datetime | None, Option("--until", "The last day, in UTC.", _DAY)] = None,
    paths: Annotated[
        list[str] | None,
        Option("--path", "Read only this folder. May be repeated.", "PATH"),
    ] = None,
    code_only: options.CodeOnly = None,
    format: Annotated[
        Literal["csv", "json"] | None, Option("--format", "Print the figures, and write no files.")
    ] = None,
    scheduler: options.Scheduler = None,
    workers: options.Workers = None,
) -> None:
    """Chart how the graph grew over the history of a branch."""
    from graphify.features.history.history import Request, history, write_history
    from graphify.features.history.views import tables

    days = (since.date() if since else None, until.date() if until else None)
    request = Request(rev, every, *days, paths or (), code_only, explain_jumps=not format)
    with Project.find() as project, progress() as show:
        outcome = history(
            project, request, Effort(workers=workers, progress=show, scheduler=scheduler)
        )
    if outcome.cut_off:
        terminal.warn(CUT_OFF)
    rows = outcome.history.checkpoints
    if format == "json":
        terminal.say_json(rows)
    elif format == "csv":
        terminal.say(tables.as_csv(rows).removesuffix("\n"))
    else:
        folder = write_history(project, outcome.history)
        terminal.say(
            f"{count(len(rows), 'checkpoint')}: {outcome.replayed:,} replayed, "
            f"{count(outcome.parsed, 'blob')} parsed."
        )
        for row in rows[:1] + rows[1:][-1:]:
            sizes = ", ".join(count(row[f"{noun}s"], noun) for noun in ("file", "node", "edge"))
            terminal.say(f"  {row['date']}  {row['commit'][:8]}  {sizes}")
        terminal.say(f"Wrote history.html, .svg, .csv and .json in {summary.shown(folder)}/")
