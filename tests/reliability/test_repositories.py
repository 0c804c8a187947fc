"""Every kind of repository and of file name, from setup to history."""

import json
import sys

import pytest
from support.repo import Repo
from support.sample import FILES, caller, cold, written

ODD_NAMES = ["with space.py", 'it\'s "quoted".py', "line\nbreak.py", "caf\udce9.py", "é.py"]
ODD_NAMES += ["Case.py", "case.py", "-dash.py", "star*.py", "back\\slash.py", ":colon.py"]


def added(repo, *revisions):
    diff = json.loads(repo.graphify("diff", *revisions, "--format", "json").stdout)
    return {id.rpartition("::")[2] for id in diff["nodes"]["added"] if "::" in id}


def checkpoints(repo):
    table = repo.graphify("history", "--every", "commit", "--format", "csv").stdout
    return len(table.splitlines()) - 1


def assert_tracks_and_merges(repo):
    repo.graphify("init")
    repo.commit()
    repo.git("switch", "-qc", "side")
    repo.commit({"shop/two.py": caller("two")})
    repo.git("switch", "-q", "main")
    repo.commit({"shop/three.py": caller("three")})
    repo.git("merge", "--no-edit", "side")
    repo.graphify("check")
    assert repo.git("status", "--porcelain") == ""
    assert written(repo.path) == cold(repo.path)
    assert "two()" in repo.graphify("affected", "tax").stdout
    assert added(repo, "HEAD~", "HEAD") == {"two"}
    assert checkpoints(repo) == int(repo.git("rev-list", "--count", "--first-parent", "HEAD"))


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_other_formats(tmp_path, newer_git, option):
    repo = Repo(tmp_path)
    if repo.run("git", "init", option, check=False).returncode:
        pytest.skip(f"this git has no {option}")
    repo.commit(FILES)
    assert_tracks_and_merges(repo)


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_clones_that_lack_something(shop, tmp_path, option):
    shop.commit({"shop/cart.py": caller("cart")})
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "-q", option, shop.path.as_uri(), tmp_path / "clone")
    assert_tracks_and_merges(Repo(tmp_path / "clone"))


def test_a_bare_repository(shop, tmp_path):
    shop.commit({"shop/two.py": caller("two")})
    shop.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    bare = Repo(tmp_path / "bare.git")
    assert (added(bare, "HEAD~", "HEAD"), checkpoints(bare)) == ({"two"}, 2)
    assert "no work tree" in bare.graphify("update", check=False).stderr


def test_an_empty_repository(repo):
    repo.graphify("update")
    assert repo.graph()["nodes"] == []
    for command in ("stats", "coverage", "status", "report", "diff", "god-nodes"):
        repo.graphify(command)
    for command in ("history", "check"):
        assert "no commit yet" in repo.graphify(command, check=False).stderr
    repo.write(FILES)
    assert "tax" in added(repo)
    assert_tracks_and_merges(repo)


def test_submodules_and_lfs_pointers_are_named_and_left_out(shop, tmp_path):
    library = Repo.create(tmp_path / "library")
    library.commit({"inner.py": "def inner(): ...\n"})
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "vendor")
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
    shop.commit({"large.py": pointer})
    shop.graphify("init")
    shop.commit()
    shop.graphify("check")
    status = shop.graphify("status").stdout
    assert all(word in status for word in ("vendor", "submodule", "large.py", "LFS"))
    assert "inner" not in json.dumps(shop.graph())
    assert "inner" in Repo(shop.path / "vendor").graphify("find", "inner").stdout


@pytest.mark.parametrize("setup", [["init"], ["hook", "install"]])
def test_a_moved_clone(shop, tmp_path, setup):
    shop.graphify(*setup)
    shop.commit()
    moved = Repo(shop.path.rename(tmp_path / 'it\'s "moved" é'))
    moved.commit({"shop/two.py": caller("two")})
    assert written(moved.path) == cold(moved.path)
    assert "two()" in moved.graphify("affected", "tax").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse such names")
def test_odd_file_names(shop):
    files = {name: caller(f"odd{number}") for number, name in enumerate(ODD_NAMES)}
    shop.commit(files)
    assert_tracks_and_merges(shop)
    callers = json.dumps(json.loads(shop.graphify("affected", "tax", "--json").stdout))
    assert all(f"::odd{number}" in callers for number in range(len(files)))
    assert len(written(shop.path)) == len(FILES) + len(files) + 1
    shop.commit(dict.fromkeys(files))
    assert written(shop.path) == cold(shop.path)
