"""What is measured. A scenario is a generator that prepares a run and yields it as a `Step`.

One that yields nothing for a tool is sat out by it.
"""

import itertools
import os
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import NamedTuple

from corpora import add_function, function_text
from processes import BenchmarkError, run
from tools import QUESTIONS


class Step(NamedTuple):
    command: list
    #: Raises unless the command did its job: a hook always exits 0, and failing is fast.
    check: Callable[[], None] = lambda: None
    #: The command times one part of its work, and prints the elapsed and the CPU seconds.
    times_itself: bool = False


class Workspace:
    """One tool's own clone of the corpus. Its graph is kept from one scenario to the next."""

    def __init__(self, tool, corpus, folder, env):
        self.tool, self.corpus, self.folder, self.env = tool, corpus, folder, env
        self.is_peer = bool(tool.update)
        #: None without a graph, "" for a local one, or else what is tracked.
        self.track = None
        self.probes = (f"benchmark_probe_{number:03}" for number in itertools.count())

    def reset(self):
        """Clone afresh, which also drops whatever a tool keeps in the git directory."""
        if self.folder.exists():
            shutil.rmtree(self.folder)
        run(["git", "clone", "--quiet", self.corpus.repository, self.folder], env=self.env)
        # git rereads every file that is as new as its index, which a checkout in use has few of.
        earlier = time.time() - 3600
        for name in self.git("ls-files", "-z").split("\0")[:-1]:
            if (file := self.folder / name).is_file() and not file.is_symlink():
                os.utime(file, (earlier, earlier))
        self.git("status")
        self.track = None

    def built(self, track=""):
        """See to a current graph of this kind, building it only if there is none."""
        if self.track is None or (self.track and not track):
            self.reset()
            self.call(*self.tool.build)
            self.track = ""
        if track != self.track and not self.is_peer:
            self.call("init", "--code-only", "--track", track)
            self.git("commit", "-m", "Track the graph")
            self.track = track

    def git(self, *arguments):
        return run(["git", *arguments], self.folder, self.env)

    def call(self, *arguments):
        return run([self.tool.program, *arguments], self.folder, self.env)

    def expect_in_graph(self, text):
        shard = f"graphify-out/shards/{self.corpus.file}.json"
        files = self.folder.glob(shard if self.track == "shards" else self.tool.output)
        if not any(_holds(file, text.encode()) for file in files):
            raise BenchmarkError(f"{self.tool.name} left no graph that holds {text}")


def _holds(file, text):
    if not file.stat().st_size:
        return False
    with file.open("rb") as stream, mmap(stream.fileno(), 0, access=ACCESS_READ) as content:
        return content.find(text) >= 0


def cold(space):
    def check():
        space.expect_in_graph(space.corpus.symbol)
        space.track = ""

    while True:
        space.reset()
        yield Step([space.tool.program, *space.tool.build], check)


def new_functions(space):
    """Each of these edits the clone, and yields what the graph must then hold."""
    for name in space.probes:
        add_function(space.corpus, space.folder, name)
        yield name


def body_edits(space):
    corpus, callees = space.corpus, [next(space.probes), next(space.probes)]
    for name in callees:
        add_function(corpus, space.folder, name)
    file = space.folder / corpus.file
    rest = file.read_bytes()
    # The first run, which is not timed, adds the function.
    for callee in itertools.cycle(callees):
        file.write_bytes(rest + function_text(corpus.file, "benchmark_body", callee))
        edge = f'::benchmark_body","target":"{corpus.file}::{callee}"'
        yield "benchmark_body" if space.is_peer else edge


def hub_edits(space):
    """Rebind and restore the name that is most often imported, which all its users must follow."""
    path, imported = space.corpus.hub
    file = space.folder / path
    rest = file.read_bytes()
    for rebind, name in zip(itertools.cycle((True, False)), space.probes):
        added = [name, imported] if rebind else [name]
        file.write_bytes(rest + b"".join(function_text(path, each, "object") for each in added))
        yield name


def commit(space, edits=new_functions, track=""):
    if edits is hub_edits and not space.corpus.hub:
        return
    space.built(track)
    if not space.is_peer:
        space.call("hook", "install")
    for expected in edits(space):
        space.git("add", "--update")
        command = ["git", "commit", "-m", "Edit a file"]
        if space.is_peer:
            space.git(*command[1:])
            command = [space.tool.program, *space.tool.update]
        yield Step(command, partial(space.expect_in_graph, expected))


def plain_commit(space):
    if not space.is_peer:
        space.reset()
        for _ in new_functions(space):
            space.git("add", "--update")
            yield Step(["git", "commit", "-m", "Edit a file"])


def graph_json(space):
    if not space.is_peer:
        space.built()
        script = Path(__file__).with_name("rewrite.py")
        yield from itertools.repeat(Step([sys.executable, script], times_itself=True))


def answer(space, question):
    if question not in space.tool.questions:
        return
    space.built()
    words = [word.format(**space.corpus._asdict()) for word in space.tool.questions[question]]
    symbol = space.corpus.symbol
    if symbol not in space.call(*words) and symbol in words:
        raise BenchmarkError(f"{space.tool.name} did not answer `{' '.join(words)}`")
    yield from itertools.repeat(Step([space.tool.program, *words]))


def first_answer(space, question, index):
    """Ask without the index that the first such question makes."""
    for step in () if space.is_peer else answer(space, question):
        for file in space.folder.glob(f".git/graphify/{index}*"):
            file.unlink()
        yield step


def diff(space):
    """Compare two commits that differ in ten files, each with a new caller of the subject."""
    if space.is_peer:  # The peers have no such command.
        return
    space.built()
    suffix = os.path.splitext(space.corpus.file)[1]
    callers = space.git("grep", "-lzF", f"{space.corpus.symbol}(", "--", f"*{suffix}").split("\0")
    others = [file for file in callers[:-1] if file != space.corpus.file]
    added = dict(zip([space.corpus.file, *others][:10], space.probes, strict=False))
    for file, name in added.items():
        add_function(space.corpus._replace(file=file), space.folder, name)
    space.git("commit", "--all", "-m", "Change ten files")
    space.call(*space.tool.build)
    if not any(map(space.call("diff", "HEAD~", "HEAD").__contains__, added.values())):
        raise BenchmarkError(f"{space.tool.name} did not report the change")
    yield from itertools.repeat(Step([space.tool.program, "diff", "HEAD~", "HEAD"]))


#: In this order, one build serves them all.
SCENARIOS = {
    "cold": cold,
    **{question: partial(answer, question=question) for question in QUESTIONS},
    "first-affected": partial(first_answer, question="affected", index="spellings.db"),
    "first-query": partial(first_answer, question="query", index="text.db"),
    "diff": diff,
    "commit-local": commit,
    "commit-body": partial(commit, edits=body_edits),
    "commit-hub": partial(commit, edits=hub_edits),
    "graph-json": graph_json,
    "commit-tracked": partial(commit, track="graph"),
    "commit-shards": partial(commit, track="shards"),
    "commit-plain": plain_commit,
}
#: A peer does the same in these as in another scenario, so it is measured only once.
SAME_FOR_PEERS = {"commit-tracked": "commit-local", "commit-shards": "commit-local"}
