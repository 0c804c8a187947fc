"""The URLs of routes, in any framework's spelling, and which of them a request fits."""

from __future__ import annotations

import re
from typing import NamedTuple

from graphify.model.kinds import HTTP_METHODS

#: In a string, a part that is not known.
HOLE = "{}"
ANY = "ANY"

_METHOD = re.compile("|".join(HTTP_METHODS))
_HOST = re.compile(r"(?:\w+:)?//([^/]*)")
_LOCAL_HOST = re.compile(r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|[\w-]+|.*\{\}.*)(?::.*)?")
_GROUP = re.compile(r"\((?:\\.|\[[^\]]*\]|[^()\\\[])*\)")
_PARAMETER = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}|<[^<>]*>|\[[^/]*\]|(?<=[/~@])[:*][^/.]*")
#: A part that may be left out: `(/:page)` in Rails, `(?:/x)?` in an expression, `/{page?}`.
_OPTIONAL = re.compile(
    r"\(((?:/|\.?:)[^()]*)\)|\(\?:((?:[^()]|\([^()]*\))*)\)\?|(/(?:\{\w+\?\}|:\w+\?))"
)
_MAX_VARIANTS = 16


def method_in(word: str) -> str:
    """Return the method that `get`, `PostMapping` or `HttpDelete` stands for; "" for none."""
    found = _METHOD.search(word.upper())
    return found[0] if found else ""


def join(prefix: str, path: str) -> str:
    """Put a path under a prefix. Either may be a regular expression, which loses its anchors."""
    whole = re.sub(r"(?<=/)\^|(?:\$|\\Z)(?=/|$)", "", f"/{prefix}/{path}" if path else f"/{prefix}")
    whole = re.sub("/+", "/", " ".join(whole.split()))
    return whole if path else whole.rstrip("/") or "/"


def segments(template: str) -> list[str]:
    """Split a route's URL, with a `HOLE` for each parameter."""
    count = 1
    while count:
        template, count = _GROUP.subn(HOLE, template)
    plain = _PARAMETER.sub(HOLE, re.sub(r"\\|(?<=/)\?", "", template))
    return [part.rstrip("?") for part in plain.split("/") if part]


def variants(template: str) -> list[str]:
    """Return a route's URL with and without each of its optional parts."""
    found: list[str] = []
    waiting = [template]
    while waiting and len(found) < _MAX_VARIANTS:
        url = waiting.pop()
        if part := _OPTIONAL.search(url):
            inner = part[1] or part[2] or (part[3] or "").replace("?", "")
            waiting += [url[: part.start()] + text + url[part.end() :] for text in ("", inner)]
        else:
            found.append(url)
    return found


def key(template: str) -> str:
    """Return a route's last fixed segment, which every request that fits it has too."""
    return next((part for part in reversed(segments(template)) if HOLE not in part), "")


def host(url: str) -> str:
    found = _HOST.match(url)
    return found[1] if found else ""


def is_elsewhere(url: str) -> bool:
    """Whether a URL names a host on the internet."""
    return bool(host(url)) and not _LOCAL_HOST.fullmatch(host(url).removesuffix(HOLE) or HOLE)


def under(base: str, url: str) -> str:
    """Put a request's URL under a client's base, unless it has a base of its own."""
    has_base = not base or host(url) or url.startswith(HOLE)
    return url if has_base else f"{base.rstrip('/')}/{url.removeprefix('/')}"


class Fit(NamedTuple):
    """How well a request fits a route. More is better."""

    fixed_segments: int
    is_whole: bool
    parameters: int


class Request(NamedTuple):
    parts: tuple[str, ...]
    #: It may have a base that is not known.
    is_open: bool

    @staticmethod
    def of(url: str) -> Request:
        host = _HOST.match(url)
        path = re.split("[?#]", url[host.end() :] if host else url)[0]
        path = re.sub(r"\{\w+\}", HOLE, path)  # As OpenAPI spells a parameter.
        is_open = host[1].endswith(HOLE) if host else not path.startswith("/")
        # What is appended to a fixed segment is a query.
        path = re.sub(r"(?<=\w)(?:\{\})+$", "", re.sub(r"^(?:\{\})+", "", path))
        return Request(tuple(part for part in path.split("/") if part), is_open)

    def __str__(self) -> str:
        return "/" + "/".join(self.parts)

    @property
    def keys(self) -> list[str]:
        return sorted({"", *(part for part in self.parts if HOLE not in part)})

    def fit(self, template: str) -> Fit | None:
        route = segments(template)
        is_whole = len(route) == len(self.parts)
        if not is_whole and not (self.is_open and len(route) > len(self.parts) > 0):
            return None
        fixed = parameters = 0
        for given, wanted in zip(reversed(self.parts), reversed(route), strict=False):
            if HOLE in wanted:
                parameters += HOLE in given
            elif given == wanted:
                fixed += 1
            else:
                return None
        return Fit(fixed, is_whole, parameters) if fixed or not (route or self.is_open) else None
