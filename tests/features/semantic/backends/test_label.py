"""`label`, and where its names show."""

import json

import pytest
from support.model_server import Say

LABEL = ("label", "--backend", "openai", "--no-viz", "--max-concurrency", "1")


def module(word, size=5):
    calls = "".join(f"def {word}_{n}():\n    {word}_core()\n" for n in range(size))
    return f'def {word}_core():\n    """A private remark."""\n    return "a literal"\n{calls}'


def names(seen):
    groups = [*map(json.loads, seen.text.splitlines())]
    return Say({"names": [{"id": g["id"], "name": f"All of {g['files'][0][:4]}"} for g in groups]})


def shown(repo):
    return {node["id"]: node["community_name"] for node in repo.graph()["nodes"]}


@pytest.fixture(autouse=True)
def project(repo, server):
    repo.commit({"bill/a.py": module("bill"), "mail/a.py": module("mail")})
    server.answer = names


def test_names_show_in_reports_and_answers_and_no_text_is_sent(repo, server, run):
    assert "Would send the file and symbol names of 2 communities" in run(*LABEL, "--dry-run").out
    assert "Named 2 communities" in run(*LABEL).out
    (seen,) = server.seen
    assert "bill_core" in seen.text and "remark" not in seen.text and "literal" not in seen.text
    assert "All of bill" in (repo.path / "graphify-out/GRAPH_REPORT.md").read_text()
    assert "All of bill" in run("explain", "bill_core").out
    assert "All of mail" in run("query", "mail core").out
    assert shown(repo)["mail/a.py"] == "All of mail"


def test_a_name_follows_its_community_and_is_paid_for_once(repo, server, run):
    run(*LABEL)
    repo.commit({"ship/a.py": module("ship", 9), "bill/a.py": module("bill", 6)})
    repo.commit({"mail/a.py": module("post")})
    run("update", "--no-viz")
    assert shown(repo)["bill/a.py"] == "All of bill"
    assert shown(repo)["mail/a.py"].startswith("mail/a.py")
    run("cluster-only", "--backend", "openai", "--batch-size", "1", "--no-viz")
    assert len(server.seen) == 3 and not any("bill" in seen.text for seen in server.seen[1:])
    assert "No community is waiting" in run(*LABEL).out
    assert "Named 3 communities" in run(*LABEL, "--force").out


def test_names_are_untrusted(repo, server, run):
    bad = [{"id": 0, "name": "<b>Pay\x1b\n|ing" + "x" * 99}, {"id": 1, "name": 7}, {"id": 9}, None]
    server.script = [Say({"names": bad})]
    result = run(*LABEL)
    assert result.code == 1 and "1 community still to name" in result.err
    assert shown(repo)["bill/a.py"] == "b Pay ing".ljust(60, "x")
    repo.write({"graphify-out/community-names.json": '[{"name": 1}]'})
    assert run("update", "--no-viz").code == 0


def test_a_long_batch_is_halved_and_no_name_is_used_twice(repo, server, run):
    same = [Say({"names": [{"id": id, "name": "Core"}]}) for id in (0, 1)]
    server.script = [Say("{", "length"), *same]
    assert run(*LABEL).code == 0
    assert set(shown(repo).values()) == {"Core", "Core (2)"}
