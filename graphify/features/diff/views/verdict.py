"""The first words on a diff: whether anything is wrong, and how large the change is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from graphify.features.diff.comparison import UNSUPPORTED, Diff
from graphify.features.diff.views import focus
from graphify.features.diff.views.focus import Quote
from graphify.model.graph import Node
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


def grade(diff: Diff) -> str:
    if problems(diff):
        return "problems"
    return "doubts" if diff.to_check or blind_spots(diff) or diff.ineffective_rules else "clear"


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
    def name(node: Node) -> str:
        return quote(focus.cut(node.qualified if node.kind == "route" else short_name(node.id)))

    edits = {
        verb: [name(node) for node in nodes if focus.is_product(diff, node)]
        for verb, nodes in (*focus.edits(diff).items(), ("renamed", []), ("moved", []))
    }
    files: Counter[str] = Counter()
    for old, new, _ in focus.own_moves(diff.moved):
        if new.kind == "file":
            files["Renamed" if focus.is_rename(old.id, new.id) else "Moved"] += 1
        elif focus.is_product(diff, new) and old.name == new.name:
            edits["moved"].append(name(new))
        elif focus.is_product(diff, new):
            edits["renamed"].append(f"{name(old)} to {name(new)}")
    if sum(map(len, edits.values())) > _NAMED:
        sizes = (f"{len(names):,} {verb}" for verb, names in edits.items() if names)
        yield f"Symbols in code: {', '.join(sizes)}"
    else:
        yield from (f"{v.capitalize()} {', '.join(names)}" for v, names in edits.items() if names)
    yield from (f"{verb} {count(number, 'file')}" for verb, number in sorted(files.items()))
