"""The concepts that a model found in one source, and their validation.

A reply and a stored file are equally untrusted, since anyone can commit the latter.
"""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from graphify.model import graph, hyperedges

_Item = TypeVar("_Item")

#: The first key of a stored file, and its value.
MARK, VERSION = "graphify_concepts", 1
#: The prefixes of references to a symbol or a file. A reference without one names a concept.
CODE = "code:"
#: The context of a relation's edge. It sorts before `mention`, and so prevails over it.
CONTEXT = "llm"

KINDS = ("concept", "rationale")
SYMMETRIC = ("conceptually_related_to", "semantically_similar_to", "shares_data_with")
#: None of them is an import, a call or subtyping, which answers about code rely on.
RELATIONS = ("references", "cites", "rationale_for", "implemented_by", "part_of", *SYMMETRIC)
GROUPINGS = ("participate_in", "implement", "form")
SCORES = {
    "stated": graph.EXTRACTED,
    "structural": graph.STRUCTURAL,
    "strong": graph.STRONG,
    "fair": graph.FAIR,
    "weak": graph.WEAK,
    "guess": graph.GUESS,
    "ambiguous": graph.AMBIGUOUS,
}

MAX_NAME, MAX_SUMMARY, MAX_CODE_NAME = 120, 300, 300
MIN_MEMBERS, MAX_MEMBERS = hyperedges.SMALLEST, 30
MAX_CONCEPTS, MAX_RELATIONS, MAX_HYPEREDGES = 500, 1500, 100

DAMAGED = "damaged stored concepts"

# Why an item is dropped.
MALFORMED = "malformed"
UNKNOWN = "unknown node"
TOO_SMALL = "fewer than three members"
OVER_LIMIT = "over the limit"


class Concept(NamedTuple):
    name: str
    kind: str
    summary: str
    #: The line of the source that mentions it; 0 if that is not known.
    line: int = 0


class Relation(NamedTuple):
    #: Always a concept.
    source: str
    target: str
    relation: str
    score: int


class Hyperedge(NamedTuple):
    label: str
    members: tuple[str, ...]
    relation: str
    score: int


class Reading(NamedTuple):
    """Each list is sorted, and refers only to concepts that are in `concepts`."""

    concepts: list[Concept]
    relations: list[Relation]
    hyperedges: list[Hyperedge]
    #: Reason -> how many items or members were left out.
    dropped: Counter[str]
    #: Who read the source, and whether they were asked for more inferences.
    model: str = ""
    deep: bool = False

    @property
    def sizes(self) -> tuple[int, int, int]:
        return len(self.concepts), len(self.relations), len(self.hyperedges)


class Unusable(ValueError):
    """A stored file of which nothing can be used."""


class Newer(Unusable):
    """A stored file that a later release wrote."""


def fold(name: str) -> str:
    """Normalise a concept's name, so that its different spellings compare equal."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


def load(stored: bytes | None) -> Reading:
    """Read a stored file. None stands for one that is too large."""
    try:
        value = json.loads(stored or b"")
    except (ValueError, RecursionError):
        value = None
    version = value.get(MARK) if isinstance(value, dict) else None
    if type(version) is int and version > VERSION:
        raise Newer("stored concepts in a newer format: upgrade graphify-git")
    if version != VERSION:
        raise Unusable(f"{DAMAGED}: the semantic pass replaces them")
    model = clean(value.get("model"))[:MAX_NAME]
    return checked(value)._replace(model=model, deep=value.get("mode") == "deep")


def checked(value: dict[str, Any]) -> Reading:
    """Drop malformed items. Of duplicates, keep the first concept and the most confident link."""
    dropped: Counter[str] = Counter()

    def items(key: str, make: Callable[[dict[str, Any]], _Item]) -> Iterator[_Item]:
        listed = value.get(key) or []
        for item in listed if isinstance(listed, list) else [None]:
            try:
                yield make(item if isinstance(item, dict) else {})
            except _Dropped as reason:
                dropped[str(reason)] += 1

    def capped(found: list[_Item], limit: int) -> list[_Item]:
        dropped[OVER_LIMIT] += len(found[limit:])
        return found[:limit]

    named: dict[str, Concept] = {}
    for concept in items("concepts", _concept):
        named.setdefault(fold(concept.name), concept)
    concepts = capped([*named.values()], MAX_CONCEPTS)
    known = {fold(concept.name): concept.name for concept in concepts}

    relations: dict[tuple[str, ...], Relation] = {}
    for relation in sorted(items("relations", lambda item: _relation(item, known)), key=_surest):
        relations.setdefault(relation[:3], relation)
    groups: dict[str, Hyperedge] = {}
    for group in sorted(
        items("hyperedges", lambda item: _group(item, known, dropped)), key=_surest
    ):
        groups.setdefault(fold(group.label), group)
    return Reading(
        sorted(concepts),
        sorted(capped([*relations.values()], MAX_RELATIONS)),
        sorted(capped([*groups.values()], MAX_HYPEREDGES)),
        +dropped,
    )


class _Dropped(Exception):
    pass


def _surest(item: Relation | Hyperedge) -> int:
    return -item.score


def _concept(item: dict[str, Any]) -> Concept:
    name, summary, line = _name(item.get("name")), clean(item.get("summary")), item.get("line")
    if name.startswith(CODE):
        raise _Dropped(MALFORMED)
    if len(summary) > MAX_SUMMARY:
        summary = summary[: MAX_SUMMARY - 1] + "…"
    kind = _one_of(item.get("kind", KINDS[0]), KINDS)
    return Concept(name, kind, summary, line if type(line) is int and 0 < line < 2**31 else 0)


def _relation(item: dict[str, Any], known: dict[str, str]) -> Relation:
    relation, score = _one_of(item.get("relation"), RELATIONS), _score(item.get("confidence"))
    source, target = _end(item.get("source"), known), _end(item.get("target"), known)
    if source.startswith(CODE):
        # A document's edges start in the document, so that code never depends on it.
        source, target = target, source
        relation = relation if relation in (*SYMMETRIC, "implemented_by") else "references"
    elif relation in SYMMETRIC and not target.startswith(CODE):
        source, target = sorted((source, target))
    if source.startswith(CODE) or source == target:
        raise _Dropped(MALFORMED)
    return Relation(source, target, relation, score)


def _group(item: dict[str, Any], known: dict[str, str], dropped: Counter[str]) -> Hyperedge:
    label, listed = _name(item.get("label")), item.get("members")
    relation, score = _one_of(item.get("relation"), GROUPINGS), _score(item.get("confidence"))
    if not isinstance(listed, list):
        raise _Dropped(MALFORMED)
    members = set()
    for member in listed:
        try:
            members.add(_end(member, known))
        except _Dropped as reason:
            dropped[str(reason)] += 1
    if not MIN_MEMBERS <= len(members) <= MAX_MEMBERS:
        raise _Dropped(TOO_SMALL if len(members) < MIN_MEMBERS else OVER_LIMIT)
    return Hyperedge(label, tuple(sorted(members)), relation, score)


def _end(value: Any, known: dict[str, str]) -> str:
    text = clean(value)
    if text.startswith(CODE):
        return CODE + _name(text.removeprefix(CODE).strip(" `").removesuffix("()"), MAX_CODE_NAME)
    if fold(text) not in known:
        raise _Dropped(UNKNOWN if text else MALFORMED)
    return known[fold(text)]


def _score(value: Any) -> int:
    """Take a word of the rubric, or round a number down to one of its steps."""
    if type(value) in (int, float) and 0 <= value <= 1:
        steps = (step for step in SCORES.values() if step <= round(value * 100))
        return max(steps, default=graph.AMBIGUOUS)
    return SCORES[_one_of(value, tuple(SCORES))]


def _one_of(value: Any, choices: tuple[str, ...]) -> str:
    if (word := clean(value).lower()) not in choices:
        raise _Dropped(MALFORMED)
    return word


def _name(value: Any, limit: int = MAX_NAME) -> str:
    name = clean(value)
    if len(name) > limit or not any(map(str.isalnum, name)):
        raise _Dropped(MALFORMED)
    return name


#: Control characters, lone surrogates, and marks that hide or reorder text.
_UNSAFE = re.compile(
    "[\0-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff"
    "\U000e0000-\U000e007f]"
)


def clean(value: Any) -> str:
    """Return one line that is safe to print; "" for what is no string."""
    return " ".join(_UNSAFE.sub(" ", value).split()) if isinstance(value, str) else ""
