"""Downloads one address, within caps on size and time.

`http.client` is given a socket that is connected already, so that the address that was checked is
the one that is used: a name can resolve differently the second time.
"""

from __future__ import annotations

import http.client
import ipaddress
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from graphify.model.errors import GraphifyError
from graphify.model.version import VERSION

MAX_BYTES = 50_000_000
#: For all of it, redirects included.
SECONDS = 60.0
_REDIRECTS = 10
_CONNECT_SECONDS = 10.0
_BY_HAND = "Save it with a browser, and put the file into the project."

# How far inside an address lies. No redirect may lead further in.
PUBLIC, PRIVATE, THIS_MACHINE, NO_SERVER = range(4)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class Download(NamedTuple):
    #: After redirects.
    url: str
    media_type: str
    charset: str | None
    content: bytes


class _Target(NamedTuple):
    secure: bool
    host: str
    port: int
    path: str


def download(url: str) -> Download:
    until, allowed = time.monotonic() + SECONDS, THIS_MACHINE
    try:
        for _ in range(_REDIRECTS + 1):
            target = _target(url)
            addresses, allowed = _addresses(target, allowed)
            with _response(target, addresses, until) as response:
                location = response.getheader("Location")
                if response.status not in (301, 302, 303, 307, 308) or not location:
                    return _read(url, response)
            # The client has decoded the header as Latin-1.
            url = urljoin(url, quote(location, safe="%/:=&?~#+!$,;'@()*[]", encoding="latin-1"))
    except TimeoutError:
        raise GraphifyError(f"{url} took too long. Try again later. Or: {_BY_HAND}") from None
    except (OSError, ValueError, http.client.HTTPException, zlib.error) as error:
        cause = getattr(error, "strerror", None) or str(error)[:200].strip()
        raise GraphifyError(
            f"Cannot download {url}: {cause}. Check the address and the connection. "
            "No proxy is used."
        ) from None
    raise GraphifyError(f"{url} redirects over {_REDIRECTS} times. {_BY_HAND}")


def reach(address: str) -> int:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    if ip.is_loopback or ip.is_unspecified:
        return THIS_MACHINE
    if ip.is_link_local or ip.is_multicast or ip.is_reserved:
        return NO_SERVER  # Clouds hand out credentials at a link-local address.
    return PUBLIC if ip.is_global and not getattr(ip, "is_site_local", False) else PRIVATE


def _target(url: str) -> _Target:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise GraphifyError(f"{url} is no web address. Give one that starts with http(s)://.")
    if parts.username is not None:
        raise GraphifyError(f"An address with a user name is not fetched. {_BY_HAND}")
    secure = parts.scheme == "https"
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    host = parts.hostname.encode("idna").decode()
    port = parts.port or (443 if secure else 80)
    return _Target(secure, host, port, quote(path, safe="%/:=&?~+!$,;'@()*[]"))


def _addresses(target: _Target, allowed: int) -> tuple[list[str], int]:
    """Return the host's outermost addresses, and their reach."""
    answers = socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)
    reaches = {str(place[0]): reach(str(place[0])) for *_, place in answers}
    least = min(reaches.values())
    if least == NO_SERVER:
        raise GraphifyError(f"{target.host} is a link-local or reserved address. Check the URL.")
    if least > allowed:
        raise GraphifyError(
            f"Refused a redirect to {target.host}, which is a private address. "
            "If that is what you want, add its address itself."
        )
    return [address for address, found in reaches.items() if found == least], least


@contextmanager
def _response(
    target: _Target, addresses: list[str], until: float
) -> Iterator[http.client.HTTPResponse]:
    connection = http.client.HTTPConnection(target.host, target.port)
    with (
        _connect(addresses, target.port, until) as plain,
        _ending(plain, until),
        closing(connection),
    ):
        connection.sock = plain
        if target.secure:
            connection.default_port = 443
            context = ssl.create_default_context()
            connection.sock = context.wrap_socket(plain, server_hostname=target.host)
        connection.request("GET", target.path, headers={"User-Agent": f"graphify/{VERSION}"})
        with connection.getresponse() as response:
            yield response


def _connect(addresses: list[str], port: int, until: float) -> socket.socket:
    failure: OSError = TimeoutError()
    for address in addresses:
        if (left := until - time.monotonic()) <= 0:
            break
        connection = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
        try:
            connection.settimeout(min(left, _CONNECT_SECONDS))
            connection.connect((address, port))
            connection.settimeout(left)
            return connection
        except OSError as error:
            connection.close()
            failure = error
    raise failure


@contextmanager
def _ending(connection: socket.socket, until: float) -> Iterator[None]:
    """Cut a connection off in time. A timeout of its own starts anew with each byte."""
    late = threading.Event()

    def cut() -> None:
        late.set()
        with suppress(OSError):
            twin.shutdown(socket.SHUT_RDWR)

    with connection.dup() as twin:
        timer = threading.Timer(until - time.monotonic(), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            if late.is_set():  # Whatever was read by then only seems to be whole.
                raise TimeoutError


def _read(url: str, response: http.client.HTTPResponse) -> Download:
    if response.status != 200:
        mend = _BY_HAND if response.status in (401, 403) else "Check the address, or try later."
        raise GraphifyError(f"{url} answered {response.status} {response.reason[:100]}. {mend}")
    too_large = GraphifyError(f"{url} has over {MAX_BYTES / 1e6:g} MB. {_BY_HAND}")
    if (response.length or 0) > MAX_BYTES:
        raise too_large
    content = response.read(MAX_BYTES + 1)
    is_whole = not response.length
    encoding = response.getheader("Content-Encoding", "identity").lower()
    if encoding != "identity" and len(content) <= MAX_BYTES:  # Some servers compress unasked.
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
        content = unpacker.decompress(content, MAX_BYTES + 1)
        is_whole = unpacker.eof
    if len(content) > MAX_BYTES:
        raise too_large
    if not is_whole:
        raise GraphifyError(f"{url} broke off before its end. Try again.")
    headers = response.headers
    media_type = headers.get_content_type() if "Content-Type" in headers else ""
    return Download(url, media_type, headers.get_content_charset(), content)
