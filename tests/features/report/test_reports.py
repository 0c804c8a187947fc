"""The report, communities in graph.json, and the exports, through the command line."""

import json
import re

import networkx
import pytest

from graphify.pages.markup import code, file_names
from graphify.project import clusters
from graphify.project.project import Project

ODD = "shop/it's `a` [b](c) & d.py"
SOURCES = {
    "shop/pay.py": "import os\nfrom mail.send import send\n\ndef pay():\n    send(os.name)\n",
    "mail/send.py": "import shop.pay\n\ndef send(to):\n    return to.upper()\n",
    ODD: "def lonely():\n    pass\n",
}


@pytest.fixture
def shop(repo):
    repo.commit(SOURCES)
    return repo


def output(repo, name):
    return (repo.path / "graphify-out" / name).read_text(encoding="utf-8")


def test_update_writes_communities_and_a_report_that_git_does_not_see(shop):
    shop.graphify("update", "--no-cluster")
    assert not any("community" in node for node in shop.graph()["nodes"])
    assert not (shop.path / "graphify-out/GRAPH_REPORT.md").exists()
    shop.graphify("update")
    for node in shop.graph()["nodes"]:
        assert ("community" in node) == ("community_name" in node) == ("external" not in node)
    report = output(shop, "GRAPH_REPORT.md")
    assert "`mail/send.py:L1` → `shop/pay.py:L2` → `mail/send.py`" in report
    assert f"`` {ODD} ``" in report
    assert "| python | 3 |" in report
    assert shop.git("status", "--porcelain") == ""
    assert "No change" in shop.graphify("update").stdout
    shop.graphify("cluster-only", "--no-viz", "--no-label", "--resolution", "5")
    assert re.fullmatch(r"Community \d+", shop.graph()["nodes"][0]["community_name"])
    assert "(resolution 5)" in output(shop, "GRAPH_REPORT.md")


def test_tracked_files_hold_no_community(shop):
    shop.graphify("init")
    shop.commit()
    shop.graphify("update")
    shop.graphify("export", "json")
    assert "## God Nodes" in output(shop, "GRAPH_REPORT.md")
    assert "community" not in output(shop, "graph.json")
    assert "community" in output(shop, "graph.full.json")
    refused = shop.graphify("export", "json", "--out", "graphify-out/graph.json", check=False)
    assert refused.returncode == 2
    assert shop.git("status", "--porcelain") == ""


def test_cached_communities_are_never_stale(shop):
    with Project.find(shop.path) as project:
        store = project.current()
        assert clusters.cached_communities(project, store, ["shop/pay.py"]) == {}
        found = clusters.partition(project, store, resolution=2)
        assert clusters.partition(project, store) == found
        home = found.community_of("shop/pay.py")
        cached = clusters.cached_communities(project, store, ["shop/pay.py", "pay.py"])
        assert cached == {"shop/pay.py": (home.id, home.name)}
        shop.write({"new.py": "x = 1\n"})
        assert clusters.cached_communities(project, project.current(), ["shop/pay.py"]) == {}


def test_networkx_reads_the_same_graph_from_json_and_graphml(shop):
    shop.commit({"later.py": "x = 1\n"})
    for format in ("json", "graphml"):
        shop.graphify("export", format, "--at", "HEAD~")
    one = networkx.node_link_graph(json.loads(output(shop, "graph.full.json")), edges="links")
    other = networkx.read_graphml(shop.path / "graphify-out/graph.graphml", force_multigraph=True)
    assert ODD in one and "later.py" not in one
    assert dict(one.nodes(data=True)) == dict(other.nodes(data=True))
    assert sorted(one.edges(data="relation")) == sorted(other.edges(data="relation"))
    assert shop.git("status", "--porcelain") == ""


def test_cypher_keeps_names_inside_strings(shop):
    shop.graphify("export", "neo4j")
    script = output(shop, "cypher.txt")
    assert ODD.replace("'", "\\'") in script
    for line in script.splitlines():
        bare = re.sub(r"'(?:[^'\\]|\\.)*'", "", line)
        assert bare.endswith(";") and bare.count(";") == 1 and "'" not in bare and "&" not in bare


@pytest.mark.parametrize(
    ("format", "link"), [("wiki", r"\]\(([^)]+\.md)\)"), ("obsidian", r"\[\[([^|]+)\|")]
)
def test_every_link_leads_to_a_page(shop, format, link):
    shop.graphify("export", format)
    folder = shop.path / "graphify-out" / format
    targets = {
        t for page in folder.rglob("*.md") for t in re.findall(link, page.read_text("utf-8"))
    }
    pages = {page.relative_to(folder).as_posix() for page in folder.rglob("*.md")}
    assert targets | {"index.md"} == pages


def test_a_folder_export_removes_its_own_pages_and_no_other(shop, tmp_path):
    vault = tmp_path / "vault"
    vault.mkdir()
    (vault / "index.md").write_text("mine")
    assert "index.md" in shop.graphify("export", "obsidian", "--out", vault, check=False).stderr
    (vault / "index.md").rename(vault / "mine.md")
    shop.graphify("export", "obsidian", "--out", vault)
    assert (vault / "files/mail-send.py.md").exists()
    shop.commit({"mail/send.py": None})
    shop.graphify("export", "obsidian", "--out", vault)
    assert not (vault / "files/mail-send.py.md").exists()
    assert (vault / "mine.md").read_text() == "mine"


def test_a_graph_written_elsewhere_gets_a_report_and_stays_as_it_is(shop, tmp_path):
    shop.graphify("extract", "--no-cluster", "--out", tmp_path / "copy")
    out = tmp_path / "copy/graphify-out"
    before = (out / "graph.json").read_bytes()
    shop.graphify("cluster-only", tmp_path / "copy", "--no-viz")
    assert (out / "graph.json").read_bytes() == before
    assert "does not record" in (out / "GRAPH_REPORT.md").read_text("utf-8")


def test_names_stay_text():
    assert code("a`b\n# c") == "`` a`b\\u000a# c ``"
    names = file_names(["A/b", "a:b", "index", "../..", "con.py"], ["index"])
    assert names == ["A-b", "a-b-2", "index-2", "unnamed", "_con.py"]
