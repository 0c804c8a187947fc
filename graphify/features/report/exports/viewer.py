"""The exports that are pages of the viewer."""

from __future__ import annotations

from graphify.features.report.subject import Subject
from graphify.pages.insights import Insights, examine
from graphify.pages.page import graph_html, node_limit, tree_html
from graphify.project.links import forge


def html(subject: Subject) -> bytes:
    network, insights = examine(subject.graph, subject.network)
    insights = insights._replace(rules=subject.settings.forbid if subject.settings else ())
    limit, insights = node_limit(subject.settings), _with_links(subject, insights)
    return graph_html(network, subject.partition, subject.title, limit, insights=insights)


def tree(subject: Subject) -> bytes:
    return tree_html(subject.network, subject.title, insights=_with_links(subject, Insights()))


def _with_links(subject: Subject, insights: Insights) -> Insights:
    project = subject.project
    insights = insights._replace(on_disk=project is not None and not subject.revision)
    if project is None or project.repo is None:
        return insights
    if (links := forge(project.repo, project.prefix, subject.revision or "HEAD")) is None:
        return insights
    pushed = project.repo.list_tree(links.commit, project.prefix)
    files = subject.graph.files()
    unpushed = {file.path for file in files if pushed.get(project.prefix + file.path) != file.blob}
    return insights._replace(forge=links, unpushed=unpushed)
