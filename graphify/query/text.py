"""Answers as lines of text. A name may hold any character, so whoever prints a line escapes it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, islice

from graphify.model import ids, kinds
from graphify.model.graph import EXTRACTED, Node, confidence
from graphify.query.affected import Affected, Dependant, Possible, own_names
from graphify.query.coverage import Coverage
from graphify.query.names import Ambiguous, NameNotResolved

_CANDIDATES = 50
_EXAMPLES = 5


def label(node: Node) -> str:
    """Return the qualified name: `App.run()`, `App`, or a file's base name."""
    name = ids.split_id(node.id)[1] or node.name
    return f"{name}()" if node.kind in kinds.FUNCTIONS else name


def place(path: str, line: int) -> str:
    return f"{path}:L{line}" if line else path


def name_not_resolved(error: NameNotResolved) -> Iterator[str]:
    if isinstance(error, Ambiguous):
        yield f"{error} Give one of these ids:"
    else:
        yield f"{error} Did you mean:" if error.nodes else str(error)
    for node in error.nodes[:_CANDIDATES]:
        yield f"- {node.id} ({node.kind}{f', L{node.line}' if node.line else ''})"
    if len(error.nodes) > _CANDIDATES:
        yield f"and {len(error.nodes) - _CANDIDATES} more, which --json lists."


def affected(answer: Affected) -> Iterator[str]:
    subject = answer.subject
    path = ids.split_id(subject.id)[0]
    title = path if subject.kind == "file" else f"{label(subject)} {place(path, subject.line)}"
    through = f", through {', '.join(answer.relations)}" if answer.relations else ""
    yield f"Affected by {title.strip()}, to depth {answer.depth}{through}"
    if answer.left_out:
        yield f"Not followed: {', '.join(answer.left_out)}."
    if not answer.dependants:
        yield from ("", "No known dependants.")
    for depth, group in groupby(answer.dependants, lambda use: use.depth):
        uses = list(group)
        yield from ("", f"{'Direct' if depth == 1 else f'At depth {depth}'} ({_sites(uses)}):")
        yield from _by_place(line for use in uses for line in _dependant(use, subject))
    yield from _possible(answer)
    yield from ("", not_parsed(answer.coverage))


def not_parsed(coverage: Coverage) -> str:
    parts = [
        f"{_counted(len(paths), 'file')} {how} ({_examples(paths)})"
        for how, paths in (("skipped", coverage.skipped), ("partly read", coverage.partial))
        if paths
    ]
    if coverage.unsupported:
        total = _counted(sum(coverage.unsupported.values()), "file")
        extensions = [extension or "no extension" for extension in coverage.unsupported]
        parts.append(f"{total} in no supported language ({_examples(extensions)})")
    return f"Not parsed: {'; '.join(parts)}." if parts else "Every file in scope was parsed."


def _dependant(use: Dependant, subject: Node) -> Iterator[tuple[str, int, str]]:
    notes = "" if use.target.id == subject.id else f" -> {label(use.target)}"
    if use.score != EXTRACTED:
        notes += f" ({confidence(use.score)} {use.score / 100:.2f})"
    return _site_lines(use, notes)


def _possible(answer: Affected) -> Iterator[str]:
    names = own_names(answer.subject)
    if own := [use for use in answer.possible if use.name in names]:
        yield from ("", f"Possible ({_sites(own)} where the name could not be resolved):")
        yield from _by_place(line for use in own for line in _site_lines(use, f" ({use.reason})"))
    # A class with a `get` would bury its answer under every unresolved `get` of the project.
    if others := [use for use in answer.possible if use.name not in names]:
        counts = Counter(use.name for use in others for _ in use.lines)
        listed = _examples([f"{name} {number:,}" for name, number in counts.most_common()])
        yield from ("", f"Possible, by a member's name ({_sites(others)}): {listed}.")
        yield "Ask about the member to list its sites, or use --json."
    if not answer.possible and not answer.dependants:
        yield "No unresolved reference has its name either."


def _site_lines(use: Dependant | Possible, notes: str) -> Iterator[tuple[str, int, str]]:
    for line in use.lines or (0,):
        yield use.path, line, f"- {label(use.node)} [{use.relation}] {place(use.path, line)}{notes}"


def _by_place(lines: Iterable[tuple[str, int, str]]) -> list[str]:
    return [text for _, _, text in sorted(lines)]


def _sites(uses: Iterable[Dependant | Possible]) -> str:
    return _counted(sum(len(use.lines) or 1 for use in uses), "site")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _examples(items: Collection[str]) -> str:
    rest = len(items) - _EXAMPLES
    return ", ".join(islice(items, _EXAMPLES)) + (f" and {rest:,} more" if rest > 0 else "")
