import json
import shutil
from pathlib import Path

import pytest
from index.harness import Tree
from support.repo import Repo

from graphify.features.repositories.merging import member_of
from graphify.index import Index
from graphify.index.repositories import merge, repository_of
from graphify.project.reader import Reader

LIBRARY = {
    "pyproject.toml": '[project]\nname = "Till_Kit"',
    "src/till_kit/__init__.py": "from .core import Till",
    "src/till_kit/core.py": "class Till:\n    def ring(self): pass",
}
SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["till-kit", "rich"]',
    "base.py": "import rich\nfrom till_kit import Till as T\nclass Base(T): pass",
    "sale.py": "from base import Base\ndef sell(till: Base):\n    till.ring()",
}
CALL = ("shop/sale.py::sell", "calls", "kit/src/till_kit/core.py::Till.ring")
NEED = ("shop/pyproject.toml::shop", "depends_on", "kit/pyproject.toml::Till_Kit")


def crossing(**trees):
    members = []
    for name, files in trees.items():
        with Index(None, None) as index:
            index.update(Tree(files), workers=1)
            members.append(member_of(Reader(index.store, Path()), name))
    assert merge(members) == merge(members[::-1])
    return {
        (edge.source, edge.relation, edge.target)
        for file in merge(members)
        for edge in file.edges
        if repository_of(edge.target) not in ("", repository_of(edge.source))
    }


@pytest.mark.parametrize(
    ("user", "library", "target"),
    [
        (
            {"a.ts": "import { f } from '@x/lib'; f();"},
            {"package.json": '{"name": "@x/lib", "main": "dist/index.js"}'}
            | {"src/index.ts": "export function f() {}"},
            "src/index.ts::f",
        ),
        (
            {"Cargo.toml": '[package]\nname = "a"\n[dependencies]\nmy-lib = "1"'}
            | {"src/main.rs": "use my_lib::f;\nfn main() { f() }"},
            {"Cargo.toml": '[package]\nname = "my-lib"', "src/lib.rs": "pub fn f() {}"},
            "src/lib.rs::f",
        ),
        (
            {"go.mod": "module a", "a.go": 'package a\nimport "x.io/lib/p"\nfunc g() { p.F() }'},
            {"go.mod": "module x.io/lib", "p/p.go": "package p\nfunc F() {}"},
            "p/p.go::F",
        ),
        (
            {"A.java": "import org.lib.L;\nclass A { void g() { L.f(); } }"},
            {"L.java": "package org.lib; public class L { public static void f() {} }"},
            "L.java::L.f",
        ),
        (
            {"a.php": "<?php use Lib\\L;\nL::f();"},
            {"L.php": "<?php namespace Lib; class L { static function f() {} }"},
            "L.php::L.f",
        ),
        (
            {"A.csproj": "<P/>", "A.cs": "using Lib;\nclass A { void G() { L.F(); } }"},
            {"L.csproj": "<P/>", "L.cs": "namespace Lib; class L { public static void F() {} }"},
            "L.cs::L.F",
        ),
    ],
    ids=["npm", "cargo", "go", "java", "php", "csharp"],
)
def test_a_call_reaches_the_symbol_in_the_other_repository(user, library, target):
    assert ("calls", f"lib/{target}") in {edge[1:] for edge in crossing(app=user, lib=library)}


def test_a_shared_name_alone_joins_nothing():
    one = {"a.php": "<?php use Psr\\Log;\nhelper();", "a.js": "import 'x';\nhelper();"}
    two = {"b.php": "<?php function helper() {}", "b.js": "function helper() {}"}
    assert crossing(one=one, two=two) == set()


@pytest.fixture
def shop(tmp_path):
    Repo.create(tmp_path / "kit").commit(LIBRARY)
    repo = Repo.create(tmp_path / "shop")
    repo.commit(SHOP)
    return repo


def links(file):
    graph = json.loads(file.read_bytes())
    found = {(link["source"], link["relation"], link["target"]) for link in graph["links"]}
    assert {id for edge in found for id in edge[::2]} <= {node["id"] for node in graph["nodes"]}
    return found


def test_merge_graphs(shop):
    assert "shop -> kit" in shop.graphify("merge-graphs", ".", "../kit").stdout
    merged = shop.path / "graphify-out/merged-graph.json"
    found = links(merged)
    assert {CALL, NEED, ("shop/base.py", "imports", "external:pypi/rich")} <= found
    assert not [edge for edge in found if edge[2] == "external:pypi/till-kit"]
    assert shop.git("status", "--porcelain") == ""
    assert "sale.py\n  L3" in shop.graphify("affected", "Till.ring", "--graph", merged).stdout

    shop.graphify("export", "json", "--out", "../kit.json", cwd="../kit")
    assert "not symbols" in shop.graphify("merge-graphs", ".", "../kit.json").stdout
    assert {NEED, ("shop/base.py", "imports", NEED[2])} <= links(merged)
    twice = shop.graphify("merge-graphs", "../kit", "../kit.json", check=False)
    assert twice.returncode == 2 and "--as" in twice.stderr


def test_the_global_graph(shop, home):
    file = home / ".graphify/global-graph.json"
    file.parent.mkdir()
    file.write_text('{"nodes": []}')
    assert shop.graphify("global", "path").stdout.strip() == str(file)
    shop.graphify("global", "add", "../kit")
    assert file.with_name("global-graph.before-graphify-git.json").read_text() == '{"nodes": []}'
    shutil.rmtree(shop.path.parent / "kit")
    shop.graphify("extract", "--no-cluster", "--global", "--as", "shop")
    assert {CALL, NEED} <= links(file)

    (home / ".graphify/global/kit/facts").write_bytes(b"of another version")
    assert "not symbols" in shop.graphify("global", "add").stdout
    assert NEED in links(file)

    shop.graphify("global", "remove", "kit")
    assert (*NEED[:2], "external:pypi/till-kit") in links(file)
    listed = json.loads(shop.graphify("global", "list", "--json").stdout)["repositories"]
    assert [(each["name"], each["source"]) for each in listed] == [("shop", str(shop.path))]
    assert "It holds shop" in shop.graphify("global", "remove", "kit", check=False).stderr
