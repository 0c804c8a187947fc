"""Runs every `<language>/*.txt` beside this file, and every one under tests/frameworks/.

A fixture holds cases, each of one or more source files. A comment at the end of a line says what
that line gives rise to:

    === a parameter hides a function
    --- shop/cart.py
    def total(price):        # => node total function
        tax(); price()       # => calls shop/tax.py::rate; unresolved price dynamic

    RELATION TARGET [SCORE] [from SOURCE]   such an edge has a use site on this line
    no RELATION TARGET                      none has; `*` stands for any relation or target
    unresolved NAME [REASON]                the name is kept as unresolved
    node QUALIFIED [KIND]                   a node starts on this line
    route METHOD·URL                        a route with this full URL starts on this line

An edge has the score of its surest use site.
`·` is a space in a name.
`::name` is in the same file. A line with any expectation must list all its calls. A case whose name
starts with "gap:" is a known shortcoming, and must fail.
"""

import re

import pytest
from support.annotated import annotated
from support.memory import Project

from graphify.model.graph import OWNERSHIP

EXPECTATION = re.compile(r"(?:#|//|--|%|;|!|/\*|\(\*|<!--) => (.*?)\s*(?:\*/|\*\)|-->)?$")
CALLS = ("calls", "instantiates", "indirect_call")


def cases():
    for fixture, name, files in annotated():
        marks = [pytest.mark.xfail] if name.startswith("gap:") else []
        yield pytest.param(files, id=f"{fixture}: {name}", marks=marks)


def failures(graph, line, expectations):
    def full(id):
        return graph.path + id if id.startswith("::") else id

    edges = [e for e in graph.edges if line in e.lines]
    unresolved = [u for u in graph.unresolved if line in u.lines]
    unlisted = {e for e in edges if e.relation in CALLS}
    for expectation in expectations.split("; "):
        claim, _, source = expectation.partition(" from ")
        word, subject, *rest = (part.replace("·", " ") for part in claim.split())
        source = source.replace("·", " ")
        if word == "node":
            id = f"{graph.path}::{subject}"
            holds = any(
                (n.id, n.line) == (id, line) and rest in ([], [n.kind]) for n in graph.nodes
            )
        elif word == "route":
            holds = any((n.kind, n.name, n.line) == ("route", subject, line) for n in graph.nodes)
        elif word == "unresolved":
            holds = any(u.name == subject and " ".join(rest) in ("", u.reason) for u in unresolved)
        elif word == "no":
            holds = not any(
                subject in ("*", e.relation) and full(rest[0]) in ("*", e.target)
                for e in edges
                if e.relation not in OWNERSHIP
            )
        else:
            found = {
                e
                for e in edges
                if (e.relation, e.target) == (word, full(subject))
                and rest in ([], [str(e.score)])
                and full(source) in ("", e.source)
            }
            holds = bool(found)
            unlisted -= found
        if not holds:
            yield f"{graph.path}:{line}: {expectation}\n    found {[e[:4] for e in edges]}"
            yield f"    unresolved {[(u.name, u.reason) for u in unresolved]}"
    for edge in unlisted:
        yield f"{graph.path}:{line}: unexpected {edge.relation} {edge.target} {edge.score}"


@pytest.mark.parametrize("files", list(cases()))
def test_resolution(files):
    project = Project(files)
    graphs = project.graphs()
    checked, wrong = 0, []
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            if found := EXPECTATION.search(line):
                checked += 1
                wrong += failures(graphs[path], number, found[1])
    assert checked
    assert not wrong, "\n".join(wrong)
    assert project.graphs(reverse=True) == graphs, "the order of linking changed the result"
    nodes = {node.id for graph in graphs.values() for node in graph.nodes}
    ends = {end for graph in graphs.values() for edge in graph.edges for end in edge[:2]}
    assert {end for end in ends - nodes if not end.startswith("external:")} == set()
