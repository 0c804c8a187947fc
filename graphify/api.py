"""The Python API, which `graphify` itself exports. docs/python.md describes it."""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphify.features.ask import answers, records
from graphify.features.ask.affected import Affected
from graphify.features.ask.explain import Explanation
from graphify.features.ask.find import find
from graphify.features.ask.path import Route
from graphify.features.ask.search import Answer
from graphify.features.ask.searching import ask
from graphify.features.ask.stats import Stats
from graphify.model.errors import GraphifyError
from graphify.model.graph import Node, confidence
from graphify.project.choices import Choices
from graphify.project.project import Effort, Project
from graphify.project.reader import Reader, load_file, project_of, read_graph
from graphify.query.graph import implied_node

if TYPE_CHECKING:
    import networkx

__all__ = ["CodeGraph", "GraphifyError", "build", "open"]


class CodeGraph:
    """A graph to ask. It holds nothing open, and each answer follows the work tree."""

    def __init__(self, path: str | os.PathLike[str] = ".", at: str | None = None) -> None:
        self._path, self._at = Path(path).resolve(), at
        self._file = self._path if self._path.is_file() else None
        if not self._path.exists():
            raise GraphifyError(f"{os.fspath(path)} does not exist. Name a folder or a graph.json.")
        self._loaded = None
        if self._file and at is None:
            if project := project_of(self._file):
                project.close()
            else:
                self._loaded = load_file(self._file)

    def query(self, question: str, *, budget: int | None = None) -> Answer:
        """Return the files and symbols that a question is about."""
        with self._reader() as reader:
            return ask(reader, question, budget=budget)

    def affected(self, name: str, *, depth: int = 2, relations: Collection[str] = ()) -> Affected:
        """Return what depends on a symbol or a file."""
        with self._reader() as reader:
            return answers.affected(reader, name, depth, relations)

    def explain(self, name: str) -> Explanation:
        """Return a node with its edges."""
        with self._reader() as reader:
            return answers.explain(reader, name)

    def path(self, source: str, target: str, *, undirected: bool = False) -> Route:
        """Return a shortest chain of edges."""
        with self._reader() as reader:
            return answers.route(reader, source, target, undirected)

    def find(self, text: str, *, kinds: Collection[str] = ()) -> list[Node]:
        """Return the nodes whose name holds the text."""
        with self._reader() as reader:
            return find(reader.graph, text, kinds)

    def stats(self) -> Stats:
        """Count the files, nodes and edges."""
        with self._reader() as reader:
            return answers.stats(reader)

    def to_networkx(self) -> networkx.MultiDiGraph[str]:
        """Return a copy of the whole graph."""
        import networkx

        with self._reader() as reader:
            files, packages = list(reader.graph.graphs()), reader.graph.externals()
        copy: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
        nodes = (*(node for file in files for node in file.nodes), *map(implied_node, packages))
        copy.add_nodes_from((node.id, records.node(node)) for node in nodes)
        for file in files:
            for edge in file.edges:
                fields: dict[str, Any] = {
                    "relation": edge.relation,
                    "confidence": confidence(edge.score),
                    "confidence_score": edge.score / 100,
                    "source_file": file.path,
                    "lines": list(edge.lines),
                }
                copy.add_edge(edge.source, edge.target, **fields)
        return copy

    def _reader(self) -> AbstractContextManager[Reader]:
        if self._loaded:
            return nullcontext(self._loaded)
        return read_graph(self._path, self._file, self._at)


def build(folder: str | os.PathLike[str] = ".", *, force: bool = False) -> CodeGraph:
    """Write the graph of a folder, as `graphify update FOLDER --no-cluster` does."""
    from graphify.features.documents.preparation import Converting
    from graphify.features.update.update import update

    with Project.at(folder) as project:
        update(project, Choices(), Effort(force), converting=Converting())
        return CodeGraph(project.root)


def open(path: str | os.PathLike[str] = ".", *, at: str | None = None) -> CodeGraph:
    """Return the graph of the project around a folder, or that of a graph.json."""
    return CodeGraph(path, at)
