"""`graphify log`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from graphify.cli import terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.history import CUT_OFF
from graphify.cli.options import Json
from graphify.cli.progress import progress
from graphify.cli.reading import offering_names, say_lines
from graphify.project.project import Effort, Project

if TYPE_CHECKING:
    from graphify.features.history.log import Event, Log


def command(
    symbol: Annotated[str, Argument("SYMBOL", "A symbol or a file, of today or of the past.")],
    target: Annotated[
        str | None,
        Argument("TARGET", "Follow SYMBOL's dependency on this instead."),
    ] = None,
    at: Annotated[str, Option("--at", "Where the history ends.", "REV")] = "HEAD",
    as_json: Json = False,
) -> None:
    """List the commits in which a symbol or a dependency appeared, moved and went away."""
    from graphify.features.history.log import log

    names = [symbol] if target is None else [symbol, target]
    with offering_names(as_json), Project.find() as project, progress() as show:
        found = log(project, names, at, Effort(progress=show))
    if found.cut_off:
        terminal.warn(CUT_OFF)
    if as_json:
        events = [*map(_record, found.events)]
        terminal.say_json({**_ends(found.subject), "shallow": found.cut_off, "events": events})
    else:
        say_lines(_lines(found))


def _ends(ids: tuple[str, ...]) -> dict[str, str]:
    return dict(zip(("symbol", "target"), ids, strict=False))


def _record(event: Event) -> dict[str, Any]:
    return {
        **event.commit.record(),
        "change": event.change,
        "before": _ends(event.before) or None,
        "after": _ends(event.after) or None,
        "relations": event.relations,
    }


def _lines(found: Log) -> Iterator[str]:
    yield f"History of {' -> '.join(found.subject)}"
    if not found.events:
        yield "No such dependency was found. A reference that could not be resolved makes none."
    for commit, change, before, after, relations in found.events:
        yield ""
        yield f"{commit.time.date()}  {commit.id[:8]}  {commit.subject}"
        how = f" [{', '.join(relations)}]" if relations else ""
        yield f"  {change:<8}  {' -> '.join(after or before)}{how}"
        if before and after:
            yield f"      from  {' -> '.join(before)}"
