"""One saved result, and the Markdown file that holds it. docs/memory.md has the format."""

from __future__ import annotations

import re
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

import orjson
import yaml

from graphify.model.text import decode_edited

USEFUL, DEAD_END, CORRECTED = OUTCOMES = ("useful", "dead_end", "corrected")

_SLUG_BYTES = 50
_FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)

Value = str | list[str]


class Malformed(ValueError):
    """The message says why a file is no saved result."""


class Anchor(NamedTuple):
    """What a cited name meant when the result was saved, and what to know it by later."""

    cited: str
    id: str
    name: str
    kind: str
    signature: str
    #: Its length in lines.
    length: int
    #: Checksums of its own code, and of its members' names and code. Zero if not known.
    digest: int
    members: int
    #: Checksums of the ids that looked like it then, and so are not where it has gone.
    others: tuple[int, ...]


class Result(NamedTuple):
    question: str
    date: datetime
    type: str = "query"
    #: One of `OUTCOMES`, or "" for an answer that nobody judged.
    outcome: str = ""
    correction: str = ""
    #: The cited names, as they were given.
    nodes: tuple[str, ...] = ()
    #: For those that named one node. Graphify's files have none.
    anchors: tuple[Anchor, ...] = ()
    #: The name of the file that it was read from.
    file: str = ""


def file_name(result: Result, unique: str) -> str:
    slug = re.sub(r"\W", "_", result.question.lower()).encode()[:_SLUG_BYTES]
    return (
        f"query_{result.date:%Y%m%d_%H%M%S}_{unique}_{slug.decode(errors='ignore').strip('_')}.md"
    )


def document(result: Result, answer: str) -> bytes:
    anchors = [anchor._asdict() for anchor in result.anchors]
    head = _front_matter(
        {
            "type": result.type,
            "date": result.date.isoformat(),
            "question": result.question,
            "contributor": "graphify",
            "outcome": result.outcome,
            "correction": result.correction,
            "source_nodes": list(result.nodes),
            "anchors": orjson.dumps(anchors).decode() if anchors else "",
        }
    )
    verdict = {"Signal": result.outcome, "Correction": result.correction}
    sections = {
        "Answer": answer,
        "Outcome": "\n".join(f"- {name}: {text}" for name, text in verdict.items() if text),
        "Source Nodes": "\n".join(f"- {name}" for name in result.nodes),
    }
    body = (f"## {title}\n\n{text.rstrip()}" for title, text in sections.items() if text)
    return ("\n\n".join([head, f"# Q: {result.question}", *body]) + "\n").encode()


def parse(content: bytes, file: str = "") -> Result:
    """Read a memory file, ours or Graphify's, or raise `Malformed`. Only its head counts."""
    fields = _fields(decode_edited(content))
    outcome = _text(fields, "outcome")
    if outcome and outcome not in OUTCOMES:
        raise Malformed(f"its outcome is none of {', '.join(OUTCOMES)}")
    nodes = fields.get("source_nodes") or []
    return Result(
        _text(fields, "question"),
        _date(_text(fields, "date")),
        _text(fields, "type") or "query",
        outcome,
        _text(fields, "correction"),
        (nodes,) if isinstance(nodes, str) else tuple(filter(str.strip, nodes)),
        _anchors(_text(fields, "anchors")),
        file,
    )


_FIELDS = frozenset(
    {"type", "date", "question", "outcome", "correction", "source_nodes", "anchors"}
)
_ANCHOR_TYPES = [str, str, str, str, str, int, int, int, list]


def _front_matter(fields: dict[str, Value]) -> str:
    """Return the fields that are not empty, one to a line, between their fences."""
    quoted = partial(
        yaml.safe_dump, default_style='"', default_flow_style=True, width=1e9, allow_unicode=True
    )
    return f"---\n{''.join(f'{name}: {quoted(v)}' for name, v in fields.items() if v)}---"


def _fields(text: str) -> dict[str, Value]:
    """Return our fields as they are spelt, so that `no` and `1.10` stay text."""
    parts = _FENCE.split(text, maxsplit=2)
    if len(parts) < 3 or parts[0].strip():
        raise Malformed("it has no front matter between two `---` lines")
    try:
        root = yaml.compose(parts[1], yaml.CSafeLoader)
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", "it holds a control character")
        raise Malformed(f"its front matter is not YAML: {problem}") from None
    pairs = root.value if isinstance(root, yaml.MappingNode) else ()
    return {
        key.value: [_scalar(item, key.value) for item in node.value]
        if isinstance(node, yaml.SequenceNode)
        else _scalar(node, key.value)
        for key, node in pairs
        if isinstance(key, yaml.ScalarNode) and key.value in _FIELDS
    }


def _scalar(node: yaml.Node, name: str) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise Malformed(f"its {name} is not text")
    return "" if node.tag == "tag:yaml.org,2002:null" else str(node.value)


def _text(fields: dict[str, Value], name: str) -> str:
    value = fields.get(name, "")
    if not isinstance(value, str):
        raise Malformed(f"its {name} is a list")
    return value


def _date(text: str) -> datetime:
    try:
        date = datetime.fromisoformat(text)
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise Malformed("it has no date in ISO form") from None


def _anchors(text: str) -> tuple[Anchor, ...]:
    try:
        rows = [[record[name] for name in Anchor._fields] for record in orjson.loads(text or "[]")]
    except (ValueError, TypeError, KeyError):
        raise Malformed("its anchors are damaged; delete that line") from None
    for row in rows:
        if [*map(type, row)] != _ANCHOR_TYPES or {*map(type, row[-1])} - {int}:
            raise Malformed("its anchors are damaged; delete that line")
    return tuple(Anchor._make([*row[:-1], tuple(row[-1])]) for row in rows)
