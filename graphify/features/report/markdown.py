"""GRAPH_REPORT.md: what to know about a project before reading it."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Collection, Iterator

from graphify.features.memory.views import report_section
from graphify.features.report.gaps import Gaps, ambiguous_edges, gaps
from graphify.features.report.questions import Question, suggested_questions
from graphify.features.report.subject import Subject
from graphify.features.report.surprises import Surprise, surprises
from graphify.model import hyperedges
from graphify.model.graph import confidence
from graphify.model.text import count
from graphify.pages.markup import bullets, code, document, located, name, place, table
from graphify.query.communities import Community
from graphify.query.coverage import coverage
from graphify.query.cycles import Cycle, import_cycles
from graphify.query.hubs import Hub, god_nodes
from graphify.query.network import Network
from graphify.query.outline import edges_between, key_symbols, main_files
from graphify.query.product import PRODUCT, roles
from graphify.query.resolution import by_language

_LISTED = 10
_DESCRIBED = 25
_FROM_FILE = "A graph file does not record what was left unread or unresolved."


def report(subject: Subject, only: Collection[str] = ()) -> bytes:
    """Return the whole report, or the sections with these titles."""
    network = subject.network
    hubs, cycles, unknown = god_nodes(network), import_cycles(network), gaps(network)
    odd = surprises(network, subject.partition, top=5)
    ranked = _by_product_size(subject)
    groups = [group for file in network.files for group in hyperedges.groups(file)]
    sections = {
        "Corpus Check": _corpus(subject),
        "Summary": _summary(subject),
        "Graph Freshness": _freshness(subject),
        "Community Hubs": _community_hubs(network, ranked),
        "God Nodes": _god_nodes(network, hubs),
        "Surprising Connections": _surprises(network, odd),
        "Import Cycles": _cycles(cycles),
        **({"Hyperedges": _hyperedges(network, groups)} if groups else {}),
        "Communities": _communities(subject, ranked),
        "Ambiguous Edges": _ambiguous(network),
        "Knowledge Gaps": _gaps(network, unknown),
        "Coverage": _coverage(subject),
        "Suggested Questions": _questions(suggested_questions(hubs, odd, cycles, unknown)),
    }
    if subject.memory:
        sections["Work-memory lessons"] = report_section(subject.memory)
    lines = [f"# Graph Report: {code(subject.title)}"]
    for title, body in sections.items():
        if not only or title in only:
            lines += ["", f"## {title}", "", *([*body] or ["None found."])]
    return document(lines)


def _by_product_size(subject: Subject) -> list[Community]:
    """Tests, documents and generated code would otherwise fill the first page."""
    role = roles(subject.network)
    found = subject.partition.communities
    return sorted(found, key=lambda each: -sum(role[id] == PRODUCT for id in each.members))


def _corpus(subject: Subject) -> Iterator[str]:
    network, lacking = subject.network, coverage(subject.graph)
    lines = sum(node.end_line for node in network.nodes.values() if node.kind == "file")
    length = "" if subject.from_file else f" with {count(lines, 'line')}"
    files = count(len(network.files), "file")
    yield f"- {files}{length} in the graph; test files among them: {len(network.tests):,}."
    if not subject.from_file:
        yield (
            f"- Partly read: {len(lacking.partial):,}. Skipped: {len(lacking.skipped):,}. In no "
            f"language that is read: {sum(lacking.unsupported.values()):,}. "
            "See [Coverage](#coverage)."
        )


def _summary(subject: Subject) -> Iterator[str]:
    network, found = subject.network, subject.partition.communities
    sizes = f"{count(len(network.nodes), 'node')}, {count(len(network.edges), 'edge')}"
    communities = count(len(found), "community", "communities")
    yield f"- {sizes} and {communities} (resolution {subject.partition.resolution:g})."
    if not network.edges:
        return
    levels: Counter[str] = Counter()
    for score, number in Counter([edge.score for edge in network.edges]).items():
        levels[confidence(score)] += number
    shares = (f"{n / len(network.edges):.1%} {level}" for level, n in levels.most_common())
    yield f"- Confidence: {', '.join(shares)}."
    relations = Counter([edge.relation for edge in network.edges]).most_common()
    yield f"- Relations: {', '.join(f'{code(word)} {n:,}' for word, n in relations)}."
    outside = sorted(subject.graph.externals(), key=lambda id: (-network.degrees[id], id))
    if outside:
        commonest = ", ".join(map(name, outside[:_LISTED]))
        yield f"- {count(len(outside), 'outside package')}. Most used: {commonest}."


def _freshness(subject: Subject) -> Iterator[str]:
    yield f"This is the graph of {subject.origin}."
    yield "Hooks do not rewrite this report; `graphify report` does."


def _community_hubs(network: Network, ranked: list[Community]) -> Iterator[str]:
    if ranked:
        yield from ("The largest parts of the project, and where to start reading each.", "")
        rows = (
            (each.id, code(each.name), len(each.members), located(network, hub))
            for each in ranked[:_LISTED]
            for hub in key_symbols(network, each)[:1]
        )
        yield from table(("Community", "Name", "Nodes", "Hub"), rows)


def _god_nodes(network: Network, hubs: list[Hub]) -> Iterator[str]:
    if hubs:
        yield from ("The best connected symbols outside tests.", "")
        rows = (
            (name(node.id), degree, place(network.paths[node.id], node.line))
            for node, degree in hubs
        )
        yield from table(("Symbol", "Edges", "Declared at"), rows)


def _surprises(network: Network, found: list[Surprise]) -> Iterator[str]:
    if found:
        yield from ("Rare links between communities, leaving out tests, examples and imports.", "")
    for edge, path, crossings, against, (near, far) in found:
        site = place(path, min(edge.lines, default=0))
        source = site if edge.source == path else f"{name(edge.source)} ({site})"
        how = f"{code(edge.relation)}, {confidence(edge.score)}"
        yield f"- {source} → {located(network, edge.target)}: {how}."
        share = "The only use" if crossings == 1 else f"One of {crossings} uses"
        flow = f"; {count(against, 'use')} from {code(far)} to {code(near)}, the other way"
        yield f"  {share} between their communities{flow if against else ''}."


def _cycles(cycles: list[Cycle]) -> Iterator[str]:
    if cycles:
        yield "Files that import each other as they load, with a shortest loop of each group."
        yield from ("Imports inside functions, and those for types alone, do not count.", "")
    loops = (
        f"{count(len(files), 'file')}: {' → '.join(map(place, loop, lines))} → {code(loop[0])}"
        for files, loop, lines in cycles[:_LISTED]
    )
    yield from bullets(loops, len(cycles))


def _hyperedges(network: Network, groups: list[hyperedges.Group]) -> Iterator[str]:
    yield from ("What a model found to act together, the most certain first.", "")
    surest = sorted(groups, key=lambda group: -group.score)[:_DESCRIBED]
    lines = (
        f"{code(node.name)} ({place(network.paths[node.id], node.line)}), {code(relation)}, "
        f"{confidence(score)} {score / 100:.2f}: {', '.join(map(name, members))}"
        for node, members, relation, score in surest
    )
    yield from bullets(lines, len(groups))


def _communities(subject: Subject, ranked: list[Community]) -> Iterator[str]:
    network, partition = subject.network, subject.partition
    uses = edges_between(network, partition)
    if ranked:
        yield "Cohesion is the share of a community's edges that stay inside it."
    for each in ranked[:_DESCRIBED]:
        files = main_files(network, each)
        yield from ("", f"### Community {each.id}: {code(each.name)}", "")
        size = f"{count(len(each.members), 'node')} in {count(len(files), 'file')}"
        yield f"- {size}; cohesion {each.cohesion:.2f}."
        yield f"- Main files: {', '.join(map(code, files[:3]))}."
        yield f"- Key symbols: {', '.join(map(name, key_symbols(network, each)[:6]))}."
        if used := uses[each.id].most_common(3):
            others = (f"{code(partition.communities[id].name)} ({n:,})" for id, n in used)
            yield f"- Uses most: {'; '.join(others)}."
    if len(ranked) > _DESCRIBED:
        yield from ("", f"`graphify export wiki` describes all {len(ranked):,} communities.")


def _ambiguous(network: Network) -> Iterator[str]:
    candidates: dict[tuple[str, int, str, str], list[str]] = {}
    for path, edge in ambiguous_edges(network):
        use = (path, min(edge.lines, default=0), edge.source, edge.relation)
        candidates.setdefault(use, []).append(located(network, edge.target))
    if candidates:
        yield from ("Uses that have several possible targets, or that a model was unsure of.", "")
    uses = (
        f"{name(source)} ({place(path, line)}), {code(relation)}: {' or '.join(targets)}"
        for (path, line, source, relation), targets in [*candidates.items()][:_LISTED]
    )
    yield from bullets(uses, len(candidates))


def _gaps(network: Network, found: Gaps) -> Iterator[str]:
    parts = {
        "Files with the most references that could not be resolved:": bullets(
            f"{code(path)}: {number:,}" for path, number in found.blind_files[:5]
        ),
        "Names that are most often unresolved, so that their callers are only partly known:": (
            bullets(f"{code(word)}: {number:,}" for word, number in found.blind_names[:5])
        ),
        "Functions and types with no known use (entry points, public API or dead code):": bullets(
            (located(network, node.id) for node in found.unused[:_LISTED]), len(found.unused)
        ),
        "Files with no edge to or from another file:": bullets(
            map(code, found.isolated[:5]), len(found.isolated)
        ),
    }
    lines: list[str] = []
    for title, items in parts.items():
        if listed := [*items]:
            lines += ["", title, "", *listed]
    yield from lines[1:]


def _coverage(subject: Subject) -> Iterator[str]:
    if subject.from_file:
        yield _FROM_FILE
        return
    rows = (
        (
            row.language,
            row.files,
            row.references,
            *(
                f"{number / row.references:.1%}" if row.references else "-"
                for number in (row.resolved, row.external, row.unknown)
            ),
        )
        for row in by_language(subject.graph.files())
    )
    yield from ("A reference leads into the project, out of it, or nobody knows where.", "")
    yield from table(("Language", "Files", "References", "Resolved", "External", "Unknown"), rows)
    lacking = coverage(subject.graph)
    for title, problems in (("Partly read:", lacking.partial), ("Skipped:", lacking.skipped)):
        if problems:
            files = (f"{code(path)}: {code(why)}" for path, why in [*problems.items()][:_LISTED])
            yield from ("", title, "", *bullets(files, len(problems)))
    if kinds := [*lacking.unsupported.items()]:
        shown = (f"{code(end) if end else 'no extension'} ({n:,})" for end, n in kinds[:_LISTED])
        more = f" and {len(kinds) - _LISTED} more kinds" if len(kinds) > _LISTED else ""
        yield from ("", f"In no language that is read: {', '.join(shown)}{more}.")


def _questions(questions: list[Question]) -> Iterator[str]:
    for question in questions:
        yield f"- {question.worded(code)} {question.why}"
        yield f"  {code(shlex.join(('graphify', *question.command)))}"
