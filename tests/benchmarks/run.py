"""Time graphify-git beside its peers, and print a Markdown table. See docs/benchmarks.md."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

import corpora
import tools
from processes import BenchmarkError, Timing, clean_environment, peak_memory, run, timed
from scenarios import SCENARIOS, Workspace


class Result(NamedTuple):
    tool: str
    timings: list[Timing]
    peak_bytes: int


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--corpus", default="django==5.2.7", help="PACKAGE==VERSION, or a git path or URL")
    add("--symbol", help="the function to ask about (default: the one that most files call)")
    add("--file", help="the file that commits edit (default: that function's)")
    add("--scenarios", nargs="+", choices=SCENARIOS, default=list(SCENARIOS))
    add("--repeats", type=int, default=5, help="timed runs of each (default: 5)")
    add("--peers", nargs="*", choices=tools.PEERS, default=["graphify"], help="default: graphify")
    add("--ours", metavar="PROGRAM", help="default: the graphify beside this Python")
    for peer in tools.PEERS:
        add(f"--{peer}", metavar="PROGRAM", help="compare with this installed copy")
    add("--cache", type=Path, default=tools.CACHE, help="where peers and corpora are kept")
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be 1 or more")
    return arguments


def measure(scenario, spaces, repeats):
    """Return each tool's result. The tools take turns, so that a slow spell hits them alike."""
    entrants = []
    for space in spaces:
        steps = scenario(space)
        if command := next(steps, None):
            peak = peak_memory(command, space.folder, space.env)  # The warm-up too.
            entrants.append((space, steps, Result(space.tool.name, [], peak)))
    for _ in range(repeats):
        for space, steps, result in entrants:
            result.timings.append(timed(next(steps), space.folder, space.env))
    for _, steps, _ in entrants:
        next(steps)  # Checks the last run.
    return [result for _, _, result in entrants]


def rows(scenario, results):
    ours = median(timing.wall for timing in results[0].timings)
    for result in results:
        walls, cpus = zip(*result.timings, strict=True)
        yield (
            f"| {scenario} | {result.tool} | {median(walls):.3f} s "
            f"| {min(walls):.3f} to {max(walls):.3f} s | {median(cpus):.2f} s "
            f"| {result.peak_bytes / 1e6:.0f} MB | {median(walls) / ours:.1f}x |"
        )


def heading(corpus, entrants, repeats, env):
    versions = ", ".join(
        f"{tool.name} {run([tool.program, '--version'], env=env).split()[-1]}" for tool in entrants
    )
    git = run(["git", "--version"]).split()[2]
    return (
        f"{corpus.name}: asking about `{corpus.symbol}`, editing `{corpus.file}`. "
        f"Medians of {repeats}.\n{versions}.\n"
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, git {git}.\n\n"
        "| Scenario | Tool | Median | Range | CPU | Peak memory | Time against ours |\n"
        "|---|---|--:|--:|--:|--:|--:|"
    )


def benchmark(arguments, scratch):
    cache = arguments.cache.absolute()
    env = clean_environment(scratch / "home")
    entrants = [tools.ours(arguments.ours)]
    for name, peer in tools.PEERS.items():
        if (program := getattr(arguments, name)) or name in arguments.peers:
            entrants.append(peer(cache, program))
    corpus = corpora.prepare(arguments.corpus, cache, env, arguments.symbol, arguments.file)
    spaces = [Workspace(tool, corpus, scratch / tool.name, env) for tool in entrants]
    print(heading(corpus, entrants, arguments.repeats, env), flush=True)
    for name in arguments.scenarios:
        results = measure(SCENARIOS[name], spaces, arguments.repeats)
        print(*rows(name, results), sep="\n", flush=True)


def main():
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="graphify-benchmark-") as scratch:
        try:
            benchmark(arguments, Path(scratch))
        except BenchmarkError as error:
            sys.exit(f"benchmark: {error}")


if __name__ == "__main__":
    main()
