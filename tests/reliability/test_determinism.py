"""The same tree gives the same bytes, however the program is run."""

import os
import shutil
import sys

from support.annotated import annotated
from support.repo import Repo
from support.sample import FILES

# With a second thread about, workers are spawned, as on macOS and Windows, and not forked.
SPAWN = "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start()"
#: The interpreter of an environment with another version of Python. `.ci/run` sets it if it can.
OTHER_PYTHON = os.environ.get("OTHER_PYTHON", sys.executable)


def test_seeds_workers_locales_start_methods_and_pythons_agree(tmp_path, at_start):
    files = FILES | {"straße/İ.py": "class Ünïcode:\n    def größe(self): ...\n"}
    for number, (_, _, case) in enumerate(annotated()):
        files |= {f"case{number}/{path}": text for path, text in case.items()}
    project = Repo(tmp_path / "project")
    project.write(files)
    out = project.path / "graphify-out"

    def build(python, workers, **env):
        project.run(python, "-P", "-m", "graphify", "update", "--max-workers", workers, env=env)
        found = {
            file.relative_to(out).as_posix(): file.read_bytes()
            for file in out.rglob("*")
            if file.is_file() and not file.relative_to(out).parts[0].startswith(".")
        }
        shutil.rmtree(out)
        return found

    first = build(sys.executable, 1, PYTHONHASHSEED="1", LC_ALL="C.UTF-8", TZ="UTC")
    assert {"graph.json", "GRAPH_REPORT.md", "graph.html"} < first.keys()
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for other in (
        build(sys.executable, 3, PYTHONHASHSEED="2", TZ="Asia/Tokyo", **ascii_only),
        build(OTHER_PYTHON, 2, PYTHONHASHSEED="3", LC_ALL="tr_TR.UTF-8", **at_start(SPAWN)),
    ):
        assert [name for name in first | other if first.get(name) != other.get(name)] == []
