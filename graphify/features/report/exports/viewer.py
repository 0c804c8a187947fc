"""The exports that are pages of the viewer."""

from __future__ import annotations

from graphify.features.report.subject import Subject
from graphify.pages.page import graph_html, node_limit, tree_html


def html(subject: Subject) -> bytes:
    limit = node_limit(subject.settings)
    return graph_html(subject.network, subject.partition, subject.title, limit)


def tree(subject: Subject) -> bytes:
    return tree_html(subject.network, subject.title)
