"""The programs that are compared: how each is installed, and its words for each job."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from processes import BenchmarkError, run

RELEASE = "0544f85"
GRAPHIFY_VERSION = "0.9.113"
CODEGRAPH_VERSION = "1.6.1"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "graphify-benchmarks")

_EXTRACT = ("extract", ".", "--code-only", "--no-cluster")
#: Question -> arguments, in which `{symbol}` and `{file}` stand for the corpus's.
#: Each becomes a scenario, which a tool without that question sits out.
QUESTIONS = {
    "affected": ("affected", "{symbol}", "--depth", "1"),
    "explain": ("explain", "{symbol}"),
    "path": ("path", "{file}", "{symbol}"),
    "query": ("query", "{symbol}"),
    "question": ("query", "how are errors handled"),
}


class Tool(NamedTuple):
    name: str
    program: Path
    build: tuple[str, ...]
    questions: dict[str, tuple[str, ...]]
    #: A pattern for the files that hold its graph.
    output: str
    #: What brings the graph up to date after a commit. Empty if the commit's hooks do.
    update: tuple[str, ...] = ()


def ours(program=None):
    program = _found(program or "graphify", None if program else sysconfig.get_path("scripts"))
    return Tool("graphify-git", program, _EXTRACT, QUESTIONS, "graphify-out/graph.json")


def release(cache, program=None):
    """Our last release, installed from this repository's history."""
    if not program:
        folder = cache / f"release-{RELEASE}"
        scripts = folder / ("Scripts" if os.name == "nt" else "bin")
        program = scripts / "graphify"
        if not shutil.which(program):
            source = f"git+{Path(__file__).resolve().parents[2].as_uri()}@{RELEASE}"
            run([sys.executable, "-m", "venv", folder])
            run([scripts / "python", "-m", "pip", "install", source])
    return ours(program)._replace(name=f"release {RELEASE}")


def graphify(cache, program=None):
    if not program:
        folder = cache / f"graphify-{GRAPHIFY_VERSION}"
        scripts = folder / ("Scripts" if os.name == "nt" else "bin")
        program = scripts / "graphify"
        if not shutil.which(program):
            run([sys.executable, "-m", "venv", folder])
            run([scripts / "python", "-m", "pip", "install", f"graphifyy=={GRAPHIFY_VERSION}"])
    output = "graphify-out/graph.json"
    return Tool("Graphify", _found(program), _EXTRACT, QUESTIONS, output, update=_EXTRACT)


def codegraph(cache, program=None):
    if not program:
        folder = cache / f"codegraph-{CODEGRAPH_VERSION}"
        program = folder / "node_modules" / ".bin" / "codegraph"
        if not shutil.which(program):
            package = f"@colbymchenry/codegraph@{CODEGRAPH_VERSION}"
            run([_found("npm"), "install", "--no-audit", "--prefix", folder, package])
    questions = {"affected": ("callers", "{symbol}")}
    return Tool("CodeGraph", _found(program), ("init",), questions, ".codegraph/*.db*", ("sync",))


PEERS = {"release": release, "graphify": graphify, "codegraph": codegraph}


def _found(program, folder=None):
    if path := shutil.which(program, path=folder):
        return Path(path).absolute()
    raise BenchmarkError(f"cannot find the program {program}" + (f" in {folder}" if folder else ""))
