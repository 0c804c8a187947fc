"""From `semantic add` to the graph, its files and its answers."""

import json

import networkx
import pytest

from graphify.features.hooks import merge
from graphify.features.hooks.status import status
from graphify.features.semantic import readings
from graphify.model import inputs
from graphify.project.project import Project
from graphify.project.reader import read_graph

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
FILES = {
    "limit.py": "class RateLimiter:\n    def acquire(self): ...\n\ndef refill(): ...\n",
    "design.md": "# Design\n\n## Limits\n\nA token bucket.\nBursts are fine.\n",
    "flow.png": PNG,
}
BUCKET, FLOW = "design.md::concept:Token bucket", "design.md::hyperedge:Admission"
MEMBERS = ["Token bucket", "code:RateLimiter.acquire", "code:limit.py::refill"]


def relation(source, relation, target, confidence="stated"):
    return {"source": source, "relation": relation, "target": target, "confidence": confidence}


def design(members=MEMBERS):
    return {
        "path": "design.md",
        "concepts": [
            {"name": "Token bucket", "summary": "Smooths spiky traffic."},
            {"name": "Allow bursts", "kind": "rationale", "quote": "bursts are fine"},
        ],
        "relations": [
            relation("Allow bursts", "rationale_for", "Token bucket"),
            relation("Token bucket", "implemented_by", "code:acquire"),
            relation("Token bucket", "references", "code:Nowhere"),
            relation("Token bucket", "references", "Nothing"),
        ],
        "hyperedges": [
            {"label": "Admission", "members": members, "relation": "form", "confidence": "strong"}
        ],
    }


PICTURE = {"path": "flow.png", "concepts": [{"name": "token-bucket"}, {"name": "Rate limiter"}]}


def add(repo, *replies, **options):
    return repo.graphify("semantic", "add", "-", "--json", input=json.dumps(replies), **options)


def accept(repo, *replies):
    with Project.at(repo.path) as project:
        assert readings.add(project, replies)[1] == {}


def edges(repo):
    with read_graph(repo.path) as reader:
        found = (edge for file in reader.graph.graphs() for edge in file.edges)
        return {(edge.source, edge.relation, edge.target): edge.score for edge in found}


def stored(repo, path):
    return repo.path / inputs.concepts_path(repo.git("hash-object", path))


@pytest.fixture
def read(repo):
    repo.commit(FILES)
    accept(repo, design(), PICTURE)
    return repo


def test_an_agent_does_the_pass(repo):
    repo.commit(FILES)
    asked = json.loads(repo.graphify("semantic", "pending", "--json").stdout)
    assert [source["read"] for source in asked["sources"]] == ["design.md", "flow.png"]
    wrong = [{**PICTURE, "blob": "0" * 40}, {"path": "limit.py", "concepts": []}]
    result = add(repo, design() | {"blob": asked["sources"][0]["blob"]}, *wrong, check=False)
    told = json.loads(result.stdout)
    assert (result.returncode, sorted(told["refused"])) == (1, ["flow.png", "limit.py"])
    assert told["added"] == [
        {
            "path": "design.md",
            "concepts": 2,
            "relations": 3,
            "hyperedges": 1,
            "dropped": {"unknown node": 1},
            "unlinked": 1,
        }
    ]
    repo.write({"design.md": "# Changed\n"})
    assert json.loads(repo.graphify("status", "--json").stdout)["pending"] == [
        "design.md",
        "flow.png",
    ]
    assert "semantic pass: design.md, flow.png" in repo.graphify("update", "--no-cluster").stdout


def test_readings_link_to_code_and_to_each_other_as_the_tree_changes(read):
    other = "flow.png::concept:token-bucket"
    assert (
        edges(read).items()
        >= {
            ("design.md::Design.Limits", "contains", BUCKET): 100,
            ("design.md::rationale:Allow bursts", "rationale_for", BUCKET): 100,
            (BUCKET, "implemented_by", "limit.py::RateLimiter.acquire"): 55,
            (FLOW, "has_member", "limit.py::refill"): 85,
            (other, "semantically_similar_to", BUCKET): 75,
            ("flow.png::concept:Rate limiter", "references", "limit.py::RateLimiter"): 55,
        }.items()
    )
    read.write({"limit.py": "class Nowhere: ...\n", "flow.png": None, "a.png": PNG})
    found = edges(read)
    assert (BUCKET, "references", "limit.py::Nowhere") in found
    assert (BUCKET, "semantically_similar_to", "a.png::concept:token-bucket") in found
    assert not [edge for edge in found if FLOW in edge]
    read.graphify("update", "--force", "--no-cluster")
    assert edges(read) == found


def test_answers_find_concepts_and_keep_them_apart_from_code(read):
    answer = read.graphify("query", "spiky traffic").stdout
    assert "concept:Token bucket --implemented_by [INFERRED]--> RateLimiter.acquire()" in answer
    assert "Summary, by a model: Smooths" in read.graphify("explain", "token bucket").stdout
    affected = json.loads(read.graphify("affected", "acquire", "--json").stdout)
    assert affected["dependants"] == []
    assert {use["node"]["id"] for use in affected["documents"]} == {BUCKET, FLOW}


def test_a_concept_is_found_though_code_outranks_its_document(read):
    body = "def shape():\n" + "".join(f"    step{n}(spiky, traffic)\n" for n in range(40))
    read.write({f"spiky/traffic{number}.py": body for number in range(12)})
    answer = json.loads(read.graphify("query", "what smooths spiky traffic", "--json").stdout)
    assert BUCKET in {node["id"] for node in answer["nodes"] if node["depth"] == 0}


def test_a_hyperedge_is_whole_in_every_output(read, tmp_path):
    read.graphify("update", "--no-viz")
    whole = {
        "id": FLOW,
        "label": "Admission",
        "nodes": [BUCKET, "limit.py::RateLimiter.acquire", "limit.py::refill"],
        "relation": "form",
        "confidence": "INFERRED",
        "confidence_score": 0.55,
        "source_file": "design.md",
    }
    graph, out = read.graph(), read.path / "graphify-out"
    assert graph["hyperedges"] == [whole]
    assert networkx.node_link_graph(graph, edges="links").graph["hyperedges"] == [whole]
    rows = json.loads((out / "shards/design.md.json").read_text())[2:]
    assert sum(row[:2] == ["::hyperedge:Admission", "has_member"] for row in rows) == 3
    assert "## Hyperedges" in (out / "GRAPH_REPORT.md").read_text()
    with read_graph(graph_file=(out / "graph.json").rename(tmp_path / "copy.json")) as reader:
        assert [edge.target for _, edge in reader.graph.outgoing([FLOW])] == whole["nodes"]
        assert reader.graph.node(BUCKET).signature == "Smooths spiky traffic."


def test_hooks_splice_hyperedges_in_and_out(read):
    read.graphify("hook", "install")
    read.commit({"other.py": ""})
    for source, number in (("", 0), (FILES["limit.py"], 1)):
        read.commit({"limit.py": source})
        assert len(read.graph()["hyperedges"]) == number


def test_a_tracked_graph_commits_diffs_and_merges_hyperedges(read):
    read.graphify("init")
    read.git("commit", "-qm", "Track the graph")
    assert len(read.graph()["hyperedges"]) == 1
    names = ("graphify-out/graph.json", "graphify-out/shards/design.md.json")
    base = [(read.path / name).read_bytes() for name in names]
    accept(read, design([*MEMBERS, "Allow bursts"]))
    read.git("commit", "-qm", "Read again")
    assert read.git("status", "--porcelain") == ""
    diff = json.loads(read.graphify("diff", "HEAD~", "HEAD", "--json").stdout)["hyperedges"]
    assert (diff["added"], [len(each["nodes"]) for each in diff["changed"]]) == ([], [4])
    for name, old in zip(names, base, strict=True):
        new = (read.path / name).read_bytes()
        assert merge.merge(old, old, new) == merge.merge(old, new, old) == new != old


def test_a_page_with_a_script_has_no_broken_hyperedge(repo):
    repo.commit({"a.html": "<h1>Token bucket</h1><script>function f() {}</script>"})
    accept(repo, design() | {"path": "a.html"})
    assert {target for _, relation, target in edges(repo) if relation == "contains"} == {
        f"a.html::{name}"
        for name in ("Token bucket", "f", "concept:Token bucket", "rationale:Allow bursts")
    }


def test_an_agent_is_refused_what_is_forbidden_or_not_staged(repo):
    repo.commit({"private/.graphifyrc": "backend=none\n", "private/a.md": "A\n"})
    repo.graphify("init")
    repo.write({"draft.md": "B\n"})
    asked = json.loads(repo.graphify("semantic", "pending", "--json").stdout)
    replies = [{"path": path, "concepts": []} for path in ("draft.md", "private/a.md")]
    refused = json.loads(add(repo, *replies, check=False).stdout)["refused"]
    assert (asked["sources"], asked["withheld"], len(refused)) == ([], refused, 2)


@pytest.mark.parametrize("driver", [True, False])
def test_two_branches_read_the_same_source(repo, driver):
    repo.commit(FILES)
    repo.graphify("init")
    repo.git("commit", "-qm", "Track the graph")
    for branch, members in (("theirs", [*MEMBERS, "Allow bursts"]), ("ours", MEMBERS)):
        repo.git("checkout", "-qb", branch, "main")
        accept(repo, design(members))
        repo.git("commit", "-qm", "Read")
    if not driver:
        repo.graphify("hook", "uninstall")
    merged = repo.run("git", "merge", "--no-commit", "theirs", check=False)
    assert (merged.returncode == 0) == driver
    repo.graphify("resolve")
    repo.git("commit", "-qm", "Merge")
    assert [len(each["nodes"]) for each in repo.graph()["hyperedges"]] == [3]
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("content", "cause", "pending"),
    [
        (b"<<<<<<< HEAD\n", "damaged", True),
        (b"[" * 100_000, "damaged", True),
        (b" " * 3_000_000, "damaged", True),
        (b'{"graphify_concepts":1,"concepts":[{"name":{}}],"relations":7}', "damaged", True),
        (b'{"graphify_concepts":2}', "newer", False),
    ],
    ids=["conflict", "deep", "large", "crafted", "newer"],
)
def test_a_bad_stored_file_costs_only_itself(repo, content, cause, pending):
    repo.commit({name: FILES[name] for name in ("limit.py", "design.md")})
    before = edges(repo)
    repo.write({stored(repo, "design.md"): content})
    with Project.at(repo.path) as project:
        found = status(project)
    assert [cause in reason for _, reason in found.problems.values()] == [True]
    assert found.pending == ["design.md"] * pending
    assert edges(repo) == before
