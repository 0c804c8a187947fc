"""Code, Markdown, a PDF, an image and a recording in one graph."""

import io

from PIL import Image
from support.documents import pdf
from support.model_server import EMPTY, Say
from support.repo import Repo

from graphify.model import inputs
from graphify.snapshot.repository import blob_id

CODE = """\
class TokenBucket:
    def take(self):
        return "only in the source"

def throttle():
    return TokenBucket().take()
"""
SOUND = b"RIFF\0\0\0\0WAVE, whose transcript a teammate has stored"
#: What the model finds in each source: a concept, and the code that realises it.
FOUND = {
    "design.md": ("Fair use", "throttle"),
    "paper.pdf": ("Burst smoothing", "TokenBucket.take"),
    "flow.png": ("Request flow", "throttle"),
    "talk.wav": ("Refill rate", "TokenBucket"),
}


def reading(seen):
    name, code = next(found for source, found in FOUND.items() if source in seen.text)
    concept = {"name": name, "kind": "concept", "summary": "", "quote": ""}
    relation = {"source": name, "relation": "implemented_by", "confidence": "strong"}
    relations = [{**relation, "target": target} for target in (f"code:{code}", "Unheard of")]
    return Say({**EMPTY, "concepts": [concept], "relations": relations})


def test_a_mixed_folder_is_one_graph_and_is_paid_for_once(tmp_path, server, run, monkeypatch):
    folder, picture = Repo(tmp_path / "folder"), io.BytesIO()
    Image.new("L", (8, 8)).save(picture, "PNG")
    folder.write(
        {
            "bucket.py": CODE,
            "design.md": "# Design\n\nEvery client gets its share.\n",
            "paper.pdf": pdf(["Abstract"], ["Burst smoothing evens out traffic."]),
            "flow.png": picture.getvalue(),
            "talk.wav": SOUND,
            inputs.text_path(blob_id(SOUND)): "# 0:00:00\n\n[0:00:00] It refills each second.\n",
        }
    )
    monkeypatch.chdir(folder.path)
    server.answer = reading
    result = run("extract", "--backend", "claude")
    assert result.code == 0 and "Sending 4 files" in result.err
    assert "unknown node (4)" in result.out

    sent = "".join(seen.text for seen in server.seen)
    assert "evens out traffic" in sent and "refills each second" in sent
    assert "only in the source" not in str(server.seen)
    assert [image for seen in server.seen for image in seen.images] == [picture.getvalue()]

    graph = folder.graph()
    nodes = {node["id"]: node for node in graph["nodes"]}
    joined = {frozenset((link["source"], link["target"])) for link in graph["links"]}
    for source, (name, code) in FOUND.items():
        (concept,) = [id for id, node in nodes.items() if node["label"] == name]
        assert nodes[concept]["source_file"] == source
        assert {concept, f"bucket.py::{code}"} in joined

    # The paper names no symbol, so only the model's reading leads from it to the code.
    answer = run("query", "burst smoothing").out
    assert "Burst smoothing --implemented_by [INFERRED]--> TokenBucket.take() at=paper" in answer
    assert "Burst smoothing" in run("path", "paper.pdf", "TokenBucket.take").out

    again = run("extract", "--backend", "claude")
    assert (again.code, len(server.seen), folder.graph()) == (0, 4, graph)
