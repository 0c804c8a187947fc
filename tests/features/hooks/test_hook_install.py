"""The installer and the sh of the hooks, run by git. A recorder stands where Python would."""

import os
import shutil
import sys

import pytest
from support.repo import Repo

from graphify.features.hooks import installation
from graphify.features.hooks.files import HOOKS
from graphify.features.hooks.managers import restore_hooks
from graphify.model.errors import GraphifyError
from graphify.project import shipped
from graphify.snapshot.repository import Repository

TRACKED = {".graphifyrc": "track=graph\n"}


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def install(repo, prefix=""):
    return installation.install(Repository.discover(repo.path), prefix)


def uninstall(repo, prefix=""):
    return installation.uninstall(Repository.discover(repo.path), prefix)


def status(repo, prefix=""):
    return installation.status(Repository.discover(repo.path), prefix)


def contents(folder):
    return {
        path: os.readlink(path) if path.is_symlink() else (path.read_bytes(), path.stat().st_mode)
        for path in folder.rglob("*")
        if not path.is_dir()
    }


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """Return what was logged since the last look. The recorder is greedy, and fails."""
    log = tmp_path / "log"
    recorder = '#!/bin/sh\n[ "$1 $2 $3 $4 $5" = "-P -m graphify hook run" ] || exit 9\n'
    recorder += 'echo "$6" >>"$LOG"; cat >/dev/null; exit 3\n'
    monkeypatch.setenv("LOG", str(log))
    monkeypatch.setenv("PYTHON", sys.executable)
    monkeypatch.setattr(sys, "executable", str(script(tmp_path / "it's a/python", recorder)))

    def since():
        lines = log.read_text().splitlines() if log.exists() else []
        log.write_text("")
        return lines

    return since


def test_install_writes_the_shipped_text_and_uninstall_leaves_no_trace(repo):
    before = contents(repo.path)
    assert not status(repo).complete
    assert install(repo).complete
    for name in HOOKS:
        assert (repo.path / ".git/hooks" / name).read_bytes() == shipped.read(f"hooks/{name}")
    installed = contents(repo.path)
    install(repo)
    assert contents(repo.path) == installed
    assert set(uninstall(repo).hooks.values()) == {"missing"}
    assert contents(repo.path) == before


def test_python_starts_only_when_there_is_work(repo, calls):
    install(repo)
    repo.commit({"a.py": ""})
    assert calls() == ["post-commit"]
    repo.git("restore", "a.py")
    repo.git("commit", "--allow-empty", "-m", "x", env={"GRAPHIFY_SKIP_HOOK": "1"})
    assert calls() == []
    repo.commit(TRACKED)
    repo.git("commit", "--amend", "-m", "x")
    assert calls() == ["pre-commit", "post-commit"] * 2
    repo.git("restore", "a.py")
    assert calls() == ["post-checkout"]
    repo.git("config", "--unset", "graphify.root")
    repo.commit()
    assert calls() == []


@pytest.mark.parametrize("backend", ["--merge", "--apply"])
def test_a_rebase_is_served_once(repo, calls, backend):
    start = repo.commit({"a": ""})
    repo.commit({"b": ""})
    repo.git("checkout", "-b", "topic", start)
    repo.commit({"c": ""})
    repo.commit({"d": ""})
    install(repo)
    repo.git("rebase", backend, "main")
    assert "post-commit" not in (seen := calls())
    assert seen[-1] == "post-rewrite"
    assert len(seen) == 1 or backend == "--apply"  # That one checks out before it keeps any state.
    repo.git("checkout", "main")
    calls()
    repo.git("rebase", backend, "topic")
    assert set(calls()) == {"post-checkout"}


def test_a_commit_by_hand_in_a_rebase_still_writes_a_tracked_graph(repo, calls):
    repo.commit({**TRACKED, "graphify-out/stamp": "1"})
    repo.commit({"a": ""})
    install(repo)
    repo.git("rebase", "-i", "HEAD~", env={"GIT_SEQUENCE_EDITOR": "echo break >"})
    calls()
    repo.write({"graphify-out/stamp": "22"})
    repo.git("commit", "--allow-empty", "-m", "x")
    assert calls() == ["pre-commit", "post-commit"]


EXISTING = {
    "exit": '#!/bin/sh\necho old >>"$LOG"\nexit "$CODE"',
    "exec": '#!/usr/bin/env bash\nexec sh -c \'echo old >>"$LOG"; exit "$CODE"\'\n',
    "errexit": '#!/bin/sh -eu\necho old >>"$LOG"\n(exit "$CODE")\ntrue\n',
    "bash": '#!/bin/bash\nw=(old)\n[[ $BASH_SOURCE == "$0" ]] && echo $w >>"$LOG"\n(exit $CODE)\n',
    "no first line": 'echo old >>"$LOG"\nexit "$CODE"\n',
    "python": f"#!{sys.executable}\nfrom os import environ as e\n"
    "print('old', file=open(e['LOG'], 'a'), flush=True)\nraise SystemExit(int(e['CODE']))\n",
}


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("kind", EXISTING)
def test_an_existing_hook_runs_first_and_decides(repo, calls, kind, linked):
    hooks = repo.path / ".git/hooks"
    script(hooks / ("real" if linked else "pre-commit"), EXISTING[kind])
    if linked:
        (hooks / "pre-commit").symlink_to("real")
    before = contents(hooks)
    install(repo)
    assert install(repo).notes == []
    repo.write(TRACKED)
    repo.git("add", "-A")
    failed = repo.run("sh", "-c", ".git/hooks/pre-commit", env={"CODE": "7"}, check=False)
    assert failed.returncode == 7
    assert calls() == ["old"]
    repo.git("commit", "-m", "x", env={"CODE": "0"})
    assert calls() == ["old", "pre-commit", "post-commit"]
    uninstall(repo)
    assert contents(hooks) == before


def test_a_linked_dispatcher_keeps_its_name_arguments_and_input(repo, calls):
    script(repo.path / "tools/run", '#!/bin/sh\necho $(basename "$0") "$@" $(cat) >>"$LOG"\n')
    hooks = repo.path / ".git/hooks"
    (hooks / "post-rewrite").symlink_to("../../tools/run")
    before = contents(repo.path)
    install(repo)
    repo.run(hooks / "post-rewrite", "rebase", input="old new\n")
    assert calls() == ["post-rewrite", "post-rewrite rebase old new"]
    uninstall(repo)
    assert contents(repo.path) == before


def test_a_disabled_hook_stays_disabled(repo, calls):
    script(repo.path / ".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n").chmod(0o644)
    install(repo)
    repo.commit(TRACKED)
    assert calls() == ["pre-commit", "post-commit"]


def test_graphifys_block_and_an_outdated_one_are_replaced(repo):
    block = "# graphify-checkout-hook-start\nexit 0\n# graphify-checkout-hook-end\n"
    old = script(repo.path / ".git/hooks/post-checkout", f"#!/bin/sh\n{block}echo mine\n")
    script(old.with_name("post-merge"), "#!/bin/sh\n# >>> graphify >>>\nx\n# <<< graphify <<<\n")
    states = status(repo).hooks
    assert (states["post-checkout"], states["post-merge"]) == ("Graphify's", "outdated")
    found = install(repo)
    assert found.complete
    assert found.notes == ["replaced Graphify's block in post-checkout"]
    assert old.read_bytes() == shipped.read("hooks/post-checkout") + b"echo mine\n"


def test_a_damaged_block_stops_the_install_before_any_change(repo):
    script(repo.path / ".git/hooks/post-merge", "#!/bin/sh\n# >>> graphify >>>\necho mine\n")
    before = contents(repo.path)
    with pytest.raises(GraphifyError, match=r"post-merge .* by hand"):
        install(repo)
    assert contents(repo.path) == before


def test_hooks_that_are_switched_off_are_reported(repo):
    repo.git("config", "core.hooksPath", os.devnull)
    with pytest.raises(GraphifyError, match="runs no hooks"):
        install(repo)


def test_a_lost_interpreter_falls_back_on_path_and_then_says_so(repo, calls, tmp_path):
    install(repo)
    os.unlink(sys.executable)
    assert "is gone" in status(repo).notes[0]
    tools = tmp_path / "bin"
    tools.mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    commit = ("git", "commit", "--allow-empty", "-m", "x")
    assert "graphify: not found" in repo.run(*commit, env={"PATH": str(tools)}).stderr
    script(tools / "graphify", '#!/bin/sh\necho "$@" >>"$LOG"\n')
    repo.run(*commit, env={"PATH": str(tools)})
    assert calls() == ["hook run post-commit"]


def test_each_graph_is_served_until_it_is_uninstalled(repo, calls):
    odd = 'a "b" [c]'
    install(repo, "")
    assert install(repo, odd + "/").roots == [".", odd]
    assert uninstall(repo, "").roots == [odd]
    assert status(repo, odd).complete
    for path, driver in [
        (f"{odd}/graphify-out/graph.json", "graphify"),
        (f"{odd}/graphify-out/shards/x/y.py.json", "graphify"),
        ("graphify-out/graph.json", "unspecified"),
    ]:
        assert repo.git("check-attr", "merge", path).endswith(f": {driver}")
    repo.commit({f"{odd}/.graphifyrc": "track=shards"})
    assert calls() == ["pre-commit", "post-commit"]


def test_a_global_hooks_folder_serves_only_the_clones_that_asked(repo, calls, tmp_path):
    repo.git("config", "--global", "core.hooksPath", "~/hooks")
    other = Repo.create(tmp_path / "other")
    assert "share" in install(repo).notes[0]
    other.commit(TRACKED)
    assert calls() == []
    install(other)
    uninstall(repo)
    repo.commit()
    other.commit()
    assert calls() == ["pre-commit", "post-commit"]


def test_linked_worktrees_share_one_install(repo, calls, tmp_path):
    repo.commit(TRACKED)
    repo.git("worktree", "add", tmp_path / "tree")
    install(Repo(tmp_path / "tree"))
    assert status(repo).complete
    Repo(tmp_path / "tree").commit()
    assert calls() == ["pre-commit", "post-commit"]


def test_a_git_too_old_cannot_install_and_leaves_shared_hooks(repo, tmp_path, monkeypatch):
    repo.git("config", "--global", "core.hooksPath", str(tmp_path / "shared"))
    install(repo)
    old = f"""#!/bin/sh
case "$*" in version) exec echo git version 2.25.1 ;; *--show-scope* | *--fixed-value*) exit 129 ;; esac
exec {shutil.which("git")} "$@"
"""  # noqa: E501
    monkeypatch.setenv("PATH", str(script(tmp_path / "bin/git", old).parent), os.pathsep)
    assert set(uninstall(repo).hooks.values()) == {"installed"}
    with pytest.raises(GraphifyError, match=r"git 2\.30 or later"):
        install(repo)


def test_only_reset_and_am_start_python_from_the_ref_hook_which_passes_its_input_on(repo, calls):
    repo.commit({"a": ""})
    own = '#!/bin/sh -eu\n[ "$1" != committed ] || grep -o refs/tags/v1 >>"$LOG" || :\n'
    script(repo.path / ".git/hooks/reference-transaction", own)
    install(repo)
    repo.git("reset", "--hard")
    assert calls() == ["reference-transaction"]
    repo.git("branch", "other")
    repo.git("pack-refs", "--all")
    repo.git("tag", "v1")
    assert calls() == ["refs/tags/v1"]


def restore(repo):
    return restore_hooks(Repository.discover(repo.path))


def test_hooks_that_simple_git_hooks_deleted_come_back_beside_its_own(repo, calls):
    install(repo)
    (repo.path / ".git/hooks/reference-transaction").unlink()
    assert restore(repo) == ""
    shutil.rmtree(repo.path / ".git/hooks")
    assert "no longer runs" in restore(repo)
    theirs = '#!/bin/sh\n[ "$SKIP_SIMPLE_GIT_HOOKS" = 1 ] || echo theirs >>"$LOG"\n'
    script(repo.path / ".git/hooks/pre-commit", theirs)
    assert "simple-git-hooks" in restore(repo)
    repo.commit(TRACKED)
    assert calls() == ["theirs", "pre-commit", "post-commit"]


def install_husky(repo):
    for name in set(HOOKS) - {"reference-transaction"}:
        runner = f'#!/bin/sh\n[ -f .husky/{name} ] || exit 0\nsh -e .husky/{name} "$@"\n'
        script(repo.path / ".husky/_" / name, runner)
    repo.git("config", "core.hooksPath", ".husky/_")


def test_an_answer_says_that_a_later_husky_has_stopped_the_hooks(repo):
    repo.commit({"a.py": "def f(): ...\n"})
    install(repo)
    install_husky(repo)
    assert "graphify hook install" in repo.graphify("affected", "f").stderr
    assert not (repo.path / ".husky/post-commit").exists()


def test_husky(repo, calls):
    install_husky(repo)
    repo.write({".husky/pre-commit": 'echo old >>"$LOG"\n'})
    before = contents(repo.path / ".husky")
    assert install(repo).folder == repo.path / ".husky"
    repo.commit(TRACKED)
    assert calls() == ["old", "pre-commit", "post-commit"]
    uninstall(repo)
    assert contents(repo.path / ".husky") == before


@pytest.mark.parametrize("framework_first", [True, False])
def test_the_pre_commit_framework_in_either_order(repo, calls, framework_first):
    framework = (os.environ["PYTHON"], "-m", "pre_commit", "install")
    repo.write({".pre-commit-config.yaml": "repos: []\n"})
    if framework_first:
        repo.run(*framework)
    install(repo)
    repo.run(*framework)
    assert status(repo).complete
    repo.commit(TRACKED)
    assert calls() == ["pre-commit", "post-commit"]


def test_a_merge_without_the_tool_is_a_union(repo, calls, tmp_path):
    shard = "graphify-out/shards/a.py.json"
    start = repo.commit({shard: "[\n]\n"})
    repo.commit({shard: "[\n,1\n]\n"})
    repo.git("checkout", "-b", "topic", start)
    repo.commit({shard: "[\n,2\n]\n"})
    install(repo)
    broken = script(tmp_path / "bin/graphify", "#!/bin/sh\nexit 127\n")
    repo.git("merge", "main", env={"PATH": f"{broken.parent}{os.pathsep}{os.environ['PATH']}"})
    assert (repo.path / shard).read_text() == "[\n,2\n,1\n]\n"
