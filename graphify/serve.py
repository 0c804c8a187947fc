"""`graphify serve`, which is also `graphify-mcp` and `python -m graphify.serve`.

It joins the command line to the MCP server, so it lies above both packages.
"""

from __future__ import annotations

import gc
import os
import sys
from typing import Annotated

from graphify.cli import program, terminal
from graphify.cli.arguments import Argument, Option
from graphify.model.errors import UsageError

_LAST_PORT = 65535


def _seconds(value: float) -> float:
    if not 0 <= value < float("inf"):
        raise UsageError(f"--session-timeout is {value:g}. Give some seconds, or 0 for never.")
    return value


def command(
    target: Annotated[
        str | None, Argument("GRAPH", "A project's folder or a graph.json. By default this folder.")
    ] = None,
    graph: Annotated[str | None, Option("--graph", "The same as GRAPH.", "FILE")] = None,
    transport: Annotated[str, Option("--transport", "stdio or http.", "KIND")] = "stdio",
    root: Annotated[
        list[str] | None,
        Option("--root", "Let project_path name what is in here. May be repeated.", "FOLDER"),
    ] = None,
    host: Annotated[
        str, Option("--host", "The address to listen on. Any but loopback needs a key.", "HOST")
    ] = "127.0.0.1",
    port: Annotated[int, Option("--port", "0 picks a free one.", "N", least=0)] = 8080,
    path: Annotated[str, Option("--path", "The URL's path.", "PATH")] = "/mcp",
    api_key: Annotated[
        str | None, Option("--api-key", "Demand this key. By default GRAPHIFY_API_KEY.", "KEY")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option("--allow-host", "Answer to this host name too. May be repeated.", "NAME"),
    ] = None,
    json_response: Annotated[
        bool, Option("--json-response", "Reply with JSON, not with event streams.")
    ] = False,
    stateless: Annotated[bool, Option("--stateless", "Keep no sessions.")] = False,
    session_timeout: Annotated[
        float,
        Option("--session-timeout", "Drop idle sessions; 0 never does.", "SECONDS", check=_seconds),
    ] = 3600,
) -> None:
    """Answer a coding agent's questions, as an MCP server."""
    if transport not in ("stdio", "http"):
        raise UsageError(f"--transport does not take `{transport}`. Choose stdio or http.")
    if target and graph and target != graph:
        raise UsageError(f"Both {target} and {graph} are named. Leave out one.")
    if port > _LAST_PORT:
        raise UsageError(f"The port is {port}. Give a number up to {_LAST_PORT}.")
    from graphify.mcp.graphs import Graphs

    graphs = Graphs(target or graph, root or (), confined=transport == "http")
    from graphify.mcp.server import build_server

    server = build_server(graphs)
    gc.freeze()  # The SDK's many objects stay for good, and would slow every full collection.
    if transport == "stdio":
        server.run()
        return
    from graphify.mcp.http import Endpoint, web_server

    key = (api_key or os.environ.get("GRAPHIFY_API_KEY", "")).strip()
    path, names = "/" + path.lstrip("/"), allow_host or ()
    endpoint = Endpoint(host, port, path, key, names, json_response, stateless, session_timeout)
    with endpoint.listen() as listener:
        terminal.warn(f"serving MCP at {endpoint.url(listener)}")
        web_server(server, endpoint).run([listener])


def main() -> int:
    return program.run({"Coding agents": {"serve": "serve"}}, ["serve", *sys.argv[1:]])


if __name__ == "__main__":
    if not sys.flags.safe_path:
        # `-m` puts the project first, where a folder called `mcp` would hide the SDK.
        sys.path.append(sys.path.pop(0))
    sys.exit(main())
