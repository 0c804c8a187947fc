"""SIGKILL at seeded random points. What is left is whole, and the next run mends the rest."""

import json
import os
import random
import shutil
import sys

import pytest
from support.repo import Repo
from support.sample import caller, cold, written

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")

#: Kills of each kind. Raise it by the variable for a long hunt.
KILLS = int(os.environ.get("RELIABILITY_ROUNDS", "4"))

# A step is anything that leaves a trace. Marshalling puts steps inside database transactions.
KILLER = """
import os, sys
STEPS = {"os.rename", "os.remove", "os.mkdir", "sqlite3.connect", "subprocess.Popen",
         "os.fork", "marshal.dumps"}
log = os.open(os.environ["STEP_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
me = os.getpid()
def step(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if (writes or event in STEPS) and os.getpid() == me:
        os.write(log, b".")
        if os.fstat(log).st_size == int(os.environ["FATAL_STEP"]):
            os.kill(me, 9)
sys.addaudithook(step)
"""


@pytest.fixture
def killed(at_start, tmp_path):
    """Yield copies of a repository, in each of which an action was killed at another step."""
    site = at_start(KILLER) | {"PYTHONDONTWRITEBYTECODE": "1"}

    def attempt(repo, action, fatal):
        copy, log = Repo(tmp_path / f"copy{fatal}"), tmp_path / f"steps{fatal}"
        shutil.copytree(repo.path, copy.path, symlinks=True)
        copy.git("status")
        action(copy, env=site | {"STEP_LOG": str(log), "FATAL_STEP": str(fatal)}, check=False)
        return copy, log.stat().st_size

    def copies(repo, action):
        steps = attempt(repo, action, 0)[1]
        assert steps
        for fatal in random.Random(steps).sample(range(1, steps + 1), min(KILLS, steps)):
            yield attempt(repo, action, fatal)[0]

    return copies


def update(repo, **options):
    repo.graphify("update", "--no-cluster", **options)


def commit(repo, **options):
    repo.git("commit", "-qm", "Add", **options)


def assert_exact_and_clean(repo):
    repo.graphify("check")
    assert repo.git("status", "--porcelain") == ""


def test_a_first_build(shop, killed):
    expected = cold(shop.path)
    for copy in killed(shop, update):
        graph = copy.path / "graphify-out" / "graph.json"
        assert not graph.exists() or graph.read_bytes() == expected["graph.json"]
        update(copy)
        assert written(copy.path) == expected
        assert copy.git("status", "--porcelain") == ""


def test_an_update(shop, killed):
    update(shop)
    before = written(shop.path)
    shop.write({"shop/new.py": caller("new"), "shop/cart.py": None})
    after = cold(shop.path)
    for copy in killed(shop, update):
        for name, content in written(copy.path).items():
            assert content in (before.get(name), after.get(name))
        assert "new()" in copy.graphify("affected", "tax").stdout
        update(copy)
        assert written(copy.path) == after


def test_the_hook_of_a_local_graph(shop, killed):
    shop.graphify("hook", "install")
    shop.commit({"shop/one.py": caller("one")})
    shop.write({"shop/two.py": caller("two"), "shop/cart.py": None})
    shop.git("add", "-A")
    for copy in killed(shop, commit):
        assert copy.git("log", "-1", "--format=%s") == "Add"
        assert copy.graph()["links"]
        copy.commit({"shop/three.py": caller("three")})
        assert written(copy.path) == cold(copy.path)


def test_the_hooks_of_a_tracked_graph(shop, killed):
    shop.graphify("init")
    shop.commit()
    shop.write({"shop/two.py": caller("two"), "shop/cart.py": None})
    shop.git("add", "-A")
    for copy in killed(shop, commit):
        assert copy.git("log", "-1", "--format=%s") == "Add"
        assert json.loads(copy.git("show", "HEAD:graphify-out/graph.json"))["links"]
        copy.write({"shop/three.py": caller("three")})
        copy.git("add", "shop")
        commit(copy)
        assert_exact_and_clean(copy)


def test_a_merge(shop, killed):
    shop.graphify("init")
    shop.commit()
    shop.git("switch", "-qc", "side")
    shop.commit({"shop/two.py": caller("two")})
    shop.git("switch", "-q", "main")
    shop.commit({"shop/three.py": caller("three")})

    def merge(repo, **options):
        repo.git("merge", "--no-edit", "side", **options)

    for copy in killed(shop, merge):
        assert copy.graph()["links"]
        copy.commit({"shop/four.py": caller("four")})
        assert_exact_and_clean(copy)
        assert {"two()", "three()", "four()"} < {node["label"] for node in copy.graph()["nodes"]}
        assert not [name for name in copy.git("ls-files").split() if "merge_file" in name]


def test_a_history(shop, killed):
    for name in ("one", "two", "three"):
        shop.commit({f"shop/{name}.py": caller(name)})

    def history(repo, **options):
        return repo.graphify("history", "--every", "commit", "--format", "json", **options).stdout

    resumed = [history(copy) for copy in killed(shop, history)]
    assert set(resumed) == {history(shop)}
