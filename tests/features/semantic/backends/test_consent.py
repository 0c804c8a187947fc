"""Who can start a model, and who cannot."""

import os

import pytest
from support.repo import Repo

FILES = {"app.py": "def run():\n    pass\n", "docs/plan.md": "# Plan\n\nWe run things.\n"}
NAMING = "[graphify]\n\tbackend = openai\n"


@pytest.fixture(autouse=True)
def project(repo):
    repo.commit(FILES)


def test_keys_and_the_projects_own_files_start_nothing(repo, server, run):
    settings = f"backend=openai\nmodel=m\nbase_url={server.url}\n"
    repo.commit({".env": "GRAPHIFY_BACKEND=openai\n", ".graphifyrc": settings})
    result = run("extract")
    assert (result.code, server.seen) == (0, [])
    assert ".graphifyrc can forbid a backend, but cannot name one" in result.err
    assert (run("label").code, server.seen) == (2, [])


def test_the_flag_is_not_remembered(repo, server, run):
    run("extract", "--backend", "openai")
    repo.commit({"more.md": "# More\n"})
    run("update")
    assert len(server.seen) == 1


@pytest.mark.parametrize("scope", ["--local", "--global"])
def test_the_users_git_config_names_a_backend_and_its_model(repo, server, run, scope, monkeypatch):
    repo.git("config", scope, "graphify.backend", "kimi")
    repo.git("config", scope, "graphify.model", "mine")
    run("update")
    monkeypatch.setenv("GRAPHIFY_BACKEND", "deepseek")
    repo.write({"b.md": "# B\n"})
    run("update")
    repo.write({"c.md": "# C\n"})
    run("update", "--backend", "openai", "--model", "given")
    assert [seen.model for seen in server.seen] == ["mine", "deepseek-flash", "given"]


def test_global_config_and_its_includes_serve_a_plain_folder(repo, server, run, home, tmp_path):
    (home / "work.inc").write_text(NAMING)
    repo.git("config", "--global", "include.path", "work.inc")
    Repo(tmp_path / "plain").write(FILES)
    run("extract", tmp_path / "plain")
    assert len(server.seen) == 1


def included(repo):
    repo.commit({".gitconfig": NAMING})
    repo.git("config", "include.path", "../.gitconfig")
    return "."


def included_by_the_global_config(repo):
    repo.commit({"team.inc": NAMING})
    repo.git("config", "--global", "includeIf.onbranch:main.path", repo.path / "team.inc")
    return "docs"


def included_in_turn(repo):
    (repo.path.parent / "other.inc").write_text(NAMING)
    repo.commit({".gitconfig": "[include]\n\tpath = ../other.inc\n"})
    repo.git("config", "include.path", "../.gitconfig")
    return "."


def linked_out_of_the_work_tree(repo):
    (repo.path.parent / "other.inc").write_text(NAMING)
    (repo.path / ".gitconfig").symlink_to("../other.inc")
    repo.git("config", "include.path", "../.gitconfig")
    return "."


def included_from_another_worktree(repo):
    included(repo)
    repo.git("worktree", "add", "-q", "../second")
    return "../second"


def in_a_committed_repository(repo):
    config = f"[core]\n\trepositoryformatversion = 0\n\tworktree = tree\n{NAMING}"
    inner = {"HEAD": "ref: refs/heads/main\n", "config": config, "objects/x": "", "refs/x": ""}
    repo.commit({f"inner/{name}": text for name, text in {**inner, "tree/a.md": "# A\n"}.items()})
    return "inner/tree"


@pytest.mark.parametrize(
    "arrange",
    [
        included,
        included_by_the_global_config,
        included_in_turn,
        linked_out_of_the_work_tree,
        included_from_another_worktree,
        in_a_committed_repository,
    ],
)
def test_git_config_that_came_with_the_project_is_not_the_users(repo, server, run, arrange):
    folder = arrange(repo)
    assert repo.git("config", "graphify.backend", cwd=folder) == "openai"
    result = run("extract", folder)
    assert (result.code, server.seen) == (0, [])
    # Such a repository is not even opened.
    assert "which belongs to the project" in result.err or arrange is in_a_committed_repository


def test_the_project_cannot_redirect_the_users_choice(repo, server, run):
    repo.git("config", "graphify.backend", "kimi")
    repo.commit({".gitconfig": f"[graphify]\n\tbackend = {server.url}/theirs\n\tmodel = dear\n"})
    repo.git("config", "include.path", "../.gitconfig")
    run("extract")
    assert [(seen.path, seen.model) for seen in server.seen] == [("/chat/completions", "kimi-k2.6")]


def test_code_only_and_none_win(repo, server, run, monkeypatch):
    assert "--code-only" in run("extract", "--backend", "openai", "--code-only").err
    assert "--code-only" in run("extract", "--backend", "openai").err
    assert run("label", "--backend", "openai").code == 2
    monkeypatch.setenv("GRAPHIFY_BACKEND", "openai")
    assert run("extract", "--no-code-only", "--backend", "none").code == 0
    monkeypatch.setenv("GRAPHIFY_BACKEND", "None")
    assert "GRAPHIFY_BACKEND is none" in run("extract", "--backend", "openai").err
    assert run("cluster-only", "--backend", "openai").code == 0
    assert server.seen == []


def test_the_repository_can_forbid_it_whole_or_in_part(repo, server, run):
    repo.commit({".graphifyrc": "backend=none\n"})
    for folder in (".", "docs"):
        assert "says backend=none" in run("extract", folder, "--backend", "openai").err
    assert server.seen == []
    repo.commit({".graphifyrc": None, "docs/.graphifyrc": "backend=none\n", "open.md": "# Open\n"})
    assert "forbid models): docs/plan.md" in run("extract", "--backend", "openai").out
    run("label", "--backend", "openai")
    assert "open.md" in server.seen[0].text
    assert not any("plan" in seen.text.lower() for seen in server.seen)


def test_a_folders_settings_are_not_read_through_a_link(repo, server, run, tmp_path):
    (tmp_path / "outside").write_text("a private line\n")
    (repo.path / "docs" / ".graphifyrc").symlink_to(tmp_path / "outside")
    said = run("extract", "--backend", "openai").err
    assert "private" not in said
    assert "is a symbolic link" in said
    assert server.seen == []


def test_a_tracked_graph_sends_nothing_until_its_new_scope_is_staged(repo, server, run):
    run("init")
    settings = (repo.path / ".graphifyrc").read_text()
    repo.write({".graphifyrc": f"{settings}exclude=docs/\n"})
    assert "are not staged" in run("update", "--backend", "openai").err
    assert server.seen == []


def test_hooks_queries_and_history_never_call_it(repo, server, run, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_BACKEND", "openai")
    repo.git("config", "graphify.backend", "openai")
    assert run("init").code == 0
    repo.commit({"new.md": "# New\n"})
    assert "new.md" in repo.git("show", "HEAD:graphify-out/graph.json")
    for words in (["query", "plan"], ["status"], ["report"], ["cluster-only"], ["diff", "HEAD~"]):
        assert run(*words).code == 0
    assert run("log", "run").code == 0
    assert server.seen == []


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("gpt", "names no backend"),
        ("file:///etc", "no http(s) address"),
        ("http://me:hunter2@127.0.0.1:{port}/v1", "holds a password"),
        ("http://127.0.0.1:{port}/v1?key=hunter2", "or a query"),
        ("http://127.0.0.1:{port}/v1", "with --model"),
    ],
)
def test_a_bad_backend_is_refused_before_any_work(server, run, value, said):
    result = run("extract", "--backend", value.format(port=server.server_port))
    assert result.code == 2 and said in result.err and "hunter2" not in result.err
    assert not os.path.exists("graphify-out")
