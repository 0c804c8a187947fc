import json

import pytest
from index.harness import Tree
from support.memory import Project

from graphify.index import Index
from graphify.languages.shown import shown


def notebook(*cells, language="python", indent=1):
    rows = [
        {"cell_type": kind, "outputs": [{"text": ["printed()"]}], "source": source}
        for kind, source in cells
    ]
    about = {"kernelspec": {"language": language}}
    return json.dumps({"cells": rows, "metadata": about, "nbformat": 4}, indent=indent)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def calls(graph):
    return {(e.source, e.target): e.lines for e in graph.edges if e.relation == "calls"}


def test_a_notebook_has_the_lines_of_its_file_and_survives_magics():
    text = notebook(
        ("markdown", ["load()"]),
        ("code", ["%matplotlib inline\n", "!pip install \\\n", "  a b\n", "from data import load"]),
        ("code", ["def fit():\n", "    files = !ls\n", "    load?\n", "    return load('é')\n"]),
        ("code", ["%%bash\n", "load() {\n"]),
        ("code", "%%time\n%timeit -n 3 fit()"),
    )
    project = Project({"a.ipynb": text, "data.py": "def load(): pass"})
    graph = project.graphs()["a.ipynb"]
    assert project.facts["a.ipynb"].status == "parsed"
    fit = graph.nodes[1]
    assert (fit.line, fit.end_line) == (line_of(text, "def fit"), line_of(text, "return load"))
    assert calls(graph) == {
        ("a.ipynb::fit", "data.py::load"): (fit.end_line,),
        ("a.ipynb", "a.ipynb::fit"): (line_of(text, "%%time"),),
    }
    visible = shown("a.ipynb", text)
    assert visible.split("\n")[fit.line - 1].strip() == "def fit():"
    assert "printed" not in visible


def test_a_notebook_on_one_line():
    text = notebook(("code", "def f():\n    pass\nf()"), indent=None)
    assert calls(Project({"a.ipynb": text}).graphs()["a.ipynb"]) == {
        ("a.ipynb", "a.ipynb::f"): (1,)
    }


@pytest.mark.parametrize(
    ("path", "text", "problem", "names"),
    [
        ("a.ipynb", '{"cells": [', "syntax error: Expecting value", []),
        ("a.ipynb", '{"worksheets": []}', "syntax error: it has no `cells`", []),
        ("a.ipynb", '{"cells": [1, {"source": 2}], "metadata": []}', "", []),
        ("a.ipynb", notebook(language="R"), "unsupported language: a notebook in R", []),
        (
            "a.vue",
            "<template>\n{{ a b( }}</template><script>function f() {}</script>",
            "syntax error: line 2",
            ["f"],
        ),
        ("a.vue", '<template lang="pug">a</template>', "unsupported language: a template", []),
        ("a.svelte", "<script>function f() {}</script><a b={", "", ["f"]),
        ("a.astro", "---\nfunction f() {}\n---\n{a && <b c='", "", ["f"]),
        (
            "a.html",
            f"<script>{'a();' * 3000}</script>\n<script>function f() {{}}</script>",
            "minified: a script",
            ["f"],
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_reported_and_costs_only_its_own_part(path, text, problem, names):
    facts = Project({path: text}).facts[path]
    assert facts.problem.startswith(problem) and bool(facts.problem) == bool(problem)
    assert [node.name for node in Project({path: text}).graphs()[path].nodes[1:]] == names


def test_code_only_keeps_a_pages_scripts_and_drops_its_headings():
    tree = Tree({"a.html": "<title>Vote</title>\n<h1>Now</h1>\n<script>function go() {}</script>"})
    with Index(None, None) as index:

        def nodes(code_only):
            index.update(tree, code_only=code_only, workers=1)
            return [(n.id, n.file_type, n.line) for n in index.store.graph("a.html").nodes[1:]]

        script = ("a.html::go", "code", 3)
        assert nodes(False) == [
            ("a.html::Vote", "document", 1),
            ("a.html::Vote.Now", "document", 2),
            script,
        ]
        assert nodes(True) == [script]
