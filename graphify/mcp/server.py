"""The tables of tools and resources, and the server that is made from them."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ToolError
from mcp.types import Tool, ToolAnnotations

from graphify.features.ask import text
from graphify.features.report.markdown import report
from graphify.features.report.writing import Clustering, subject_of
from graphify.mcp import changes, reading, upkeep
from graphify.mcp.graphs import Graphs, View
from graphify.mcp.parameters import accepting_null, brief
from graphify.mcp.replies import reply
from graphify.model.errors import GraphifyError, describe_os_error
from graphify.model.version import VERSION
from graphify.query.names import NameNotResolved

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ASKS_GITHUB = ToolAnnotations(read_only_hint=True, open_world_hint=True)
_ADDS = ToolAnnotations(destructive_hint=False, open_world_hint=False)
_REBUILDS = _ADDS.model_copy(update={"idempotent_hint": True})

_PROGRESS_SECONDS = 2.0

#: Each function becomes a tool with its name, docstring and parameters. The server supplies the
#: first argument: the `Graphs`, or the `View` or `Project` that an added `project_path` selects.
TOOLS: dict[Callable[..., Any], ToolAnnotations] = {
    reading.context: _READS,
    reading.query_graph: _READS,
    reading.find_symbol: _READS,
    reading.get_node: _READS,
    reading.get_neighbors: _READS,
    reading.get_section: _READS,
    reading.affected: _READS,
    reading.routes: _READS,
    reading.shortest_path: _READS,
    reading.get_community: _READS,
    reading.god_nodes: _READS,
    reading.graph_stats: _READS,
    changes.graph_diff: _READS,
    changes.list_prs: _ASKS_GITHUB,
    changes.get_pr_impact: _ASKS_GITHUB,
    changes.triage_prs: _ASKS_GITHUB,
    upkeep.save_result: _ADDS,
    upkeep.graph_status: _REBUILDS,  # It writes a local graph.json that is missing.
    upkeep.graph_query: _READS,
    upkeep.graph_update: _REBUILDS,
}


def _sections(*titles: str) -> Callable[[View], str]:
    def read(view: View) -> str:
        with view.cache.lock:
            subject = subject_of(view.reader, Clustering(), network=view.network())
        return report(subject, titles).decode()

    return read


_PLAIN, _MARKDOWN = "text/plain", "text/markdown"
#: The name after `graphify://` -> what it is, its type, and how to read it.
RESOURCES: dict[str, tuple[str, str, Callable[[View], str]]] = {
    "report": ("What to know about the project before reading it.", _MARKDOWN, _sections()),
    "stats": ("The numbers of files, nodes and edges.", _PLAIN, reading.graph_stats),
    "god-nodes": ("The ten symbols with the most edges.", _PLAIN, reading.god_nodes),
    "surprises": (
        "Rare links between communities.",
        _MARKDOWN,
        _sections("Surprising Connections"),
    ),
    "audit": (
        "How sure the edges are, and what was not resolved or read.",
        _MARKDOWN,
        _sections("Summary", "Ambiguous Edges", "Coverage"),
    ),
    "questions": ("Questions worth asking.", _MARKDOWN, _sections("Suggested Questions")),
}

_INSTRUCTIONS = (
    "A graph of this project's code, always current with the files on disk. Use context instead of "
    "grep and the reads after it, affected before changing a symbol, and graph_diff afterwards. "
    "A name, label or node_id is a function, Class.method, a path or path::symbol. "
    "What an answer lists as possible or not parsed is unknown to it: check that in the source."
)


class _Server(MCPServer[Any]):
    async def list_tools(self) -> list[Tool]:
        """List brief schemas. Arguments are still checked against the full ones."""
        return [
            tool.model_copy(
                update={"input_schema": brief(tool.input_schema), "output_schema": None}
            )
            for tool in await super().list_tools()
        ]


def build_server(graphs: Graphs) -> MCPServer[Any]:
    server = _Server("graphify", instructions=_INSTRUCTIONS, version=VERSION, log_level="WARNING")
    for function, hints in TOOLS.items():
        tool = _tool(function, graphs)
        structured = inspect.signature(tool).return_annotation is not str
        description = inspect.getdoc(function)
        server.add_tool(
            tool, description=description, annotations=hints, structured_output=structured
        )
    for name, (description, kind, read) in RESOURCES.items():
        add = server.resource(
            f"graphify://{name}", name=name, description=description, mime_type=kind
        )
        add(_resource(read, graphs))
    return server


def _tool(function: Callable[..., Any], graphs: Graphs) -> Callable[..., Any]:
    signature = inspect.signature(function, eval_str=True)
    first, *parameters = signature.parameters.values()

    def run(arguments: dict[str, Any]) -> Any:
        with _errors_as(ToolError):
            if first.annotation is Graphs:
                return function(graphs, **arguments)
            opener = graphs.view if first.annotation is View else graphs.project
            try:
                with opener(arguments.pop("project_path")) as subject:
                    return function(subject, **arguments)
            except NameNotResolved as miss:  # Not an error: the reply lists names to try.
                return reply(text.name_not_resolved(miss))

    async def call(context: Context[Any, Any], **arguments: Any) -> Any:
        progress = asyncio.create_task(_report_progress(context))
        try:
            # Cancelling the call leaves the thread running, so the next call finds the graph built.
            return await asyncio.to_thread(run, arguments)
        finally:
            progress.cancel()

    if first.annotation is not Graphs:
        parameters.append(first.replace(name="project_path", default="", annotation=str))
    parameters = [*map(accepting_null, parameters)]
    call.__name__ = function.__name__
    call.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return call


async def _report_progress(context: Context[Any, Any]) -> None:
    """Keep a client from timing out during a long call, such as the first build."""
    for step in count(1):
        await asyncio.sleep(_PROGRESS_SECONDS)
        await context.report_progress(step, message="Building or reading the graph")


def _resource(read: Callable[[View], str], graphs: Graphs) -> Callable[[], str]:
    def call() -> str:
        with _errors_as(ResourceError), graphs.view() as view:
            return read(view)

    return call


@contextmanager
def _errors_as(kind: type[Exception]) -> Iterator[None]:
    """Re-raise our errors as `kind`, since the SDK hides the message of any other exception."""
    try:
        yield
    except GraphifyError as error:
        raise kind(reply(str(error).split("\n"))) from None
    except OSError as error:
        raise kind(reply([describe_os_error(error)])) from None
