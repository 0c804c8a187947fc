"""What Graphify's model found is not paid for twice."""

import json

import pytest

from graphify.project.reader import read_graph


def node(id, label, file_type, source_file, **more):
    return {"id": id, "label": label, "file_type": file_type, "source_file": source_file, **more}


def link(source, relation, target):
    sure = {"confidence": "INFERRED", "confidence_score": 0.85}
    return {"source": source, "target": target, "relation": relation, **sure}


GROUP = {"id": "h", "label": "Flow", "nodes": ["bucket", "leak", "run"], "relation": "implement"}
GRAPH = {
    "graph": {"hyperedges": [GROUP | {"source_file": "a.md"}]},
    "nodes": [
        node("app", "app.py", "code", "app.py", source_location="L1"),
        node("run", "run()", "code", "app.py", source_location="L1"),
        node("doc", "Runs it.", "rationale", "app.py", source_location="L2"),
        node("head", "A", "document", "a.md", source_location="L1", _origin="ast"),
        node("bucket", "Token Bucket", "concept", "a.md", rationale="Allows bursts."),
        node("leak", "Leaky Bucket", "document", "b.md", _origin="semantic"),
        node("old", "Old Idea", "concept", "edited.md"),
    ],
    "links": [
        link("run", "implements", "bucket"),
        link("bucket", "semantically_similar_to", "leak"),
        link("old", "calls", "run"),
    ],
}
FILES = {"app.py": "def run(): ...\n", "a.md": "# A\n", "b.md": "# B\n", "edited.md": "# New\n"}
BUCKET, LEAK = "a.md::concept:Token Bucket", "b.md::concept:Leaky Bucket"
OLD = "graphify-out/semantic/carried-over.md::concept:Old Idea"


@pytest.mark.parametrize(
    ("name", "command"), [("graph.json", "update"), ("graph.backup.json", "init")]
)
def test_findings_are_carried_over_once(repo, name, command):
    repo.commit(FILES)
    manifest = {"edited.md": {"semantic_hash": "0" * 32}}
    repo.write({f"graphify-out/{name}": json.dumps(GRAPH)})
    repo.write({"graphify-out/manifest.json": json.dumps(manifest)})
    assert "3 concepts, 3 relations, 1 hyperedge." in repo.graphify(command).stdout
    if command == "init":  # It may tell of private files, so sharing it is the user's step.
        assert "Old Idea" not in repo.git("diff", "--cached")
        repo.git("add", "-f", "graphify-out/semantic/carried-over.md")
        repo.commit()
    graph = repo.graph()
    concepts = {each["id"] for each in graph["nodes"] if each["node_kind"] == "concept"}
    assert concepts == {BUCKET, LEAK, OLD}
    assert {(e["source"], e["relation"], e["target"]) for e in graph["links"]} >= {
        (BUCKET, "implemented_by", "app.py::run"),
        (BUCKET, "semantically_similar_to", LEAK),
        (OLD, "references", "app.py::run"),
    }
    assert [each["nodes"] for each in graph["hyperedges"]] == [[BUCKET, "app.py::run", LEAK]]
    repo.commit({"a.md": "# Rewritten\n"})
    assert "semantic pass: a.md, edited.md;" in repo.graphify("update", "--no-cluster").stdout
    assert BUCKET not in {each["id"] for each in repo.graph()["nodes"]}


def test_a_bare_file_has_its_hyperedges(tmp_path):
    (tmp_path / "theirs.json").write_text(json.dumps(GRAPH))
    with read_graph(graph_file=tmp_path / "theirs.json") as reader:
        members = reader.graph.outgoing([reader.node("Flow").id])
    assert [(edge.relation, edge.context) for _, edge in members] == [
        ("has_member", "implement")
    ] * 3
