"""graph.json in its full form, with lines and communities, and its records for other formats."""

from __future__ import annotations

import orjson

from graphify.features.report.subject import Subject
from graphify.pages.markup import printable
from graphify.project import records
from graphify.project.records import Record
from graphify.query.communities import Partition


def community_fields(partition: Partition) -> dict[str, Record]:
    """Return node id -> the fields that name its community."""
    fields = [{"community": each.id, "community_name": each.name} for each in partition.communities]
    return {id: fields[number] for id, number in partition.membership.items()}


def full_json(subject: Subject) -> bytes:
    runs = [records.file_lines(file, records.LOCAL) for file in subject.network.files]
    own = records.with_fields(b"".join(run[0] for run in runs), community_fields(subject.partition))
    outside = records.lines(records.external_nodes(subject.graph.externals()))
    groups = records.hyperedge_lines(subject.network.files)
    return records.graph_text([own, outside], (run[1] for run in runs), [groups])


def flat_records(subject: Subject) -> tuple[list[Record], list[Record]]:
    """Return the nodes and the links, without characters that XML or a line cannot hold."""
    whole = orjson.loads(full_json(subject))
    for record in (*whole["nodes"], *whole["links"]):
        for key, value in record.items():
            if isinstance(value, str) and not value.isprintable():
                record[key] = printable(value)
    return whole["nodes"], whole["links"]
