"""Answers as JSON values, with graph.json's field names. docs/queries.md describes them."""

from __future__ import annotations

from typing import Any

from graphify.model import ids
from graphify.model.graph import Node, confidence
from graphify.query.affected import Affected, Dependant, Possible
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
    return {"error": error.cause, "name": error.name, "candidates": [*map(node, error.nodes)]}


def affected(answer: Affected) -> Record:
    return {
        "node": node(answer.subject),
        "depth": answer.depth,
        "relations": list(answer.relations),
        "relations_left_out": list(answer.left_out),
        "dependants": [
            {
                **_use(use),
                "target": use.target.id,
                "confidence": confidence(use.score),
                "confidence_score": use.score / 100,
                "depth": use.depth,
            }
            for use in answer.dependants
        ],
        "possible": [{**_use(u), "name": u.name, "reason": u.reason} for u in answer.possible],
        "not_parsed": answer.coverage._asdict(),
    }


def _use(use: Dependant | Possible) -> Record:
    return {
        "node": node(use.node),
        "relation": use.relation,
        "source_file": use.path,
        "lines": list(use.lines),
    }
