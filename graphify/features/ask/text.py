"""Answers as lines of text. A name may hold any character, so whoever prints a line escapes it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice

from graphify.features.ask.explain import Explanation, Link
from graphify.features.ask.path import Route
from graphify.features.ask.section import Section
from graphify.features.ask.stats import Stats
from graphify.features.memory import marks
from graphify.model import ids, kinds, secrets
from graphify.model.graph import FLOW, OWNERSHIP, Node, confidence
from graphify.model.text import count
from graphify.query.coverage import FOLDER_REASONS, Coverage
from graphify.query.names import Ambiguous, NameNotResolved

_CANDIDATES = 50
_EXAMPLES = 5


def label(node: Node) -> str:
    """Return the qualified name: `App.run()`, `App`, or a file's base name."""
    name = node.qualified
    return f"{name}()" if node.kind in kinds.FUNCTIONS else name


def signature(node: Node) -> str:
    """Return a signature without its default values' secrets, or a model's summary as it is."""
    path = ids.split_id(node.id)[0]
    return node.signature if node.is_modelled else secrets.without_literals(node.signature, path)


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
        yield f"Not read: {examples([f'{path}/ ({why})' for path, why in folders.items()])}."


def not_parsed(coverage: Coverage) -> str:
    if not coverage.known:
        return "A graph file does not record unresolved references or unparsed files."
    folders = {path: why for path, why in coverage.skipped.items() if why in FOLDER_REASONS}
    files = [path for path in coverage.skipped if path not in folders]
    parts = [
        f"{count(len(paths), 'file')} {how} ({examples(paths)})"
        for how, paths in (("skipped", files), ("partly read", coverage.partial))
        if paths
    ]
    if coverage.unsupported:
        total = count(sum(coverage.unsupported.values()), "file")
        extensions = [extension or "no extension" for extension in coverage.unsupported]
        parts.append(f"{total} in no supported language ({examples(extensions)})")
    sentences = [*([f"Not parsed: {'; '.join(parts)}."] if parts else []), *not_read(folders)]
    return " ".join(sentences) or "Every file in scope was parsed."


def examples(items: Collection[str]) -> str:
    rest = len(items) - _EXAMPLES
    return ", ".join(islice(items, _EXAMPLES)) + (f" and {rest:,} more" if rest > 0 else "")


def located(node: Node) -> str:
    """Return a node's qualified name and its place."""
    path = ids.split_id(node.id)[0]
    return path if node.kind == "file" else f"{label(node)} {place(path, node.line)}".strip()


def explanation(answer: Explanation, limit: int | None = None) -> Iterator[str]:
    subject = answer.subject
    yield from (located(subject), f"Id: {subject.id}", f"Kind: {subject.kind}")
    if subject.signature:
        title = "Summary, by a model" if subject.is_modelled else "Signature"
        yield f"{title}: {signature(subject)}"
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
        yield f"It also uses what could not be resolved: {examples(names)}."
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
    sites = examples([f"L{number}" for number in edge.lines])
    evidence = f"; {edge.context.removeprefix(FLOW)}" if edge.is_flow else ""
    return f"{line}{located(link.node)} (at {link.path}:{sites}{evidence})"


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
