"""What CI uses: `--merge`, findings on their lines, and the scripts of action.yml."""

import json
import os
import sys
from pathlib import Path

import pytest
import yaml
from support.repo import Repo

ACTION = yaml.safe_load((Path(__file__).parents[3] / "action.yml").read_text())
SLUG = "def slug(text):\n    text = text.lower()\n    return text\n"
GH = """#!/bin/sh
echo "$*" >> "$RUNNER_TEMP/gh.log"
case "$*" in *--paginate*) cat "$RUNNER_TEMP/comments";; esac
"""


@pytest.fixture
def branches(repo):
    """A branch renames a function, which `trunk` has since begun to use."""
    repo.git("checkout", "-b", "trunk")
    repo.commit({"app/util.py": SLUG})
    repo.git("branch", "rename")
    repo.commit({"app/a, b.py": "from util import slug\n"})
    repo.git("checkout", "rename")
    repo.commit({"app/util.py": SLUG.replace("slug", "tidy")})
    return repo


def test_a_merge_breaks_what_neither_side_does_and_findings_are_on_their_lines(branches):
    branches.graphify("diff", "trunk...HEAD", "--fail-on", "broken")
    branches.write({"app/.graphifyrc": ""})
    merge, inside = ("diff", "--merge", "trunk", "--format"), branches.path / "app"
    message = "still imports util.py::slug, which was renamed to tidy"
    assert branches.graphify(*merge, "github", cwd=inside).stdout.splitlines() == [
        f"::error file=app/a%2C b.py,line=1,title=Broken reference::{message}",
        "1 broken reference.",
    ]
    log = json.loads(branches.graphify(*merge, "sarif", cwd=inside).stdout)
    (result,) = log["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (result["ruleId"], result["message"]["text"]) == ("broken", message)
    assert (place["artifactLocation"]["uri"], place["region"]) == (
        "app/a%2C%20b.py",
        {"startLine": 1},
    )


def test_conflicts_are_named_unless_they_are_in_the_graph(branches):
    for branch in ("trunk", "rename"):
        branches.git("checkout", branch)
        branches.commit({"notes.py": f"{branch} = 1\n", "graphify-out/stamp": branch})
    failed = branches.graphify("diff", "--merge", "trunk", check=False)
    assert failed.returncode == 1
    assert "has conflicts in notes.py, so" in failed.stderr


@pytest.fixture
def step(tmp_path_factory):
    """Run one script of the action in a checkout, with a `gh` that only takes notes."""
    temp = tmp_path_factory.mktemp("runner")
    programs = temp / "graphify/bin"
    programs.mkdir(parents=True)
    for name, text in {
        "gh": GH,
        "graphify": f'#!/bin/sh\nexec "{sys.executable}" -m graphify "$@"',
    }.items():
        (programs / name).write_text(text)
        (programs / name).chmod(0o755)
    runner = {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "RUNNER_TEMP": str(temp),
        **{name: str(temp / name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")},
    }

    def run(checkout, name, **env):
        (script,) = (each["run"] for each in ACTION["runs"]["steps"] if each.get("name") == name)
        checkout.run("bash", "-eo", "pipefail", "-c", script, env=runner | env)

    run.temp = temp
    return run


def test_the_action_judges_the_merge_and_keeps_one_comment(branches, step):
    step(branches, "Judge the merge", BASE="trunk", FAIL_ON="broken", CHECK="true")
    outputs = dict(row.split("=") for row in (step.temp / "GITHUB_OUTPUT").read_text().split())
    assert outputs["failed"] == "true"
    assert "**1 broken reference.**" in (step.temp / "GITHUB_STEP_SUMMARY").read_text()
    env = {"GITHUB_REPOSITORY": "o/r", "NUMBER": "7", "REPORT": outputs["report"], "MARKER": "m"}
    for existing, address in (
        ("", "issues/7/comments"),
        ("12\n", "PATCH repos/o/r/issues/comments/12"),
    ):
        (step.temp / "comments").write_text(existing)
        step(branches, "Keep one comment up to date", **env)
        assert f"{address} --field" in (step.temp / "gh.log").read_text().splitlines()[-1]


def test_the_action_heals_a_stale_graph(repo, step, tmp_path_factory):
    repo.git("checkout", "-b", "trunk")
    repo.commit({"util.py": SLUG})
    repo.graphify("init")
    repo.commit()
    repo.write({"app.py": "from util import slug\n"})
    repo.git("add", "app.py")
    repo.git("commit", "--no-verify", "-m", "Add an app")
    remote, checkout = (Repo(tmp_path_factory.mktemp(name)) for name in ("remote", "checkout"))
    repo.git("clone", "--bare", ".", str(remote.path))
    repo.git("clone", str(remote.path), str(checkout.path))
    assert remote.graphify("check", check=False).returncode == 1
    step(checkout, "Heal the tracked graph", GITHUB_REF="refs/heads/trunk")
    remote.graphify("check")
