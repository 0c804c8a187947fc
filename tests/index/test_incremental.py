"""Random histories in every language: after each step, the graph equals a cold build's.

To add a language, put a module into worlds/ that has:
- `PATHS`, the files that a project may have, manifests included;
- `parts(path, rng)`, a random text for one of them as a list of pieces. An edit replaces one piece
  with its counterpart from another call. Few names and many references make the best test.
"""

import random
from importlib import import_module
from pathlib import Path, PurePosixPath

import pytest
from index.harness import Tree, assert_equals_cold

from graphify.index import Index

WORLDS = sorted(path.stem for path in (Path(__file__).parent / "worlds").glob("[!_]*.py"))
SEEDS = 3
STEPS = 25


def mutate(world, files, rng):
    path = rng.choice(world.PATHS)
    fresh = list(world.parts(path, rng))
    action = rng.choices(["edit", "rewrite", "delete", "rename", "copy"], [10, 2, 1, 2, 1])[0]
    if path not in files or action == "rewrite":
        files[path] = fresh
    elif action == "delete":
        del files[path]
    elif action == "edit":
        at = rng.randrange(len(fresh))
        files[path] = [*files[path][:at], fresh[at], *files[path][at + 1 :]]
    else:
        suffix = PurePosixPath(path).suffix
        other = rng.choice([other for other in world.PATHS if other.endswith(suffix)])
        files[other] = files.pop(path) if action == "rename" else files[path]


def replay(world, seed, index):
    """Return how often the graph of a file changed although its text had not."""
    rng = random.Random(seed)
    files = {path: list(world.parts(path, rng)) for path in world.PATHS}
    blobs, graphs, ripples = {}, {}, 0
    for _ in range(STEPS):
        tree = Tree({path: "\n".join(parts) + "\n" for path, parts in files.items()})
        result = index.update(tree, workers=1)
        assert_equals_cold(index, tree)
        assert not any(why.startswith("internal") for _, why in result.problems.values())

        untouched = {path for path, blob in tree.files.items() if blobs.get(path) == blob}
        assert untouched.isdisjoint(result.parsed)
        now = {graph.path: graph for graph in index.store.graphs()}
        ripples += sum(now.get(path) != graphs.get(path) for path in untouched)
        blobs, graphs = tree.files, now
        for _ in range(rng.choice([1, 1, 2, 3])):
            mutate(world, files, rng)
    return ripples


@pytest.mark.parametrize("name", WORLDS)
def test_incremental_equals_cold(name, without_workers):
    world = import_module(f"index.worlds.{name}")
    ripples = 0
    for seed in range(SEEDS):
        with Index(None, None) as index:
            ripples += replay(world, seed, index)
    assert ripples, "No edit in this world affects another file, so it tests nothing."
