"""`graphify affected`, from source files to its output."""

import json
import sys

import pytest


@pytest.fixture
def project(repo):
    repo.commit(
        {
            "shop/cart.py": "class Cart:\n    def save(self): ...\n\n\ndef save(): ...\n",
            "app.py": (
                "from shop.cart import Cart\n\n\n"
                "def buy(other):\n    cart = Cart()\n    cart.save()\n    other.save()\n"
            ),
        }
    )
    repo.graphify("extract", ".")
    return repo


def test_the_answer_follows_the_work_tree(project):
    project.write({"new.py": "from app import buy\n\nbuy(1)\n", "broken.py": "def (:\n"})
    output = project.graphify("affected", "./cart.py::Cart.save", cwd="shop").stdout
    known, possible = output.split("Possible")
    assert "- app.py\n  L6 buy() [calls]: cart.save()" in known
    assert "  L3 [calls] -> buy(): buy(1)" in output
    assert "- app.py\n  L7 buy() [calls]: other.save()" in possible
    assert "broken.py" not in output


def test_json(project):
    path = project.path / "shop" / "cart.py"
    options = ("--json", "--depth", "1", "--relation", "calls,inherits")
    answer = json.loads(project.graphify("affected", f"{path}::Cart.save", *options).stdout)
    assert answer["node"] == {
        "id": "shop/cart.py::Cart.save",
        "label": ".save()",
        "qualified_name": "Cart.save",
        "node_kind": "method",
        "source_file": "shop/cart.py",
        "line": 2,
    }
    assert answer["relations"] == ["calls", "inherits"]
    assert [(u["node"]["id"], u["lines"]) for u in answer["dependants"]] == [("app.py::buy", [6])]
    assert [(u["reason"], u["lines"]) for u in answer["possible"]] == [("unknown receiver", [7])]
    assert answer["not_parsed"] == {"skipped": {}, "partial": {}, "unsupported": {}}


@pytest.mark.parametrize(
    ("name", "code", "error", "offer"),
    [("save", 3, "ambiguous", "Cart.save"), ("Carts", 4, "no_match", "Cart")],
)
def test_a_name_that_is_not_one_node(project, name, code, error, offer):
    result = project.graphify("affected", name, check=False)
    assert (result.returncode, result.stdout) == (code, "")
    assert f"- shop/cart.py::{offer} (" in result.stderr

    result = project.graphify("affected", name, "--json", check=False)
    answer = json.loads(result.stdout)
    assert (result.returncode, answer["error"]) == (code, error)
    assert answer["candidates"][0]["qualified_name"] == offer


def test_a_depth_below_one_is_refused(repo):
    result = repo.graphify("affected", "x", "--depth", "0", check=False)
    assert result.returncode == 2
    assert "--depth" in result.stderr


def test_an_answer_on_an_unchanged_tree_loads_no_slow_library(project):
    project.graphify("affected", "buy")
    log = project.run(
        sys.executable, "-X", "importtime", "-m", "graphify", "affected", "buy"
    ).stderr
    loaded = {line.split()[-1] for line in log.splitlines()}
    assert "sqlite3" in loaded
    assert not loaded & {"networkx", "pygit2", "rich", "tree_sitter", "typer", "multiprocessing"}
