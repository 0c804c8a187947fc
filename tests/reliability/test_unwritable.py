"""Questions are answered, and work is not done twice, where the store cannot be written."""

import os
import stat
import sys

import pytest
from support.sample import caller
from support.storage import GRAPHIFY, obey_permissions, room_for, run

#: Asks a question, and prints each stage that had work to do with its number of files.
WORK = """
from graphify.project.reader import read_graph
from graphify.features.ask.searching import ask
work = {}
def note(stage, done, total): work[stage] = total
with read_graph(progress=note) as reader:
    assert ask(reader, "new tax", progress=note).files
print(max(work.values(), default=0))
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def sandbox(shop, temporary):
    """Make .git read-only, and return what runs a command that has to obey that."""

    def close():
        shop.run("chmod", "-R", "a-w", ".git")
        return lambda *command: run(shop, command, obey_permissions).stdout

    yield close
    shop.run("chmod", "-R", "u+w", ".git")


def files_worked_on(inside):
    return int(inside(sys.executable, "-P", "-c", WORK))


def test_only_what_differs_from_the_stored_graph_is_redone(shop, sandbox):
    shop.graphify("query", "tax")
    inside = sandbox()
    assert files_worked_on(inside) == 0
    shop.write({"shop/new.py": caller("new")})
    assert files_worked_on(inside) == 1
    assert files_worked_on(inside) == 0


def test_a_graph_that_was_never_built_is_built_once_and_in_private(sandbox, temporary):
    inside = sandbox()
    assert files_worked_on(inside) > 1
    assert files_worked_on(inside) == 0
    (folder,) = temporary.iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_folder_that_others_can_read_is_not_used(shop, sandbox, temporary):
    shop.graphify("query", "tax")
    planted = temporary / f"graphify-{os.getuid()}"
    planted.mkdir()
    planted.chmod(0o777)
    assert files_worked_on(sandbox()) == 0
    assert not [*planted.iterdir()]


def test_communities_are_those_of_the_last_update(shop, sandbox):
    shop.graphify("update")
    expected = shop.graphify("explain", "tax").stdout
    assert "Community" in expected
    assert sandbox()(*GRAPHIFY, "explain", "tax") == expected


def test_a_damaged_store_is_not_copied_for_ever(shop, sandbox):
    expected = shop.graphify("query", "tax").stdout
    for file in (shop.path / ".git" / "graphify").glob("*.db"):
        content = file.read_bytes()
        file.write_bytes(content[:8192] + content[:8191:-1])
    assert sandbox()(*GRAPHIFY, "query", "tax") == expected


@pytest.mark.parametrize(("built", "room"), [(False, 0), (True, 0), (True, 40_000)])
def test_a_full_disk_still_answers(shop, temporary, built, room):
    if built:
        shop.graphify("query", "tax")
    shop.write({"shop/many.py": "".join(caller(f"f{n}") for n in range(200))})
    for question in (["affected", "tax"], ["query", "many"]):
        assert "many.py" in run(shop, [*GRAPHIFY, *question], room_for(room)).stdout
    assert "appeared" in run(shop, [*GRAPHIFY, "log", "tax"], room_for(room)).stdout
    assert "many.py" in shop.graphify("affected", "tax").stdout
