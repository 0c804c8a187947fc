"""Networks made from a few lines of text."""

import pytest

from graphify.query.loaded import LoadedGraph
from graphify.query.network import load


@pytest.fixture
def network_of():
    """Each line is `SOURCE RELATION TARGET [CONTEXT]`. A capitalised symbol is a class."""
    return _network_of


def _network_of(lines):
    nodes, links = {}, []

    def link(source, relation, target, context=""):
        ends = {"source": source, "target": target, "source_file": source.partition("::")[0]}
        links.append({**ends, "relation": relation, "context": context, "confidence_score": 1.0})

    def declare(id):
        path, _, name = id.partition("::")
        if id not in nodes:
            kind = "file" if not name else "class" if name[0].isupper() else "function"
            nodes[id] = {"id": id, "label": name or path, "node_kind": kind, "source_file": path}
            if name:
                declare(path)
                link(path, "contains", id)

    for words in map(str.split, lines):
        declare(words[0])
        declare(words[2])
        link(*words)
    document = {"graph": {"generator": "graphify-git"}, "nodes": [*nodes.values()], "links": links}
    return load(LoadedGraph(document, ""))
