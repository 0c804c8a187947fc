"""A diff's findings on their lines: as SARIF 2.1.0, and as commands to GitHub Actions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from graphify.features.diff.comparison import UNSUPPORTED, Diff
from graphify.features.diff.views import verdict
from graphify.features.diff.views.findings import sentence
from graphify.model.ids import unescape_path
from graphify.model.settings import SETTINGS_FILE
from graphify.model.version import VERSION
from graphify.pages.markup import printable

#: A rule's id -> its level and its title.
_RULES = {
    "broken": ("error", "Broken reference"),
    "cycle": ("error", "New import cycle"),
    "forbidden": ("error", "Forbidden dependency"),
    "to-check": ("warning", "Use to check"),
    "ineffective-rule": ("warning", "Rule that checks nothing"),
    "unread": ("warning", "Not read in full"),
}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


class _Annotation(NamedTuple):
    rule: str
    path: str
    line: int
    message: str


def sarif(diff: Diff, prefix: str) -> dict[str, Any]:
    """`prefix` leads from the top of the repository, where paths start, to the graph's root."""
    rules = [
        {"id": id, "shortDescription": {"text": title}, "defaultConfiguration": {"level": level}}
        for id, (level, title) in _RULES.items()
    ]
    driver = {"name": "graphify", "version": VERSION, "rules": rules}
    results = [_result(each, prefix) for each in _annotations(diff)]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def workflow_commands(diff: Diff, prefix: str) -> Iterator[str]:
    for rule, path, line, message in _annotations(diff):
        level, title = _RULES[rule]
        file = unescape_path(prefix + path).decode(errors="replace").translate(_IN_PROPERTY)
        yield f"::{level} file={file},line={line},title={title}::{message.translate(_IN_MESSAGE)}"
    yield verdict.verdict(diff)


def _result(annotation: _Annotation, prefix: str) -> dict[str, Any]:
    rule, path, line, message = annotation
    file = {"uri": quote(unescape_path(prefix + path)), "uriBaseId": "%SRCROOT%"}
    # In SARIF, square brackets make a link, and braces a placeholder.
    text = message.translate({ord("["): r"\[", ord("]"): r"\]", ord("{"): "{{", ord("}"): "}}"})
    return {
        "ruleId": rule,
        "level": _RULES[rule][0],
        "message": {"text": text},
        "locations": [
            {"physicalLocation": {"artifactLocation": file, "region": {"startLine": line}}}
        ],
    }


def _annotations(diff: Diff) -> Iterator[_Annotation]:
    for rule, path, lines, message in _findings(diff):
        yield from (_Annotation(rule, path, max(n, 1), printable(message)) for n in lines or (1,))


def _findings(diff: Diff) -> Iterator[tuple[str, str, tuple[int, ...], str]]:
    for rule, found in (("broken", diff.broken), ("to-check", diff.to_check)):
        yield from ((rule, each.path, each.lines, sentence(each, str)) for each in found)
    for cycle in diff.new_cycles:
        loop = " → ".join((*cycle.loop, cycle.loop[0]))
        yield "cycle", cycle.loop[0], (cycle.lines[0],), f"This import closes a cycle: {loop}"
    for forbid, (path, edge) in diff.forbidden:
        use = f"{edge.source} {edge.relation.replace('_', ' ')} {edge.target}"
        yield "forbidden", path, edge.lines, f"{use}, against {forbid}"
    for each in diff.ineffective_rules:
        yield "ineffective-rule", SETTINGS_FILE, (), f"{each.line}: {each.part} {each.fault}"
    for path, reason in diff.unread.items():
        if reason != UNSUPPORTED:
            yield "unread", path, (), f"Breaks in this file may have been missed: {reason}"
