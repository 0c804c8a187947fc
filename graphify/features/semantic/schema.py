"""The shape of a model's reply, and the way from replies to the file that is stored."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

import orjson

from graphify.model import concepts
from graphify.model.concepts import Reading
from graphify.model.errors import GraphifyError

Reply = dict[str, Any]

MAX_REPLY_CHARS = 2_000_000
_LISTS = ("concepts", "relations", "hyperedges")
_WORDS = {score: word for word, score in concepts.SCORES.items()}
_THINKING = re.compile(r"\A\s*<(think|thinking)>.*?(</\1>|\Z)", re.S)
_START = re.compile(r'\{\s*"')
_STARTS_TRIED = 50
_FENCED = re.compile(r"```\w*\n(.*)```", re.S)
_DECODER = json.JSONDecoder(strict=False)


def _object(**fields: Any) -> dict[str, Any]:
    closed = {"required": [*fields], "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


def _list(item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


def _string(choices: Iterable[str] = ()) -> dict[str, Any]:
    return {"type": "string", **({"enum": [*choices]} if choices else {})}


#: It has only the keywords that every provider's structured output takes, so no size limits.
SCHEMA = _object(
    concepts=_list(
        _object(name=_string(), kind=_string(concepts.KINDS), summary=_string(), quote=_string())
    ),
    relations=_list(
        _object(
            source=_string(),
            relation=_string(concepts.RELATIONS),
            target=_string(),
            confidence=_string(concepts.SCORES),
        )
    ),
    hyperedges=_list(
        _object(
            label=_string(),
            members=_list(_string()),
            relation=_string(concepts.GROUPINGS),
            confidence=_string(concepts.SCORES),
        )
    ),
)


class BadReply(GraphifyError):
    """A reply of which nothing can be used. Asking again may help."""


def parse(text: str, key: str = "concepts") -> Reply:
    """Return the object with the list `key`, whatever fence, chatter or reasoning surrounds it."""
    if len(text) > MAX_REPLY_CHARS:
        raise BadReply(f"the reply is longer than {MAX_REPLY_CHARS:,} characters")
    text = _THINKING.sub("", text)
    for start in islice(_START.finditer(text), _STARTS_TRIED):
        with suppress(ValueError, RecursionError):
            if _is_reply(value := _DECODER.raw_decode(text, start.start())[0], key):
                return dict(value)
    raise BadReply(f'the reply holds no complete JSON object with a list "{key}"')


def parse_all(text: str) -> list[Reply]:
    """Return the replies in a file, which holds one or a list. A broken one is an error."""
    fenced = _FENCED.fullmatch(text.strip())
    try:
        value = _DECODER.decode(fenced[1] if fenced else text)
    except (ValueError, RecursionError) as error:
        raise BadReply(f"it is not JSON ({error})") from None
    replies = value if isinstance(value, list) else [value]
    for number, reply in enumerate(replies, 1):
        if not (_is_reply(reply) and isinstance(reply.get("path"), str)):
            raise BadReply(f'reply {number} needs a "path" and a list "concepts"')
    if not replies:
        raise BadReply("it holds no reply")
    return replies


def _is_reply(value: Any, key: str = "concepts") -> bool:
    return isinstance(value, dict) and isinstance(value.get(key), list)


def merge(replies: Iterable[Reply], text: str = "") -> Reading:
    """Validate the replies for the parts of one source as one, and place concepts in its text."""
    whole: Reply = {key: [] for key in _LISTS}
    for reply in replies:
        for key in _LISTS:
            listed = reply.get(key) or []
            whole[key] += listed if isinstance(listed, list) else [None]
    quotes: dict[str, Any] = {}
    for item in whole["concepts"]:
        if isinstance(item, dict) and isinstance(item.get("name"), str):
            quotes.setdefault(concepts.fold(item["name"]), item.get("quote"))
    reading = concepts.checked(whole)
    placed = [
        concept._replace(
            line=_line(text, quotes.get(concepts.fold(concept.name))) or _line(text, concept.name)
        )
        for concept in reading.concepts
    ]
    return reading._replace(concepts=placed)


def _line(text: str, phrase: Any) -> int:
    """Find a phrase's first words, across markup and line breaks. Models cannot count lines."""
    words = re.findall(r"\w+", phrase[:200])[:8] if isinstance(phrase, str) else []
    found = words and re.search(r"\b" + r"\W+".join(words), text, re.IGNORECASE)
    return text.count("\n", 0, found.start()) + 1 if found else 0


def stored_form(reading: Reading) -> bytes:
    """Return the file that `concepts.load` reads: one record a line, in a fixed order."""
    mode = "deep" if reading.deep else "standard"
    parts = [orjson.dumps({concepts.MARK: concepts.VERSION, "mode": mode, "model": reading.model})]
    parts[0] = parts[0][:-1]
    for key in _LISTS:
        records = b"\n,".join(
            orjson.dumps(_record(item._asdict())) for item in getattr(reading, key)
        )
        parts += filter(None, (b',"%b":[' % key.encode(), records, b"]"))
    return b"\n".join([*parts, b"}\n"])


def _record(fields: dict[str, Any]) -> dict[str, Any]:
    if "score" in fields:
        fields["confidence"] = _WORDS[fields.pop("score")]
    return {key: value for key, value in fields.items() if value}
