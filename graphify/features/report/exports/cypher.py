"""Cypher scripts with one statement on each line. Running one twice adds nothing."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from graphify.features.report.exports.node_link import flat_records
from graphify.features.report.subject import Subject
from graphify.pages.markup import document
from graphify.project.records import Record

#: Rows in a statement. A statement for each row would take a transaction for each.
_BATCH = 500


def neo4j(subject: Subject) -> bytes:
    index = "CREATE CONSTRAINT graphify_id IF NOT EXISTS FOR (n:Node) REQUIRE n.id IS UNIQUE;"
    return document([index, *_statements(subject)])


def falkordb(subject: Subject) -> bytes:
    return document(["CREATE INDEX FOR (n:Node) ON (n.id);", *_statements(subject)])


def _statements(subject: Subject) -> Iterator[str]:
    nodes, links = flat_records(subject)
    actions = defaultdict(list)
    for node in nodes:
        label = _identifier(node["file_type"]).capitalize()
        actions[f"MERGE (n:Node {{id: row.id}}) SET n += row, n:`{label}`"].append(node)
    for link in links:
        ends = {"source": link.pop("source"), "target": link.pop("target")}
        action = (
            "MATCH (a:Node {id: row.source}) MATCH (b:Node {id: row.target}) "
            f"MERGE (a)-[r:`{_identifier(link['relation']).upper()}` "
            "{source_file: row.fields.source_file}]->(b) SET r += row.fields"
        )
        actions[action].append({**ends, "fields": link})
    for action, rows in actions.items():
        for start in range(0, len(rows), _BATCH):
            yield f"UNWIND [{', '.join(map(_map, rows[start : start + _BATCH]))}] AS row {action};"


def _identifier(word: str) -> str:
    return re.sub(r"\W", "_", word, flags=re.ASCII) or "unknown"


def _map(record: Record) -> str:
    return "{" + ", ".join(f"{key}: {_literal(value)}" for key, value in record.items()) + "}"


def _literal(value: object) -> str:
    if isinstance(value, dict):
        return _map(value)
    if isinstance(value, str):
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
    return str(value).lower()
