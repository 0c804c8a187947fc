"""Answers as JSON values, with graph.json's field names. docs/queries.md describes them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from graphify.features.ask.affected import Affected, Dependant, Possible
from graphify.features.ask.explain import Explanation, Link
from graphify.features.ask.path import Route
from graphify.features.ask.section import Section
from graphify.features.ask.stats import Stats
from graphify.features.ask.text import signature
from graphify.features.memory import marks
from graphify.model import ids
from graphify.model.graph import FLOW, Node, confidence
from graphify.query.coverage import Coverage
from graphify.query.mentions import Mention, Mentions
from graphify.query.names import NameNotResolved

Record = dict[str, Any]


def node(node: Node) -> Record:
    path, qualified = ids.split_id(node.id)
    return {
        "id": node.id,
        "label": node.label,
        "qualified_name": qualified or node.name,
        "node_kind": node.kind,
        "source_file": path,
        "line": node.line or None,
    }


def name_not_resolved(error: NameNotResolved) -> Record:
    found = {"error": error.cause, "name": error.name, "candidates": [*map(node, error.nodes)]}
    return {**found, **not_read(error.unread)}


def not_read(folders: Mapping[str, str]) -> Record:
    return {"not_read": dict(folders)} if folders else {}


def affected(answer: Affected) -> Record:
    named = answer.mentions or Mentions([], {}, [])
    return {
        "node": node(answer.subject),
        "depth": answer.depth,
        "relations": list(answer.relations),
        "relations_left_out": list(answer.left_out),
        "dependants": [*map(_dependant, answer.dependants)],
        "counterparts": [{**o._asdict(), "node": node(o.node)} for o in answer.counterparts],
        "dispatched": [*map(_dependant, answer.dispatched)],
        "possible": [{**_use(u), "name": u.name, "reason": u.reason} for u in answer.possible],
        "documents": [*map(_dependant, answer.documents)],
        "mentions": [*map(_mention, named.found)],
        "other_mentions": {kind: [*map(_mention, found)] for kind, found in named.others.items()},
        "not_searched": named.unread,
        "tests": [{"source_file": path, "certain": sure} for path, sure in answer.tests.items()],
        "not_parsed": _not_parsed(answer.coverage),
        "memory": marks.records(answer.lessons),
    }


def _mention(mention: Mention) -> Record:
    return {"source_file": mention.path, "lines": list(mention.lines)}


def _use(use: Dependant | Possible) -> Record:
    return {
        "node": node(use.node),
        "relation": use.relation,
        "source_file": use.path,
        "lines": list(use.lines),
    }


def explanation(answer: Explanation) -> Record:
    number, name = answer.community or (None, None)
    return {
        "node": node(answer.subject),
        "signature": signature(answer.subject),
        "rationale": [found._asdict() for found in answer.rationale],
        "community": number,
        "community_name": name,
        "links": [*map(_link, answer.links)],
        "unknown_references": [use._asdict() for use in answer.unknown],
        "possible_sites": answer.possible,
        **not_read(answer.unread),
        "memory": marks.records(answer.lessons),
    }


def route(answer: Route) -> Record:
    return {
        "source": node(answer.source),
        "target": node(answer.target),
        "undirected": answer.undirected,
        "hops": None if answer.hops is None else [*map(_link, answer.hops)],
        **not_read(answer.unread),
        "memory": marks.records(answer.lessons),
    }


def section(answer: Section) -> Record:
    return {**answer._asdict(), "node": node(answer.node), "end_line": answer.node.end_line}


def stats(answer: Stats) -> Record:
    fields = answer._asdict()
    fields["not_parsed"] = _not_parsed(fields.pop("coverage"))
    return fields


def _not_parsed(coverage: Coverage) -> Record | None:
    fields = coverage._asdict()
    return fields if fields.pop("known") else None


def _dependant(use: Dependant) -> Record:
    return {**_use(use), "target": use.target.id, **_confidence(use.score), "depth": use.depth}


def _link(link: Link) -> Record:
    return {
        "node": node(link.node),
        "direction": "out" if link.outgoing else "in",
        "relation": link.edge.relation,
        **_confidence(link.edge.score),
        "source_file": link.path,
        "lines": list(link.edge.lines),
        **({"evidence": link.edge.context.removeprefix(FLOW)} if link.edge.is_flow else {}),
    }


def _confidence(score: int) -> Record:
    return {"confidence": confidence(score), "confidence_score": score / 100}
