"""The SDK's own client, for tests that are not asynchronous."""

from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client

from graphify.mcp.graphs import Graphs
from graphify.mcp.server import build_server

SHOP = {
    "shop/__init__.py": "",
    "shop/prices.py": (
        'def tax(amount):\n    """Value added tax."""\n    return amount / 5\n\n\n'
        "def total(amount):\n    return amount + tax(amount)\n"
    ),
    "shop/cart.py": (
        "from shop.prices import total\n\n\nclass Cart:\n"
        "    def checkout(self):\n        return total(1)\n\n    def save(self): ...\n"
    ),
    "shop/users.py": "class User:\n    def save(self): ...\n",
    "tests/test_cart.py": (
        "from shop.cart import Cart\n\n\ndef test_checkout():\n    Cart().checkout()\n"
    ),
}


class Session:
    def __init__(self, portal, client):
        self._portal, self.client = portal, client

    def ask(self, method, *arguments):
        return self._portal.call(partial(getattr(self.client, method), *arguments))

    def result(self, tool, /, **arguments):
        return self.ask("call_tool", tool, arguments)

    def text(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content
        return result.content[0].text

    def error(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result.content
        return result.content[0].text

    def resource(self, name):
        return self.ask("read_resource", f"graphify://{name}").contents[0].text


@contextmanager
def connected(server, **options):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield Session(portal, client)


def in_process(default, *roots):
    return connected(build_server(Graphs(str(default), [*map(str, roots)])))
