"""Trees in memory, and the comparison with a cold build that most index tests end in."""

from hashlib import sha1

from graphify.index import Index
from graphify.model.graph import INTERNAL_ERROR
from graphify.model.snapshot import MAX_FILE_BYTES


class Tree:
    """A `Snapshot` of {path: text}."""

    def __init__(self, texts, skipped=None):
        self._contents = {path: text.encode() for path, text in texts.items()}
        self.files = {path: sha1(data).hexdigest() for path, data in self._contents.items()}
        self.skipped = skipped or {}

    def read(self, paths):
        for path in paths:
            data = self._contents[path]
            yield path, data if len(data) <= MAX_FILE_BYTES else None


def dump(store):
    """Everything that a reader can learn, through the indexes as well as from the graphs."""
    graphs = list(store.graphs())
    ends = {end for graph in graphs for edge in graph.edges for end in edge[:2]}
    names = sorted({row.name for graph in graphs for row in (*graph.nodes, *graph.unresolved)})
    return {
        "graphs": graphs,
        "files": store.files(),
        "state": store.state,
        "externals": store.externals(),
        "incoming": store.incoming(ends),
        "outgoing": store.outgoing(ends),
        "named": [(store.nodes_named(name), store.unresolved(name)) for name in names],
    }


def assert_equals_cold(index, tree, **options):
    """Link the tree from nothing, reusing only the facts, which no other file can influence."""
    cold = Index(None, None)
    cold.facts = index.facts
    cold.update(tree, **options)
    whole = dump(cold.store)
    assert dump(index.store) == whole
    assert not [u for g in whole["graphs"] for u in g.unresolved if u.reason == INTERNAL_ERROR]


def targets(index, id, relation="calls"):
    return [edge.target for _, edge in index.store.outgoing([id]) if edge.relation == relation]
