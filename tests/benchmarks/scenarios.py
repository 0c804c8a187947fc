"""What is measured. A scenario is a generator that prepares a run and yields its command.

When it is resumed, it first checks that the command did its job: a hook always exits 0, and
failing is fast.
"""

import itertools
import os
import shutil
import time
from functools import partial

from corpora import add_function
from processes import BenchmarkError, run
from tools import QUESTIONS


class Workspace:
    """One tool's own clone of the corpus."""

    def __init__(self, tool, corpus, folder, env):
        self.tool, self.corpus, self.folder, self.env = tool, corpus, folder, env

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

    def git(self, *arguments):
        return run(["git", *arguments], self.folder, self.env)

    def call(self, *arguments):
        return run([self.tool.program, *arguments], self.folder, self.env)

    def expect_in_graph(self, name):
        if not any(name.encode() in f.read_bytes() for f in self.folder.glob(self.tool.output)):
            raise BenchmarkError(f"{self.tool.name} left no graph that holds {name}")


def cold(space):
    while True:
        space.reset()
        yield [space.tool.program, *space.tool.build]
        space.expect_in_graph(space.corpus.symbol)


def commit(space, tracked):
    space.reset()
    if tracked and not space.tool.update:
        space.call("init", "--code-only")
        space.git("commit", "-m", "Track the graph")
    else:
        space.call(*space.tool.build)
        if not space.tool.update:
            space.call("hook", "install")
    for number in itertools.count():
        name = f"benchmark_probe_{number:03}"
        add_function(space.corpus, space.folder, name)
        space.git("add", "--", space.corpus.file)
        if space.tool.update:
            space.git("commit", "-m", name)
            yield [space.tool.program, *space.tool.update]
        else:
            yield ["git", "commit", "-m", name]
        space.expect_in_graph(name)


def answer(space, question):
    if question not in space.tool.questions:
        return
    space.reset()
    space.call(*space.tool.build)
    words = [word.format(**space.corpus._asdict()) for word in space.tool.questions[question]]
    if space.corpus.symbol not in space.call(*words):
        raise BenchmarkError(f"{space.tool.name} did not answer `{' '.join(words)}`")
    yield from itertools.repeat([space.tool.program, *words])


def diff(space):
    """Compare two commits that differ in ten files, each with a new caller of the subject."""
    if space.tool.update:  # The peers have no such command.
        return
    space.reset()
    suffix = os.path.splitext(space.corpus.file)[1]
    callers = space.git("grep", "-lzF", f"{space.corpus.symbol}(", "--", f"*{suffix}").split("\0")
    others = [file for file in callers[:-1] if file != space.corpus.file]
    for number, file in enumerate([space.corpus.file, *others][:10]):
        add_function(space.corpus._replace(file=file), space.folder, f"benchmark_probe_{number:03}")
    space.git("commit", "--all", "-m", "Change ten files")
    space.call(*space.tool.build)
    if "benchmark_probe_000" not in space.call("diff", "HEAD~", "HEAD"):
        raise BenchmarkError(f"{space.tool.name} did not report the change")
    yield from itertools.repeat([space.tool.program, "diff", "HEAD~", "HEAD"])


SCENARIOS = {
    "cold": cold,
    "commit-local": partial(commit, tracked=False),
    "commit-tracked": partial(commit, tracked=True),
    **{question: partial(answer, question=question) for question in QUESTIONS},
    "diff": diff,
}
