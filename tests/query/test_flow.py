"""Calls that only the flow of values explains. Each case lists all of them."""

import json

import pytest
from index.harness import Tree

from graphify.index import Index
from graphify.query.flow.graph import files_with_flow

BOOKS = """\
class Ledger:
    def post(self): ...
    def balance(self): ...
class Letter:
    def post(self): ...
    def seal(self): ...
"""
POST = "books.py::Ledger.post"
CASES = {
    "through two calls": (
        "def close(book): file(book)\ndef file(it): it.post()\nclose(Ledger())",
        {("file", POST, "passed a Ledger at app.py:4")},
    ),
    "through a constructor into a field": (
        "class Till:\n def __init__(self, a, b): self.b = b\n def run(self): self.b.post()\n"
        "Till(Letter(), b=Ledger())",
        {("Till.run", POST, "passed a Ledger at app.py:5")},
    ),
    "through a collection": (
        "class Shelf:\n def __init__(self): self.all = []\n def put(self, x): self.all.append(x)\n"
        " def run(self):\n  for each in self.all: each.post()\nShelf().put(Ledger())",
        {("Shelf.run", POST, "passed a Ledger at app.py:7")},
    ),
    "through a result": (
        "def same(x): return x\ndef run(): same(Ledger()).post()",
        {("run", POST, "passed a Ledger at app.py:3")},
    ),
    "by the members that are used": (
        "def run(it):\n it.post()\n it.seal()",
        {
            ("run", f"books.py::Letter.{name}", "`it` is used for post, seal, as a Letter is")
            for name in ("post", "seal")
        },
    ),
    "not by one name": ("def run(it): it.seal()", set()),
    "not by members that no class has together": ("def run(it): it.seal(); it.fold()", set()),
    "around a cycle": ("def a(x): b(x)\ndef b(y): a(y); y.post()", set()),
}


def flowed(files, limit=None):
    with Index(None, None) as index:
        index.update(Tree(files))
        graphs = files_with_flow(index.store, [*index.store.graphs()], limit)
    return {
        (edge.source.partition("::")[2], edge.target, edge.context.removeprefix("flow: "))
        for graph in graphs
        for edge in graph.edges
        if edge.is_flow
    }


@pytest.mark.parametrize("case", CASES)
def test_python(case, without_workers):
    code, expected = CASES[case]
    assert flowed({"books.py": BOOKS, "app.py": f"from books import *\n{code}\n"}) == expected


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (
            "a.rb",
            "class Cat\n def purr; end\nend\ndef pet(all)\n all.each { |x| x.purr }\nend\n"
            "pet([Cat.new])",
        ),
        (
            "a.js",
            "class Cat { purr() {} }\nfunction pet(all) { all.forEach(x => x.purr()) }\n"
            "pet([new Cat()])",
        ),
    ],
)
def test_callbacks_get_the_elements(path, code, without_workers):
    assert {edge[1] for edge in flowed({path: code})} == {f"{path}::Cat.purr"}


def test_answers_show_flow_and_tracked_files_do_not(repo):
    app = "from books import *\ndef close(book):\n    book.post()\nclose(Ledger())\n"
    repo.commit({"books.py": BOOKS, "app.py": app, "other.py": "def send(x):\n    x.post()\n"})
    repo.graphify("export", "json")
    repo.graphify("update", "--no-cluster")
    out = repo.path / "graphify-out"
    assert "passed a Ledger" in (out / "graph.full.json").read_text("utf-8")
    assert "passed a Ledger" not in (out / "graph.json").read_text("utf-8")
    assert "passed a Ledger at app.py:4" in repo.graphify("explain", "Ledger.post").stdout
    answer = json.loads(repo.graphify("affected", "Ledger.post", "--json").stdout)
    assert answer["dependants"][0]["node"]["id"] == "app.py::close"
    assert [each["node"]["id"] for each in answer["possible"]] == ["other.py::send"]

    repo.write({"books.py": BOOKS.replace("    def post(self): ...\n", "", 1)})
    diff = json.loads(repo.graphify("diff", "--json").stdout)
    assert (diff["broken_references"], [each["path"] for each in diff["to_check"]]) == (
        [],
        ["app.py"],
    )


def test_too_many_calls_for_a_limit_are_all_left_alone(without_workers):
    code = "class A:\n def go(s): ...\ndef f(x): x.go()\ndef g(x): x.go()\nf(A()); g(A())"
    assert len(flowed({"a.py": code}, limit=2)) == 2
    assert not flowed({"a.py": code}, limit=1)
