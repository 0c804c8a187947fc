"""`graphify prs` and its tools, with a stand-in for gh and a folder for GitHub."""

import json
import os
import shutil
import sys

import pytest
from support.mcp_client import SHOP, in_process
from support.repo import Repo

from graphify.__main__ import main

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in is a script")

#: Takes only the flags and fields of gh's manual. Like an older gh, it refuses a field it lacks.
GH = """
import argparse, json, pathlib, sys
parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("words", nargs="+")
for flag in ("--base", "--json", "--limit", "--repo", "--state"):
    parser.add_argument(flag)
given = parser.parse_args()
requests = json.loads(pathlib.Path(__file__).with_name("requests.json").read_text())
if isinstance(requests, str):
    sys.exit(requests)
if given.words[:2] == ["pr", "checks"]:
    request = next(each for each in requests if each["number"] == int(given.words[2]))
    if "states" not in request:
        sys.exit("unknown flag: --json")
    print(json.dumps([{"state": state} for state in request["states"]]))
    sys.exit("FAILURE" in request["states"])
try:
    found = [{field: each[field] for field in given.json.split(",")} for each in requests]
except KeyError as error:
    sys.exit(f"Unknown JSON field: {error}")
if given.words == ["pr", "list"]:
    found = [each for each in found if given.base in (None, each["baseRefName"])]
    print(json.dumps(found[: int(given.limit)]))
else:
    assert given.words[:2] == ["pr", "view"]
    print(json.dumps(next(each for each in found if each["number"] == int(given.words[2]))))
"""
PRICES = SHOP["shop/prices.py"]
BRANCHES = {
    "notes": {"notes.xyz": "Hello\n"},
    "rename": {"shop/prices.py": PRICES.replace("def total", "def gross")},
    "quote": {"shop/quote.py": "from shop.prices import total\n\n\ndef quote():\n    total(2)\n"},
    "rate": {"shop/prices.py": PRICES.replace("/ 5", "/ 4")},
}
CHECKS = {
    "notes": [],
    "rename": [{"name": "a", "conclusion": "SUCCESS"}, {"context": "b", "state": "FAILURE"}],
    "quote": [{"name": "a", "status": "IN_PROGRESS", "conclusion": ""}],
    "rate": [
        {"name": "a", "conclusion": "SUCCESS", "startedAt": "2026-01-02T00:00:00Z"},
        {"name": "a", "conclusion": "CANCELLED", "startedAt": "2026-01-01T00:00:00Z"},
    ],
}


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The whole PATH, so that a real gh is never run."""
    folder = Repo(tmp_path / "bin")
    folder.path.mkdir()
    (folder.path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder.path))
    return folder


@pytest.fixture
def requests(shop, programs):
    """Give `shop` a branch and a pull request's ref for each change, and return gh's records."""
    found = []
    for number, (name, files) in enumerate(BRANCHES.items(), 1):
        shop.git("checkout", "-qb", name, "main")
        head = shop.commit(files, f"Change {name}")
        shop.git("update-ref", f"refs/pull/{number}/head", head)
        record = {"number": number, "title": f"Change {name}\n\x1b[2J", "isDraft": number == 1}
        record |= {"url": f"https://github.invalid/acme/shop/pull/{number}", "reviewDecision": ""}
        record |= {"headRefName": name, "headRefOid": head, "author": {"login": "test"}}
        record |= {"baseRefName": "main", "baseRefOid": shop.git("rev-parse", "main")}
        record |= {"statusCheckRollup": CHECKS[name], "files": [{"path": path} for path in files]}
        found.append(record | {"states": ["SUCCESS"]})
    shop.git("checkout", "-q", "main")
    shop.commit({"later.py": "def later(): ...\n"})
    return found


@pytest.fixture
def clone(shop, requests, tmp_path, monkeypatch):
    shop.git("clone", "-q", "--no-local", "--single-branch", "-o", "hub", ".", tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    clone.git("remote", "set-url", "hub", "git@github.invalid:acme/shop.git")
    clone.git("config", f"url.{shop.path}.insteadOf", "git@github.invalid:acme/shop.git")
    monkeypatch.chdir(clone.path)
    return clone


def stand_in(programs, answer):
    programs.write({"gh": f"#!{sys.executable} -S\n{GH}", "requests.json": json.dumps(answer)})
    (programs.path / "gh").chmod(0o755)


def prs(capsys, *words):
    assert main(["prs", *words]) == 0
    out = capsys.readouterr().out
    return json.loads(out) if "--json" in words else out


TWO_RUNS = [{"name": "a", "conclusion": "FAILURE"}, {"name": "a", "conclusion": "SUCCESS"}]
FULL_PAGE = [{"name": f"job {n}", "conclusion": "SUCCESS"} for n in range(100)]


@pytest.mark.parametrize("listed", [TWO_RUNS, FULL_PAGE])
@pytest.mark.parametrize(
    ("states", "expected"),
    [
        (["SUCCESS", "FAILURE"], "failing"),
        (["SUCCESS", "QUEUED"], "pending"),
        (["SUCCESS", "SKIPPED"], "passing"),
        (None, "unknown"),
    ],
)
def test_checks_in_doubt_are_asked_for_again(shop, programs, capsys, listed, states, expected):
    request = {"number": 1, "title": "", "headRefName": "a", "baseRefName": "main"}
    request |= dict.fromkeys(("url", "author", "isDraft", "headRefOid", "reviewDecision", "files"))
    request |= {"statusCheckRollup": listed} | ({"states": states} if states else {})
    stand_in(programs, [request])
    assert prs(capsys, "--no-triage", "--json")["entries"][0]["checks"] == expected


def test_requests_are_fetched_and_ranked(clone, programs, requests, capsys):
    stand_in(programs, requests)
    refs = clone.git("for-each-ref")
    entries = prs(capsys, "--json")["entries"]
    assert [(each["number"], each["risk"], each["checks"]) for each in entries] == [
        (2, "high", "failing"),
        (3, "medium", "pending"),
        (4, "low", "passing"),
        (1, "low", None),
    ]
    assert entries[0]["overlaps"] == [
        {"other": "#3", "undermined": ["shop/prices.py::total"], "symbols": [], "files": []},
        {"other": "#4", "undermined": [], "symbols": [], "files": ["shop/prices.py"]},
    ]
    assert clone.git("for-each-ref") == refs
    assert not (clone.path / ".git" / "FETCH_HEAD").exists()


def test_the_tools_with_an_older_gh(clone, programs, requests, capsys):
    stand_in(programs, [{k: v for k, v in r.items() if k != "baseRefOid"} for r in requests])
    with in_process(clone.path) as session:
        listed = session.text("list_prs")
        assert "#1: Change notes\\u000a\\u001b[2J\n  notes -> main, by test, draft\n" in listed
        assert session.text("list_prs", base="other") == "Open pull requests: none."
        impact = session.text("get_pr_impact", pr_number=2, repo="acme/shop")
        assert "Broken references" in impact and "later" not in impact
        assert f"{impact}\n" == prs(capsys, "2")
        assert "one starts to use shop/prices.py::total" in session.text("triage_prs")


def test_what_cannot_be_fetched_is_unknown(clone, programs, requests, capsys):
    stand_in(programs, requests)
    clone.git("remote", "remove", "hub")
    answer = prs(capsys, "--repo", "acme/shop")
    assert answer.count("Risk: unknown. Not analysed: its commits are not in this clone.") == 4
    assert "Overlaps #4: both edit shop/prices.py." in answer
    assert "Only the newest 1 are shown" in prs(capsys, "--limit", "1", "--no-triage")


def test_a_failure_of_gh_is_passed_on(shop, programs, capsys):
    stand_in(programs, "To get started, please run: gh auth login")
    assert main(["prs"]) == 1
    error = capsys.readouterr().err
    assert "gh auth login" in error and "--local" in error
    assert prs(capsys, "--local") == "Unmerged local branches: none.\n"


def test_without_gh_local_branches_are_ranked(requests, capsys):
    answer = prs(capsys, "--conflicts")
    assert answer.startswith("GitHub's `gh` is not installed")
    names = [line.split(":")[0] for line in answer.splitlines() if ": Change" in line]
    assert names == ["rename", "quote", "rate"]
    assert prs(capsys, "rate", "--json")["diff"]["nodes"]["changed"] == ["shop/prices.py::tax"]
    assert main(["prs", "2"]) == 1
    assert "not installed" in capsys.readouterr().err
