"""How languages spell reads of the environment, for `extract.conventions`.

A file that holds none of a convention's `needles` costs only that search. Patterns are regular
expressions over the source; what they find counts only if the syntax tree says that it is code.
"""

from __future__ import annotations

from typing import NamedTuple


class Environment(NamedTuple):
    needles: tuple[bytes, ...]
    #: Its group `name` is a variable, or the names of a destructuring pattern.
    pattern: bytes


class Conventions(NamedTuple):
    environment: tuple[Environment, ...] = ()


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
