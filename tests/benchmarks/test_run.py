"""The benchmark runs, and refuses to time a tool that does nothing. No figure is judged here."""

import shutil
import sys
from pathlib import Path

import pytest

RUN = Path(__file__).with_name("run.py")


@pytest.fixture
def benchmark(repo):
    app = "from pkg.lib import work\n\nwork()\n"
    repo.commit({"pkg/__init__.py": "", "pkg/lib.py": "def work(): ...\n", "pkg/app.py": app})
    command = (sys.executable, RUN, "--corpus", repo.path, "--repeats", "1", "--peers")
    return lambda *options, check=True: repo.run(*command, *options, check=check)


def test_every_scenario_gets_a_row(benchmark):
    output = benchmark("--copies", "2").stdout
    assert "asking about `work`, editing `pkg/lib.py` and `work` of `pkg/lib.py`" in output
    scenarios = [line.split()[1] for line in output.splitlines() if "| graphify-git |" in line]
    assert {"cold", "path", "first-query", "commit-hub", "graph-json", "commit-shards"} < {
        *scenarios
    }


@pytest.mark.skipif(not shutil.which("echo"), reason="needs a program that takes any arguments")
def test_a_tool_that_builds_no_graph_stops_it(benchmark):
    result = benchmark("--ours", "echo", check=False)
    assert result.returncode == 1
    assert "left no graph that holds work" in result.stderr


def test_the_guard_is_compared_with_a_bare_python(repo):
    output = repo.run(sys.executable, RUN.with_name("guard.py"), "--repeats", "1").stdout
    assert "| `hook-guard read` |" in output
