import os

import pytest
from support.repo import Repo
from support.snapshots import contents, head, work_tree

from graphify.model.errors import GraphifyError
from graphify.snapshot.repository import Repository
from graphify.snapshot.staging import stage, staged_entries


def test_a_subfolder_knows_its_top_and_prefix(repo):
    repo.write({"a b/c/x.py": ""})
    found = Repository.discover(repo.path / "a b" / "c")
    assert (found.top, found.prefix, found.bare) == (repo.path, "a b/c/", False)
    assert found.git_dir == found.common_dir == repo.path / ".git"


def test_a_plain_folder_has_no_repository(tmp_path, monkeypatch):
    assert Repository.discover(tmp_path) is None
    monkeypatch.setenv("PATH", "")
    assert Repository.discover(tmp_path) is None


def test_what_prevents_discovery_is_named(repo, monkeypatch):
    with pytest.raises(GraphifyError, match="not a folder"):
        Repository.discover(repo.path / "absent")
    repo.write({"moved/.git": "gitdir: ../nowhere\n"})
    with pytest.raises(GraphifyError, match=r"nowhere|moved"):
        Repository.discover(repo.path / "moved")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GraphifyError, match="Install it"):
        Repository.discover(repo.path)


def test_a_bare_repository_has_trees_but_no_work_tree(repo, tmp_path):
    repo.commit({"a.py": "a"})
    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare")
    bare = Repo(tmp_path / "bare")
    assert Repository.discover(bare.path).bare
    assert contents(head(bare)) == {"a.py": "a"}
    with pytest.raises(GraphifyError, match="no work tree"):
        work_tree(bare)


def test_the_variables_of_a_hook_in_a_linked_worktree(repo, tmp_path, monkeypatch):
    repo.commit({"sub/a.py": "a"})
    linked = tmp_path / "linked"
    repo.git("worktree", "add", "-q", linked)
    git_dir = repo.path / ".git/worktrees/linked"
    monkeypatch.setenv("GIT_DIR", str(git_dir))
    monkeypatch.setenv("GIT_INDEX_FILE", str(git_dir / "index"))
    monkeypatch.chdir(linked / "sub")
    found = Repository.discover(".")
    assert (found.top, found.prefix, found.git_dir) == (linked, "sub/", git_dir)
    assert found.common_dir == repo.path / ".git"
    assert found.git_path("hooks") == repo.path / ".git/hooks"
    assert [*staged_entries(found, "")] == ["sub/a.py"]


def test_relative_variables_hold_in_a_subfolder(repo, monkeypatch):
    repo.commit({"sub/a.py": "a"})
    repo.write({"sub/b.py": "b"})
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index.lock")
    monkeypatch.chdir(repo.path)
    repo.git("add", "sub/b.py")
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    found = Repository.discover("sub")
    assert [*found.list_tree(found.write_tree(), "sub")] == ["sub/b.py"]


def test_the_variables_of_another_repository_are_dropped(repo, tmp_path, monkeypatch):
    repo.commit({"a.py": "a"})
    other = Repo.create(tmp_path / "other")
    other.commit({"b.py": "b"})
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("GIT_DIR", str(repo.path / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo.path / ".git/index"))
    assert [*staged_entries(Repository.discover(other.path), "")] == ["b.py"]
    assert Repository.discover(tmp_path) is None


def test_a_git_directory_kept_elsewhere(repo, tmp_path, monkeypatch):
    repo.commit({"sub/a.py": "a"})
    (repo.path / ".git").rename(tmp_path / "store")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_DIR", "store")
    monkeypatch.setenv("GIT_WORK_TREE", "repo")
    found = Repository.discover("repo/sub")
    assert (found.top, found.prefix) == (repo.path, "sub/")
    assert contents(work_tree(repo, "sub")) == {"a.py": "a"}


def test_revisions(repo):
    found = Repository.discover(repo.path)
    assert found.head() is None
    with pytest.raises(GraphifyError, match="no commit yet"):
        found.resolve("HEAD")
    commit = repo.commit({"a.py": "a"}, "First")
    repo.git("tag", "-a", "-m", "One", "v1")
    assert found.head() == found.resolve("v1") == found.resolve(":/First") == commit
    assert found.resolve("main", "tree") == found.write_tree()
    for rev in ("absent", "--all", "^HEAD", "HEAD~1", "HEAD:a.py", "f" * 40, ""):
        with pytest.raises(GraphifyError, match="names no commit"):
            found.resolve(rev)


def test_the_staged_tree_lacks_files_that_are_only_announced(repo):
    repo.commit({"a.py": "a"})
    repo.write({"b.py": "b"})
    repo.git("add", "-N", "b.py")
    found = Repository.discover(repo.path)
    assert [*found.list_tree(found.write_tree())] == ["a.py"]


def test_reading_files_and_folders_of_a_tree(repo):
    repo.commit({"[a]/x": "1", "a/x": "2", "[a]b/x": "3"})
    found = Repository.discover(repo.path)
    assert found.list_tree("HEAD", "[a]") == {"[a]/x": found.blob_id(b"1")}
    assert found.read_file("HEAD", "a/x") == found.read_file("", "a/x") == b"2"
    assert found.read_file("HEAD", "a") is found.read_file("HEAD", "absent") is None


def test_configuration(repo):
    found = Repository.discover(repo.path)
    found.set_config("graphify.python", "-a b")
    assert found.get_config("graphify.python") == "-a b"
    found.unset_config("graphify.python")
    found.unset_config("graphify.python")
    assert found.get_config("graphify.python") is None


def test_an_ignored_folder_is_plain_unless_something_in_it_is_tracked(repo):
    files = {"tmp/a/x.py": "", "kept/x.py": "", "new/x.py": "", "own/.gitignore": "*"}
    repo.write({".gitignore": "tmp/\nkept/\n", **files})
    repo.git("add", "-f", "kept")
    found = Repository.discover(repo.path)
    folders = ["", "tmp", "tmp/a/", "kept", "new", "own"]
    assert [*filter(found.ignores, folders)] == ["tmp", "tmp/a/"]


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_other_repository_formats(newer_git, tmp_path, option):
    if Repo(tmp_path).run("git", "init", option, "repo", check=False).returncode:
        pytest.skip("this git is too old")
    repo = Repo(tmp_path / "repo")
    repo.commit({"a.py": "a", "gone": ""})
    repo.git("update-index", "--split-index")
    repo.write({"b.py": "b"})
    assert contents(work_tree(repo)) == {"a.py": "a", "b.py": "b", "gone": ""}
    shards = {f"{n}.json": str(n) for n in range(8)}
    new = {path: text.encode() for path, text in shards.items()}
    stage(Repository.discover(repo.path), {**new, "gone": None})
    repo.git("commit", "-qm", "Shards")
    assert contents(head(repo)) == {"a.py": "a", **shards}


@pytest.fixture
def partial(repo, tmp_path):
    repo.commit({f"{n}.py": str(n) for n in range(70)})
    repo.git("config", "uploadpack.allowFilter", "true")
    options = ("-q", "--filter=blob:none", "--no-checkout")
    repo.git("clone", *options, repo.path.as_uri(), tmp_path / "partial")
    return Repo(tmp_path / "partial")


def test_a_partial_clone_fetches_its_blobs_at_once(repo, partial):
    assert contents(head(partial)) == contents(head(repo))
    assert len([*partial.path.glob(".git/objects/pack/*.pack")]) == 2


def test_a_partial_clone_without_its_remote_says_so(repo, partial):
    os.rename(repo.path, f"{repo.path}-moved")
    with pytest.raises(GraphifyError, match="partial clone"):
        contents(head(partial))
    with pytest.raises(GraphifyError):
        Repository.discover(partial.path).read_file("HEAD", "1.py")
