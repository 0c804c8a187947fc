"""What a report, a page or an export is made from."""

from __future__ import annotations

from typing import NamedTuple

from graphify.features.memory.lessons import Reflection
from graphify.model.settings import Settings
from graphify.project.project import Project
from graphify.query.communities import Partition
from graphify.query.flow.graph import files_with_flow
from graphify.query.graph import Graph
from graphify.query.network import Network, of_files


class Subject(NamedTuple):
    #: The project's name.
    title: str
    graph: Graph
    network: Network
    partition: Partition
    #: Which tree this is the graph of, such as `the work tree, on commit 1a2b3c4`.
    origin: str
    #: A graph file does not say what was left unresolved or unread.
    from_file: bool = False
    #: None for a graph file.
    settings: Settings | None = None
    #: None where no result was ever saved.
    memory: Reflection | None = None
    #: None for a graph file.
    project: Project | None = None
    #: As it was named; "" for the work tree or a graph file.
    revision: str = ""

    def with_flow(self, limit: int | None = None) -> Subject:
        """Add the calls that flow explains. Communities and hubs stay those of the stored edges."""
        files = files_with_flow(self.graph, self.network.files, limit)
        if files is self.network.files:
            return self
        return self._replace(network=of_files(files, self.graph.externals()))
