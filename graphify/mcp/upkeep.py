"""The tools that orchestrators call, which answer in JSON, and the one that saves a result."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from graphify.features.ask.searching import relevant_files
from graphify.features.memory import saving
from graphify.features.update.update import update
from graphify.mcp.graphs import Graphs, View
from graphify.mcp.replies import reply
from graphify.model.errors import GraphifyError
from graphify.model.text import json_path
from graphify.project import layout
from graphify.project.choices import Choices
from graphify.project.project import Effort


class Status(BaseModel):
    installed: bool
    graphPath: str | None
    nodeCount: int
    edgeCount: int
    lastUpdated: str | None


class Files(BaseModel):
    files: list[str]


class Updated(BaseModel):
    nodeCount: int
    edgeCount: int
    durationMs: int


def graph_status(graphs: Graphs, projectCwd: str = "", project_path: str = "") -> Status:
    """Give the graph's size."""
    where = projectCwd or project_path
    if isinstance(found := graphs.locate(where), Path):
        file = found
    else:
        file = found.out / layout.GRAPH
        with found, suppress(GraphifyError, OSError):  # A read-only checkout has a graph too.
            if not file.exists() and not found.settings.track:
                update(found, Choices(), Effort())
    with graphs.view(where) as view:
        counts = view.reader.graph.counts()
    written = datetime.fromtimestamp(file.stat().st_mtime, UTC) if file.exists() else None
    return Status(
        installed=True,
        graphPath=json_path(file) if written else None,
        nodeCount=counts.nodes + counts.packages,
        edgeCount=counts.edges,
        lastUpdated=written.isoformat(timespec="milliseconds") if written else None,
    )


def graph_query(
    graphs: Graphs, question: str, projectCwd: str = "", project_path: str = ""
) -> Files:
    """Name relevant files."""
    with graphs.view(projectCwd or project_path) as view:
        return Files(files=relevant_files(view.reader, question))


def graph_update(graphs: Graphs, projectCwd: str = "", project_path: str = "") -> Updated:
    """Write graph.json."""
    started = time.monotonic()
    with graphs.project(projectCwd or project_path) as project:
        counts = update(project, Choices(), Effort()).counts
    return Updated(
        nodeCount=counts.nodes + counts.packages,
        edgeCount=counts.edges,
        durationMs=round(1000 * (time.monotonic() - started)),
    )


def save_result(
    view: View,
    question: str,
    answer: str,
    nodes: Sequence[str] = (),
    outcome: Literal["useful", "dead_end", "corrected"] | None = None,
    correction: str = "",
    type: str = "query",
) -> str:
    """Remember whether an answer helped."""
    saved = saving.save_result(
        view.reader,
        question,
        answer,
        nodes=nodes,
        outcome=outcome,
        correction=correction,
        type=type,
    )
    return reply([f"Saved to {saved.file}", *saved.notes()])
