"""`graphify reflect`."""

from __future__ import annotations

from typing import Annotated

import typer

from graphify.cli import summary, terminal
from graphify.cli.reading import open_reader
from graphify.features.memory import views
from graphify.features.memory.lessons import Policy
from graphify.features.memory.saving import reflect

_USUAL = Policy()


def command(
    half_life_days: Annotated[
        float, typer.Option(metavar="DAYS", help="A result's weight halves in this time.")
    ] = _USUAL.half_life_days,
    min_corroboration: Annotated[
        int,
        typer.Option(
            metavar="N", min=1, max=10**6, help="So many useful results make a node preferred."
        ),
    ] = _USUAL.min_corroboration,
    memory_dir: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Read this, not graphify-out/memory.")
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write this, not graphify-out/reflections/LESSONS.md."),
    ] = None,
    graph: Annotated[
        str | None, typer.Option(metavar="FILE", help="Read this graph.json, ours or Graphify's.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    # Graphify's skill passes this. Staleness depends on the code too, so there is always work.
    if_stale: Annotated[bool, typer.Option("--if-stale", hidden=True)] = False,
) -> None:
    """Sum up the saved results as lessons."""
    with open_reader(as_json, graph) as reader:
        found, file = reflect(reader, Policy(half_life_days, min_corroboration), memory_dir, out)
    if as_json:
        terminal.say_json({"file": terminal.json_path(file), **views.record(found)})
        return
    terminal.say(f"{views.summary(found)}\nWrote {summary.shown(file)}")
    for lost in found.lost:
        terminal.warn(terminal.one_line(f"the cited name `{lost.name}` {lost.why}."))
    for name, why in found.skipped.items():
        terminal.warn(terminal.one_line(f"skipped {name}: {why}."))
