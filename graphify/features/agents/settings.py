"""Our entries in an agent's JSON settings: hooks, allowed commands, and the name of our plugin."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from graphify.features.agents import json_text
from graphify.features.agents.json_text import Route
from graphify.features.agents.plan import File, LeftAlone
from graphify.features.agents.platforms import Platform

_PLUGIN = "./plugins/graphify.js"
_ALLOW = ("permissions", "allow")
_STRICT = " --strict"
# Agents refuse a tool when its hook fails, as it would for a teammate without graphify. This is
# valid in sh and in every PowerShell, unlike `||`; cmd.exe takes it for further arguments.
_SUCCEED = " ; exit 0"
# The guard and nothing else: a command that also does something of the user's is the user's.
_GUARD = re.compile(
    r"""(?ix) (?: (?:[^\s;&|]*[/\\])? graphify (?:\.exe)?
              | (["']) (?:[^"']*[/\\])? graphify (?:\.exe)? \1 )
        \ hook-(?:guard|check) (?:\ [\w-]+)* (?:\ ;\ exit\ 0)?"""
)


class _Entry(NamedTuple):
    route: Route
    event: str
    matcher: object
    command: str


def add(file: File, platform: Platform, strict: bool | None) -> None:
    """Make a platform's hooks our only ones. With `strict` None, the guard stays as it is."""
    text, hooks = file.text or "", platform.hooks
    present = list(_hooks(_parse(text)))
    if strict is None:
        strict = any(_STRICT in entry.command for entry in present)
    missing = [
        (
            hook.event,
            hook.matcher,
            f"graphify {hook.arguments}{_STRICT * (strict and hook.can_deny)}{_SUCCEED}",
        )
        for hook in hooks
    ]
    outdated = []
    for entry in present:
        if entry[1:] in missing:
            missing = [wanted for wanted in missing if wanted != entry[1:]]
        else:
            outdated.append(entry)
            file.needs_backup |= (entry.event, entry.matcher) not in [hook[:2] for hook in hooks]
    for event, matcher, command in missing:
        group = {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}
        text = _append(text, ["hooks", event], group)
    for rule in platform.allowed:
        if rule not in _allowed(_parse(text)):
            text = _append(text, _ALLOW, rule)
    # Last, so that a list that is about to be refilled keeps its place in the file.
    _remove_hooks(file, text, outdated)


def add_plugin(file: File) -> None:
    text = file.text or ""
    present = _plugins(_parse(text))
    if _PLUGIN not in present.values():
        text = _append(text, ["plugin"], _PLUGIN)
    _remove_plugins(file, text, {n: name for n, name in present.items() if name != _PLUGIN})


def remove_all(file: File, allowed: Sequence[str]) -> None:
    """Remove our entries and Graphify's, and the file if it held nothing else."""
    if text := file.text:
        _remove_hooks(file, text, list(_hooks(_parse(text))))
        _remove_plugins(file, file.text or "", _plugins(_parse(file.text or "")))
        file.text = _without_rules(file.text or "", allowed)
        if file.text != text and not _parse(file.text):
            file.text = None


def has_other_hooks(file: File) -> bool:
    commands = (entry.command for entry in _all_hooks(_parse(file.text or "")))
    return any("graphify" in command and not _GUARD.fullmatch(command) for command in commands)


def _without_rules(text: str, rules: Sequence[str]) -> str:
    for place, rule in reversed([*enumerate(_allowed(_parse(text)))]):
        if rule in rules:
            route: Route = (*_ALLOW, place)
            # A list or an object that would be left empty goes too.
            while len(route) > 1 and len(_at(_parse(text), route[:-1])) == 1:
                route = route[:-1]
            text = json_text.remove(text, route)
    return text


def _remove_hooks(file: File, text: str, entries: list[_Entry]) -> None:
    for entry in reversed(entries):
        file.needs_backup |= not entry.command.startswith("graphify hook-")
        text = json_text.remove(text, entry.route)
        # Its group, its event and `hooks` itself go when they are left empty.
        for probe, holder in ((4, 3), (2, 2), (1, 1)):
            if _at(_parse(text), entry.route[:probe]):
                break
            text = json_text.remove(text, entry.route[:holder])
    file.text = text


def _remove_plugins(file: File, text: str, entries: dict[int, str]) -> None:
    for place in sorted(entries, reverse=True):
        file.needs_backup |= entries[place] != _PLUGIN
        last = len(_parse(text)["plugin"]) == 1
        text = json_text.remove(text, ["plugin"] if last else ["plugin", place])
    file.text = text


def _hooks(settings: dict[str, Any]) -> Iterator[_Entry]:
    return (entry for entry in _all_hooks(settings) if _GUARD.fullmatch(entry.command))


def _all_hooks(settings: dict[str, Any]) -> Iterator[_Entry]:
    for event, groups in _of_type(settings.get("hooks"), dict).items():
        for g, group in enumerate(_of_type(groups, list)):
            for h, hook in enumerate(_of_type(_of_type(group, dict).get("hooks"), list)):
                command = _of_type(_of_type(hook, dict).get("command"), str).strip()
                yield _Entry(("hooks", event, g, "hooks", h), event, group.get("matcher"), command)


def _allowed(settings: dict[str, Any]) -> list[object]:
    return [*_of_type(_of_type(settings.get("permissions"), dict).get("allow"), list)]


def _plugins(settings: dict[str, Any]) -> dict[int, str]:
    names = enumerate(_of_type(settings.get("plugin"), list))
    return {n: name for n, name in names if _of_type(name, str).endswith("plugins/graphify.js")}


def _append(text: str, keys: Sequence[str], value: object) -> str:
    """Add to the list that the keys lead to, making whatever is missing on the way."""
    text = text if text.strip() else "{}\n"
    holder: Any = _parse(text)
    for depth, key in enumerate(keys):
        if key not in holder:
            nested: object = [value]
            for inner in reversed(keys[depth + 1 :]):
                nested = {inner: nested}
            return json_text.append(text, keys[:depth], nested, key)
        holder = holder[key]
        kind, word = (list, "a list") if depth == len(keys) - 1 else (dict, "an object")
        if not isinstance(holder, kind):
            raise LeftAlone(f"because its `{key}` is not {word}. Mend that, and run this again.")
    return json_text.append(text, keys, value)


def _parse(text: str) -> dict[str, Any]:
    try:
        settings = json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise LeftAlone(
            f"because it is not plain JSON ({error}). Mend that, and run this again."
        ) from None
    if not isinstance(settings, dict):
        raise LeftAlone("because it is not a JSON object. Mend that, and run this again.")
    return settings


def _at(value: Any, route: Route) -> Any:
    for key in route:
        value = value[key]
    return value


def _of_type(value: object, kind: type) -> Any:
    return value if isinstance(value, kind) else kind()
