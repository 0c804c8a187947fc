"""A diff as JSON. docs/diff.md describes each key."""

from __future__ import annotations

from typing import Any

from graphify.features.diff.breaks.findings import Finding
from graphify.features.diff.comparison import Diff
from graphify.features.diff.dependencies import Use
from graphify.model.graph import confidence
from graphify.project.records import hyperedge


def record(diff: Diff) -> dict[str, Any]:
    impact = diff.impact
    return {
        "files": diff.files,
        "nodes": {
            "added": sorted([n.id for n in diff.added] + [p.target for p in diff.new_packages]),
            "removed": sorted([node.id for node in diff.removed] + diff.dropped_packages),
            "moved": [{"from": pair.old.id, "to": pair.new.id} for pair in diff.moved],
            "changed": [pair.new.id for pair in diff.changed],
        },
        "contracts": [
            {
                "id": each.node.id,
                "kind": each.node.kind,
                "change": each.verb,
                "from": each.old and each.old.name,
                "to": each.new and each.new.name,
            }
            for each in diff.contracts
        ],
        "signatures": [
            {"id": pair.new.id, "from": pair.signatures[0], "to": pair.signatures[1]}
            for pair in diff.changed
            if pair.edit == "signature" and not pair.new.is_modelled
        ],
        "edges": {
            "added": [*map(_edge, diff.added_edges)],
            "removed": [*map(_edge, diff.removed_edges)],
        },
        "hyperedges": {
            verb: [*map(hyperedge, groups)] for verb, groups in diff.hyperedges._asdict().items()
        },
        "new_dependencies": {
            "folders": [
                {"source": each.source or ".", "target": each.target or "."}
                for each in diff.new_folder_dependencies
            ],
            "packages": [each.target for each in diff.new_packages],
        },
        "broken_references": [*map(_finding, diff.broken)],
        "to_check": [{**_finding(each), "doubt": each.doubt} for each in diff.to_check],
        "left_unused": [node.id for node in diff.left_unused],
        "new_cycles": [cycle.loop for cycle in diff.new_cycles],
        "forbidden": [{"rule": str(each.rule), **_edge(each.use)} for each in diff.forbidden],
        "ineffective_rules": [
            {"line": each.line, "part": each.part} for each in diff.ineffective_rules
        ],
        "affected": [each.node.id for each in impact.affected],
        "tests": [each.node.id for each in impact.tests],
        "possibly_tested": [node.id for node in impact.possibly_tested],
        "untested": [node.id for node in impact.untested],
        "unread": diff.unread,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "source": finding.source,
        "target": finding.target or None,
        "relation": finding.relation,
        "name": finding.name,
        "cause": finding.cause,
        "moved_to": finding.moved_to or None,
        "detail": finding.detail or None,
        "path": finding.path,
        "lines": finding.lines,
    }


def _edge(use: Use) -> dict[str, Any]:
    edge = use.edge
    return {
        "source": edge.source,
        "target": edge.target,
        "relation": edge.relation,
        "confidence": confidence(edge.score),
        "path": use.path,
        "lines": edge.lines,
    }
