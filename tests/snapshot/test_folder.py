import os

import pytest
from support.repo import Repo
from support.snapshots import contents, posix_only

from graphify.model.errors import GraphifyError
from graphify.snapshot.disk import Disk
from graphify.snapshot.folder import folder_snapshot
from graphify.snapshot.scope import Scope


@pytest.fixture
def plain(tmp_path):
    plain = Repo(tmp_path / "plain")
    plain.write({"a.py": "a", "sub/b.py": "b"})
    return plain


@posix_only
def test_links_pipes_and_repositories_are_reported(plain, tmp_path):
    (plain.path / "loop").symlink_to(tmp_path)
    (plain.path / ".graphifyignore").symlink_to(plain.path / "a.py")
    os.mkfifo(plain.path / ".gitignore")
    Repo.create(plain.path / "clone").commit({"c.py": ""})
    snapshot = folder_snapshot(plain.path, Scope())
    assert contents(snapshot) == {"a.py": "a", "sub/b.py": "b"}
    assert snapshot.skipped == {
        ".gitignore": "not a regular file",
        ".graphifyignore": "symlink",
        "clone": "nested repository",
        "loop": "symlink",
    }


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(GraphifyError, match=r"Cannot read .*absent"):
        folder_snapshot(tmp_path / "absent", Scope())


@pytest.mark.parametrize(
    ("settling", "hashed"), [(-(10**9), ["a.py"]), (10**12, ["a.py", "sub/b.py"])]
)
def test_the_cache_spares_files_that_have_settled(plain, tmp_path, monkeypatch, settling, hashed):
    monkeypatch.setattr("graphify.snapshot.stat_cache.SETTLING_NS", settling)
    cache = tmp_path / "state" / "stat"
    folder_snapshot(plain.path, Scope(), cache)
    plain.write({"a.py": "edited"})
    opened, content = [], Disk.content
    monkeypatch.setattr(Disk, "content", lambda self, p: opened.append(p) or content(self, p))
    snapshot = folder_snapshot(plain.path, Scope(), cache)
    assert opened == hashed
    assert contents(snapshot) == {"a.py": "edited", "sub/b.py": "b"}


@pytest.mark.parametrize("damage", [b"", b"not marshal", b"N"])
def test_a_damaged_cache_is_ignored(plain, tmp_path, damage):
    (tmp_path / "stat").write_bytes(damage)
    snapshot = folder_snapshot(plain.path, Scope(), tmp_path / "stat")
    assert contents(snapshot) == {"a.py": "a", "sub/b.py": "b"}
