"""Seeded fuzzing of our own parsers. Each gives a result or its own error, and no other."""

import contextlib
import io
import json
import os
import random
from datetime import UTC, datetime

import pytest
from support.repo import Repo
from support.sample import FILES, written

from graphify.__main__ import main
from graphify.features.hooks import salvage
from graphify.features.hooks.merge import merge
from graphify.features.memory import results
from graphify.features.memory.results import Malformed
from graphify.model.errors import GraphifyError
from graphify.model.settings import parse_settings, set_keys
from graphify.model.text import decode, decode_edited
from graphify.snapshot import patterns

#: Raise it by the variable for a long hunt.
ROUNDS = int(os.environ.get("RELIABILITY_ROUNDS", "4"))

SCRAPS = [b"\0", b"\xff", b"\xef\xbb\xbf", b"\r", b"\n", b'"', b"'", b"\\", b"\\ud800", b"[", b"]"]
SCRAPS += [b"{", b"}", b",", b":", b"=", b"#", b" ", b"-", b"->", b"*", b"**/", b"!", b"---\n"]
SCRAPS += [b"9" * 5000, "²".encode(), b"<<<<<<< a\n", b"=======\n", b"[" * 2000, b"[z-a]", b"[[:"]
VALUES = [None, True, -1, 2**63, 1e300, 0.5, "", "::", "a::", "external:", "..", "\0", "L0", "~"]
VALUES += ["file", "contains", [], [[]], [{}], {}, {"nodes": 1}, ["a", "b", "c"], "%", "a\nb"]


def garbled(rng, content):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        at, start = (rng.randint(0, len(content)) for _ in range(2))
        new = rng.choice([b"", rng.choice(SCRAPS), content[start : start + rng.randint(1, 60)]])
        content[at : at + rng.choice([0, 1, 8])] = new
    return bytes(content)


def reshaped(rng, content):
    """Return JSON that is still valid, with values of other types, or from other places."""
    value = json.loads(content)
    places, pending = [], [value]
    for holder in pending:
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            pending += [holder[key]] if isinstance(holder[key], dict | list) else []
    texts = [holder[key] for holder, key in places if isinstance(holder[key], str)]
    for holder, key in rng.sample(places, min(len(places), rng.randint(1, 8))):
        if isinstance(holder, dict) and rng.random() < 0.2:
            key = rng.choice(["nodes", "id", "source", "target", "hyperedges", "community"])
        holder[key] = rng.choice(rng.choice([VALUES, texts]))
    return json.dumps(value, separators=(",", ":")).encode()


@pytest.fixture
def graph_files(tmp_path):
    """Our graph.json, one with a hyperedge that another tool wrote, and a shard."""
    Repo(tmp_path).write(FILES)
    assert main(["update", str(tmp_path)]) == 0
    files = written(tmp_path)
    foreign = json.loads(files["graph.json"]) | {"graph": {}}
    members = [node["id"] for node in foreign["nodes"][:4]]
    foreign["hyperedges"] = [{"id": "h", "label": "Group", "nodes": members}]
    return [files["graph.json"], json.dumps(foreign).encode(), files["shards/shop/cart.py.json"]]


def test_settings():
    rng = random.Random(1)
    seed = b'track=graph\nexclude="a #b" # c\nforbid=a/ -> b/\nquery_depth=2\nlanguage.inc=php\n'
    accepted = 0
    for _ in range(500 * ROUNDS):
        content = garbled(rng, seed)
        try:
            settings = parse_settings(content)
        except GraphifyError as error:
            assert "line " in str(error) and "Exceeds the limit" not in str(error)
            continue
        accepted += 1
        changed = parse_settings(set_keys(decode_edited(content), {"track": "shards"}).encode())
        assert (changed.track, changed.exclude) == ("shards", settings.exclude), content
    assert accepted


def test_ignore_patterns():
    rng = random.Random(2)
    for _ in range(200 * ROUNDS):
        text = decode(garbled(rng, b"*.py\n!a/**/b[0-9]?.py\n/c/\n\\#d\n[[:alpha:]]x\n"))
        matcher = patterns.Matcher(patterns.parse([*text.split("\n"), "last.txt"]))
        assert matcher.ignores("a/last.txt"), text


def test_memory_files():
    rng = random.Random(3)
    anchor = results.Anchor("f", "a.py::f", "f", "function", "def f()", 2, 1, 0, (5,))
    date = datetime(2026, 1, 2, tzinfo=UTC)
    result = results.Result("Why?", date, "query", "useful", "No", ("f", "g"), (anchor,))
    accepted = 0
    for _ in range(500 * ROUNDS):
        with contextlib.suppress(Malformed):
            read = results.parse(garbled(rng, results.document(result, "")))
            accepted += 1
            assert results.parse(results.document(read, "")) == read
    assert accepted


def test_the_merge_driver(graph_files):
    rng = random.Random(4)
    for _ in range(150 * ROUNDS):
        whole = rng.choice(graph_files)
        sides = [rng.choice([garbled, reshaped])(rng, whole) for _ in range(3)]
        sides[rng.choice([1, 2])] = rng.choice([whole, reshaped(rng, whole)])
        merged = merge(*sides)
        if any(map(salvage.read, sides)):
            assert isinstance(json.loads(merged), list | dict), sides


def test_the_graph_reader(graph_files, tmp_path, monkeypatch):
    rng = random.Random(5)
    monkeypatch.chdir(tmp_path)
    commands = [["query", "tax"], ["affected", "tax"], ["explain", "Cart"], ["stats"], ["report"]]
    commands += [["path", "Cart", "tax"], ["god-nodes"], ["tree"], ["section", "Shop"]]
    commands += [["export", kind] for kind in ("json", "graphml", "neo4j", "wiki", "callflow-html")]
    answered = 0
    for _ in range(50 * ROUNDS):
        content = rng.choice([garbled, reshaped, reshaped])(rng, rng.choice(graph_files[:2]))
        (tmp_path / "graphify-out" / "fuzzed.json").write_bytes(content)
        with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
            code = main([*rng.choice(commands), "--graph", "graphify-out/fuzzed.json"])
        assert code in (0, 1, 3, 4), content
        answered += code == 0
    assert answered
