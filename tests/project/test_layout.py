import random
import re

import pytest

from graphify.model.errors import GraphifyError
from graphify.model.ids import escape_path
from graphify.model.version import FORMAT, REVISION
from graphify.project import layout, stamp


def name(raw):
    return layout.shard_name(escape_path(raw if isinstance(raw, bytes) else raw.encode()))


@pytest.mark.parametrize(
    ("path", "shard"),
    [
        ("src/a.py", "src/a.py.json"),
        ("package.json", "package.json.json"),
        (".github/é x.yml", ".github/é x.yml.json"),
        ("console/aux_tools.py", "console/aux_tools.py.json"),
        ("100%.py", "100%.py.json"),
        ("a.py.json/x.py", "a.py%2Ejson/x.py.json"),
        ("a.py.JSON/x.py", "a.py%2EJSON/x.py.json"),
        ("a.py%2Ejson/x.py", "a.py%252Ejson/x.py.json"),
        ("lib/aux.py", "lib/%61ux.py.json"),
        ("NUL", "%4EUL.json"),
        ("com1/a.py", "%63om1/a.py.json"),
        ("dot./space /a.py", "dot%2E/space%20/a.py.json"),
        ('a:b"?\\\n.py', "a%3Ab%22%3F%5C%0A.py.json"),
        (".GIT/a.py", "%2EGIT/a.py.json"),
        (".gitignore/a.py", "%2Egitignore/a.py.json"),
        (b"caf\xe9.py", "caf%E9.py.json"),
    ],
)
def test_shard_name(path, shard):
    assert name(path) == f"shards/{shard}"


@pytest.mark.parametrize(
    "stem", ["x" * 248, "é" * 125, "?" * 200 + "/a", "/".join(["folder"] * 200)], ids=len
)
def test_a_long_name_is_hashed_to_fit(stem):
    first, second = name(stem + "1.py"), name(stem + "2.py")
    assert first != second
    assert first.endswith(".json")
    assert len(f"graphify-out/{first}".encode()) <= 175
    assert max(len(part.encode()) for part in first.split("/")) <= 255


def test_no_shard_is_another_shard_or_its_folder():
    rng = random.Random(1)
    pieces = ["a", ".json", ".", "%", "2E", "25", ":", "%3A", "aux", "%61ux", " ", "/", "/"]
    paths = {"x/" + "".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(5000)}
    paths = {path for path in paths if "" not in path.split("/")}
    shards = {name(path) for path in paths}
    assert len(shards) == len(paths)
    assert not shards & {shard.rpartition("/")[0] for shard in shards}


@pytest.mark.parametrize(
    "text",
    [None, b"", b"\xff junk", stamp.CURRENT, b"<<<<<<< a\nrevision=0\n=======\nrevision=1\n"],
)
def test_an_old_or_mangled_stamp_is_no_obstacle(text):
    assert stamp.check(text) is None


@pytest.mark.parametrize(
    "text",
    [
        f"format={FORMAT + 1}\nrevision=1\n",
        f"format={FORMAT}\r\nrevision={REVISION + 1}\r\n",
        f"revision={REVISION + 1}\nrevision={REVISION}\n",
    ],
)
def test_a_newer_stamp_says_to_upgrade(text):
    with pytest.raises(GraphifyError, match="upgrade"):
        stamp.check(text.encode())


def test_the_shortcut_for_plain_paths_changes_no_name(monkeypatch):
    rng = random.Random(0)
    pieces = ["a", "B_1", "con", "AUX", "com1", "lpt", "nul", "git", "json", "-", ".", "/", "/"]
    pieces += [" ", "$", "~1", "é", "x" * 130]
    paths = ["".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(20_000)]
    assert sum(bool(layout._PLAIN.fullmatch(path)) for path in paths) > 2000
    quick = [*map(name, paths)]
    monkeypatch.setattr(layout, "_PLAIN", re.compile("(?!)"))
    assert [*map(name, paths)] == quick
