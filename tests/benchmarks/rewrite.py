"""Time the part of a commit that rewrites graph.json, in the clone that is the current folder."""

import tempfile
import time
from pathlib import Path

from graphify.project import output
from graphify.project.folder import write_stream
from graphify.project.splice import Plan
from graphify.store import GraphStore


def main():
    store = GraphStore(".git/graphify/graph.db")
    whole = output.graph_json(store, output.LOCAL)
    last = Plan(store, output.LOCAL, store.renderings(output.LOCAL)).outline
    last.keys[1] = last.keys[-2] = "changed"
    with tempfile.TemporaryDirectory(dir=".git") as folder:
        file = Path(folder, "graph.json")
        file.write_bytes(whole)
        wall, cpu = time.perf_counter(), time.process_time()
        plan = Plan(store, output.LOCAL, store.renderings(output.LOCAL))
        write_stream(folder, file.name, plan.blocks(str(file), last), len(whole))
        print(time.perf_counter() - wall, time.process_time() - cpu)
        if file.read_bytes() != whole:
            raise SystemExit("the copy differs")


if __name__ == "__main__":
    main()
