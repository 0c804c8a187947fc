import base64
import itertools
import random
import re
import zlib
from xml.etree import ElementTree

import orjson
import pytest
from playwright.sync_api import expect

from graphify.pages.packing import pack
from graphify.pages.page import graph_html
from graphify.project.reader import load_file
from graphify.query.communities import communities
from graphify.query.network import load

MARKUP = "</script><img src=x>&"
SOURCES = {
    "shop.py": "def total():\n    return 1\n\ndef checkout():\n    return total()\n",
    "main.py": "from shop import checkout\n\ndef main():\n    checkout()\n",
}


@pytest.fixture
def graph_file(repo, tmp_path):
    """A graph in which one symbol's name is markup."""
    repo.commit(SOURCES)
    repo.graphify("extract", ".", "--no-cluster")
    built = (repo.path / "graphify-out/graph.json").read_text()
    (tmp_path / "graph.json").write_text(built.replace("total", MARKUP))
    return tmp_path / "graph.json"


@pytest.mark.parametrize("count", [0, 1, 2, 30, 300])
def test_discs_never_overlap_and_stay_within_reach(count):
    chance = random.Random(count)
    radii = [chance.choice([1, 1, 2, 9]) for _ in range(count)]
    centres, reach = pack(radii, [{chance.randrange(count): 3} for _ in radii])
    discs = list(zip(centres, radii, strict=True))
    assert all(abs(at) + r <= reach + 1e-6 for at, r in discs)
    assert all(abs(a - b) >= r + s - 1e-6 for (a, r), (b, s) in itertools.combinations(discs, 2))


def test_update_writes_the_same_page_under_any_hash_seed(repo):
    repo.commit(SOURCES)
    page = repo.path / "graphify-out/graph.html"
    repo.graphify("update", ".", env={"PYTHONHASHSEED": "1"})
    first = page.read_bytes()
    page.unlink()
    repo.graphify("export", "html", env={"PYTHONHASHSEED": "2", "GRAPHIFY_VIZ_NODE_LIMIT": ""})
    assert page.read_bytes() == first
    repo.graphify("export", "html", env={"GRAPHIFY_VIZ_NODE_LIMIT": "2"})
    packed = re.search(rb'id="data"[^>]*>([^<]*)', page.read_bytes())[1]
    assert orjson.loads(zlib.decompress(base64.b64decode(packed)))["limit"] == 2


def test_still_pictures_keep_names_as_text(repo, graph_file):
    for format in ("svg", "callflow-html"):
        repo.graphify("export", format, "--graph", str(graph_file))
    picture = ElementTree.parse(graph_file.with_name("graph.svg"))
    assert "shop.py" in {title.text for title in picture.iterfind(".//{*}title")}
    flows = next(graph_file.parent.glob("*-callflow.html")).read_text("utf-8")
    assert "&lt;/script&gt;&lt;img src=x&gt;&amp;" in flows
    assert "<img" not in flows


def test_pages_in_a_browser(repo, graph_file, page):
    network = load(load_file(graph_file).graph)
    marks = {"main.py::main": "added", ("main.py::main", "shop.py::checkout", "calls"): "added"}
    viewer = graph_file.with_name("graph.html")
    viewer.write_bytes(graph_html(network, communities(network), f"</title>{MARKUP}", marks=marks))
    repo.graphify("tree", "--graph", str(graph_file))
    page.goto(viewer.as_uri())
    expect(page.locator("h1")).to_have_text(f"</title>{MARKUP}")
    expect(page.locator("section").first).to_contain_text("added")

    at = page.evaluate("viewer.stage.project(viewer.atlas.communities[0])")
    page.locator("#stage").click(position={"x": at["x"], "y": at["y"]})
    expect(page.locator(".head .kind")).to_have_text("community")

    page.keyboard.type("/checkout\n")
    expect(page.locator(".head p")).to_have_text("shop.py:4")
    expect(page.locator(".row", has_text="main.py:4")).to_contain_text("added")
    callee = page.locator(".row", has_text=MARKUP)
    expect(callee).to_contain_text("shop.py:5")
    page.click("#filters summary")
    page.get_by_label("calls").uncheck()
    expect(callee).to_have_count(0)
    assert page.url.endswith("#node=shop.py::checkout&hide=calls")
    assert page.locator("img").count() == 0

    page.goto(graph_file.with_name("GRAPH_TREE.html").as_uri())
    page.locator("summary", has_text="shop.py").click()
    expect(page.locator("summary", has_text=MARKUP)).to_be_visible()
