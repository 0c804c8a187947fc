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
from processes import BenchmarkError, Timing, clean_environment, run, sampled, timed
from scenarios import SAME_FOR_PEERS, SCENARIOS, Workspace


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
    add("--slow", type=float, default=20, help="what takes more seconds runs once (20)")
    add("--copies", type=int, default=1, help="multiply the corpus's Python packages")
    add("--peers", nargs="*", choices=tools.PEERS, default=["graphify"], help="default: graphify")
    add("--ours", metavar="PROGRAM", help="default: the graphify beside this Python")
    for peer in tools.PEERS:
        add(f"--{peer}", metavar="PROGRAM", help="compare with this installed copy")
    add("--cache", type=Path, default=tools.CACHE, help="where peers and corpora are kept")
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be 1 or more")
    return arguments


def measure(scenario, spaces, repeats, slow):
    """Return each tool's result. The tools take turns, so that a slow spell hits them alike."""
    results, repeated = [], []
    for space in spaces:
        steps = scenario(space)
        if step := next(steps, None):
            timing, peak = sampled(step.command, space.folder, space.env)
            step.check()
            if timing.wall > slow:  # Whatever fails later, this is not lost.
                print(f"{space.tool.name}: {timing}, {peak / 1e6:.0f} MB", file=sys.stderr)
            results.append(Result(space.tool.name, [], 0 if step.times_itself else peak))
            if timing.wall > slow:
                results[-1].timings.append(timing)
            else:  # That was the warm-up.
                repeated.append((space, steps, results[-1]))
    for _ in range(repeats):
        for space, steps, result in repeated:
            step = next(steps)
            if step.times_itself:
                timing = Timing(*map(float, run(step.command, space.folder, space.env).split()))
            else:
                timing = timed(step.command, space.folder, space.env)
            step.check()
            result.timings.append(timing)
    return results


def rows(scenario, results):
    for result in results:
        ours = median(timing.wall for timing in results[0].timings)
        walls, cpus = zip(*result.timings, strict=True)
        spread = f"{min(walls):.3f} to {max(walls):.3f} s" if len(walls) > 1 else "one run"
        memory = f"{result.peak_bytes / 1e6:.0f} MB" if result.peak_bytes else ""
        yield (
            f"| {scenario} | {result.tool} | {median(walls):.3f} s | {spread} "
            f"| {median(cpus):.2f} s | {memory} | {median(walls) / ours:.1f}x |"
        )


def heading(corpus, entrants, repeats, env):
    versions = ", ".join(
        f"{tool.name} {run([tool.program, '--version'], env=env).split()[-1]}" for tool in entrants
    )
    git = run(["git", "--version"]).split()[2]
    hub = " and `{1}` of `{0}`".format(*corpus.hub) if corpus.hub else ""
    return (
        f"{corpus.name}: asking about `{corpus.symbol}`, editing `{corpus.file}`{hub}. "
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
    if arguments.copies > 1:
        corpus = corpora.multiplied(corpus, arguments.copies, env)
    spaces = [
        Workspace(tool, corpus, scratch / tool.name.replace(" ", "-"), env) for tool in entrants
    ]
    print(heading(corpus, entrants, arguments.repeats, env), flush=True)
    of_peers = {}
    for name in (name for name in SCENARIOS if name in arguments.scenarios):
        known = of_peers.get(job := SAME_FOR_PEERS.get(name, name), [])
        hooked = [space for space in spaces if not space.is_peer]
        taking_part = spaces[:1] if name == "graph-json" else hooked if known else spaces
        results = measure(SCENARIOS[name], taking_part, arguments.repeats, arguments.slow) + known
        others = {space.tool.name for space in spaces if space.is_peer}
        of_peers[job] = [result for result in results if result.tool in others]
        for row in rows(name, results):
            print(row, flush=True)


def main():
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="graphify-benchmark-") as scratch:
        try:
            benchmark(arguments, Path(scratch))
        except BenchmarkError as error:
            sys.exit(f"benchmark: {error}")


if __name__ == "__main__":
    main()
