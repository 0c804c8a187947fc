"""`graphify history`."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any

import typer

from graphify.cli import options, summary, terminal
from graphify.cli.progress import progress
from graphify.model.text import count
from graphify.project.project import Effort, Project

CUT_OFF = "This clone is shallow, so older commits are missing. Run `git fetch --unshallow`."


class Every(StrEnum):
    commit = "commit"
    day = "day"
    week = "week"
    month = "month"
    tag = "tag"


class Format(StrEnum):
    csv = "csv"
    json = "json"


def _day(name: str, help: str) -> Any:
    return typer.Option(name, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=help)


def command(
    rev: Annotated[str, typer.Argument(metavar="REV", help="Where the history ends.")] = "HEAD",
    every: Annotated[Every, typer.Option(help="Which commits are checkpoints.")] = Every.week,
    since: Annotated[datetime | None, _day("--since", "The first day, in UTC.")] = None,
    until: Annotated[datetime | None, _day("--until", "The last day, in UTC.")] = None,
    paths: Annotated[
        list[str] | None,
        typer.Option("--path", metavar="PATH", help="Read only this folder. May be repeated."),
    ] = None,
    code_only: options.CodeOnly = None,
    format: Annotated[
        Format | None, typer.Option(help="Print the figures, and write no files.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Parse on this Dask cluster.")
    ] = None,
    workers: options.Workers = None,
) -> None:
    """Chart how the graph grew over the history of a branch."""
    from graphify.features.history.history import Request, history, write_history
    from graphify.features.history.views import tables

    days = (since.date() if since else None, until.date() if until else None)
    request = Request(rev, every.value, *days, paths or (), code_only, scheduler)
    with Project.find() as project, progress() as show:
        outcome = history(project, request, Effort(workers=workers, progress=show))
    if outcome.cut_off:
        terminal.warn(CUT_OFF)
    rows = outcome.history.checkpoints
    if format is Format.json:
        terminal.say_json(rows)
    elif format is Format.csv:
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
