"""Writers that are interrupted, killed or concurrent, and stores that are lost or damaged."""

import os
import random
import subprocess
import sys

import pytest
from index.harness import Tree, assert_equals_cold, dump

from graphify.index import Index
from graphify.store import GraphStore

WRITER = """
import os, sys
from index.test_recovery import version
from graphify.index import Index

folder, last_stage, *numbers = sys.argv[1:]

def progress(stage, done, total):
    if stage == last_stage and done == total:
        os._exit(9)

index = Index(folder + "/facts.db", folder + "/graph.db")
for number in numbers:
    index.update(version(number), progress=progress)
"""


def version(number):
    """A project in which every file depends on the number."""
    users = {f"user{n}.py": f"from lib import f{number}\nf{number}({n})\n" for n in range(5)}
    return Tree({"lib.py": f"def f{number}():\n    pass\n", **users})


def start_writer(folder, last_stage, *numbers):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, str(folder), last_stage, *map(str, numbers)],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )


@pytest.mark.parametrize("stage", ["parse", "link"])
def test_a_killed_writer_leaves_the_previous_graph_and_no_lock(index, tmp_path, stage):
    index.update(version(1))
    before = dump(index.store)
    assert start_writer(tmp_path, stage, 2).wait() == 9
    assert dump(index.store) == before
    with index.lock(timeout=0):
        index.update(version(2))
    assert_equals_cold(index, version(2))


@pytest.mark.parametrize("stage", ["parse", "link"])
def test_an_interrupted_update_changes_nothing(index, stage):
    def interrupt(current, done, total):
        if (current, done) == (stage, 3):
            raise KeyboardInterrupt

    index.update(version(1))
    before = dump(index.store)
    with pytest.raises(KeyboardInterrupt):
        index.update(version(2), progress=interrupt)
    assert dump(index.store) == before
    index.update(version(2))
    assert_equals_cold(index, version(2))


def test_concurrent_writers_never_show_a_mixture(index, tmp_path):
    writers = [start_writer(tmp_path, "", n, n + 1, n + 2, 0) for n in (10, 20, 30)]
    while any(writer.poll() is None for writer in writers):
        with index.store.reading() as store:
            graphs = list(store.graphs(f"user{n}.py" for n in range(5)))
            called = {e.target for graph in graphs for e in graph.edges if e.relation == "calls"}
            assert len(called) == bool(graphs) and all(map(store.node, called))
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    assert_equals_cold(index, version(0))


@pytest.mark.skipif(sys.platform == "win32", reason="open files cannot be deleted")
@pytest.mark.parametrize("pattern", ["graph.db", "graph.db*", "facts.db*", "*.db*"])
def test_stores_may_be_deleted_while_open(index, tmp_path, pattern):
    index.update(version(1))
    for path in tmp_path.glob(pattern):
        path.unlink()
    index.update(version(2))
    assert_equals_cold(index, version(2))
    assert GraphStore(tmp_path / "graph.db").state == index.store.state


def test_force_mends_damage_that_goes_unnoticed(index):
    index.update(version(1))
    index.store.db.rows("DELETE FROM postings")
    index.update(version(1), force=True)
    assert_equals_cold(index, version(1))


@pytest.mark.parametrize("name", ["facts.db", "graph.db"])
@pytest.mark.parametrize("kept", [0, 50, 200, 9000, 40_000])
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_damaged_store_is_rebuilt(tmp_path, name, kept, overwrite):
    paths = (tmp_path / "facts.db", tmp_path / "graph.db")
    with Index(*paths) as index:
        index.update(version(1))
    content = (tmp_path / name).read_bytes()
    noise = random.Random(kept).randbytes(len(content) - kept) if overwrite else b""
    (tmp_path / name).write_bytes(content[:kept] + noise)
    with Index(*paths) as index:
        index.update(version(2))
        assert_equals_cold(index, version(2))
