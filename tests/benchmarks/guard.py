"""Time the agents' hooks against a bare Python, and print a Markdown table."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import tools
from processes import clean_environment, run

SOURCE = "def work(): ...\n"


def timed(command, folder, env, session):
    """Return the seconds that a call takes, and what it printed."""
    call = {"session_id": session, "tool_name": "Read", "tool_input": {"file_path": "app.py"}}
    start = time.perf_counter()
    result = subprocess.run(
        command,
        cwd=folder,
        env=env,
        input=json.dumps(call).encode(),
        capture_output=True,
        check=True,
    )
    return time.perf_counter() - start, result.stdout


def benchmark(program, repeats, folder):
    env = clean_environment(folder / "home")
    (folder / "app.py").write_text(SOURCE)
    run(["git", "init", "-q"], folder, env)
    run([program, "extract", ".", "--no-cluster"], folder, env)
    commands = {
        "python -c pass": [sys.executable, "-c", "pass"],
        "hook-guard read": [program, "hook-guard", "read"],
    }
    times = {name: [] for name in commands}
    # Each turn is a new conversation, so that the guard does all its work. The first warms up.
    for turn in range(repeats + 1):
        for name, command in commands.items():
            seconds, printed = timed(command, folder, env, f"conversation {turn}")
            if "hook-guard" in name and b"additionalContext" not in printed:
                sys.exit("benchmark: the guard gave no reminder")
            times[name].append(seconds)
    bare, *_ = medians = [median(values[1:]) for values in times.values()]
    print("| Command | Median | Against a bare Python |\n|---|--:|--:|")
    for name, seconds in zip(commands, medians, strict=True):
        print(f"| `{name}` | {seconds * 1000:.0f} ms | {seconds / bare:.1f}x |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=50, help="timed runs of each (default: 50)")
    with tempfile.TemporaryDirectory(prefix="graphify-benchmark-") as scratch:
        benchmark(tools.ours(None).program, max(parser.parse_args().repeats, 1), Path(scratch))
