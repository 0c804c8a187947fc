"""Commits in two worktrees, `watch` and several MCP clients, all at once."""

import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from mcp import StdioServerParameters
from support.mcp_client import connected
from support.repo import Repo
from support.sample import caller, cold, written

COMMITS = 5
PATIENCE = 120


def test_no_answer_is_torn_and_no_update_lost(shop, tmp_path):
    shop.graphify("hook", "install")
    shop.git("worktree", "add", "-q", "-b", "side", tmp_path / "side")
    trees = {"main": shop, "side": Repo(tmp_path / "side")}
    committed = dict.fromkeys(trees, 0)
    finished = threading.Event()
    program = [sys.executable, "-P", "-m", "graphify"]

    def commit(name):
        for number in range(1, COMMITS + 1):
            # Both functions come in one rename, so an answer has both or neither.
            draft = tmp_path / f"{name}.draft"
            draft.write_text(caller(f"{name}_a{number}") + caller(f"{name}_b{number}"))
            draft.replace(trees[name].path / "shop" / f"{name}{number}.py")
            trees[name].commit()
            committed[name] = number

    def ask(name, session):
        while True:
            last, least = finished.is_set(), committed[name]
            answer = session.text("affected", label="tax")
            found = set(re.findall(r"(main|side)_([ab])(\d)\(\)", answer))
            newest = max((int(number) for _, _, number in found), default=0)
            assert newest >= least
            assert found == {(name, x, str(n + 1)) for x in "ab" for n in range(newest)}
            if last:
                return newest
            time.sleep(0.05)

    with ExitStack() as stack:
        watch = subprocess.Popen([*program, "watch"], cwd=shop.path, stdout=subprocess.DEVNULL)
        stack.enter_context(watch)
        stack.callback(watch.terminate)
        clients = []
        for name in ("main", "main", "side"):
            server = StdioServerParameters(
                command=program[0],
                args=[*program[1:], "serve"],
                cwd=trees[name].path,
                env=dict(os.environ),
            )
            clients.append((name, stack.enter_context(connected(server, mode="legacy"))))
        pool = stack.enter_context(ThreadPoolExecutor(len(clients) + len(trees)))
        stack.callback(finished.set)
        readers = [pool.submit(ask, *client) for client in clients]
        for writer in [pool.submit(commit, name) for name in trees]:
            writer.result(PATIENCE)
        finished.set()
        assert [reader.result(PATIENCE) for reader in readers] == [COMMITS] * len(clients)

        expected, deadline = cold(shop.path)["graph.json"], time.monotonic() + PATIENCE
        while (shop.path / "graphify-out" / "graph.json").read_bytes() != expected:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert watch.poll() is None
    trees["side"].commit()
    assert written(trees["side"].path) == cold(trees["side"].path)
