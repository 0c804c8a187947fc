"""`.graphifyrc`: lines of `key=value`. docs/configuration.md describes each key."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from graphify.model.errors import GraphifyError
from graphify.model.text import decode_edited

SETTINGS_FILE = ".graphifyrc"
MAX_SETTINGS_BYTES = 1024 * 1024

_LANGUAGE = "language."
_SWITCHES = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}
#: Key -> the smallest and the largest value.
_NUMBERS = {"query_budget": (1, None), "query_depth": (1, 6), "viz_node_limit": (0, None)}
_KEYS = ("track", "code_only", "gitignore", "exclude", "forbid", "backend", *_NUMBERS)


class Rule(NamedTuple):
    """What matches `source` must not depend on what matches `target`. Both are globs."""

    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source} -> {self.target}"


class Settings(NamedTuple):
    #: "" for a local graph; `graph` or `shards` for a tracked one.
    track: str = ""
    code_only: bool = False
    #: Patterns in .gitignore's syntax, from the graph's root.
    exclude: tuple[str, ...] = ()
    gitignore: bool = True
    #: Lower-case extension, with its dot -> language.
    languages: Mapping[str, str] = MappingProxyType({})
    query_budget: int = 2000
    query_depth: int = 2
    viz_node_limit: int = 5000
    forbid: tuple[Rule, ...] = ()
    #: Every key, known or not -> its values in the order written.
    values: Mapping[str, tuple[str, ...]] = MappingProxyType({})


def unknown_keys(settings: Settings) -> dict[str, str]:
    """Return each key that has no effect -> the key that was probably meant, or "".

    They are no error, since other programs write to the file too.
    """
    found = {}
    for key, values in settings.values.items():
        if key not in _KEYS and not key.startswith(_LANGUAGE):
            from difflib import get_close_matches

            is_rule = any("->" in value for value in values)
            found[key] = "forbid" if is_rule else "".join(get_close_matches(key, _KEYS, 1, 0.7))
    return found


def unknown_key_lines(settings: Settings) -> list[str]:
    return [
        f"{SETTINGS_FILE} has the unknown key `{key}`, which is ignored."
        + (f" Did you mean `{meant}`?" if meant else "")
        for key, meant in unknown_keys(settings).items()
    ]


def parse_settings(raw: bytes) -> Settings:
    """Read a settings file. Of a repeated key but `exclude` and `forbid`, the last line counts."""
    if len(raw) > MAX_SETTINGS_BYTES:
        raise GraphifyError(f"{SETTINGS_FILE} is over 1 MiB. Check that it holds settings.")
    settings = Settings()
    values: dict[str, tuple[str, ...]] = {}
    for number, line in enumerate(decode_edited(raw).split("\n"), 1):
        try:
            if entry := _entry(line):
                key, value = entry
                values[key] = (*values.get(key, ()), value)
                settings = _apply(settings, key, value)
        except ValueError as mend:
            raise GraphifyError(
                f"{SETTINGS_FILE}, line {number}: cannot use `{line.strip()[:80]}`. {mend}"
            ) from None
    return settings._replace(values=values)


def set_keys(text: str, changes: Mapping[str, str | Sequence[str] | None]) -> str:
    """Return the text with each key set where it stood, or at the end; the rest is kept.

    A sequence gives one line for each item, and None removes the key.
    """
    pending = {
        key: [_line(key, item) for item in ([value] if isinstance(value, str) else value or ())]
        for key, value in changes.items()
    }
    lines: list[str] = []
    for line in text.removesuffix("\n").split("\n") if text else ():
        key = _key(line)
        lines += pending.pop(key, []) if key in changes else [line]
    lines += [line for added in pending.values() for line in added]
    return "".join(f"{line}\n" for line in lines)


def _key(line: str) -> str:
    return line.partition("=")[0].strip().lower()


def _entry(line: str) -> tuple[str, str] | None:
    line = line.strip()
    if not line or line.startswith("#"):
        return None
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
        raise ValueError("Resolve the merge conflict in this file.")
    key = _key(line)
    if not key or "=" not in line:
        raise ValueError("Write key=value, or start a comment with #.")
    return key, _value(line.partition("=")[2])


def _value(text: str) -> str:
    """Drop a comment that follows white space, and the quotes around what is left."""
    if quoted := re.fullmatch(r"""\s*(["'])(.*?)\1(\s+#.*)?""", text):
        return quoted[2]
    return re.split(r"\s#", text)[0].strip()


def _line(key: str, value: str) -> str:
    return f"{key}={value}" if _value(value) == value else f'{key}="{value}"'


def _apply(settings: Settings, key: str, value: str) -> Settings:
    if key == "track":
        if value not in ("", "graph", "shards"):
            raise ValueError("Write track=graph or track=shards, or remove it for a local graph.")
        return settings._replace(track=value)
    if key == "code_only":
        return settings._replace(code_only=_switch(key, value))
    if key == "gitignore":
        return settings._replace(gitignore=_switch(key, value))
    if key == "exclude" and value:
        return settings._replace(exclude=(*settings.exclude, value))
    if key == "forbid":
        return settings._replace(forbid=(*settings.forbid, _rule(value)))
    if key in _NUMBERS:
        return settings._replace(**{key: _number(key, value)})  # type: ignore[arg-type]
    if key.startswith(_LANGUAGE):
        extension = key.removeprefix(_LANGUAGE).lstrip(".")
        if not extension or not value:
            raise ValueError("Name an extension and a language, as in language.inc=php.")
        return settings._replace(languages={**settings.languages, f".{extension}": value.lower()})
    return settings


def _rule(value: str) -> Rule:
    globs = [glob.strip() for glob in value.split("->")]
    if len(globs) != 2 or not all(globs) or any(glob[0] in "!#" for glob in globs):
        raise ValueError("Write two globs and an arrow, as in forbid=src/core/ -> src/web/.")
    return Rule(*globs)


def _switch(key: str, value: str) -> bool:
    if value.lower() not in _SWITCHES:
        raise ValueError(f"Write {key}=true or {key}=false.")
    return _SWITCHES[value.lower()]


def _number(key: str, value: str) -> int:
    least, most = _NUMBERS[key]
    if not re.fullmatch("[0-9]{1,12}", value) or not least <= int(value) <= (most or int(value)):
        limits = f"from {least} to {most}" if most else f"of {least} or more"
        raise ValueError(f"Give {key} a whole number {limits}.")
    return int(value)
