"""`graphify merge-graphs` and `graphify global`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import summary, terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.options import Json
from graphify.cli.progress import progress
from graphify.features.repositories import global_graph, merging
from graphify.model.text import count
from graphify.project.project import Project

_SOURCE = "A project's folder, or a graph.json."
_AS = "What the repository's ids start with. By default, its folder's name."


def merge_command(
    sources: Annotated[list[str], Argument("GRAPH...", _SOURCE)],
    out: Annotated[
        str | None,
        Option("--out", f"By default, graphify-out/{merging.MERGED}.", "FILE"),
    ] = None,
    names: Annotated[
        list[str] | None, Option("--as", f"{_AS} Once for each graph.", "NAME")
    ] = None,
) -> None:
    """Merge the graphs of several repositories, and link their imports of each other."""
    with progress() as show:
        merged = merging.merge_graphs(sources, names or [], out, show)
    _say(merged)


def add(
    source: Annotated[str, Argument("GRAPH", _SOURCE)] = ".",
    name: Annotated[str | None, Option("--as", _AS, "NAME")] = None,
) -> None:
    """Add a repository as it is now, or renew it."""
    with progress() as show:
        member, origin = merging.read_member(source, name, show)
    _say(global_graph.add(member, origin, replace=name is not None), f"Added {member.name}. ")


def remove(name: Annotated[str, Argument("NAME")]) -> None:
    """Take a repository out. Its own graph stays."""
    _say(global_graph.remove(name), f"Removed {name}. ")


def list_(as_json: Json = False) -> None:
    """List the repositories."""
    entries = global_graph.entries()
    if as_json:
        terminal.say_json({"repositories": [entry._asdict() for entry in entries]})
        return
    rows = [f"{e.name}: {_size(e.nodes, e.edges)}, from {e.source}" for e in entries]
    terminal.say("\n".join(rows) or "The global graph is empty. `graphify global add` adds to it.")


def path() -> None:
    """Print the global graph's path, for --graph."""
    terminal.say(str(global_graph.graph_path()))


def add_project(project: Project, name: str | None) -> None:
    """`extract --global`."""
    name, merged = global_graph.add_project(project, name)
    _say(merged, f"Added {name}. ")


def _say(merged: merging.Merged, done: str = "") -> None:
    lines = [f"{done}Wrote {summary.shown(merged.path)}: {_size(merged.nodes, merged.edges)}."]
    lines += [f"  {a} -> {b}: {count(n, 'edge')}" for (a, b), n in merged.crossing.items()]
    if merged.coarse:
        lines.append(
            f"Note: imports from and of {', '.join(merged.coarse)} lead to packages, not symbols. "
            "For symbols, name each project's folder to this version of graphify."
        )
    terminal.say("\n".join(lines))


def _size(nodes: int, edges: int) -> str:
    return f"{count(nodes, 'node')}, {count(edges, 'edge')}"
