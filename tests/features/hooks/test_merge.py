"""The merge driver, against what rendering the merged project gives."""

import json
import random

import networkx
import pytest

from graphify.features.hooks.merge import merge, merge_files
from graphify.model.graph import Edge, FileGraph, Node
from graphify.project import records, shards

PATHS = ["a.py", "a.py.in", "a/b.py", "é.py", "external"]
SYMBOLS = [f"{path}::{name}" for path in PATHS for name in ("f", "g", "K", "K.m")]
PACKAGES = ["external:pypi/x", "external:npm/@y/z"]
TARGETS = [*SYMBOLS, *PATHS, *PACKAGES]


def graphs(project):
    """A project is {id: kind} and {(source, target, relation): (score, context)} in one dict."""
    present = {key for key in project if isinstance(key, str)} | set(TARGETS) - set(SYMBOLS)
    for path in sorted(PATHS):
        own = sorted(id for id in project if isinstance(id, str) and id.startswith(path + "::"))
        nodes = [Node(path, path, "file", 1, 1)]
        nodes += [Node(id, id[-1], project[id], 1, 1) for id in own]
        edges = [
            Edge(*key, *value, (1,))
            for key, value in project.items()
            if isinstance(key, tuple) and key[0].split("::")[0] == path and {*key[:2]} <= present
        ]
        yield FileGraph(path, nodes, sorted(edges), [], 0)


def graph_json(project, hyperedges=()):
    nodes, links = zip(
        *(records.file_lines(g, records.TRACKED) for g in graphs(project)), strict=True
    )
    targets = {edge.target for graph in graphs(project) for edge in graph.edges}
    outside = records.lines(records.external_nodes(targets & set(PACKAGES)))
    return records.tracked_graph_text(
        b"".join([*nodes, outside]), b"".join(links), records.lines(hyperedges)
    )


def shard(project):
    return shards.text(next(graphs(project)))


def pruned(project):
    alive = {edge[:3] for graph in graphs(project) for edge in graph.edges}
    return {key: value for key, value in project.items() if isinstance(key, str) or key in alive}


def random_edge(rng):
    key = (rng.choice(SYMBOLS[:8] + PATHS), rng.choice(TARGETS), rng.choice(["calls", "uses"]))
    return key, (rng.choice([100, 95, 85, 30]), rng.choice(["", "call", "import"]))


def edited(rng, project, field):
    """Delete, add and change records. Of an edge, only the given field is changed."""
    project = {key: value for key, value in project.items() if rng.random() > 0.1}
    for key, value in project.items():
        if isinstance(key, tuple) and rng.random() < 0.3:
            project[key] = (*value[:field], random_edge(rng)[1][field], *value[field + 1 :])
        elif isinstance(key, str) and field and rng.random() < 0.3:
            project[key] = "class"
    additions = dict.fromkeys(rng.sample(SYMBOLS, 2), "function")
    return additions | dict(random_edge(rng) for _ in range(8)) | project


@pytest.mark.parametrize("seed", range(50))
def test_a_merge_is_what_rendering_the_merged_project_gives(seed):
    rng = random.Random(seed)
    anchor = {("a.py", "a/b.py", "imports_from"): (100, "")}
    base = dict.fromkeys(rng.sample(SYMBOLS, 14), "function")
    base = pruned(base | dict(random_edge(rng) for _ in range(40))) | anchor
    ours, theirs = (pruned(edited(rng, base, field)) | anchor for field in (0, 1))
    expected = theirs | ours
    for key, old in base.items():
        if key not in ours or key not in theirs:
            expected.pop(key, None)
        elif isinstance(key, str):
            expected[key] = theirs[key] if ours[key] == old else ours[key]
        else:
            fields = zip(old, ours[key], theirs[key], strict=True)
            expected[key] = tuple(right if left == was else left for was, left, right in fields)
    assert merge(*map(graph_json, (base, ours, theirs))) == graph_json(expected)
    # A shard cannot see that a symbol of another file has gone.
    elsewhere = dict.fromkeys(SYMBOLS[4:], "function")
    assert merge(*map(shard, (base, ours, theirs))) == shard(elsewhere | expected)


def calling(*names):
    project = {f"a.py::{name}": "function" for name in names}
    return project | {("a.py", id, "calls"): (100, "") for id in project}


def test_confidence_and_score_come_from_one_side():
    def scored(score):
        return shard(calling("f") | {("a.py", "a.py::f", "calls"): (score, "")})

    assert merge(scored(85), scored(95), scored(100)) == scored(95)


@pytest.mark.parametrize("render", [graph_json, shard])
def test_added_on_both_sides(render):
    assert merge(b"", render(calling("g")), render(calling("f"))) == render(calling("f", "g"))


@pytest.mark.parametrize("render", [graph_json, shard])
@pytest.mark.parametrize("junk", [b"", b"\xff\x00", b"{", b"[1]", b"null", b'{"nodes": 3}'])
def test_an_unreadable_side_counts_as_unchanged(render, junk):
    base, changed = render(calling("f")), render(calling("f", "g"))
    assert merge(base, junk, changed) == merge(base, changed, junk) == changed
    assert merge(junk, junk, junk) == junk


@pytest.mark.parametrize("render", [graph_json, shard])
@pytest.mark.parametrize("option", ["--union", "--diff3", "--no-diff3"])
def test_what_a_text_merge_left_is_mended(repo, render, option):
    sides = {"base": calling("f"), "ours": calling("g"), "theirs": calling("K")}
    repo.write({name: render(project) for name, project in sides.items()})
    repo.git("merge-file", option, "ours", "base", "theirs", check=False)
    repo.write({"theirs": render(calling("f", "K.m"))})
    assert merge_files(*(repo.path / name for name in sides)) == ""
    assert (repo.path / "ours").read_bytes() == render(calling("g", "K", "K.m"))


def test_hyperedges_merge_by_member_and_go_with_their_nodes():
    def side(names, **groups):
        hyperedges = [
            {"id": id, "label": id, "nodes": [f"a.py::{name}" for name in members]}
            for id, members in groups.items()
        ]
        return graph_json(calling(*names), hyperedges)

    base = side("abcdef", small="abc", wide="abcd")
    ours = side("bcdef", small="abc", wide="abcde")
    theirs = side("abcdef", new="def", small="abc", wide="abcdf")
    assert merge(base, ours, theirs) == side("bcdef", new="def", wide="bcdef")


def graphifys(key, nodes, pairs):
    links = [{"source": source, "target": target, "relation": "calls"} for source, target in pairs]
    nodes = [{"id": id, "community": 0} for id in nodes]
    return json.dumps({"directed": False, "graph": {}, "nodes": nodes, key: links}).encode()


def test_of_two_graphs_by_graphify_ours_is_kept_whole(repo):
    base, ours, theirs = (graphifys("links", nodes, []) for nodes in ("a", "ab", "ac"))
    repo.write({"base": base, "ours": ours, "theirs": theirs})
    assert "yours is kept" in repo.graphify("merge-driver", "base", "ours", "theirs").stderr
    assert (repo.path / "ours").read_bytes() == ours


def test_the_side_that_moved_over_from_graphify_wins():
    base, changed = graphifys("links", "a", []), graphifys("links", "ab", ["ab"])
    moved = graph_json(calling("f"))
    assert merge(base, changed, moved) == merge(base, moved, changed) == moved


@pytest.mark.parametrize("style", ["--no-diff3", "--diff3"])
def test_a_union_of_lines_is_a_graph_that_networkx_loads(repo, style):
    rng = random.Random(style)

    def side():
        files = [path for path in "abcd" if rng.random() < 0.5]
        links = [{"source": a, "target": rng.choice(files)} for a in files if rng.random() < 0.6]
        groups = [{"id": f"{path}::h", "nodes": files} for path in files if rng.random() < 0.2]
        nodes = [{"id": path} for path in files]
        return records.tracked_graph_text(*map(records.lines, (nodes, links, groups)))

    for _ in range(200):
        repo.write({"ours": side(), "base": side(), "theirs": side()})
        data = json.loads(repo.git("merge-file", "-p", "--union", style, "ours", "base", "theirs"))
        networkx.node_link_graph(data, edges="links")
        assert all("nodes" in group for group in data["hyperedges"])


def test_the_driver_recovers_the_records_behind_a_repeated_key(repo):
    def side(*paths):
        return records.tracked_graph_text(records.lines({"id": path} for path in paths), b"")

    repo.write({"base": side("m"), "ours": side("a", "m"), "theirs": side("b", "m")})
    repo.git("merge-file", "--union", "ours", "base", "theirs")
    assert merge(side("m"), (repo.path / "ours").read_bytes(), side("m")) == side("a", "b", "m")
