"""`graphify semantic pending` and `add`: the semantic pass, with a coding agent for the model."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from graphify.cli import options, summary, terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.options import Json
from graphify.features.semantic import prompt, readings, schema
from graphify.features.semantic.readings import Added, Pending
from graphify.model.errors import GraphifyError
from graphify.model.text import count, decode, one_line

_Mode = Annotated[
    Literal["standard", "deep"], Option("--mode", "`deep` asks for more inferred relations.")
]

_HANDING_IN = (
    '\nGive each object the "path" and the "blob" of its source, as two more keys. Save one object '
    "or a list of them to a file, and run `graphify semantic add FILE`.\n"
)


def pending(path: options.Root = None, mode: _Mode = "standard", as_json: Json = False) -> None:
    """List the sources that no model has read as they are now. --json adds the instructions."""
    deep = mode == "deep"
    with options.open_project(path) as project:
        found = readings.for_agent(project, deep=deep)
    if not as_json:
        terminal.say("\n".join(_pending_lines(found)))
        return
    sources = [
        {"path": each.path, "blob": each.blob, "read": summary.shown(each.file)}
        for each in found.sources
    ]
    terminal.say_json(
        {
            "instructions": prompt.instructions(deep) + _HANDING_IN,
            "sources": sources,
            "withheld": found.withheld,
            "done": found.done,
        }
    )


def add(
    file: Annotated[str, Argument("FILE", "The replies, as JSON; `-` for standard input.")],
    path: options.Root = None,
    mode: _Mode = "standard",
    model: Annotated[str, Option("--model", "Record who read the sources.", "NAME")] = "",
    as_json: Json = False,
) -> int:
    """Validate and store what an agent found. A source's earlier reading is replaced."""
    text = decode(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
    try:
        replies = schema.parse_all(text)
    except schema.BadReply as error:
        raise GraphifyError(
            f"{file}: {error}. `graphify semantic pending --json` describes the form."
        ) from None
    with options.open_project(path) as project:
        added, refused = readings.add(project, replies, model=model, deep=mode == "deep")
    if as_json:
        rows = [{"path": p, **accepted._asdict(), "unlinked": n} for p, accepted, n in added]
        terminal.say_json({"added": rows, "refused": refused})
    else:
        if added:
            terminal.say("\n".join(map(_added_line, added)))
            terminal.say("Answers have these now; `graphify update` writes them to graph.json.")
        for name, reason in refused.items():
            terminal.warn(f"{one_line(name)} was not added: {reason}.")
    return 1 if refused else 0


def _pending_lines(found: Pending) -> Iterator[str]:
    yield f"{count(len(found.sources), 'source')} pending, {found.done:,} read."
    yield from (f"- {one_line(source.path)}" for source in found.sources)
    if found.withheld:
        yield "Withheld:"
        yield from (f"- {one_line(path)}: {why}" for path, why in found.withheld.items())


def _added_line(added: Added) -> str:
    kept = added.accepted
    sizes = map(count, kept[:3], ("concept", "relation", "hyperedge"))
    line = f"{one_line(added.path)}: {', '.join(sizes)}."
    if kept.dropped:
        line += f" Dropped: {', '.join(f'{n:,} ({why})' for why, n in kept.dropped.items())}."
    if added.unlinked:
        line += f" No edge for {count(added.unlinked, 'name')} of unknown or ambiguous code."
    return line
