"""A finding in words: the use, what it uses, and what is wrong."""

from __future__ import annotations

import re

from graphify.features.diff.breaks.findings import DEFINES, MOVED, REMOVED, Finding
from graphify.features.diff.views.focus import Quote, is_rename
from graphify.model.graph import IMPORTING
from graphify.model.ids import short_name

_VERBS = {**dict.fromkeys(IMPORTING, "imports"), "calls": "calls", "mentions": "spells"}


def sentence(finding: Finding, quote: Quote) -> str:
    def quoted(text: str) -> str:
        return re.sub("`([^`]*)`", lambda name: quote(name[1]), text)

    user = "" if finding.source == finding.path else f"{quote(short_name(finding.source))} "
    target = quote(finding.target or finding.name)
    verb = _VERBS.get(finding.relation, "uses")
    if finding.relation == DEFINES:
        own = finding.target == finding.source
        text = f"{user}{'' if own else f'inherits {target}, which '}{quoted(finding.detail)}"
    elif finding.detail:
        text = f"{user}{verb} {target}, which {quoted(finding.detail)}"
    else:
        verb = "uses" if verb == "calls" else verb
        text = f"{user}still {verb} {target}, which {_fate(finding, quote)}"
    return f"{text} (not certain: {quoted(finding.doubt)})" if finding.doubt else text


def _fate(finding: Finding, quote: Quote) -> str:
    if finding.cause == MOVED and is_rename(finding.target, finding.moved_to):
        return f"was renamed to {quote(short_name(finding.moved_to))}"
    if finding.cause == MOVED:
        return f"moved to {quote(finding.moved_to)}"
    return "was removed" if finding.cause == REMOVED else "is no longer in reach"
