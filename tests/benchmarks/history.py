"""Time `graphify history` beside a cold build, and beside Graphify. See docs/benchmarks.md."""

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

import tools
from processes import BenchmarkError, Timing, clean_environment, run, sampled, timed

MOST_COLD_BUILDS, LEAST_SPEEDUP, MOST_BYTES = 100, 25, 10**9
COLD_BUILDS = 3


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("repository", help="a git path or URL, which is only read")
    add("--since", metavar="YYYY-MM-DD", help="a shorter trial, which the targets are not for")
    add("--samples", type=int, default=4, help="weeks that Graphify updates (default: 4)")
    add("--ours", metavar="PROGRAM", help="default: the graphify beside this Python")
    add("--graphify", metavar="PROGRAM", help="compare with this installed copy")
    add("--cache", type=Path, default=tools.CACHE, help="where Graphify is kept")
    return parser.parse_args()


class Clones:
    """Makes one clone after another in the same place, each without any cache."""

    def __init__(self, source, scratch):
        self.env = clean_environment(scratch / "home")
        self.folder, self._origin = scratch / "clone", scratch / "origin"
        run(["git", "clone", "--quiet", "--bare", "--", source, self._origin])

    def fresh(self, commit):
        if self.folder.exists():
            shutil.rmtree(self.folder)
        command = ["git", "clone", "--quiet", "--shared", "--no-checkout", self._origin]
        run([*command, self.folder], env=self.env)
        self.timed("git", "checkout", "--quiet", "--force", commit)

    def timed(self, *command):
        return timed(command, self.folder, self.env)

    def read(self, name):
        return json.loads((self.folder / "graphify-out" / name).read_bytes())


def replay(clones, ours, since):
    """Return the checkpoints, and the time and peak memory of the run that made them."""
    clones.fresh("HEAD")
    command = [ours.program, "history", "--code-only", *(["--since", since] if since else [])]
    timing, peak = sampled(command, clones.folder, clones.env)
    return clones.read("history/history.json"), timing, peak


def cold_build(clones, ours, row):
    """Time a build of a checkpoint from nothing, and check that the history agrees with it."""
    clones.fresh(row["commit"])
    timing = clones.timed(ours.program, *ours.build)
    graph = clones.read("graph.json")
    if (len(graph["nodes"]), len(graph["links"])) != (row["nodes"], row["edges"]):
        raise BenchmarkError(f"the checkpoint {row['commit']} differs from its cold build")
    return timing


def peer_week(clones, peer, before, after):
    """Time what Graphify needs to get from one checkpoint's graph to the next one's."""
    clones.fresh(before["commit"])
    clones.timed(peer.program, *peer.build)
    checkout = clones.timed("git", "checkout", "--quiet", "--force", after["commit"])
    update = clones.timed(peer.program, *peer.update)
    print(f"Graphify, {after['date']}: {checkout.wall + update.wall:.1f} s", file=sys.stderr)
    return Timing(checkout.wall + update.wall, checkout.cpu + update.cpu)


def measure(clones, arguments):
    """Print the figures, and return whether every target is met."""
    ours = tools.ours(arguments.ours)
    peer = tools.graphify(arguments.cache, arguments.graphify) if arguments.samples > 0 else None
    rows, whole, peak = replay(clones, ours, arguments.since)
    builds = [cold_build(clones, ours, rows[-1]) for _ in range(COLD_BUILDS)]
    cold = Timing(*map(median, zip(*builds, strict=True)))
    times = {"`history --code-only`": whole, "A cold build of the tip": cold}
    slowness = whole.wall / cold.wall
    verdicts = {
        f"{slowness:.0f} cold builds (at most {MOST_COLD_BUILDS})": slowness <= MOST_COLD_BUILDS,
        f"{peak / 1e6:,.0f} MB at the peak (under {MOST_BYTES / 1e6:,.0f})": peak < MOST_BYTES,
    }
    if peer and len(rows) > 1:
        # The middle of each of several equal stretches, since a week costs more as a project grows.
        steps, count = len(rows) - 1, arguments.samples
        starts = sorted({steps * (2 * n + 1) // (2 * count) for n in range(count)})
        weeks = [peer_week(clones, peer, *rows[start : start + 2]) for start in starts]
        for start in starts:
            cold_build(clones, ours, rows[start + 1])
        baseline = Timing(*(mean(column) * len(rows) for column in zip(*weeks, strict=True)))
        times[f"Graphify, estimated from {len(weeks)} weeks"] = baseline
        speedup = baseline.wall / whole.wall
        verdict = f"{speedup:.1f} times as fast as Graphify (at least {LEAST_SPEEDUP})"
        verdicts[verdict] = speedup >= LEAST_SPEEDUP
    print(f"{len(rows):,} weeks up to {rows[-1]['commit'][:8]}, on {os.cpu_count()} cores\n")
    print("| | Elapsed | CPU |\n|---|--:|--:|")
    for name, timing in times.items():
        print(f"| {name} | {timing.wall:,.1f} s | {timing.cpu:,.1f} s |")
    print()
    for text, met in verdicts.items():
        print(f"- {text}: {'met' if met else 'MISSED'}")
    return all(verdicts.values())


def main():
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            met = measure(Clones(arguments.repository, Path(scratch)), arguments)
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
