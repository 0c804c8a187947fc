"""Running a program in a clean environment, and measuring its time or its memory."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil

# No API key reaches a tool, and each is told not to call a model, phone home or start a daemon.
QUIET = {
    "GRAPHIFY_BACKEND": "none",
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
    "GIT_CONFIG_NOSYSTEM": "1",
}
GIT_CONFIG = """\
[user]
    name = Benchmark
    email = benchmark@example.invalid
[gc]
    auto = 0
[maintenance]
    auto = false
"""
SAMPLE_SECONDS = 0.005
#: How much of one core sampling takes after the first second.
GENTLE_SHARE = 0.02


class BenchmarkError(Exception):
    """Something that makes the figures meaningless."""


class Timing(NamedTuple):
    wall: float
    #: User and system time, children included.
    cpu: float


def clean_environment(home):
    """Return the only variables that a measured program sees."""
    home.mkdir(parents=True, exist_ok=True)
    (home / ".gitconfig").write_text(GIT_CONFIG)
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    return {**kept, **QUIET, "HOME": str(home), "USERPROFILE": str(home)}


def run(command, cwd=None, env=None):
    """Run a command to its end and return what it printed."""
    with _started(command, cwd, env) as (process, log):
        process.wait()
        log.seek(0)
        return log.read().decode(errors="replace")


def timed(command, cwd, env):
    start = _clock()
    run(command, cwd, env)
    return _since(start)


def sampled(command, cwd, env):
    """Return the timing, and the most bytes that the command and its descendants held at one time.

    Sampling takes much processor time in the first second, so only a long run's timing is good.
    """
    peak, start = 0, _clock()
    with _started(command, cwd, env) as (process, _):
        root = psutil.Process(process.pid)
        while process.poll() is None:
            began = time.process_time()
            with suppress(psutil.Error):  # A process may end between two looks at it.
                peak = max(peak, sum(map(_memory, [root, *root.children(recursive=True)])))
            rests = _since(start).wall > 1
            pause = (time.process_time() - began) / GENTLE_SHARE if rests else SAMPLE_SECONDS
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(pause, SAMPLE_SECONDS))
    return _since(start), peak


def _clock():
    times = os.times()
    return Timing(time.perf_counter(), times.children_user + times.children_system)


def _since(start):
    return Timing(*(now - then for now, then in zip(_clock(), start, strict=True)))


def _memory(process):
    # The proportional set size counts a page that forked workers share once. Only Linux has it.
    return process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss


@contextmanager
def _started(command, cwd, env):
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                words, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        except OSError as error:
            raise BenchmarkError(f"cannot run {words[0]}: {error.strerror}") from None
        with process:
            yield process, log
        if process.returncode:
            log.seek(0)
            output = log.read().decode(errors="replace")[-2000:]
            raise BenchmarkError(f"`{' '.join(words)}` exited with {process.returncode}:\n{output}")
