"""`graphify save-result`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

from graphify.cli import summary, terminal
from graphify.cli.arguments import Option
from graphify.cli.options import GraphFile, Json
from graphify.cli.reading import open_reader
from graphify.features.ask import records
from graphify.features.memory.saving import save_result
from graphify.model.errors import UsageError
from graphify.model.text import decode, json_path


def command(
    question: Annotated[str | None, Option("--question", "What was asked.", "TEXT")] = None,
    answer: Annotated[str | None, Option("--answer", "What was found.", "TEXT")] = None,
    answer_file: Annotated[
        str | None, Option("--answer-file", "Read the answer here; - is standard input.", "FILE")
    ] = None,
    nodes: Annotated[
        list[str] | None,
        Option("--nodes", "The symbols and files that it rests on.", "NAME...", greedy=True),
    ] = None,
    outcome: Annotated[
        str | None, Option("--outcome", "useful, dead_end or corrected.", "OUTCOME")
    ] = None,
    correction: Annotated[str | None, Option("--correction", "The right answer.", "TEXT")] = None,
    type: Annotated[str, Option("--type", "What kind of question it was.", "TYPE")] = "query",
    memory_dir: Annotated[
        str | None, Option("--memory-dir", "Save here, not in graphify-out/memory.", "FOLDER")
    ] = None,
    graph_file: GraphFile = None,
    as_json: Json = False,
) -> None:
    """Remember an answer, and whether the nodes behind it helped."""
    if question is None or (answer is None) == (answer_file is None):
        raise UsageError("Give --question, and either --answer or --answer-file.")
    if answer_file is not None:
        answer = decode(
            sys.stdin.buffer.read() if answer_file == "-" else Path(answer_file).read_bytes()
        )
    with open_reader(as_json, graph_file) as reader:
        saved = save_result(
            reader,
            question,
            answer or "",
            nodes=nodes or (),
            outcome=outcome,
            correction=correction,
            type=type,
            folder=memory_dir,
        )
    if as_json:
        unresolved = [*map(records.name_not_resolved, saved.unresolved)]
        file = json_path(saved.file)
        terminal.say_json({"file": file, "nodes": saved.nodes, "unresolved": unresolved})
        return
    terminal.say(f"Saved to {summary.shown(saved.file)}")
    for note in saved.notes():
        terminal.warn(note)
