"""A first build that takes longer than the client waits."""

import asyncio
from threading import Event

import pytest
from mcp import Client

from graphify.mcp import server
from graphify.mcp.graphs import Graphs
from graphify.project.project import Project


def test_a_build_reports_progress_and_outlives_a_cancelled_call(shop, monkeypatch):
    release, built, builds = Event(), Event(), []
    build = Project.build

    def held(*arguments):
        release.wait(60)
        builds.append(build(*arguments))
        built.set()
        return builds[-1]

    monkeypatch.setattr(Project, "build", held)
    monkeypatch.setattr(server, "_PROGRESS_SECONDS", 0.01)

    async def converse():
        steps = asyncio.Queue()

        async def note(progress, total, message):
            await steps.put(progress)

        async with Client(server.build_server(Graphs(str(shop.path)))) as client:
            call = asyncio.create_task(client.call_tool("graph_stats", progress_callback=note))
            assert [await steps.get(), await steps.get()] == [1, 2]
            call.cancel()
            with pytest.raises(asyncio.CancelledError):
                await call
            release.set()
            assert await asyncio.to_thread(built.wait, 60)
            return await client.call_tool("get_node", {"label": "tax"})

    result = asyncio.run(asyncio.wait_for(converse(), 120))
    assert "shop/prices.py" in result.content[0].text and len(builds) == 1
