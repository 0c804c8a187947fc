"""`graphify reflect`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import summary, terminal
from graphify.cli.arguments import Option
from graphify.cli.options import GraphFile, Json
from graphify.cli.reading import open_reader
from graphify.features.memory import views
from graphify.features.memory.lessons import Policy
from graphify.features.memory.saving import reflect
from graphify.model.text import json_path, one_line

_USUAL = Policy()


def command(
    half_life_days: Annotated[
        float, Option("--half-life-days", "A result's weight halves in this time.", "DAYS")
    ] = _USUAL.half_life_days,
    min_corroboration: Annotated[
        int,
        Option(
            "--min-corroboration",
            "So many useful results make a node preferred.",
            "N",
            least=1,
            most=10**6,
        ),
    ] = _USUAL.min_corroboration,
    memory_dir: Annotated[
        str | None, Option("--memory-dir", "Read this, not graphify-out/memory.", "FOLDER")
    ] = None,
    out: Annotated[
        str | None, Option("--out", "Write this, not graphify-out/reflections/LESSONS.md.", "FILE")
    ] = None,
    graph: GraphFile = None,
    as_json: Json = False,
) -> None:
    """Sum up the saved results as lessons."""
    with open_reader(as_json, graph) as reader:
        found, file = reflect(reader, Policy(half_life_days, min_corroboration), memory_dir, out)
    if as_json:
        terminal.say_json({"file": json_path(file), **views.record(found)})
        return
    terminal.say(f"{views.summary(found)}\nWrote {summary.shown(file)}")
    for lost in found.lost:
        terminal.warn(one_line(f"the cited name `{lost.name}` {lost.why}."))
    for name, why in found.skipped.items():
        terminal.warn(one_line(f"skipped {name}: {why}."))
