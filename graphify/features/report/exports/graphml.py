"""GraphML, for Gephi, yEd and Cytoscape."""

from __future__ import annotations

from io import BytesIO

import networkx

from graphify.features.report.exports.node_link import flat_records
from graphify.features.report.subject import Subject


def graphml(subject: Subject) -> bytes:
    nodes, links = flat_records(subject)
    graph = networkx.MultiDiGraph()
    graph.add_nodes_from((node.pop("id"), node) for node in nodes)
    # networkx writes an edge's key as its id, which GraphML wants unique in the whole file.
    graph.add_edges_from(
        (link.pop("source"), link.pop("target"), f"e{number}", link)
        for number, link in enumerate(links)
    )
    file = BytesIO()
    networkx.write_graphml_xml(graph, file)
    return file.getvalue()
