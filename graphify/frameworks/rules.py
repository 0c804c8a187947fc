"""The format of a framework's rules, and their loader."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from graphify.frameworks.patterns import ANY_NAME, Pattern
from graphify.frameworks.signs import HOME, OWN_RULES, folder_of
from graphify.languages.registry import LANGUAGES
from graphify.model import expressions as ex
from graphify.model.facts import MALFORMED_RULES, Declaration, Facts, skipped

#: What a rule applies to. It has exactly one of these.
CALL, DECORATOR, SUBCLASS, READ = TRIGGERS = ("call", "decorator", "subclass", "read")

# The kinds of a key's value. A selector says which value of a use is meant.
_SELECTOR, _WORD, _FLAG = "a selector", "a string", "true or false"
_NAMING = "one of: same, snake, plural, snake plural"
_ENGINE = "one of: jinja, blade, erb, razor, thymeleaf"
#: Action -> its keys. Those that end in `!` are required.
_ACTIONS = {
    "router": {"prefix": _SELECTOR, "middleware": _SELECTOR, "root": _FLAG, "block": _FLAG},
    "middleware": {"handler!": _SELECTOR, "prefix": _SELECTOR},
    "mount": {
        "router!": _SELECTOR,
        "prefix": _SELECTOR,
        "middleware": _SELECTOR,
        "replaces": _FLAG,
    },
    "route": dict.fromkeys(("path", "method", "handler", "middleware", "name"), _SELECTOR),
    "client": {"base!": _SELECTOR, "shared": _FLAG},
    "request": {"url!": _SELECTOR, "method": _SELECTOR, "base": _SELECTOR},
    "link": {"to!": _SELECTOR, "space": _WORD, "member": _WORD, "relation": _WORD},
    "publish": {"space!": _WORD, "key!": _SELECTOR, "target!": _SELECTOR},
    "result": {"type!": _SELECTOR, "space": _WORD, "many": _FLAG},
    "render": {"engine!": _ENGINE, "template!": _SELECTOR, "values": _SELECTOR, "keywords": _FLAG},
    "model": {"class": _SELECTOR, "table": _SELECTOR, "naming": _NAMING},
    "table": {
        **dict.fromkeys(("name", "schema", "to", "columns", "references"), _SELECTOR),
        "change": "one of: create, alter, rename, drop, none",
    },
    "column": {
        **dict.fromkeys(("name!", "table", "schema", "to", "if"), _SELECTOR),
        "change": "one of: add, rename, drop",
        "forms": _WORD,
    },
}
#: These only say what a value is, when another rule or the linker asks.
_DESCRIBING = ("router", "result")
_ONE_SELECTOR = re.compile(r"'[^']*'|(?:-?\d+(?:\.\.(?:-\d+)?)?|@?\w+)(?:\.\w+)*")


class RuleError(ValueError):
    """Names the key that is wrong."""


class Framework(NamedTuple):
    name: str
    #: Globs of the ids of its packages, such as `pypi/fastapi`.
    packages: tuple[str, ...]
    #: The dotted name of the module beside its rules, or "".
    module: str = ""

    def owns(self, package: str) -> bool:
        """A name that comes from no known package may be any framework's."""
        return not package or any(fnmatchcase(package, glob) for glob in self.packages)


class Rule(NamedTuple):
    framework: Framework
    action: str
    trigger: str
    patterns: tuple[Pattern, ...]
    #: A glob that the file's path must end in, or "".
    files: str
    options: dict[str, Any]


class Rules:
    """Those of all the frameworks that a project uses in one language."""

    def __init__(self, frameworks: Iterable[tuple[Framework, list[Rule]]]) -> None:
        self.frameworks: list[Framework] = []
        self._by_name: dict[tuple[str, str], list[Rule]] = {}
        for framework, rules in frameworks:
            self.frameworks.append(framework)
            for rule in rules:
                for name in {name for pattern in rule.patterns for name in pattern.names}:
                    self._by_name.setdefault((rule.trigger, name), []).append(rule)
        #: A trigger -> the last names of the rules that add to a file's graph.
        self.acting: dict[str, set[str]] = {}
        for (trigger, name), rules in self._by_name.items():
            if any(rule.action not in _DESCRIBING for rule in rules):
                self.acting.setdefault(trigger, set()).add(name)
        self.modules: list[Any] = [import_module(f.module) for f in self.frameworks if f.module]
        self.actions = {rule.action for rules in self._by_name.values() for rule in rules}
        #: A function's name -> what makes an expression for its result of its arguments.
        self.results: dict[str, list[tuple[Framework, Any]]] = {}
        for framework in (each for each in self.frameworks if each.module):
            for name, rewrite in getattr(import_module(framework.module), "RESULTS", {}).items():
                self.results.setdefault(name, []).append((framework, rewrite))
        #: The names of the functions whose results a rule or a module may know.
        self._typed = {*self.results} | {
            name
            for (_, name), rules in self._by_name.items()
            if any(rule.action == "result" for rule in rules)
        }

    def may_type(self, callee: ex.Expr) -> bool:
        """Whether it is worth asking `results.result` about a call."""
        name = ex.last_name(callee[1] if callee and callee[0] == ex.CALL else callee)
        return name in self._typed or ANY_NAME in self._typed

    def named(self, trigger: str, name: str) -> list[Rule]:
        """Return the rules whose pattern may end in a name."""
        return self._by_name.get((trigger, name), []) + self._by_name.get((trigger, ANY_NAME), [])


@cache
def load(folder: str, in_use: tuple[str | tuple[str], ...]) -> Rules:
    """Load a row of `signs.IN_USE`."""
    return Rules(
        built_in(folder, each) if isinstance(each, str) else _parse(tomllib.loads(each[0]), "own")
        for each in in_use
    )


@cache
def built_in(folder: str, name: str) -> tuple[Framework, list[Rule]]:
    stem = os.path.join(HOME, folder, name)
    module = f"{__package__}.{folder}.{name}" if os.path.exists(f"{stem}.py") else ""
    with open(f"{stem}.toml", "rb") as file:
        document = tomllib.load(file)
    del document["signs"]
    return _parse(document, name, module)


def read(text: str) -> Facts:
    """Return the facts of a file of a project's own rules."""
    try:
        document = tomllib.loads(text)
        language = LANGUAGES.get(str(document.get("language")))
        if language is None or not language.grammar:
            raise RuleError('`language` must name a language, as in language = "python"')
        _parse(document, "own")
    except ValueError as error:
        return skipped(f"{MALFORMED_RULES}: {error}")
    return Facts({f"#{OWN_RULES}": (Declaration("note", value=(folder_of(language), text)),)})


def _parse(document: dict[str, Any], name: str, module: str = "") -> tuple[Framework, list[Rule]]:
    framework = Framework(name, _strings(document.get("packages", []), "packages"), module)
    rules = []
    for action, tables in document.items():
        if action in ("packages", "language", "sets"):
            continue
        if action not in _ACTIONS:
            raise RuleError(f"`{action}` is no action. Choose from: {', '.join(_ACTIONS)}")
        if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
            raise RuleError(f"`{action}` must be written [[{action}]]")
        spelt = (_with_sets(table, document.get("sets", {})) for table in tables)
        rules += [_rule(framework, action, n, table) for n, table in enumerate(spelt, 1)]
    return framework, rules


def _with_sets(table: dict[str, Any], sets: Any) -> dict[str, Any]:
    """Replace each `<name>` in a rule's patterns by the names that `[sets]` lists for it."""
    if not isinstance(sets, dict) or not all(isinstance(each, str) for each in sets.values()):
        raise RuleError("`sets` must be a table of strings")

    def spell(text: str) -> str:
        for name, words in sets.items():
            text = text.replace(f"<{name}>", f"{{{','.join(words.split())}}}")
        return text

    return table | {k: [*map(spell, _strings(table[k], k))] for k in TRIGGERS if k in table}


def _rule(framework: Framework, action: str, number: int, table: dict[str, Any]) -> Rule:
    place = f"[[{action}]] number {number}"
    triggers = [key for key in TRIGGERS if key in table]
    if len(triggers) != 1:
        raise RuleError(f"{place} needs exactly one of {', '.join(f'`{t}`' for t in TRIGGERS)}")
    (trigger,) = triggers
    kinds = {"files": _WORD, **{key.rstrip("!"): kind for key, kind in _ACTIONS[action].items()}}
    options = {key: value for key, value in table.items() if key != trigger}
    for key in _ACTIONS[action]:
        if key.endswith("!") and key[:-1] not in options:
            raise RuleError(f"{place} needs `{key[:-1]}`")
    for key, value in options.items():
        if key not in kinds:
            raise RuleError(f"{place} takes no `{key}`. Choose from: {', '.join(kinds)}")
        if not _is_of_kind(value, kinds[key]):
            raise RuleError(f"`{key}` in {place} must be {kinds[key]}")
    texts = _strings(table[trigger], trigger)
    try:
        patterns = tuple(map(Pattern, texts))
    except ValueError as error:
        raise RuleError(f"`{trigger}` in {place}: {error}") from None
    return Rule(framework, action, trigger, patterns, options.pop("files", ""), options)


def _is_of_kind(value: Any, kind: str) -> bool:
    if kind == _FLAG or not isinstance(value, str):
        return kind == _FLAG and isinstance(value, bool)
    if kind.startswith("one of: "):
        return value in kind.removeprefix("one of: ").split(", ")
    return kind == _WORD or all(_ONE_SELECTOR.fullmatch(each.strip()) for each in value.split("|"))


def _strings(value: Any, key: str) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in values):
        raise RuleError(f"`{key}` must be a string or a list of strings")
    return tuple(values)
