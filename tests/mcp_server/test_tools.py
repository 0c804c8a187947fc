"""What the tools and resources answer, through the SDK's client."""

import inspect
import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import pytest
from support.mcp_client import SHOP, in_process
from support.repo import Repo

from graphify.__main__ import main
from graphify.mcp.replies import reply
from graphify.mcp.server import TOOLS

#: Graphify's tools: parameter -> default, with `...` for a required one.
CONTRACT = {
    "query_graph": {
        "question": ...,
        "mode": "bfs",
        "depth": 3,
        "token_budget": 2000,
        "context_filter": (),
        "demote_docs": True,
    },
    "get_node": {"label": "", "node_id": ""},
    "get_neighbors": {"label": "", "node_id": "", "relation_filter": "", "token_budget": 2000},
    "get_section": {"label": "", "node_id": "", "max_chars": 8000},
    "get_community": {"community_id": ..., "token_budget": 2000},
    "god_nodes": {"top_n": 10, "exclude_hubs_percentile": 100},
    "graph_stats": {},
    "shortest_path": {"source": ..., "target": ..., "max_hops": 8, "undirected": False},
    "list_prs": {"base": "", "repo": ""},
    "triage_prs": {"base": "", "repo": ""},
    "get_pr_impact": {"pr_number": ..., "repo": ""},
    "graph_status": {"projectCwd": ""},
    "graph_query": {"question": ..., "projectCwd": ""},
    "graph_update": {"projectCwd": ""},
}
FOREIGN = {
    "nodes": [
        {"id": "a_run", "label": "run()", "source_file": "a.py", "community": 7},
        {"id": "a_stop", "label": "stop()", "source_file": "a.py", "community": 7},
    ],
    "links": [{"source": "a_run", "target": "a_stop", "relation": "calls"}],
}


def test_the_tools_keep_to_the_contract(session):
    tools = {tool.name: tool for tool in session.ask("list_tools").tools}
    functions = {function.__name__: function for function in TOOLS}
    for name, expected in CONTRACT.items():
        schema = tools[name].input_schema
        assert {*schema["properties"]} == {*expected, "project_path"}, name
        assert schema.get("required", []) == [k for k, v in expected.items() if v is ...], name
        given = inspect.signature(functions[name]).parameters
        assert all(v is ... or given[k].default == v for k, v in expected.items()), name
    writers = {name for name, tool in tools.items() if not tool.annotations.read_only_hint}
    assert writers == {"graph_status", "graph_update", "save_result"}


def test_the_schemas_stay_small(session):
    tools = session.ask("list_tools").tools
    sent = [tool.model_dump_json(by_alias=True, exclude_none=True) for tool in tools]
    assert sum(map(len, sent)) / 4 <= 1600
    assert "token_budget" in session.error("affected", label="tax", token_budget=0)


def test_null_means_the_default(session):
    given = {"question": "tax", "label": "tax", "name": "tax", "source": "total", "target": "tax"}
    for tool in session.ask("list_tools").tools:
        if tool.annotations.read_only_hint and not tool.annotations.open_world_hint:
            names = tool.input_schema["properties"]
            known = {k: v for k, v in {**given, "community_id": 0}.items() if k in names}
            with_nulls = session.text(tool.name, **dict.fromkeys(names) | known)
            assert with_nulls == session.text(tool.name, **known)
    assert "question" in session.error("query_graph", question=None)


def test_read_only_tools_write_nothing_in_the_work_tree(session, shop):
    for tool in session.ask("list_tools").tools:
        if tool.annotations.read_only_hint and not tool.annotations.open_world_hint:
            session.result(tool.name, question="tax", label="tax", name="tax", community_id=0)
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_answers_are_those_of_the_command_line(shop, session, capsys):
    shop.write({"shop/prices.py": SHOP["shop/prices.py"].replace("def total", "def gross")})
    for command, tool, arguments in [
        ("query tax --depth 3", "query_graph", {"question": "tax"}),
        ("context tax Cart", "context", {"names": ["tax", "Cart"]}),
        ("context checkout of carts", "context", {"question": "checkout of carts"}),
        ("routes", "routes", {}),
        ("explain Cart", "get_node", {"label": "Cart", "node_id": None}),
        ("explain tax --all", "get_neighbors", {"node_id": "shop/prices.py::tax"}),
        ("section Cart --max-chars 60", "get_section", {"label": "Cart", "max_chars": 60}),
        ("affected tax", "affected", {"label": "tax", "relations": None}),
        ("path gross tax", "shortest_path", {"source": "gross", "target": "tax"}),
        ("find sav --kind method", "find_symbol", {"name": "sav", "kinds": ["method"]}),
        ("god-nodes --top 2", "god_nodes", {"top_n": 2}),
        ("stats", "graph_stats", {}),
        ("diff", "graph_diff", {}),
    ]:
        answer = session.text(tool, **arguments)
        assert main(command.split()) == 0
        assert f"{answer}\n" == capsys.readouterr().out.replace("--budget", "token_budget")
    assert not (shop.path / "graphify-out").exists()


def test_a_miss_is_an_answer_and_bad_input_an_error(session):
    assert "shop/users.py::User.save" in session.text("get_node", label="save")
    assert "Did you mean" in session.text("affected", label="totl")
    assert "no community 99" in session.text("get_community", community_id=99)
    far = session.text("shortest_path", source="test_checkout", target="tax", max_hops=2)
    assert "has 3 hops" in far
    assert "set undirected" in session.text("shortest_path", source="tax", target="total")
    assert "label or node_id" in session.error("get_node")
    assert "does not exist" in session.error("graph_stats", project_path="nowhere")
    assert "`nope` names no commit" in session.error("graph_diff", base="nope")
    assert "without a host" in session.error("list_prs", repo="example.invalid/a/b")


def test_filters(session):
    calls = session.text("get_neighbors", label="total", relation_filter="calls")
    assert "--calls [EXTRACTED]--> tax()" in calls
    assert "--contains" not in calls
    assert "Cart shop" in session.text("god_nodes")
    assert "Cart shop" not in session.text("god_nodes", exclude_hubs_percentile=50)


def test_what_is_kept_in_memory_follows_the_work_tree(shop, session):
    tools = [("find_symbol", {"name": "tax"}), ("god_nodes", {}), ("graph_stats", {})]
    tools += [("query_graph", {"question": "tax"})]
    before = [session.text(tool, **arguments) for tool, arguments in tools]
    shop.write({"shop/new.py": "from shop.prices import tax\n\n\ndef tax_twice():\n    tax(2)\n"})
    after = [session.text(tool, **arguments) for tool, arguments in tools]
    assert [text.count("tax_twice") > 0 for text in after] == [True, True, False, True]
    assert "Files: 6" in after[2]
    shop.write({"shop/new.py": None})
    assert [session.text(tool, **arguments) for tool, arguments in tools] == before


def test_communities_and_resources(session):
    listed = session.ask("list_resources").resources
    texts = {each.name: session.resource(each.name) for each in listed}
    assert [*texts] == ["report", "stats", "god-nodes", "surprises", "audit", "questions"]
    assert "## God Nodes" in texts["report"]
    assert re.findall("## (.*)", texts["surprises"]) == ["Surprising Connections"]
    assert re.findall("## (.*)", texts["questions"]) == ["Suggested Questions"]
    assert re.findall("## (.*)", texts["audit"]) == ["Summary", "Ambiguous Edges", "Coverage"]
    assert "Communities: " in texts["stats"]
    number = re.search(r"Community: (\d+)", session.text("get_node", label="tax"))[1]
    assert "- tax() shop/prices.py:L1" in session.text("get_community", community_id=int(number))


def test_a_budget_shortens_lists_and_keeps_what_is_unknown(shop, session):
    callers = "".join(f"def caller_{n}():\n    tax({n})\n" for n in range(200))
    shop.write({"many.py": f"from shop.prices import tax\n{callers}", "notes.xyz": "?"})
    for tool, arguments in [
        ("query_graph", {"question": "tax caller"}),
        ("get_neighbors", {"label": "tax"}),
        ("affected", {"label": "tax"}),
        ("get_community", {"community_id": 0}),
        ("graph_diff", {}),
    ]:
        for budget in (1, 30, 200):
            answer = session.text(tool, **arguments, token_budget=budget)
            assert 0 < len(answer) <= 4 * budget
        assert not re.search(r" --[a-z]+( [a-z]|\.)", answer)
    answer = session.text("affected", label="tax", token_budget=200)
    assert "Direct (202 lines in 2 files)" in answer
    assert answer.endswith("Raise token_budget.")
    assert "which get_neighbors lists" in session.text("get_node", label="tax")


def test_a_name_cannot_forge_a_line():
    assert reply(["a\nb\x1b\udcff"]) == "a\\nb\\u001b\\udcff"


def test_the_tools_of_orchestrators(shop, tmp_path):
    (tmp_path / "empty").mkdir()
    where = {"projectCwd": str(shop.path / "shop")}
    with in_process(tmp_path / "empty") as session:
        status = json.loads(session.text("graph_status", **where))
        graph = json.loads(Path(status["graphPath"]).read_bytes())
        assert status["installed"] is True
        assert status["nodeCount"] == len(graph["nodes"])
        assert status["edgeCount"] == len(graph["links"])
        assert datetime.fromisoformat(status["lastUpdated"]).tzinfo
        files = session.result("graph_query", question="tax cart", **where).structured_content
        assert {*files["files"][:2]} == {"shop/prices.py", "shop/cart.py"}
        assert shop.git("status", "--porcelain") == ""
        shop.write({"more.py": "def more(): ...\n"})
        updated = json.loads(session.text("graph_update", **where))
    assert updated["nodeCount"] == status["nodeCount"] + 2 == len(shop.graph()["nodes"])
    assert updated["durationMs"] > 0


def test_a_saved_result_marks_later_answers(session):
    saved = session.text(
        "save_result", question="VAT?", answer="20%", nodes=["tax", "gone"], outcome="useful"
    )
    assert "`gone`" in saved
    assert "tentative" in session.text("get_node", label="tax")


def test_a_graph_file_is_read_again_when_it_changes(tmp_path):
    folder = Repo(tmp_path / "elsewhere")
    folder.write({"graphify-out/graph.json": json.dumps(FOREIGN)})
    with in_process(folder.path / "graphify-out/graph.json") as session:
        assert "stop()" in session.text("get_community", community_id=7)
        assert "stop()" in session.text("get_node", label="run", project_path=str(folder.path))
        assert "without its sources" in session.error("graph_update")
        assert "`run`" in session.resource("report")
        folder.write({"graphify-out/graph.json": json.dumps(FOREIGN).replace("stop", "finish")})
        assert "finish()" in session.text("get_neighbors", label="run")


@pytest.mark.parametrize("old", [None, json.dumps(FOREIGN)])
def test_graphifys_launch_line_follows_the_work_tree(shop, old):
    shop.write({"graphify-out/graph.json": old} if old else {})
    with in_process("graphify-out/graph.json") as session:
        assert "total()" in session.text("affected", label="tax")


def test_the_home_folder_is_not_indexed(home, shop):
    with in_process(home) as session:
        assert "project_path" in session.error("graph_stats")
        assert "Files: 5" in session.text("graph_stats", project_path=str(shop.path))
    assert not (home / "graphify-out").exists()


def test_answers_stay_whole_while_hooks_and_other_calls_run(shop, session):
    """Hooks move the store to HEAD, which lacks the caller that only the work tree has."""
    shop.graphify("hook", "install")
    shop.write({"draft.py": "from shop.prices import tax\n\n\ndef draft():\n    tax(3)\n"})
    expected = session.text("affected", label="tax")
    assert "draft()" in expected

    def commit():
        for number in range(3):
            shop.write({"shop/users.py": f"def user_{number}(): ...\n"})
            shop.git("commit", "-qam", "Change")

    def ask():
        answers = set()
        while not (answers and commits.done()):
            answers.add(session.text("affected", label="tax"))
            assert "draft()" in session.text("query_graph", question="draft")
        return answers

    with ThreadPoolExecutor(4) as pool:
        commits = pool.submit(commit)
        askers = [pool.submit(ask) for _ in range(3)]
        commits.result()
        assert [asker.result() for asker in askers] == [{expected}] * 3
