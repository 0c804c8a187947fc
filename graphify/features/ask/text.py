"""Answers as lines of text. A name may hold any character, so whoever prints a line escapes it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice

from graphify.features.ask.affected import Affected, Dependant, Possible, own_names
from graphify.features.ask.explain import Explanation, Link
from graphify.features.ask.path import Route
from graphify.features.ask.section import Section
from graphify.features.ask.stats import Stats
from graphify.features.memory import marks
from graphify.model import ids, kinds
from graphify.model.graph import EXTRACTED, OWNERSHIP, Node, confidence
from graphify.model.text import count
from graphify.query.coverage import FOLDER_REASONS, Coverage
from graphify.query.mentions import Mentions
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
    yield from not_read(error.unread)


def not_read(folders: Mapping[str, str]) -> Iterator[str]:
    if folders:
        yield f"Not read: {_examples([f'{path}/ ({why})' for path, why in folders.items()])}."


def affected(answer: Affected) -> Iterator[str]:
    subject = answer.subject
    through = f", through {', '.join(answer.relations)}" if answer.relations else ""
    yield f"Affected by {located(subject)}, to depth {answer.depth}{through}"
    yield from marks.details(answer.lessons.get(subject.id))
    if answer.left_out:
        yield f"Not followed: {', '.join(answer.left_out)}."
    if not answer.dependants and not (subject.is_prose and answer.documents):
        yield from ("", f"No {'direct' if answer.dispatched else 'known'} dependants.")
        if not answer.possible and answer.coverage.known:
            yield "No unresolved reference has its name either."
    for depth, group in groupby(answer.dependants, lambda use: use.depth):
        uses = list(group)
        yield from ("", f"{'Direct' if depth == 1 else f'At depth {depth}'} ({_sites(uses)}):")
        yield from _by_place(line for use in uses for line in _dependant(use, answer))
    yield from _dispatch(answer)
    yield from _possible(answer)
    if answer.documents:
        yield from ("", f"In documents ({_sites(answer.documents)}):")
        yield from _by_place(line for use in answer.documents for line in _dependant(use, answer))
    if answer.mentions:
        yield from _mentions(answer.mentions)
    if tests := answer.tests:
        yield from ("", f"Tests among these ({count(len(tests), 'file')}):")
        yield from (f"- {path}{'' if sure else ' (possible)'}" for path, sure in tests.items())
    yield from ("", not_parsed(answer.coverage))


def not_parsed(coverage: Coverage) -> str:
    if not coverage.known:
        return "A graph file does not record unresolved references or unparsed files."
    folders = {path: why for path, why in coverage.skipped.items() if why in FOLDER_REASONS}
    files = [path for path in coverage.skipped if path not in folders]
    parts = [
        f"{count(len(paths), 'file')} {how} ({_examples(paths)})"
        for how, paths in (("skipped", files), ("partly read", coverage.partial))
        if paths
    ]
    if coverage.unsupported:
        total = count(sum(coverage.unsupported.values()), "file")
        extensions = [extension or "no extension" for extension in coverage.unsupported]
        parts.append(f"{total} in no supported language ({_examples(extensions)})")
    sentences = [*([f"Not parsed: {'; '.join(parts)}."] if parts else []), *not_read(folders)]
    return " ".join(sentences) or "Every file in scope was parsed."


def _dependant(use: Dependant, answer: Affected) -> Iterator[tuple[str, int, str]]:
    notes = "" if use.target.id == answer.subject.id else f" -> {label(use.target)}"
    if use.score != EXTRACTED:
        notes += f" ({confidence(use.score)} {use.score / 100:.2f})"
    return _site_lines(use, notes + marks.suffix(answer.lessons, use.node.id))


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


def _site_lines(use: Dependant | Possible, notes: str) -> Iterator[tuple[str, int, str]]:
    for line in use.lines or (0,):
        yield use.path, line, f"- {label(use.node)} [{use.relation}] {place(use.path, line)}{notes}"


def _by_place(lines: Iterable[tuple[str, int, str]]) -> list[str]:
    return [text for _, _, text in sorted(lines)]


def _sites(uses: Iterable[Dependant | Possible]) -> str:
    return count(sum(len(use.lines) or 1 for use in uses), "site")


def _examples(items: Collection[str]) -> str:
    rest = len(items) - _EXAMPLES
    return ", ".join(islice(items, _EXAMPLES)) + (f" and {rest:,} more" if rest > 0 else "")


def located(node: Node) -> str:
    """Return a node's qualified name and its place."""
    path = ids.split_id(node.id)[0]
    return path if node.kind == "file" else f"{label(node)} {place(path, node.line)}".strip()


def _dispatch(answer: Affected) -> Iterator[str]:
    for declared, title in (
        (True, "Through overrides and interfaces"),
        (False, "Possible, through interfaces that are matched by method names alone"),
    ):
        if others := [other for other in answer.counterparts if other.declared == declared]:
            yield from ("", f"{title}:")
            for other in others:
                where = place(ids.split_id(other.node.id)[0], other.node.line)
                yield f"- {label(other.node)} [{other.role}] {where}"
            targets = {other.node.id for other in others}
            uses = (use for use in answer.dispatched if use.target.id in targets)
            yield from _by_place(line for use in uses for line in _dependant(use, answer))


def _mentions(mentions: Mentions) -> Iterator[str]:
    if mentions.found:
        yield from ("", "Possible, named in files that were not fully parsed:")
        for path, lines in mentions.found:
            yield f"- {path}:{_examples([f'L{line}' for line in lines])}"
    elif mentions.searched:
        files = count(mentions.searched, "unparsed text file")
        yield from ("", f"A search of {files} did not find the name.")
    if mentions.unread:
        yield f"Could not be searched: {_examples(mentions.unread)}."


def explanation(answer: Explanation, limit: int | None = None) -> Iterator[str]:
    subject = answer.subject
    yield from (located(subject), f"Id: {subject.id}", f"Kind: {subject.kind}")
    if subject.signature:
        title = "Summary, by a model" if subject.is_modelled else "Signature"
        yield f"{title}: {subject.signature}"
    yield from (f"{found.tag} (L{found.line}): {found.text}" for found in answer.rationale)
    if answer.community:
        yield f"Community: {answer.community[0]} {answer.community[1]}".rstrip()
    yield from marks.details(answer.lessons.get(subject.id))
    outgoing = [link for link in answer.links if link.outgoing]
    incoming = answer.links[len(outgoing) :]
    room = len(answer.links) if limit is None else limit
    # Each direction has half of the room, and whatever the other leaves.
    first = min(len(outgoing), max(room // 2, room - len(incoming)))
    for title, links, shown in (
        ("Outgoing", outgoing, first),
        ("Incoming", incoming, room - first),
    ):
        yield from ("", f"{title} ({len(links):,}){':' if links else ''}")
        yield from (
            _link(link) + marks.suffix(answer.lessons, link.node.id) for link in links[:shown]
        )
        if len(links) > shown:
            yield f"and {len(links) - shown:,} more, which --all lists."
    if answer.unknown or answer.possible:
        yield ""
    if answer.unknown:
        names = sorted({use.name or "(unnamed)" for use in answer.unknown})
        yield f"It also uses what could not be resolved: {_examples(names)}."
    if answer.possible:
        yield f"Its name is unresolved at {count(answer.possible, 'site')}; see `affected`."
    yield from not_read(answer.unread)


def route(answer: Route) -> Iterator[str]:
    if answer.hops is None:
        yield f"No known path from {located(answer.source)} to {located(answer.target)}."
        yield "Unresolved references and dispatch to overrides are not followed."
        if not answer.undirected:
            yield "Swap the names, or use --undirected to follow edges backwards too."
        yield from not_read(answer.unread)
        return
    yield f"Shortest path ({count(len(answer.hops), 'hop')}):"
    yield located(answer.source) + marks.suffix(answer.lessons, answer.source.id)
    yield from (f"  {_link(hop)}{marks.suffix(answer.lessons, hop.node.id)}" for hop in answer.hops)


def _link(link: Link) -> str:
    edge = link.edge
    how = f"{edge.relation} [{confidence(edge.score)}]"
    line = f"--{how}--> " if link.outgoing else f"<--{how}-- "
    if edge.relation in OWNERSHIP or not edge.lines:
        return line + located(link.node)
    sites = _examples([f"L{number}" for number in edge.lines])
    return f"{line}{located(link.node)} (at {link.path}:{sites})"


def section(answer: Section) -> str:
    """Return the whole answer, since its text has line breaks and tabs of its own."""
    node = answer.node
    where = f"{place(ids.split_id(node.id)[0], node.line)}-L{answer.last_line}"
    parts = [where if node.kind == "file" else f"{label(node)} {where}", answer.text]
    if answer.omitted:
        parts.append(f"Cut: {answer.omitted:,} more characters follow, up to L{node.end_line}.")
    return "\n\n".join(parts)


def found(nodes: Sequence[Node], limit: int) -> Iterator[str]:
    if not nodes:
        yield "Nothing of that kind has such a name."
    yield from (f"- {located(node)} ({node.kind})" for node in nodes[:limit])
    if len(nodes) > limit:
        yield f"and {len(nodes) - limit:,} more; raise --top to see them."


def hubs(ranked: Sequence[tuple[Node, int]]) -> Iterator[str]:
    if not ranked:
        yield "No symbol outside the tests has an edge."
    for rank, (node, degree) in enumerate(ranked, 1):
        yield f"{rank}. {located(node)} ({count(degree, 'edge')})"


def stats(answer: Stats) -> Iterator[str]:
    yield from (f"Files: {answer.files:,}", f"Nodes: {answer.nodes:,}", f"Edges: {answer.edges:,}")
    if answer.communities:
        yield f"Communities: {answer.communities:,}"
    for title, counts in (
        ("Languages", answer.languages),
        ("Kinds", answer.node_kinds),
        ("Relations", answer.relations),
        ("Confidence", answer.confidence),
        ("References", answer.references),
    ):
        if counts:
            yield f"{title}: {', '.join(f'{name} {n:,}' for name, n in counts.items())}"
    yield not_parsed(answer.coverage)
