"""MCP configurations: each server, and the package or the script that it runs.

Any value here may be a secret. So nothing is taken from one unless it stands where a known
launcher expects a package's name, or is the path of a file of the project.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from graphify.languages.packages.declared import LANGUAGE, is_name, without_names
from graphify.languages.packages.names import normal
from graphify.languages.shared.located import Lines, json_members
from graphify.languages.shared.manifests import plain_json, read_json, strings
from graphify.languages.shared.outline import Outline
from graphify.model import expressions as ex
from graphify.model.facts import Facts
from graphify.model.secrets import MASK


class _Launcher(NamedTuple):
    ecosystem: str
    #: Options without a value, with one, and with the package as theirs.
    switches: str
    options: str
    naming: str = ""


_NODE = _Launcher(
    "npm", "-y --yes -q --quiet --silent --bun --no-install", "--registry", "-p --package"
)
_PYTHON = _Launcher(
    "pypi",
    "-q --quiet --refresh --isolated",
    "-p --python --with --index --index-url",
    "--from --spec",
)
_IMAGE = _Launcher(
    "docker",
    "-i -t -it --rm --init --interactive --read-only",
    "-e --env --env-file -v --volume --mount -p --name --network --pull -u --user -w",
)
_LAUNCHERS = {
    **dict.fromkeys(("npx", "bunx", "pnpm dlx", "yarn dlx"), _NODE),
    **dict.fromkeys(("uvx", "uv tool run", "pipx run"), _PYTHON),
    **dict.fromkeys(("docker run", "podman run"), _IMAGE),
}
_NAMES = {
    "npm": re.compile(r"((?:@[\w.-]+/)?\w[\w.-]*)(?:@[\w.^~<>=*-]+)?"),
    "pypi": re.compile(r"(\w[\w.-]*)(?:\[[\w,-]*\])?(?:[@<>=~!]+[\w.*,<>=]+)?"),
    "docker": re.compile(r"([a-z\d][a-z\d_./-]*)(?::[\w.-]+)?(?:@sha256:\w+)?"),
}
_SCRIPT = re.compile(r"(?:\$\{\w+\}/)?([\w./-]+\.(?:py|[cm]?[jt]s|sh|rb|php|go|csproj))")
_TOKEN = re.compile(r"""("(?:[^"\\\n]|\\.)*")(\s*:)?|//.*|/\*.*?\*/|[^\s{}\[\],:]+""")


def read(text: str) -> Facts:
    data, plain = read_json(text), plain_json(text)
    outline, lines = Outline(shown(text)), Lines(plain)
    for key in ("mcpServers", "servers"):
        places = json_members(plain, json_members(plain)[key][0]) if key in data else {}
        for name, (start, end) in places.items():
            server = data[key][name]
            if isinstance(server, dict) and name.strip("# "):
                words = [*strings(server.get("command")), *strings(server.get("args"))]
                first, last = lines.at(start), lines.at(end - 1)
                transport = "stdio" if words else "http"
                node = outline.define(name.strip("# "), "server", first, last, signature=transport)
                _run(outline, node, words, first)
    return without_names(outline.facts())


def shown(text: str) -> str:
    """The keys alone."""
    return _TOKEN.sub(
        lambda found: found[0] if found[2] else f'"{MASK}"' if found[1] else MASK, text
    )


def _run(outline: Outline, server: str, words: list[str], line: int) -> None:
    if words and " " in words[0] and not re.search(r"[/\\]", words[0].split()[0]):
        words = [*words[0].split(), *words[1:]]
    if [word.lower() for word in words[:2]] == ["cmd", "/c"]:
        words = words[2:]
    if package := _package(words):
        target = ex.foreign(package[1], LANGUAGE, (package[0], False))
        outline.use(server, "depends_on", target, line)
    for script in filter(None, map(_SCRIPT.fullmatch, words)):
        outline.use(server, "executes", ex.foreign(script[1], LANGUAGE, ("", False)), line)


def _package(words: Sequence[str]) -> tuple[str, str] | None:
    program = re.sub(r".*[/\\]|\.(?:cmd|exe)$", "", words[0]) if words else ""
    for count in (1, 2, 3):
        if launcher := _LAUNCHERS.get(" ".join((program, *words[1:count]))):
            ecosystem = launcher.ecosystem
            found = _NAMES[ecosystem].fullmatch(_operand(launcher, words[count:]))
            return (ecosystem, normal(ecosystem, found[1])) if found and is_name(found[1]) else None
    return None


def _operand(launcher: _Launcher, words: Sequence[str]) -> str:
    """The word that names the package; "" if an unknown option makes that a guess."""
    rest = iter(words)
    for word in rest:
        option, has_value, value = word.partition("=")
        if not word.startswith("-"):
            return word
        if option in launcher.naming.split():
            return value or next(rest, "")
        if not has_value and option in launcher.options.split():
            next(rest, "")
        elif not has_value and option not in launcher.switches.split():
            break
    return ""
