"""The guard reminds a few times, refuses once, and never gets in the way."""

import io
import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphify.features.agents.guard import REFUSAL, REMINDER, respond
from graphify.features.ask.query_log import log_query

READ = {"session_id": "s", "tool_name": "Read", "tool_input": {"file_path": "app.py"}}
TOLD = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": REMINDER}}
DENIED = {"permissionDecision": "deny", "permissionDecisionReason": REFUSAL}
REFUSED = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **DENIED}}


@pytest.fixture
def guard(repo, run, monkeypatch):
    graph = {"nodes": [{"source_file": "app.py"}, {"source_file": "README.md"}]}
    repo.write(dict.fromkeys(("app.py", "new.py", "README.md", "sub/a.txt"), ""))
    repo.write({"graphify-out/graph.json": json.dumps(graph)})

    def guard(line="read", raw=None, **fields):
        given = json.dumps({**READ, **fields}).encode() if raw is None else raw
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        return json.loads(run("hook-guard", *line.split()) or "null")

    return guard


def test_reminders_are_capped_for_each_conversation_and_agent(guard, monkeypatch):
    assert [guard() for _ in range(6)] == [TOLD] * 5 + [None]
    assert guard(session_id="t") == guard(agent_id="a") == TOLD
    assert guard("compact")["hookSpecificOutput"]["hookEventName"] == "SessionStart"
    monkeypatch.setenv("GRAPHIFY_HOOK_NUDGE_CAP", "2")
    assert [guard() for _ in range(3)] == [TOLD, TOLD, None]
    monkeypatch.setenv("GRAPHIFY_HOOK_NUDGE_CAP", "0")
    assert guard() == TOLD


def test_strict_refuses_once(guard, monkeypatch):
    assert [guard("read --strict") for _ in range(2)] == [REFUSED, TOLD]
    assert guard("read --strict", agent_id="a") == REFUSED
    assert guard("read --strict", session_id=None) == TOLD
    monkeypatch.setenv("GRAPHIFY_HOOK_STRICT", "0")
    assert guard("read --strict", session_id="t") == TOLD
    monkeypatch.setenv("GRAPHIFY_HOOK_STRICT", "1")
    assert guard(session_id="t") == REFUSED


def test_parallel_calls_share_the_limits(guard):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: respond("read", READ, True), range(24)))
    assert (replies.count(REFUSED), replies.count(TOLD)) == (1, 5)


def test_a_recent_question_quiets_it(guard, repo, monkeypatch):
    log_query("query", "Why?", repo.path, 1)
    assert [guard("read --strict") for _ in range(2)] == [TOLD, None]
    monkeypatch.setenv("GRAPHIFY_HOOK_STRICT_TTL", "0")
    assert guard("read --strict") == REFUSED


@pytest.mark.parametrize(
    ("tool", "given", "reminded"),
    [
        ("Bash", {"command": "grep -rn x ."}, True),
        ("Bash", {"command": "cd sub && LC_ALL=C /bin/rg x | head"}, True),
        ("Bash", {"command": "git grep x"}, True),
        ("Bash", {"command": "ps | grep x"}, False),
        ("Bash", {"command": "git commit -m 'a; find b'"}, False),
        ("Bash", {"command": "graphify find x"}, False),
        ("Grep", {"pattern": "x"}, True),
        ("Grep", {"pattern": "x", "path": ".."}, False),
        ("Glob", {"pattern": "*", "path": "sub"}, True),
        ("Glob", {"pattern": "*", "path": "graphify-out"}, False),
        ("Read", {"file_path": "README.md"}, False),
        ("Read", {"file_path": "new.py"}, False),
        ("Edit", {"file_path": "app.py"}, False),
    ],
)
def test_only_looking_through_the_projects_code_counts(tool, given, reminded, guard):
    assert guard("search", tool_name=tool, tool_input=given) == (TOLD if reminded else None)


def test_gemini_is_refused_before_a_tool_and_reminded_after_it(guard):
    def reply(event):
        return guard("gemini --strict", tool_name="read_file", hook_event_name=event)

    assert reply("BeforeTool") == {"decision": "deny", "reason": REFUSAL}
    assert reply("BeforeTool") == {"decision": "allow"}
    assert reply("AfterTool")["hookSpecificOutput"]["additionalContext"] == REMINDER


@pytest.mark.parametrize("raw", [b"", b"{", b"[]", b"\xff", b'{"tool_input": 3, "tool_name": 4}'])
def test_bad_input_is_passed_over(raw, guard, run):
    assert guard("what --ever", raw) is None
    assert run("hook-check", "--ever") == ""


def test_it_is_silent_without_a_graph_or_a_place_to_count(guard, repo):
    repo.write({".git/graphify": "Not a folder"})
    assert guard("read --strict") is None
    repo.write({".git/graphify": None, "graphify-out/graph.json": None})
    assert guard("read --strict") is None and guard("compact") is None


def test_it_works_outside_git(guard, repo):
    shutil.rmtree(repo.path / ".git")
    assert [guard("read --strict") for _ in range(2)] == [REFUSED, TOLD]


def test_end_to_end_in_a_linked_worktree(repo):
    repo.commit({"app.py": "def work(): ...\n", "sub/a.txt": ""})
    repo.git("worktree", "add", "-q", "../linked")
    repo.graphify("update", "--no-cluster", cwd="../linked")
    script = "import sys, graphify.__main__ as m; m.main(); print(*sys.modules, file=sys.stderr)"

    def read(session):
        call = {**READ, "session_id": session, "tool_input": {"file_path": "../app.py"}}
        command = (sys.executable, "-P", "-c", script, "hook-guard", "read", "--strict")
        return repo.run(*command, cwd="../linked/sub", input=json.dumps(call))

    first = read("s")
    assert json.loads(first.stdout) == REFUSED
    assert not {"typer", "orjson", "sqlite3", "subprocess"} & {*first.stderr.split()}
    repo.graphify("explain", "work", cwd="../linked")
    assert json.loads(read("t").stdout) == TOLD
    assert repo.git("status", "--porcelain", cwd="../linked") == ""


@pytest.mark.skipif(not shutil.which("node") or os.name == "nt", reason="needs node and sh")
def test_the_plugin_adds_the_reminder_to_a_result(guard, run, repo):
    run("opencode", "install")
    plugin = (repo.path / ".opencode/plugins/graphify.js").read_text()
    driver = """
        const hooks = await GraphifyPlugin({ directory: process.cwd() });
        const call = { tool: "read", sessionID: "s", callID: "1" }, result = { output: "Text" };
        await hooks["tool.execute.before"](call, { args: { filePath: "app.py" } });
        await hooks["tool.execute.after"](call, result);
        console.log(result.output);"""
    program = f'#!/bin/sh\nexec "{sys.executable}" -P -m graphify "$@"\n'
    repo.write({"try.mjs": plugin + driver, "bin/graphify": program})
    (repo.path / "bin/graphify").chmod(0o755)
    path = f"{repo.path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    assert repo.run("node", "try.mjs", env={"PATH": path}).stdout == f"Text\n\n{REMINDER}\n"
