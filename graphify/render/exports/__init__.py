"""The formats of `graphify export`. Importing this imports none of their modules."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from graphify.render.layout import VIEWER

if TYPE_CHECKING:
    from graphify.render.subject import Subject


class Format(NamedTuple):
    #: The file or folder under graphify-out/. `{project}` stands for the project's name.
    name: str
    #: `module:function` under `graphify.render`, from a `Subject` to what `render` returns.
    writer: str

    def render(self, subject: Subject) -> bytes | dict[str, bytes]:
        """Return a file's content, or a folder's as path -> content."""
        module, _, function = self.writer.partition(":")
        write = getattr(import_module(f"graphify.render.{module}"), function)
        content: bytes | dict[str, bytes] = write(subject)
        return content


FORMATS = {
    "json": Format("graph.full.json", "exports.node_link:full_json"),
    "html": Format(VIEWER, "viewer.formats:html"),
    "svg": Format("graph.svg", "viewer.svg:svg"),
    "callflow-html": Format("{project}-callflow.html", "viewer.callflow:callflow"),
    "graphml": Format("graph.graphml", "exports.graphml:graphml"),
    "wiki": Format("wiki", "exports.wiki:wiki"),
    "obsidian": Format("obsidian", "exports.obsidian:vault"),
    "neo4j": Format("cypher.txt", "exports.cypher:neo4j"),
    "falkordb": Format("cypher.txt", "exports.cypher:falkordb"),
}

#: What `graphify tree` writes.
TREE = Format("GRAPH_TREE.html", "viewer.formats:tree")
