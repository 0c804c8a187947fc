"""`merge-graphs`: one graph.json of several repositories."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from graphify.index import Progress
from graphify.index.repositories import Member, merge, repository_of
from graphify.model import ids
from graphify.model.errors import GraphifyError, UsageError
from graphify.model.graph import FileGraph
from graphify.project import layout, records
from graphify.project.folder import write_files
from graphify.project.project import Project
from graphify.project.reader import Reader, read_graph
from graphify.store import GraphStore, PackedFacts

MERGED = "merged-graph.json"

_NAME = re.compile(r"\w[\w.+-]{0,99}")


class Merged(NamedTuple):
    path: Path
    nodes: int
    edges: int
    #: (from, to) -> the number of edges between two repositories.
    crossing: dict[tuple[str, str], int]
    #: The repositories that have no cached facts, so that imports reach only their packages.
    coarse: list[str]


def merge_graphs(
    sources: Sequence[str], names: Sequence[str], out: str | None, progress: Progress | None = None
) -> Merged:
    if len(sources) < 2:
        raise UsageError("Name at least two graphs: projects' folders, or graph.json files.")
    if names and len(names) != len(sources):
        raise UsageError("Give --as once for each graph, in their order, or not at all.")
    read = [
        read_member(source, names[place] if names else None, progress)
        for place, source in enumerate(sources)
    ]
    for name, count in Counter(member.name for member, _ in read).items():
        if count > 1:
            raise UsageError(f"{count} graphs are called `{name}`. Name each with --as, in order.")
    target = _default_target() if out is None else Path(os.path.realpath(out))
    is_input = any(target == Path(os.path.realpath(source)) for source in sources)
    if is_input or (target.name, target.parent.name) == (layout.GRAPH, layout.FOLDER):
        raise UsageError(f"{target} is one repository's graph. Name another file with --out.")
    if target.exists() and not target.is_file():
        raise UsageError(f"{target} is not a regular file. Name a file with --out.")
    return write_merged([member for member, _ in read], target)


def read_member(source: str, name: str | None, progress: Progress | None) -> tuple[Member, Path]:
    """Read a project's folder or a graph.json, and say where its graph really comes from."""
    if not os.path.exists(source):
        raise GraphifyError(f"{source} does not exist. Name a project's folder or a graph.json.")
    folder, file = (source, None) if os.path.isdir(source) else (".", source)
    with read_graph(folder, file, None, progress) as reader:
        origin = reader.root if reader.project else Path(os.path.realpath(source))
        return member_of(reader, name_for(origin, name)), origin


def name_for(origin: Path, given: str | None) -> str:
    """Return the name that was given, or else that of the repository's folder."""
    if given is None:
        if origin.name == layout.GRAPH:
            origin = origin.parent.parent if origin.parent.name == layout.FOLDER else origin.parent
        plain = re.sub(r"[^\w.+-]+", "-", origin.name if origin.is_dir() else origin.stem)
        return plain.lstrip(".+-")[:100] or "repository"
    if not _NAME.fullmatch(given):
        raise UsageError(f"`{given}` cannot start an id. Use letters, digits, `_`, `-` and `.`.")
    return given


def member_of(reader: Reader, name: str) -> Member:
    graph = reader.graph
    if not isinstance(graph, GraphStore):
        return Member(name, [*graph.graphs()], {}, {})
    languages = {file.path: file.language for file in graph.files() if file.blob}
    facts = {path: PackedFacts(*packed) for path, packed in graph.sources()}
    return Member(name, [*graph.graphs()], languages, facts)


def write_merged(members: Sequence[Member], target: Path) -> Merged:
    files = merge(members)
    write_files(target.parent, {target.name: graph_json(files)})
    edges = [edge for file in files for edge in file.edges]
    ends = Counter((repository_of(edge.source), repository_of(edge.target)) for edge in edges)
    return Merged(
        target,
        sum(len(file.nodes) for file in files) + len(_externals(files)),
        len(edges),
        {pair: count for pair, count in sorted(ends.items()) if all(pair) and pair[0] != pair[1]},
        sorted(member.name for member in members if member.files and not member.facts),
    )


def graph_json(files: Sequence[FileGraph]) -> bytes:
    runs = [records.file_lines(file, records.LOCAL) for file in files]
    nodes = [*(run[0] for run in runs), records.lines(records.external_nodes(_externals(files)))]
    return records.graph_text(nodes, (run[1] for run in runs), [records.hyperedge_lines(files)])


def _externals(files: Sequence[FileGraph]) -> set[str]:
    return {id for file in files for edge in file.edges for id in edge[:2] if ids.is_external(id)}


def _default_target() -> Path:
    from graphify.features.report.writing import hide_output

    with Project.find(".") as project:
        hide_output(project)
        return project.out / MERGED
