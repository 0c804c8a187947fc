"""Time warm MCP calls as a share of Graphify's command-line answer.

It takes the options of run.py, and exits with 1 if a call takes a tenth or more.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import anyio
import corpora
import tools
from mcp import Client, StdioServerParameters
from processes import BenchmarkError, clean_environment, timed
from run import parse_arguments
from scenarios import Workspace

GOAL = 0.1
#: Tool -> its arguments, and the command of Graphify's that is nearest to it.
CALLS = {
    "query_graph": ({"question": "{symbol}"}, tools.QUESTIONS["query"]),
    "get_node": ({"label": "{symbol}"}, tools.QUESTIONS["explain"]),
    "affected": ({"label": "{symbol}", "depth": "1"}, tools.QUESTIONS["affected"]),
    "shortest_path": ({"source": "{file}", "target": "{symbol}"}, tools.QUESTIONS["path"]),
    "find_symbol": ({"name": "{symbol}"}, tools.QUESTIONS["explain"]),
    "god_nodes": ({}, ("god-nodes",)),
}


async def compare(ours, theirs, repeats):
    """Print a row for each tool, and return the largest share."""
    names, shares = ours.corpus._asdict(), []
    server = StdioServerParameters(
        command=str(ours.tool.program), args=["serve"], cwd=ours.folder, env=ours.env
    )
    print("| Tool | Warm call | Graphify's command | Share |\n|---|--:|--:|--:|")
    async with Client(server) as client:
        for tool, (given, words) in CALLS.items():
            arguments = {key: value.format(**names) for key, value in given.items()}
            command = [theirs.tool.program, *(word.format(**names) for word in words)]
            pairs = []
            for _ in range(repeats + 1):  # In turns, so that a slow spell hits both alike.
                start = time.perf_counter()
                result = await client.call_tool(tool, arguments)
                taken = time.perf_counter() - start
                if result.is_error or (given and ours.corpus.symbol not in result.content[0].text):
                    sys.exit(f"benchmark: {tool} did not answer: {result.content[0].text}")
                pairs.append((taken, timed(command, theirs.folder, theirs.env).wall))
            call, answer = map(median, zip(*pairs[1:], strict=True))
            shares.append(call / answer)
            print(f"| `{tool}` | {call:.3f} s | {answer:.2f} s | {shares[-1]:.1%} |", flush=True)
    return max(shares)


def benchmark(arguments, scratch):
    cache, env = arguments.cache.absolute(), clean_environment(scratch / "home")
    corpus = corpora.prepare(arguments.corpus, cache, env, arguments.symbol, arguments.file)
    entrants = tools.ours(arguments.ours), tools.graphify(cache, arguments.graphify)
    spaces = [Workspace(tool, corpus, scratch / tool.name, env) for tool in entrants]
    for space in spaces:
        space.reset()
        space.call(*space.tool.build)
    return anyio.run(compare, *spaces, arguments.repeats)


def main():
    with tempfile.TemporaryDirectory(prefix="graphify-benchmark-") as scratch:
        try:
            if benchmark(parse_arguments(), Path(scratch)) >= GOAL:
                sys.exit(f"benchmark: a call took {GOAL:.0%} or more of Graphify's time")
        except BenchmarkError as error:
            sys.exit(f"benchmark: {error}")


if __name__ == "__main__":
    main()
