"""The first words on a diff: whether anything is wrong, and how large the change is."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.features.diff.comparison import UNSUPPORTED, Diff
from graphify.features.diff.views import focus
from graphify.features.diff.views.focus import Quote
from graphify.model.ids import short_name
from graphify.model.text import count
from graphify.snapshot.listing import SUBMODULE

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


def ineffective(diff: Diff) -> str:
    return count(len({each.line for each in diff.ineffective_rules}), "dependency rule")


def verdict(diff: Diff) -> str:
    submodules = sum(reason == SUBMODULE for reason in diff.unread.values())
    blind = blind_spots(diff) - submodules
    doubt = f" {count(blind, 'changed file')} could not be read in full." if blind else ""
    if submodules:
        doubt += f" Not read: {count(submodules, 'changed submodule')}."
    if diff.ineffective_rules:
        doubt += f" {ineffective(diff)} could not be applied."
    found = [*problems(diff).values()]
    if diff.to_check:
        found.append(f"{count(len(diff.to_check), 'use')} to check")
    if found:
        return f"{', '.join(found)}.{doubt}"
    if not diff.files and not diff.removed and not diff.added_edges and not diff.removed_edges:
        return f"No change {'outside submodules' if submodules else 'to the graph'}.{doubt}"
    return f"No broken references or new import cycles found.{doubt}"


def summary(diff: Diff, quote: Quote) -> str:
    """Size up the change in a few sentences; "" if there is none."""
    sentences = [*_edits(diff, quote)]
    if not sentences and diff.files:
        sentences.append(
            f"Edited {count(len(diff.files), 'file')}, and no symbol outside tests and documents"
        )
    dependants, loose = focus.dependants(diff), focus.retouched(diff)
    users = sum(each.origin in loose for each in dependants)
    if close := len(dependants) - users:
        sentences.append(f"{count(close, 'dependant')} within {count(diff.impact.depth, 'step')}")
    if users:
        sentences.append(f"{count(users, 'user')} of a class whose fields or documentation changed")
    if diff.impact.untested:
        sentences.append(f"{count(len(diff.impact.untested), 'function')} reached by no test")
    return " ".join(f"{sentence}." for sentence in sentences)


def _edits(diff: Diff, quote: Quote) -> Iterator[str]:
    moved = [pair.new for pair in focus.own_moves(diff.moved)]
    found = {**focus.edits(diff), "moved": moved}
    edits = {verb: [*filter(focus.is_product, nodes)] for verb, nodes in found.items()}
    if sum(map(len, edits.values())) > _NAMED:
        sizes = (f"{len(nodes):,} {verb}" for verb, nodes in edits.items() if nodes)
        yield f"Symbols in code: {', '.join(sizes)}"
    else:
        for verb, nodes in edits.items():
            if names := ", ".join(quote(focus.cut(short_name(node.id))) for node in nodes):
                yield f"{verb.capitalize()} {names}"
    if files := sum(node.kind == "file" for node in moved):
        yield f"Moved {count(files, 'file')}"
