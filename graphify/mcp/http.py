"""Serving Streamable HTTP."""

from __future__ import annotations

import socket
from collections.abc import Sequence
from typing import Any, NamedTuple

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.transport_security import TransportSecuritySettings

from graphify.mcp.guard import Guard, is_loopback
from graphify.model.errors import GraphifyError, UsageError

#: How many seconds open streams may delay the end.
_GRACE = 2


class Endpoint(NamedTuple):
    host: str = "127.0.0.1"
    port: int = 8080
    path: str = "/mcp"
    key: str = ""
    #: Further names by which clients may call the server.
    names: Sequence[str] = ()
    json_response: bool = False
    stateless: bool = False
    #: Seconds until an idle session is dropped; 0 for never.
    session_timeout: float = 3600

    def listen(self) -> socket.socket:
        if not self.key and not is_loopback(self.host):
            raise UsageError(
                f"On {self.host or 'every address'}, other machines could read your code. "
                "Set --api-key or GRAPHIFY_API_KEY, or leave out --host."
            )
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            raise GraphifyError(
                f"Cannot listen on {self.host}, port {self.port}: {error.strerror}. "
                "Choose another --port or --host."
            ) from None
        # Connections inherit this. Without it, a reply in two writes waits 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    def url(self, listener: socket.socket) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http://{host}:{listener.getsockname()[1]}{self.path}"


def web_server(server: MCPServer[Any], endpoint: Endpoint) -> uvicorn.Server:
    """Return what serves the endpoint, once it is run on the socket from `listen`."""
    app = server.streamable_http_app(
        streamable_http_path=endpoint.path,
        json_response=endpoint.json_response,
        stateless_http=endpoint.stateless,
        session_idle_timeout=endpoint.session_timeout or None,
        # `Guard` does this, since the SDK's lists cannot say "any address, but no unknown name".
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    public = not is_loopback(endpoint.host)
    own = (endpoint.host, socket.gethostname()) if public else ()
    guarded = Guard(app, (*own, *endpoint.names), endpoint.key, public)
    config = uvicorn.Config(
        guarded, log_level="warning", ws="none", timeout_graceful_shutdown=_GRACE
    )
    return uvicorn.Server(config)
