"""Who may call over HTTP: a known Host, no foreign Origin, and the key if there is one."""

from __future__ import annotations

import hashlib
import hmac
import ipaddress
import re
from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?", re.ASCII)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


class Guard:
    """Wraps an ASGI application. `names` are what the server is called, besides loopback."""

    def __init__(self, app: ASGIApp, names: Iterable[str], key: str, public: bool) -> None:
        self._app, self._public = app, public
        self._names = {_host(name) or name.lower() for name in names}
        self._key = _digest(key.encode(errors="surrogateescape")) if key else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._refusal(Headers(scope=scope))
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        # A header that is repeated then matches nothing.
        authority, origin = (",".join(headers.getlist(name)) for name in ("host", "origin"))
        host = _host(authority)
        # A web page can point a name of its own at this server, but not an address.
        if not (self._knows(host) or (self._public and _address(host))):
            return _error(421, "Unknown Host. Start the server with --allow-host for that name.")
        scheme, _, site = origin.partition("://")
        ours = scheme in ("http", "https") and (self._knows(_host(site)) or site == authority)
        if "origin" in headers and not ours:
            return _error(403, "Pages of that Origin may not call this server.")
        if self._key and not any(hmac.compare_digest(self._key, key) for key in _keys(headers)):
            message = "Send the server's key as `Authorization: Bearer KEY` or `X-API-Key: KEY`."
            return _error(401, message, {"WWW-Authenticate": "Bearer"})
        return None

    def _knows(self, host: str) -> bool:
        return bool(host) and (is_loopback(host) or host in self._names)


def _keys(headers: Headers) -> list[bytes]:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    offered = headers.get("x-api-key", ""), token if scheme.lower() == "bearer" else ""
    return [_digest(key.strip(" \t").encode("latin-1")) for key in offered]


def _digest(key: bytes) -> bytes:
    """Digests are all of one length, so comparing them does not give away the key's."""
    return hashlib.sha256(key).digest()


def _host(authority: str) -> str:
    """Return the name or address in `host[:port]`; "" if it is anything else."""
    found = _AUTHORITY.fullmatch(authority.lower())
    return found[1] or found[2] if found else ""


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _error(status: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": message}, status, headers)
