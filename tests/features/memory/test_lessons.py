"""Saving results, and the lessons that answers and `reflect` draw from them."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from graphify.__main__ import main

TOTAL = "def total(items):\n    prices = [item.price for item in items]\n    return sum(prices)\n"
CART = "class Cart:\n    def pay(self):\n        return total([])\n"
SHOP = f"{TOTAL}\n\n{CART}"
ID = "shop/cart.py::total"


class Shop:
    def __init__(self, repo, capsys):
        self.repo, self._capsys = repo, capsys
        self.memory = repo.path / "graphify-out" / "memory"

    def run(self, *words, code=0):
        assert main(words) == code
        return "".join(self._capsys.readouterr())

    def save(self, *nodes, outcome="useful", more=()):
        words = ["--question", "Why?", "--answer", "So.", "--outcome", outcome, *more]
        return self.run("save-result", "--nodes", *nodes, *words)

    def inherit(self, nodes, outcome="useful", days=0):
        """Add a file as Graphify writes it."""
        self.memory.mkdir(parents=True, exist_ok=True)
        date = (datetime.now(UTC) - timedelta(days=days)).isoformat()
        head = {"date": date, "question": "How?", "outcome": outcome, "source_nodes": nodes}
        lines = "".join(f"{name}: {json.dumps(value)}\n" for name, value in head.items())
        file = self.memory / f"query_{len([*self.memory.iterdir()])}.md"
        file.write_text(f"---\n{lines}---\n\n# Q: How?\n")

    def reflect(self, *words):
        return json.loads(self.run("reflect", "--json", *words))

    def stale(self):
        """Return id -> staleness, on which `reflect` and an answer must agree."""
        found = {id: lesson["stale"] for id, lesson in self.reflect()["nodes"].items()}
        for id, stale in found.items():
            assert json.loads(self.run("explain", id, "--json"))["memory"][id]["stale"] == stale
        return found


@pytest.fixture
def shop(repo, monkeypatch, capsys):
    repo.commit({"shop/cart.py": SHOP})
    monkeypatch.chdir(repo.path)
    return Shop(repo, capsys)


@pytest.mark.parametrize(
    ("history", "status", "leaning", "score"),
    [
        ([("useful", 30)], "tentative", "useful", 0.5),
        ([("useful", 0), ("useful", 60)], "preferred", "useful", 1.25),
        ([("useful", 0), ("dead_end", 60), ("corrected", 60)], "contested", "useful", 0.5),
        ([("useful", 60), ("useful", 60), ("corrected", 0)], "contested", "against", -0.5),
        ([("useful", 90_030), ("dead_end", 90_000)], "contested", "against", 0),
        ([("useful", -400)], "tentative", "useful", 1),
    ],
)
def test_newer_results_count_for_more(shop, history, status, leaning, score):
    for outcome, days in history:
        shop.inherit(["total()"], outcome, days)
    lesson = shop.reflect()["nodes"][ID]
    assert (lesson["status"], lesson["leaning"]) == (status, leaning)
    assert lesson["score"] == pytest.approx(score, abs=0.01)
    assert {each["file"] for each in lesson["provenance"]} == {
        f.name for f in shop.memory.iterdir()
    }


def test_a_result_counts_once_and_answers_keep_to_the_last_policy(shop):
    shop.save("total", "total()", ID)
    assert "Memory: tentative (1 useful" in shop.run("explain", "total")
    shop.reflect("--min-corroboration", "1")
    assert "Memory: preferred" in shop.run("explain", "total")


def test_every_answer_shows_the_marks(shop):
    shop.save("total", "Cart.pay", outcome="corrected", more=["--correction", "Use the till"])
    mark = "contested, leaning against"
    for words in (["query", "total"], ["affected", "total"], ["path", "pay", "total"]):
        assert f"[memory: {mark}]" in shop.run(*words)
        assert ID in json.loads(shop.run(*words, "--json"))["memory"]
    assert "corrected: Why? -> Use the till" in shop.run("explain", "total")
    shop.run("update", "--no-viz")
    shop.run("reflect")
    for name in ("GRAPH_REPORT.md", "reflections/LESSONS.md"):
        assert mark in (shop.memory.parent / name).read_text(encoding="utf-8")
    assert shop.repo.git("status", "--porcelain") == ""


EDITED = TOTAL.replace("sum(", "max(")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"shop/cart.py": f"import os\n{CART.replace('[]', '()')}\n{TOTAL}"}, {ID: False}),
        ({"shop/cart.py": SHOP.replace("\n", "\r\n")}, {ID: False}),
        ({"shop/cart.py": EDITED + CART}, {ID: True}),
        ({"shop/cart.py": None, "till.py": SHOP}, {"till.py::total": False}),
        ({"shop/cart.py": CART, "till.py": TOTAL}, {"till.py::total": False}),
        ({"shop/cart.py": CART, "till.py": EDITED}, {"till.py::total": True}),
        ({"shop/cart.py": SHOP.replace("total", "add_up")}, {"shop/cart.py::add_up": False}),
        ({"shop/cart.py": CART, "a.py": TOTAL, "b.py": TOTAL}, {}),
        ({"shop/cart.py": CART}, {}),
    ],
)
def test_a_lesson_follows_its_symbol_and_goes_stale_with_its_code(shop, files, expected):
    shop.save("total")
    shop.repo.write(files)
    assert shop.stale() == expected
    assert [lost["name"] for lost in shop.reflect()["unresolved"]] == ([] if expected else [ID])


def test_a_lesson_follows_a_class_its_method_and_its_file(shop):
    shop.save("Cart", "Cart.pay", "cart.py")
    shop.repo.git("mv", "shop/cart.py", "till.py")
    assert shop.stale() == dict.fromkeys(["till.py", "till.py::Cart", "till.py::Cart.pay"], False)
    shop.repo.write({"till.py": None, "shop/cart.py": SHOP.replace("Cart", "Bag")})
    bag = "shop/cart.py::Bag"
    assert shop.stale() == {"shop/cart.py": True, bag: False, f"{bag}.pay": False}


def test_a_lesson_never_passes_to_a_twin_that_was_there_before(shop):
    shop.repo.write({"twin.py": TOTAL})
    shop.save(ID)
    shop.repo.write({"shop/cart.py": CART})
    assert shop.stale() == {}


def test_a_verdict_on_todays_code_replaces_the_stale_ones(shop):
    shop.save("total", outcome="dead_end")
    shop.repo.write({"shop/cart.py": EDITED})
    shop.save("total")
    lesson = shop.reflect()["nodes"][ID]
    assert (lesson["status"], lesson["stale"]) == ("tentative", False)
    assert [each["stale"] for each in lesson["provenance"]] == [False, True]


def test_graphifys_names_resolve_or_are_reported_and_its_files_stay(shop):
    shop.repo.write({"a.py": "def twice(): ...\n", "b.py": "import os\ndef twice(): ...\n"})
    shop.inherit(["shop_cart_cart_pay", "total()", "shop_cart", "os", "twice()", "Gone"])
    (shop.memory / "notes.md").write_bytes(b"\xff\x00 no result")
    (shop.memory / "folder.md").mkdir()
    before = (shop.memory / "query_0.md").read_bytes()
    found = shop.reflect()
    assert {*shop.stale().items()} == {
        (id, None) for id in ("shop/cart.py::Cart.pay", ID, "shop/cart.py", "external:python/os")
    }
    lost = {each["name"]: each["cause"] for each in found["unresolved"]}
    assert lost == {"Gone": "no_match", "twice()": "ambiguous"}
    assert [each["file"] for each in found["skipped"]] == ["folder.md", "notes.md"]
    assert "`Gone` is not in the graph" in shop.run("reflect")
    assert (shop.memory / "query_0.md").read_bytes() == before


def test_a_result_saved_against_graphifys_graph_carries_over(shop):
    node = {"id": "shop_cart_total", "label": "total()", "source_file": "shop/cart.py"}
    shop.repo.write({"graphify-out/graph.json": json.dumps({"nodes": [node], "links": []})})
    shop.save("shop_cart_total", more=["--graph", "graphify-out/graph.json"])
    assert shop.stale() == {ID: None}


def test_bad_input_saves_nothing(shop):
    start = ["save-result", "--question", "Why?"]
    assert "--answer" in shop.run(*start, code=2)
    assert "dead_end" in shop.run(*start, "--answer", "a", "--outcome", "great", code=2)
    assert "gone.txt" in shop.run(*start, "--answer-file", "gone.txt", code=1)
    assert "half-life" in shop.run("reflect", "--half-life-days", "0", code=2)
    assert not shop.memory.exists()
    assert "marks no node" in shop.save("nothing")
    assert "--out" in shop.run("reflect", "--out", str(shop.memory / "x.md"), code=2)


def test_memory_in_a_tracked_graph_is_committed_and_merged_like_any_file(shop):
    repo = shop.repo
    shop.run("init")
    repo.commit()
    repo.git("switch", "-qc", "side")
    shop.save("total")
    shop.run("reflect")
    assert repo.git("status", "--porcelain") == ""
    repo.git("add", "-f", "graphify-out/memory")
    repo.commit()
    repo.git("switch", "-q", "main")
    shop.save("total")
    (shop.memory / "broken.md").write_text("---\n")
    repo.write({"shop/cart.py": f"{SHOP}\ndef more(): ...\n"})
    repo.git("commit", "-qam", "Leave the results untracked")
    repo.git("add", "-f", "graphify-out/memory")
    repo.commit()
    repo.git("merge", "-q", "--no-edit", "side")
    shop.run("resolve")
    shop.run("check")
    assert repo.git("status", "--porcelain") == ""
    assert shop.reflect()["nodes"][ID]["status"] == "preferred"
    assert not any("graphify-out" in node["id"] for node in repo.graph()["nodes"])


def test_the_query_log_is_off_unless_enabled(shop, home, monkeypatch):
    shop.run("query", "total")
    assert not (home / ".cache").exists()
    monkeypatch.setenv("GRAPHIFY_QUERY_LOG_ENABLE", "1")
    shop.run("query", "total")
    shop.run("explain", "Cart")
    lines = (home / ".cache/graphify-queries.log").read_text().splitlines()
    entries = [(entry["kind"], entry["question"]) for entry in map(json.loads, lines)]
    assert entries == [("query", "total"), ("explain", "Cart")]
    monkeypatch.setenv("GRAPHIFY_QUERY_LOG", str(home))  # A folder cannot be written.
    assert "total" in shop.run("explain", "total")
