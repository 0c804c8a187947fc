"""An Obsidian vault: a note for each source file and each community, joined by wiki links."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from graphify.features.report.subject import Subject
from graphify.model.graph import OWNERSHIP, FileGraph, confidence
from graphify.pages.markup import bullets, code, document, file_names, name
from graphify.query.outline import main_files


def vault(subject: Subject) -> dict[str, bytes]:
    network, found = subject.network, subject.partition.communities
    paths = sorted({*filter(None, network.paths.values())})
    notes = {path: f"files/{stem}.md" for path, stem in zip(paths, file_names(paths), strict=True)}
    groups = [f"communities/{stem}.md" for stem in file_names(each.name for each in found)]
    files = {"index.md": document([f"# {code(subject.title)}", "", *bullets(map(_link, groups))])}
    for each in found:
        members = (_link(notes[path]) for path in main_files(network, each))
        head = ("---", "tags: [community]", f"community: {each.id}", "---")
        files[groups[each.id]] = document([*head, f"# {code(each.name)}", "", *bullets(members)])
    graphs = {file.path: file for file in network.files}
    for path, note in notes.items():
        file = graphs.get(path) or FileGraph(path, [], [], [], 0)
        files[note] = document(_note(subject, file, notes, groups))
    return files


def _link(note: str) -> str:
    # With its ending: Obsidian would take `[[app.py]]` for an attachment.
    return f"[[{note}|{note.partition('/')[2].removesuffix('.md')}]]"


def _note(
    subject: Subject, file: FileGraph, notes: dict[str, str], groups: list[str]
) -> Iterator[str]:
    network = subject.network
    yield from ("---", f"tags: [{'test' if file.path in network.tests else 'source'}]", "---")
    yield f"# {code(file.path)}"
    if community := subject.partition.community_of(file.path):
        yield from ("", f"Community: {_link(groups[community.id])}")
    uses = defaultdict(list)
    for edge in file.edges:
        if edge.relation not in OWNERSHIP:
            other = network.paths[edge.target]
            where = f" in {_link(notes[other])}" if other not in ("", file.path) else ""
            uses[edge.source].append(
                f"{code(edge.relation)} {name(edge.target)}{where} ({confidence(edge.score)})"
            )
    nodes = (network.nodes[id] for id in {*uses, *(node.id for node in file.nodes)})
    for node in sorted(nodes, key=lambda node: (node.line, node.id)):
        if node.id != file.path:
            line = f", line {node.line}" if node.line else ""
            yield from ("", f"## {name(node.id)}", "", f"{code(node.kind or 'symbol')}{line}")
        if uses[node.id]:
            yield from ("", *bullets(uses[node.id]))
