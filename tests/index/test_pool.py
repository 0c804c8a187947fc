import os
import subprocess
import sys

import pytest
from index import jobs

from graphify.index.pool import Death, Pool, batched
from graphify.model.errors import GraphifyError


def run(texts, size=2, job=jobs.shout):
    items = ((position, text, 1) for position, text in enumerate(texts))
    with Pool(job, "!", size) as pool:
        return [result for _, result in sorted(pool.map(batched(items, 3)))]


def test_values_larger_than_a_pipe_pass_both_ways(start_method):
    texts = [letter * 300_000 for letter in "abcdefgh"]
    assert run(texts) == [text.upper() + "!" for text in texts]


def test_only_the_item_that_kills_is_blamed(start_method):
    results = run(["a", "CRASH", "b", "HANG", "c", "d", "e"])
    assert results == ["A!", Death(False), "B!", Death(True), "C!", "D!", "E!"]


def test_an_item_is_not_blamed_for_one_death(tmp_path):
    text = f"ONCE {tmp_path / 'marker'}"
    assert run([text]) == [text.upper() + "!"]


def test_errors_reach_the_caller(start_method):
    with pytest.raises(GraphifyError, match=r"^not this one$"):
        run(["a", "REFUSE"])
    with pytest.raises(RuntimeError, match="KeyError: 'a bug'"):
        run(["BUG"])


def test_a_worker_that_cannot_start_is_no_files_fault(start_method):
    with pytest.raises(GraphifyError, match="ended as it started"):
        run(["a"], job=jobs.stillborn)


def test_batches_are_drawn_as_they_are_needed():
    batches = ([(number, "a")] for number in range(100))
    with Pool(jobs.shout, "", 2) as pool:
        next(pool.map(batches))
    assert len(list(batches)) > 90


@pytest.mark.skipif(sys.platform == "win32", reason="signal 0 is POSIX")
def test_no_worker_outlives_its_pool(start_method):
    (pid,) = run(["PID"])
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid[:-1]), 0)


ORPHANING = """
import os, time
from index import jobs
from graphify.index.pool import Pool

def batches():
    yield [(0, "HANG")]
    time.sleep(0.05)
    os._exit(0)

with Pool(jobs.shout, "", 3) as pool:
    list(pool.map(batches()))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only forked workers share our output")
def test_idle_and_hanging_workers_end_without_their_parent():
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    # The output's pipe closes only when the last worker has gone.
    done = subprocess.run(
        [sys.executable, "-c", ORPHANING], env=environment, capture_output=True, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, b"")
