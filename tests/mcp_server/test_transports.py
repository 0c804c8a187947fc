"""The real program over stdio, and over HTTP on loopback with its guards."""

import os
import socket
import subprocess
import sys

import httpx2
import pytest
from mcp import StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from support.mcp_client import connected, in_process
from support.repo import Repo

from graphify.__main__ import main
from graphify.mcp.guard import Guard


def test_stdio_builds_a_missing_graph(shop):
    shop.write({"mcp/__init__.py": "raise SystemExit('not the SDK')\n"})
    arguments = ["-m", "graphify.serve", "graphify-out/graph.json"]
    program = StdioServerParameters(
        command=sys.executable, args=arguments, cwd=shop.path, env=dict(os.environ)
    )
    with connected(program, mode="legacy") as session:
        assert session.client.server_info.name == "graphify"
        assert "- shop/prices.py\n  L7 total() [calls]" in session.text("affected", label="tax")
        assert "Files: 6" in session.resource("stats")


@pytest.fixture
def url(shop):
    command = [sys.executable, "-P", "-m", "graphify", "serve", "--transport", "http"]
    command += ["--port", "0", "--path", "graph", "--session-timeout", "30.5"]
    env = {**os.environ, "GRAPHIFY_API_KEY": "sesame"}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stderr.readline().split()[-1]
        finally:
            process.terminate()


def test_http(url, tmp_path):
    assert url.startswith("http://127.0.0.1:") and url.endswith("/graph")
    key = {"X-API-Key": "sesame"}
    for mode, headers in (("legacy", key), ("auto", {"Authorization": "Bearer sesame"})):
        http = httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60)
        with connected(streamable_http_client(url, http_client=http), mode=mode) as session:
            assert "total()" in session.text("affected", label="tax", project_path="shop")
            assert "outside" in session.error("graph_stats", project_path=str(tmp_path))
    for headers, status in [
        ({}, 401),
        ({**key, "Host": "other.invalid"}, 421),
        ({**key, "Origin": "https://other.invalid"}, 403),
    ]:
        assert httpx2.post(url, headers=headers, json={}, trust_env=False).status_code == status


@pytest.mark.parametrize(
    ("public", "headers", "status"),
    [
        (False, {}, 200),
        (False, {"Host": "[::1]:80", "Origin": "http://localhost:6274"}, 200),
        (False, {"Host": "Graph.Test:80", "Origin": "https://graph.test"}, 200),
        (False, {"Host": "localhost.other.invalid"}, 421),
        (False, {"Host": "localhost:80@other.invalid"}, 421),
        (False, {"Host": "192.0.2.1"}, 421),
        (True, {"Host": "192.0.2.1:80"}, 200),
        (True, {"Host": "other.invalid"}, 421),
        (True, {"Host": "192.0.2.1", "Origin": "http://192.0.2.2"}, 403),
        (False, {"Origin": "null"}, 403),
        (False, {"X-API-Key": "sesam"}, 401),
        (False, {"X-API-Key": "é".encode()}, 401),
        (False, {"X-API-Key": "", "Authorization": "bearer sesame"}, 200),
        (False, {"X-API-Key": "", "Authorization": "Basic sesame"}, 401),
    ],
)
def test_the_guard(public, headers, status):
    client = TestClient(Guard(PlainTextResponse("in"), ["graph.test"], "sesame", public))
    usual = {"Host": "localhost:8080", "X-API-Key": "sesame"}
    assert client.post("/mcp", headers=usual | headers).status_code == status


def test_projects_stay_inside_the_roots(shop, tmp_path):
    inside, outside = Repo(tmp_path / "root" / "inside"), Repo.create(tmp_path / "root-2")
    inside.write({"a.py": "def a(): ...\n"})
    outside.commit({"open/b.py": "", "secret.py": ""})
    (tmp_path / "root" / "link").symlink_to(outside.path)
    with in_process(shop.path, tmp_path / "root", outside.path / "open") as session:
        assert "Files: 1" in session.text("graph_stats", project_path=str(inside.path))
        for path in ("root-2", "root/../root-2", "root/link", "root-2/open", "missing"):
            assert "outside" in session.error("graph_stats", project_path=str(tmp_path / path))
            assert "outside" in session.error("graph_update", projectCwd=str(tmp_path / path))
    assert not (outside.path / ".git" / "graphify").exists()


def test_a_bad_start_names_its_mend(shop, capsys, monkeypatch):
    monkeypatch.setattr("gc.freeze", lambda: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for words, code, mend in [
            (f"--transport http --port {taken.getsockname()[1]}", 1, "another --port"),
            ("--transport http --host 0.0.0.0", 2, "--api-key"),
            ("--transport sse", 2, "stdio or http"),
            ("--root nowhere", 2, "not a folder"),
            ("shop/cart.py", 1, "is not a graph"),
            ("nowhere.json", 1, "does not exist"),
        ]:
            assert main(["serve", *words.split()]) == code
            out, error = capsys.readouterr()
            assert (out, mend in error) == ("", True)
