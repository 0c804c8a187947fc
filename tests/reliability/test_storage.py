"""A full disk, a read-only folder, a store in any state, and conflict markers."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.sample import caller, cold, written
from support.storage import GRAPHIFY, obey_permissions, room_for, run


def test_a_full_disk_keeps_the_last_graph(shop):
    shop.graphify("update", "--no-cluster")
    before = written(shop.path)["graph.json"]
    shop.write({"shop/many.py": "".join(caller(f"f{n}") for n in range(400))})
    for size in (0, 40_000, 120_000):
        done = run(shop, [*GRAPHIFY, "update", "--no-cluster"], room_for(size))
        assert done.returncode == 1
        assert "disk has room" in done.stderr
        assert written(shop.path)["graph.json"] == before
    shop.graphify("update", "--no-cluster")
    assert written(shop.path) == cold(shop.path)
    assert not [*shop.path.rglob("*.tmp")]


@pytest.mark.parametrize("setup", [["init"], ["hook", "install"]])
def test_a_full_disk_stops_no_commit(shop, setup):
    shop.graphify(*setup)
    shop.commit()
    shop.write({"shop/new.py": caller("new")})
    shop.git("add", "-A")
    done = run(shop, ["git", "commit", "-qm", "Add"], room_for(5000))
    assert (done.returncode, shop.git("status", "--porcelain")) == (0, "")
    assert "not updated" in done.stderr
    shop.commit()
    assert written(shop.path) == cold(shop.path)


@pytest.mark.parametrize("built", [False, True])
def test_a_read_only_clone_still_answers(shop, built, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    if built:
        shop.graphify("update", "--no-cluster")
    shop.write({"shop/new.py": caller("new")})
    shop.run("chmod", "-R", "a-w", ".")
    try:
        for question in (["affected", "tax"], ["query", "new tax"], ["diff"]):
            assert "new" in run(shop, [*GRAPHIFY, *question], obey_permissions).stdout
        done = run(shop, [*GRAPHIFY, "update"], obey_permissions)
        assert done.returncode == 1
        assert "Permission denied" in done.stderr
        assert "--out" in done.stderr
    finally:
        shop.run("chmod", "-R", "u+w", ".")


def garble(file):
    content = file.read_bytes()
    file.write_bytes(content[:100] + content[:99:-1])


def halve(file):
    os.truncate(file, file.stat().st_size // 2)


def make_newer(file):
    if file.suffix == ".db":
        with closing(sqlite3.connect(file)) as database:
            database.executescript("PRAGMA user_version = 2000000000")


@pytest.mark.parametrize("damage", [garble, halve, make_newer, os.unlink])
def test_a_damaged_store_is_rebuilt_by_whatever_comes_next(shop, damage):
    shop.graphify("hook", "install")
    shop.commit()
    questions = [
        ["query", "tax"],
        ["explain", "tax"],
        ["diff", "HEAD~", "HEAD"],
        ["history", "--format", "csv"],
    ]

    def damaged():
        for file in [*(shop.path / ".git" / "graphify").rglob("*")]:
            if file.is_file():
                damage(file)
        return shop

    for question in questions:
        expected = shop.graphify(*question).stdout
        assert damaged().graphify(*question).stdout == expected
    damaged().commit({"shop/new.py": caller("new")})
    assert written(shop.path) == cold(shop.path)


def test_a_deleted_store_and_output_come_back(shop):
    shop.graphify("hook", "install")
    shop.commit()
    shutil.rmtree(shop.path / ".git" / "graphify")
    shutil.rmtree(shop.path / "graphify-out")
    shop.commit()
    assert written(shop.path) == cold(shop.path)


@pytest.mark.parametrize("committed", [False, True])
def test_conflict_markers_in_generated_files_go_with_the_next_commit(shop, committed):
    shop.graphify("init")
    shop.commit()
    for name in [*written(shop.path), "stamp", ".gitattributes"]:
        text = (shop.path / "graphify-out" / name).read_text()
        shop.write({f"graphify-out/{name}": f"<<<<<<< a\n{text}=======\n{text}>>>>>>> b\n"})
    if committed:
        shop.git("commit", "-qam", "Marked", "--no-verify", env={"GRAPHIFY_SKIP_HOOK": "1"})
        assert shop.graphify("check", check=False).returncode == 1
    assert "total()" in shop.graphify("affected", "tax").stdout
    shop.commit({"shop/new.py": caller("new")})
    assert written(shop.path) == cold(shop.path)
    assert shop.git("status", "--porcelain") == ""
    shop.graphify("check")
