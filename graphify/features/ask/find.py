"""Plain search for symbols, fields and files by name."""

from __future__ import annotations

from collections.abc import Collection

from graphify.model import ids
from graphify.model.errors import UsageError
from graphify.model.graph import FileGraph, Node
from graphify.model.roles import is_test
from graphify.query.graph import Graph, implied_node


def find(
    graph: Graph, text: str, kinds: Collection[str] = (), files: list[FileGraph] | None = None
) -> list[Node]:
    """Return the nodes whose name holds the text in any case: whole names first, then prefixes.

    Text with a dot or a slash is also sought in qualified names and in the paths of files.
    """
    text = text.strip().removesuffix("()")
    if not (wanted := text.casefold()):
        raise UsageError("The name is empty. Give a name, or a part of one.")
    qualified = "." in text or "/" in text

    def fits(node: Node) -> bool:
        name = ids.short_name(node.id) if qualified else node.name
        return wanted in name.casefold() and (not kinds or node.kind in kinds)

    def order(node: Node) -> tuple[object, ...]:
        name, test = node.name.casefold(), is_test(ids.split_id(node.id)[0])
        closeness = (node.name != text, name != wanted, test, not name.startswith(wanted))
        return *closeness, node.kind == "field", len(name), node.id

    nodes = [node for file in files or graph.graphs() for node in (*file.nodes, *file.fields)]
    return sorted(filter(fits, (*nodes, *map(implied_node, graph.externals()))), key=order)
