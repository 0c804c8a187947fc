"""Replay a repository's latest first-parent commits through the hooks of a tracked graph.

    python tests/benchmarks/replay.py PATH [--commits 200] [--rev HEAD] [--track graph|shards]

After each commit, graphify-out/ must be clean and `graphify check` must pass; now and then, and at
the end, it runs in a fresh clone, so from an empty cache. The same commits are also made without a
graph, to show what the graph adds to the packed repository. PATH is only read.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GRAPHIFY = (sys.executable, "-P", "-m", "graphify")
COLD_CHECK_EVERY = 25
SETTINGS = "[user]\nname = Replay\nemail = replay@example.invalid\n[gc]\nauto = 0\n"


def run(folder, *command, input=b""):
    result = subprocess.run(command, cwd=folder, input=input, capture_output=True)
    if result.returncode:
        said = (result.stdout + result.stderr).decode(errors="replace")
        sys.exit(f"{' '.join(map(str, command))} failed in {folder}:\n{said}")
    return result


def git(folder, *arguments, input=b""):
    return run(folder, "git", *arguments, input=input).stdout


def start(folder, source, commit):
    """Make a repository of one commit, which borrows the source's objects."""
    folder.mkdir()
    git(folder, "init", "-q", "-b", "main")
    objects = git(source, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (folder / ".git/objects/info/alternates").write_bytes(objects)
    git(folder, "read-tree", "-u", "--reset", commit)
    git(folder, "commit", "-qm", "Start")


def commit_change(folder, before, after):
    """Commit the change between two of the source's commits, and return the seconds it took."""
    git(folder, "read-tree", "-u", "-m", before, after)
    began = time.perf_counter()
    said = run(folder, "git", "commit", "-q", "--allow-empty", "-m", after).stderr
    if said:
        sys.exit(f"{after}: a hook said {said.decode(errors='replace')}")
    return time.perf_counter() - began


def check_cold(folder):
    with tempfile.TemporaryDirectory() as clone:
        git(folder, "clone", "-q", "--shared", "--no-checkout", ".", clone)
        run(clone, *GRAPHIFY, "check")


def packed_bytes(folder):
    """Return the size of the history as one freshly compressed pack."""
    options = ("-q", "--revs", "--stdout", "--no-reuse-object", "--delta-base-offset")
    return len(git(folder, "pack-objects", *options, input=b"HEAD\n"))


def replay(scratch, source, commits, track):
    plain, tracked = scratch / "plain", scratch / "tracked"
    start(plain, source, commits[0])
    start(tracked, source, commits[0])
    run(tracked, *GRAPHIFY, "init", "--track", track)
    git(tracked, "commit", "-qm", "Track the graph")
    first = packed_bytes(plain), packed_bytes(tracked)

    seconds = []
    for number in range(1, len(commits)):
        commit_change(plain, *commits[number - 1 : number + 1])
        seconds.append(commit_change(tracked, *commits[number - 1 : number + 1]))
        if dirty := git(tracked, "status", "--porcelain", "graphify-out"):
            sys.exit(f"{commits[number]} left changes:\n{dirty.decode(errors='replace')}")
        run(tracked, *GRAPHIFY, "check")
        if number % COLD_CHECK_EVERY == 0 or number == len(commits) - 1:
            check_cold(tracked)
            print(f"{number} commits checked", file=sys.stderr)

    last = packed_bytes(plain), packed_bytes(tracked)
    changed = int(git(tracked, "rev-list", "--count", "HEAD", "--", "graphify-out")) - 1
    print(f"{len(seconds)} commits, each with its exact graph; {changed} changed it")
    print(f"git commit: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    for when, (without, including) in (("at the start", first), ("at the end", last)):
        added = including - without
        print(
            f"packed {when}: {without / 1000:,.0f} kB without the graph, which adds "
            f"{added / 1000:,.0f} kB ({added / without:.1%})"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--rev", default="HEAD", help="the last commit to replay")
    parser.add_argument("--track", choices=("graph", "shards"), default="graph")
    options = parser.parse_args()
    source = options.repository.resolve()
    limit = f"--max-count={options.commits + 1}"
    commits = git(source, "rev-list", "--first-parent", "--reverse", limit, options.rev, "--")
    if len(commits.split()) < 2:
        parser.error("there is no commit to replay")
    with tempfile.TemporaryDirectory() as scratch:
        settings = Path(scratch, "gitconfig")
        settings.write_text(SETTINGS)
        os.environ.update(GIT_CONFIG_GLOBAL=str(settings), GIT_CONFIG_NOSYSTEM="1")
        replay(Path(scratch), source, commits.decode().split(), options.track)


if __name__ == "__main__":
    main()
