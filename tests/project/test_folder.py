import pytest

from graphify.model.errors import GraphifyError
from graphify.project import records, shards
from graphify.project.folder import write_files


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_only_changed_files_are_written_and_empty_folders_go(tmp_path):
    shard = shards.MARK
    write_files(tmp_path, {"shards/a/b/x.json": shard, "shards/y.json": b"2", "stamp": b"3"})
    before = (tmp_path / "shards/y.json").stat().st_ino
    changes = {"shards/a/b/x.json": None, "shards/y.json": b"2", "stamp": b"4", "none/z": None}
    assert write_files(tmp_path, changes) == ["shards/a/b/x.json", "stamp"]
    assert listing(tmp_path) == ["shards", "shards/y.json", "stamp"]
    assert (tmp_path / "shards/y.json").stat().st_ino == before


def test_no_link_is_followed(tmp_path):
    outside, out = tmp_path / "outside", tmp_path / "out"
    write_files(outside, {"a.json": b"mine", "b.json": b"mine"})
    out.mkdir()
    (out / "shards").symlink_to(outside)
    (out / "graph.json").symlink_to(outside / "a.json")
    write_files(out, {"shards/b.json": None, "shards/a.json": b"new", "graph.json": b"new"})
    assert [file.read_bytes() for file in outside.iterdir()] == [b"mine", b"mine"]
    assert listing(out) == ["graph.json", "shards", "shards/a.json"]
    assert (out / "shards/a.json").read_bytes() == b"new"

    (tmp_path / "link").symlink_to(outside)
    with pytest.raises(GraphifyError, match="symbolic link"):
        write_files(tmp_path / "link", {"stamp": b""})
    with pytest.raises(GraphifyError, match="not a path inside"):
        write_files(out, {"../outside/a.json": None})


def test_a_failed_write_names_the_file_and_leaves_no_litter(tmp_path):
    (tmp_path / "stamp").mkdir()
    with pytest.raises(GraphifyError, match=r"cannot write .*stamp"):
        write_files(tmp_path, {"stamp": b"1"})
    assert listing(tmp_path) == ["stamp"]


def test_each_graph_of_graphifys_is_backed_up_and_none_of_ours(tmp_path):
    ours = records.graph_text([], [])
    first, second = b'{"directed": false, "nodes": []}', b'{"nodes": [], "edges": []}'
    for content in (first, ours, ours + b"\n", first, ours, second, None):
        write_files(tmp_path, {"graph.json": content})
    kept = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    assert kept == {"graph.backup.json": first, "graph.backup.2.json": second}
