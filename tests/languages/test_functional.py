"""What annotated sources cannot say of Elixir, Erlang, Haskell, OCaml, Julia, R and Lisp."""

import pytest
from support.memory import Project

CLAUSES = {
    "a.ex": "def f(0), do: 0\ndef f(n) do\n  n\nend\ndef g, do: 1\ndef f(a, b), do: a\n",
    "a.erl": "f(0) -> 0;\nf(N) ->\n  N,\n  N.\ng() -> 1.\nf(A, B) -> A.\n",
    "a.hs": "f :: Int -> Int\nf 0 = 0\nf n =\n  n\ng = f 1\n",
    "a.jl": "f(x::Int) = 0\nfunction f(x)\n  x\nend\ng() = 1\nf(a, b) = a\n",
}
# Each defines `f`, and has a `g` that calls it, before the damage.
SOUND = {
    "a.ex": "defmodule A do\n  def f, do: 1\n  def g, do: f()\nend\n",
    "a.erl": "\n-module(a).\nf() -> 1.\ng() -> f().\n",
    "a.hs": "f x = x\ng x = f x\n",
    "a.ml": "let f x = x\nlet g x = f x;;\n",
    "a.jl": "f() = 1\ng() = f()\n",
    "a.R": "f <- function() 1\ng <- function() f()\n",
    "a.lisp": "(defun f ())\n(defun g () (f))\n",
}


def read(path, text):
    project = Project({path: text})
    graph = project.graphs()[path]
    calls = [(e.source[-1], e.target[-1]) for e in graph.edges if e.relation == "calls"]
    return project.facts[path].status, calls, graph


@pytest.mark.parametrize("path", CLAUSES)
def test_a_function_spans_its_adjacent_clauses(path):
    *_, graph = read(path, CLAUSES[path])
    assert [(n.line, n.end_line) for n in graph.nodes if n.name == "f"] == [(1, 4)]


@pytest.mark.parametrize("path", SOUND)
def test_a_shebang_is_no_code(path):
    status, calls, graph = read(path, "#!/usr/bin/env runner --script\n" + SOUND[path])
    assert (status, calls, graph.unresolved) == ("parsed", [("g", "f")], [])


@pytest.mark.parametrize("path", SOUND)
def test_damage_is_reported_and_costs_only_itself(path):
    assert read(path, SOUND[path] + ")\n")[:2] == ("partial", [("g", "f")])


@pytest.mark.parametrize("damage", ["(list 1", '"text', "#| comment", "|symbol"])
def test_lisp_reports_what_is_left_open(damage):
    facts = Project({"a.lisp": SOUND["a.lisp"] + damage}).facts["a.lisp"]
    assert facts.problem == "syntax error: line 3"
