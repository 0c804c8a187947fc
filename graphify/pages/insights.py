"""What the viewer shows beyond nodes and edges, and needs more than a network to know."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from graphify.model.settings import Rule
from graphify.project.links import Links
from graphify.query.entries import entry_points, service_calls
from graphify.query.graph import Graph
from graphify.query.network import Network, of_files
from graphify.query.testing import Tests


class Insights(NamedTuple):
    tests: Tests | None = None
    #: Id -> `route`, `job` or `command`.
    entries: Mapping[str, str] = MappingProxyType({})
    rules: Sequence[Rule] = ()
    #: Whether the graph knows its unresolved references.
    complete: bool = True
    forge: Links | None = None
    #: The paths whose lines are not the forge's, since they changed after its commit.
    unpushed: Container[str] = ()
    #: Whether the lines are those of the files on disk, so that an editor may open them.
    on_disk: bool = False


def examine(graph: Graph, network: Network) -> tuple[Network, Insights]:
    """Return the network with its calls of outside services, and what the graph alone tells."""
    added = defaultdict(list)
    for path, edge in service_calls(graph, network):
        added[path].append(edge)
    if added:
        files = [file._replace(edges=file.edges + added[file.path]) for file in network.files]
        network = of_files(files, graph.externals())
    return network, Insights(Tests(graph), entry_points(graph, network), complete=graph.complete)
