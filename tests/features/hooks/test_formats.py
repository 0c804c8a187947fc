"""A tracked graph in format 1 is migrated, and merges with branches in either format."""

import json

import pytest

from graphify.features.hooks.merge import merge

OUT = "graphify-out"
ATTRIBUTES = "/graph.json merge=union -text\n/shards/** merge=union -text\n/stamp merge=union\n"
IGNORE = "/*\n!/.gitattributes\n!/.gitignore\n!/stamp\n!/shards/\n!/shards/**\n"
EXTRACTED = '"confidence":"EXTRACTED","confidence_score":1.0'


def source(*names):
    return "".join(f"def {name}():\n    {name}()\n\n\n\n" for name in names)


def format_1(*names):
    """The shard of `source`."""
    rows = [
        ',{"id":"::F","label":"F()","file_type":"code","node_kind":"function"}\n',
        ',{"source":"","target":"::F","relation":"contains",' + EXTRACTED + "}\n",
        ',{"source":"::F","target":"::F","relation":"calls",' + EXTRACTED + ',"context":"call"}\n',
    ]
    body = "".join(row.replace("F", name) for row in rows for name in names)
    return f'[{{"graphify_shard":1}}\n{body}]\n'


def commit_in_format_1(repo, *names):
    repo.write({"app.py": source(*names), f"{OUT}/shards/app.py.json": format_1(*names)})
    repo.git("add", "-A")
    repo.git("commit", "-qm", "Format 1", env={"GRAPHIFY_SKIP_HOOK": "1"})


@pytest.fixture
def old(repo, graphify_on_path):
    repo.write({".graphifyrc": "track=shards\n", f"{OUT}/stamp": "format=1\nrevision=1\n"})
    repo.write({f"{OUT}/.gitattributes": ATTRIBUTES, f"{OUT}/.gitignore": IGNORE})
    commit_in_format_1(repo, "m")
    return repo


def is_exact(repo):
    return not repo.graphify("check", check=False).returncode and not repo.git("status", "-s")


def test_one_commit_migrates_the_graph(old):
    old.graphify("hook", "install")
    old.git("commit", "-q", "--allow-empty", "-m", "Update the graph")
    assert old.git("show", f"HEAD:{OUT}/stamp").startswith("format=2\n")
    assert is_exact(old)
    migrated = (old.path / OUT / "shards/app.py.json").read_bytes()
    assert merge(*[format_1("m").encode()] * 3) == migrated


@pytest.mark.parametrize("driver", [True, False])
@pytest.mark.parametrize(("ours", "theirs"), [("main", "one"), ("one", "main"), ("main", "two")])
def test_a_branch_in_each_format_merges(old, driver, ours, theirs):
    old.graphify("hook", "install")
    old.git("branch", "two")
    old.git("switch", "-qc", "one")
    commit_in_format_1(old, "a", "m")
    old.git("switch", "-q", "main")
    old.commit({"app.py": source("m", "z")})
    if theirs == "two":
        old.git("switch", "-q", "two")
        old.commit({"app.py": source("a", "m")})
    if not driver:
        old.graphify("hook", "uninstall")
    old.git("switch", "-q", ours)
    old.git("merge", "-q", "--no-edit", theirs)
    merged = json.loads((old.path / OUT / "shards/app.py.json").read_text())
    assert ["::z", "calls", "::z"] in merged and "::a" in str(merged)
    if not driver:
        old.graphify("hook", "install")
        old.git("commit", "-q", "--allow-empty", "-m", "Update the graph")
    assert is_exact(old)


def test_a_hyperedge_of_format_1_keeps_its_members():
    hub = '"id":"::hyperedge:H","label":"H"'
    edge = ',{"source":"::hyperedge:H","target":"%s","relation":"has_member","context":"form"}\n'
    shard = (
        f'[{{"graphify_shard":1}}\n,{{{hub},"file_type":"concept","node_kind":"hyperedge"}}\n'
        + "".join(edge % member for member in "abc")
        + f',{{{hub},"nodes":["a","b","c"],"relation":"form"}}\n]\n'
    ).encode()
    whole = merge(shard, shard, shard)
    assert [row[2:] for row in json.loads(whole)[3:]] == [[member, "form"] for member in "abc"]
    fewer = whole.replace(b',["::hyperedge:H","has_member","c","form"]\n', b"")
    assert b"hyperedge" not in merge(shard, shard, fewer)
