"""How frameworks spell routes and reads of the environment, for `extract.conventions`.

A file that holds none of a convention's `needles` costs only that search. Patterns are regular
expressions over the source; what they find counts only if the syntax tree says that it is code.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from graphify.languages.syntax import Builder
from graphify.model.expressions import Expr


class Environment(NamedTuple):
    needles: tuple[bytes, ...]
    #: Its group `name` is a variable, or the names of a destructuring pattern.
    pattern: bytes


class Routing(NamedTuple):
    needles: tuple[bytes, ...]
    #: Ends where the arguments open. Its groups are the `verb` and the `router`, if it has them.
    pattern: bytes
    #: It stands before its handler, or before a class as a prefix.
    decorates: bool = False
    #: The methods of a route that names none.
    default: str = "ANY"
    #: The calls are common, so that only a path that starts with a slash makes a route.
    needs_slash: bool = True
    #: What a chain of calls must start with, unless `routers` finds its variable.
    chain: bytes = b""
    #: The call that makes a router.
    routers: bytes = b""
    #: The call by which a router takes in another.
    mounts: bytes = b""
    #: Its group is a prefix, in the text before the route of its own call or one around it.
    prefix: bytes = b""
    #: The handler's position among the arguments after the path.
    handler: int = -1
    #: The class that a name means at an offset, where handlers are given as (class, method).
    controller: Callable[[Builder, str, int], Expr] | None = None


class Conventions(NamedTuple):
    environment: tuple[Environment, ...] = ()
    routes: tuple[Routing, ...] = ()


_VARIABLE = rb"""\s*["'](?P<name>\w+)["']"""
_READ = rb"(?!\s*\]?\s*=[^=>])"


def _getter(needle: bytes, call: bytes = b"") -> Environment:
    return Environment((needle,), (call or needle + rb"\(") + _VARIABLE + _READ)


_PYTHON = Conventions(
    (
        _getter(b"environ", rb"environ(?:\[|\.(?:get|pop|setdefault)\()"),
        _getter(b"import environ", rb"\benv(?:\.\w+)?\("),
        _getter(b"getenv"),
    ),
)

_JAVASCRIPT = Conventions(
    (
        Environment((b".env.",), rb"(?:process|import\.meta|Bun)\.env\.(?P<name>\w+)\b" + _READ),
        Environment((b"= process.env",), rb"\{(?P<name>[^{}]*)\}\s*= process\.env\b(?![.\[])"),
        _getter(b".env", rb"(?:process\.env\[|Deno\.env\.get\()"),
    ),
)

_JVM = Conventions(
    (
        _getter(b"getenv", rb"getenv\((?:\)\.get(?:OrDefault)?\()?"),
        Environment((b"@Value(",), rb'@Value\("\\?\$\{(?P<name>[A-Z]\w*)[:}]'),
    ),
    (
        Routing(
            (b"Mapping",),
            rb"@(?P<verb>Get|Post|Put|Patch|Delete|Request)Mapping\b",
            decorates=True,
            needs_slash=False,
        ),
    ),
)

_PHP = Conventions(
    (_getter(b"env(", rb"(?<![\w>:$])(?:get)?env\("), _getter(b"$_ENV[", rb"\$_ENV\[")),
)

#: By the folder of a language. SQL in strings is looked for in all of these.
CONVENTIONS = {
    "python": _PYTHON,
    "javascript": _JAVASCRIPT,
    "java": _JVM,
    "kotlin": _JVM,
    "php": _PHP,
    "ruby": Conventions(
        (_getter(b"ENV", rb"\bENV(?:\[|\.fetch[( ])"),),
    ),
    "go": Conventions(
        (_getter(b"Getenv"), _getter(b"LookupEnv")),
    ),
    "csharp": Conventions(
        (_getter(b"GetEnvironmentVariable"),),
    ),
    "rust": Conventions((_getter(b"env::var", rb"env::var(?:_os)?\("),)),
    "cfamily": Conventions((_getter(b"getenv"),)),
}
