"""The first words on a diff: whether anything is wrong, and how large the change is."""

from __future__ import annotations

from graphify.analysis.diff import Diff
from graphify.analysis.diff.comparison import UNSUPPORTED
from graphify.render.diff import focus
from graphify.render.diff.focus import Quote, short
from graphify.render.markup import count

#: Up to this many symbols are named, and more are counted.
_NAMED = 5


def problems(diff: Diff) -> dict[str, str]:
    """Return a phrase for each kind of problem found, by its name in --fail-on."""
    tally = {
        "broken": (len(diff.broken), "broken reference"),
        "cycles": (len(diff.new_cycles), "new import cycle"),
        "forbidden": (len(diff.forbidden), "forbidden edge"),
    }
    return {kind: count(*found) for kind, found in tally.items() if found[0]}


def blind_spots(diff: Diff) -> int:
    """Count the changed source files that could not be read in full."""
    return sum(reason != UNSUPPORTED for reason in diff.unread.values())


def verdict(diff: Diff) -> str:
    blind = blind_spots(diff)
    doubt = f" {count(blind, 'changed file')} could not be read in full." if blind else ""
    if found := problems(diff):
        return f"{', '.join(found.values())}.{doubt}"
    if not diff.files and not diff.removed and not diff.added_edges and not diff.removed_edges:
        return f"No change to the graph.{doubt}"
    return f"No broken references or new import cycles found.{doubt}"


def summary(diff: Diff, quote: Quote) -> str:
    """Size up the change in a few sentences; "" if there is none."""
    moves = [*focus.own_moves(diff.moved)]
    found = {**focus.edits(diff), "moved": [pair.new for pair in moves]}
    edits = {
        verb: own for verb, nodes in found.items() if (own := [*filter(focus.is_product, nodes)])
    }
    if sum(map(len, edits.values())) <= _NAMED:
        parts = [
            f"{verb} {', '.join(quote(focus.cut(short(node.id))) for node in nodes)}"
            for verb, nodes in edits.items()
        ]
    else:
        parts = [f"{verb} {count(len(nodes), 'symbol')}" for verb, nodes in edits.items()]
    if files := sum(pair.new.kind == "file" for pair in moves):
        parts.append(f"moved {count(files, 'file')}")
    if not parts:
        edited = count(len(diff.files), "file")
        return f"Edited {edited}, and no symbol outside tests." if diff.files else ""
    text = "; ".join(parts)
    sentences = [f"{text[0].upper()}{text[1:]}."]
    if dependants := focus.dependants(diff):
        steps = count(diff.impact.depth, "step")
        sentences.append(f"{count(len(dependants), 'dependant')} within {steps}.")
    if diff.impact.untested:
        sentences.append(
            f"Found no test that reaches {count(len(diff.impact.untested), 'function')}."
        )
    return " ".join(sentences)
