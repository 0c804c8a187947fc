"""Readers that are written by hand must take any text: they have no grammar to protect them."""

import random
import re
from pathlib import Path

import pytest
from support.memory import Project

HERE = Path(__file__).parent


@pytest.mark.parametrize("folder", ["fortran", "pascal", "powershell", "verilog"])
def test_damaged_files_give_a_whole_graph(folder):
    text = re.sub(r"^=== .*\n", "", (HERE / folder / "basics.txt").read_text("utf-8"), flags=re.M)
    _, *parts = re.split(r"^--- (\S+)\n", text, flags=re.MULTILINE)
    rng, partial = random.Random(0), 0
    for _ in range(40):
        files = {}
        for path, source in zip(parts[::2], parts[1::2], strict=True):
            start, end, other = sorted(rng.randrange(len(source) + 1) for _ in range(3))
            files[path] = source[:start] + rng.choice(["", source[end:], source[other:] + source])
        project = Project(files)
        graphs = project.graphs().values()
        ends = {end for graph in graphs for edge in graph.edges for end in edge[:2]}
        strays = ends - {node.id for graph in graphs for node in graph.nodes}
        assert not [end for end in strays if not end.startswith("external:")]
        problems = {facts.problem.rstrip("0123456789") for facts in project.facts.values()}
        assert problems <= {"", "syntax error: line "}
        partial += len(problems) > 1
    assert partial


def test_a_language_that_shares_the_extension_is_skipped():
    files = {"a.v": "Lemma one : True.\n", "a.pp": "class web {\n  include nginx\n}\n"}
    assert [facts.problem for facts in Project(files).facts.values()] == [
        "another language: it looks like Coq or V",
        "another language: it looks like Puppet",
    ]


@pytest.mark.parametrize("text", ["procedure", "procedure .. x;"])
def test_a_pascal_routine_without_a_name(text):
    assert Project({"a.pas": text}).facts["a.pas"].problem == "syntax error: line 1"
