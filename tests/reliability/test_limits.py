"""What is within the limits of docs/reliability.md is read; the rest is refused cheaply."""

import json
import os
import subprocess
import sys

import pytest
from support.repo import Repo
from support.sample import caller

from graphify.languages.registry import LANGUAGES, language_of
from graphify.model.snapshot import MAX_FILE_BYTES

resource = pytest.importorskip("resource")
MEMORY = 1024**3


def capped(project, *arguments):
    """Run a command none of whose processes may have more than `MEMORY`."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", "graphify", *arguments],
        cwd=project.path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY)),
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr
    return done


def labels(project):
    return {node["label"] for node in project.graph()["nodes"]}


def test_large_and_deep_code_within_the_limits_is_read(tmp_path):
    project = Repo(tmp_path)
    table = "".join(f"    {n}: 'entry',\n" for n in range(MAX_FILE_BYTES // 21))
    blocks = "".join(f"{'    ' * n}if a:\n" for n in range(1, 90))
    project.write(
        {
            "large.py": f"TABLE = {{\n{table}}}\ndef f(): ...\ndef large(): f()\n",
            "blocks.py": f"def f(): ...\ndef blocks(a):\n{blocks}{'    ' * 90}f()\n",
            "brackets.js": f"function f() {{}}\nvar a = {'[' * 200}f(){']' * 200}",
            "chain.js": "function f() {}\nfunction chain() { f()" + "\n.then(1)" * 1000 + "}",
            "sum.py": "def f(): ...\ndef sum(): return (f()" + "\n+ 1" * 1000 + ")",
        }
    )
    assert capped(project, "update", "--no-cluster").returncode == 0
    callers = {
        link["source_file"] for link in project.graph()["links"] if link["relation"] == "calls"
    }
    assert callers == {"large.py", "blocks.py", "brackets.js", "chain.js", "sum.py"}


def test_a_file_past_the_size_limit_is_never_read(tmp_path):
    project = Repo(tmp_path)
    project.write({"small.py": caller("small"), "huge.py": caller("huge"), "huge.bin": ""})
    for name in ("huge.py", "huge.bin"):
        os.truncate(tmp_path / name, 2 * MEMORY)
    assert "huge.py" in capped(project, "update", "--no-cluster").stdout
    assert {"small()", "huge()"} & labels(project) == {"small()"}
    assert "huge.py" in capped(project, "affected", "small").stdout
    assert capped(project, "query", "small").returncode == 0


def test_a_notebooks_outputs_do_not_count_towards_its_size(repo):
    def notebook(code, output=""):
        cell = {"cell_type": "code", "source": [code], "outputs": [{"text": output}]}
        return json.dumps({"cells": [cell]})

    filler = "x" * MAX_FILE_BYTES
    repo.commit({"stored.ipynb": notebook("def stored(): ...", filler)})
    repo.write({"new.ipynb": notebook("def new(): ...", filler), "long.ipynb": notebook(filler)})
    assert "Skipped (too large): long.ipynb\n" in repo.graphify("update", "--no-cluster").stdout
    assert {"stored()", "new()"} <= labels(repo)


def test_nesting_past_the_limits_costs_only_that_file_in_any_language(tmp_path):
    project = Repo(tmp_path)
    names = {
        f"{name}/{'deep' * pattern.startswith('.')}{pattern.replace('*', '')}"
        for name, language in LANGUAGES.items()
        for pattern in language.files.split()[:1]
    }
    deep = "x = " + "(\n[\n{\n" * 7000 + "1" + "}\n]\n)\n" * 7000
    project.write({name: deep for name in names if language_of(name)} | {"a.py": caller("small")})
    assert capped(project, "update", "--no-cluster").returncode == 0
    assert "small()" in labels(project)
    assert "timed out" not in json.dumps(json.loads(project.graphify("status", "--json").stdout))


@pytest.mark.parametrize("name", [".graphifyrc", ".graphifyignore", "graphify-out/memory/a.md"])
def test_a_huge_file_of_our_own_kinds_is_not_loaded(tmp_path, name):
    project = Repo(tmp_path)
    project.write({"small.py": caller("small"), name: ""})
    os.truncate(tmp_path / name, 2 * MEMORY)
    done = capped(project, "explain", "small")
    assert "small()" in done.stdout or os.path.basename(name) in done.stderr


def test_a_graph_file_that_is_too_deep_or_too_large_is_refused(tmp_path):
    project = Repo(tmp_path)
    project.write({"deep.json": "[" * 100_000, "huge.json": "{"})
    os.truncate(tmp_path / "huge.json", 2 * MEMORY)
    for name in ("deep.json", "huge.json"):
        done = capped(project, "stats", "--graph", name)
        assert done.returncode == 1
        assert name in done.stderr
