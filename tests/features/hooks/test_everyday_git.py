"""Everyday git in a repository that tracks its graph.

After each operation graphify-out/ must be clean, and HEAD must hold the graph of a cold build:
at once, or after one more commit where the policy allows a stale one.
"""

import shutil

import pytest

from graphify.features.hooks.check import check
from graphify.project.project import Project

SHELL = r"""
grow() { mkdir -p "$(dirname "$1")"; printf 'def %s():\n    %s\n' "$2" "${3:-pass}" >> "$1"; }
record() { git add -A; git commit -qm "${1:-Change}"; }
refused() { if "$@"; then echo "succeeded: $*"; exit 1; fi; }
clean() { test -z "$(git status --porcelain -uall -- '*graphify-out*' | tee /dev/stderr)"; }
side() { git switch -qc side; grow app.py side_one; record; grow new.py side_two; record
         git switch -q main; grow lib.py main_one; record; }
interacting() { git switch -qc side; printf 'from lib import late\n' >> app.py
                grow app.py early 'late()'; record; git switch -q main; grow lib.py late; record; }
set -x
"""

EXACT = {
    "first commit": "git checkout -q --orphan fresh; grow app.py n; git commit -qam x",
    "commit -p": """grow app.py yes; grow lib.py no; printf 'y\\nn\\n' | git commit -qp -m x
        refused git grep -q '::no"' HEAD -- graphify-out""",
    "commit --include": "grow app.py n; grow new.py m; git add new.py; git commit -qm x -i app.py",
    "commit from a subfolder": "cd pkg; grow deep.py n; git commit -qm x .",
    "intent to add": """grow new.py later; git add -N new.py; grow app.py n; git add app.py
        git commit -qm x; refused git grep -q later HEAD""",
    "amend with nothing staged": """grow app.py n; git commit -qam x --no-verify
        git commit -q --amend --no-edit""",
    "a stale merge names its cure": """interacting; said=$(git merge --no-edit side 2>&1)
        eval "$(echo "$said" | grep stale | cut -d'`' -f2)" """,
    "a stale rebase names its cure": """interacting; said=$(git rebase side 2>&1)
        eval "$(echo "$said" | grep stale | cut -d'`' -f2)" """,
    "an exact merge is silent": "side; git merge -q --no-edit side 2>../said; test ! -s ../said",
    "lefthook replaces pre-commit": """printf '#!/bin/sh\\n: $LEFTHOOK\\n' > .git/hooks/pre-commit
        git commit -q --allow-empty -m x 2>&1 | grep lefthook; grow app.py n; record""",
    "nothing staged on a stale HEAD": """grow app.py n; git commit -qam x --no-verify
        git commit -qm y 2>&1 | grep 'was stale'; git commit -qm y || clean""",
    "revert": "grow new.py n; record; grow lib.py m; record; git revert --no-edit HEAD~",
    "revert -n": "grow app.py n; record; git revert -n HEAD; git commit -qm x",
    "pull --rebase": """git clone -q . ../remote; git remote add origin ../remote
        (cd ../remote; graphify hook install; grow lib.py theirs; record)
        grow app.py ours; record; git pull -q --rebase origin main""",
    "am -3": "side; git format-patch --stdout main..side | git am -3",
    "bisect": """for n in 1 2 3; do grow app.py n$n; record; done; git bisect start HEAD HEAD~3
        git bisect run sh -c '! grep -q n2 app.py'; git bisect reset""",
    "reset --hard": "grow new.py n; record; git reset -q --hard HEAD~",
    "reset --keep": "grow app.py n; git commit -qam x; git reset -q --keep HEAD~",
    "reset --soft": """grow new.py n; record; git reset -q --soft HEAD~; git rm -qf new.py
        grow app.py m; git commit -qam x""",
    "reset, then another commit": """grow new.py n; record; git reset -q HEAD~
        grow app.py m; git add app.py; git commit -qm x""",
    "reset, then another commit -a": """grow new.py n; record; git reset -q HEAD~
        grow app.py m; git commit -qam x""",
    "aborted commit of a new file": """grow new.py n; git add new.py
        refused git commit -q -m ''; git restore --staged new.py""",
    "restore with other work staged": """grow app.py n; git add app.py; grow lib.py m
        refused git commit -q -m ''; git restore lib.py; git commit -qm x --no-verify""",
    "squash": """for n in 1 2 3; do grow app.py n$n; record; done
        GIT_SEQUENCE_EDITOR="sed -i.bak '2,3s/^pick/squash/'" git rebase -qi HEAD~3""",
    "edit in a rebase": """grow app.py n; record; grow lib.py m; record
        GIT_SEQUENCE_EDITOR="sed -i.bak '1s/^pick/edit/'" git rebase -qi HEAD~2
        grow pkg/deep.py added; git commit -qa --amend --no-edit; clean; git rebase --continue""",
    "merge --no-commit": "side; git merge --no-commit side; git commit -q --no-edit",
    "shard deleted and changed": """git switch -qc side; grow pkg/deep.py n; record
        git switch -q main; git rm -q pkg/deep.py; record; refused git merge side
        refused graphify resolve; git rm -q pkg/deep.py; graphify resolve
        git commit -q --no-edit --no-verify""",
    "shard alone in conflict": """grow caller.py c 'late()'; grow late.py other
        printf 'from late import late\\n' >> caller.py; record
        git switch -qc side; grow late.py late; record; git switch -q main
        git rm -q caller.py; record; refused git merge side
        cd pkg; graphify resolve | grep '1 conflict'; git commit -q --no-edit --no-verify""",
    "ignore rules": """printf 'build/\\n*.json\\ngraphify-out/\\n' > .gitignore; grow build/x.py n
        git add -f build/x.py; record; git cat-file -e HEAD:graphify-out/shards/build/x.py.json
        rm build/x.py; git commit -qam x; test ! -e graphify-out/shards/build""",
    "deleted output": "rm -r graphify-out; grow app.py n; git add app.py; git commit -qm x",
    "deleted output, commit -a": "rm -r graphify-out; grow app.py n; git commit -qam x",
    "edited output": "echo junk >> graphify-out/shards/lib.py.json; grow app.py n; record",
    "damaged store": "for f in .git/graphify/*.db; do echo junk > $f; done; grow app.py n; record",
    "changed scope": """echo exclude=pkg/ >> .graphifyrc; git commit -qam x
        test ! -e graphify-out/shards/pkg""",
    "shards only": """echo track=shards > .graphifyrc; git commit -qam x; graphify update
        test -f graphify-out/graph.json; test -z "$(git ls-files graphify-out/graph.json)" """,
    "odd names": """grow 'a b:c%3A.py' n; grow 'é/"q".py' m; git add -A; git commit -qam x""",
    "second graph in a subfolder": """graphify init pkg; git commit -qm x
        grow pkg/deep.py fresh; git commit -qam y; grep -q '"deep.py::fresh"' pkg/*/graph.json
        (cd pkg; graphify check)""",
    "older branch": """touch graphify-out/graph.html; git switch -qc old HEAD~
        grow app.py n; git commit -qam x; clean; test ! -e graphify-out/graph.json
        git merge -q --no-edit main; git commit -q --allow-empty -m y""",
    "a local graph, then the team's": """git switch -qc old HEAD~; grow own.py n; record
        graphify update; grow own.py fresh; record; grep -q fresh graphify-out/graph.json
        git switch -q main""",
}

HEALED = {
    "aborted, then a path without hooks": """grow app.py n; git add app.py
        refused git commit -q -m ''; git commit -qm x --no-verify app.py""",
    "hooks skipped": "grow app.py n; GRAPHIFY_SKIP_HOOK=1 git commit -qam x",
    "am of a patch without a graph": """grow app.py n; git commit -qam x --no-verify
        git format-patch -1 --stdout > ../patch; git reset -q --hard HEAD~; git am ../patch""",
    "broken settings": """echo track=what > .graphifyrc; grow app.py n; git commit -qam x
        git checkout -q HEAD~ .graphifyrc; git commit -qm y --no-verify""",
}


@pytest.fixture
def tracked(repo, graphify_on_path, tmp_path_factory):
    template = tmp_path_factory.getbasetemp() / "tracked-template"
    if template.exists():
        shutil.copytree(template, repo.path, dirs_exist_ok=True)
        repo.git("update-index", "--refresh")
        return repo
    repo.commit(
        {
            "app.py": "from lib import helper\n\ndef main():\n    helper()\n",
            "lib.py": "def helper():\n    pass\n",
            "pkg/deep.py": "def deep():\n    pass\n",
        }
    )
    repo.graphify("init")
    repo.git("commit", "-qm", "Track the graph")
    shutil.copytree(repo.path, template)
    return repo


def shell(repo, script):
    repo.run("bash", "-ec", f"{SHELL}\n{script}\ncd '{repo.path}'; clean", env={"GIT_EDITOR": ":"})


def stale(repo):
    shutil.rmtree(repo.path / ".git" / "graphify")
    with Project.at(repo.path) as project:
        return check(project, "HEAD")


@pytest.mark.parametrize("name", EXACT)
def test_the_commit_holds_its_graph(tracked, name):
    shell(tracked, EXACT[name])
    assert stale(tracked) == []


@pytest.mark.parametrize("name", HEALED)
def test_the_next_commit_heals_a_stale_graph(tracked, name):
    shell(tracked, HEALED[name])
    assert ("graphify-out/shards/app.py.json", "outdated") in stale(tracked)
    shell(tracked, "git commit -q --allow-empty -m Next")
    assert stale(tracked) == []


def test_a_held_lock_neither_blocks_a_commit_nor_leaves_it_stale(tracked):
    with Project.at(tracked.path) as project, project.index.lock():
        shell(tracked, "grow app.py n; git commit -qam x")
    assert stale(tracked) == []


def test_an_older_release_leaves_a_newer_graph_alone(tracked):
    tracked.write({"graphify-out/stamp": "format=1\nrevision=9999\n", "new.py": "def f(): ...\n"})
    tracked.git("add", "-A")
    said = tracked.run("git", "commit", "-qm", "Newer").stderr
    assert "upgrade" in said and said.count("\n") == 1
    assert "shards" not in tracked.git("show", "--stat", "--format=")
    for command in ("update", "check", "init", "resolve"):
        assert "upgrade" in tracked.graphify(command, check=False).stderr


def test_under_the_pre_commit_framework_the_files_are_written_too(tracked):
    tracked.graphify("hook", "uninstall")
    tracked.write({"new.py": "def f(): ...\n"})
    shutil.copy(tracked.path / ".git/index", tracked.path / ".git/other.lock")
    env = {"GIT_INDEX_FILE": str(tracked.path / ".git/other.lock"), "PRE_COMMIT": "1"}
    tracked.git("add", "new.py", env=env)
    tracked.graphify("hook", "run", "pre-commit", env=env)
    assert tracked.git("diff", env=env) == ""
    assert "shards/new.py.json" in tracked.git("ls-files", env=env)
