"""The formats of `graphify export`. Importing this imports none of their modules."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from graphify.project.layout import VIEWER

if TYPE_CHECKING:
    from graphify.features.report.subject import Subject


class Format(NamedTuple):
    #: The file or folder under graphify-out/. `{project}` stands for the project's name.
    name: str
    #: `module:function` in this package, from a `Subject` to what `render` returns.
    writer: str

    def render(self, subject: Subject, flow_limit: int | None = None) -> bytes | dict[str, bytes]:
        """Return a file's content, or a folder's as path -> content."""
        module, _, function = self.writer.partition(":")
        write = getattr(import_module(f"{__name__}.{module}"), function)
        content: bytes | dict[str, bytes] = write(subject.with_flow(flow_limit))
        return content


FORMATS = {
    "json": Format("graph.full.json", "node_link:full_json"),
    "html": Format(VIEWER, "viewer:html"),
    "svg": Format("graph.svg", "svg:svg"),
    "callflow-html": Format("{project}-callflow.html", "callflow:callflow"),
    "graphml": Format("graph.graphml", "graphml:graphml"),
    "wiki": Format("wiki", "wiki:wiki"),
    "obsidian": Format("obsidian", "obsidian:vault"),
    "neo4j": Format("cypher.txt", "cypher:neo4j"),
    "falkordb": Format("cypher.txt", "cypher:falkordb"),
}

#: What `graphify tree` writes.
TREE = Format("GRAPH_TREE.html", "viewer:tree")
