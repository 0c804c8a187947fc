"""A Markdown wiki: an index, and an article for each community."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from graphify.features.report.subject import Subject
from graphify.model.text import count
from graphify.pages import markup
from graphify.pages.markup import bullets, code, located, table
from graphify.query.communities import Community
from graphify.query.hubs import god_nodes
from graphify.query.outline import edges_between, key_symbols, main_files

_SYMBOLS = 30
_NEIGHBOURS = 10


def wiki(subject: Subject) -> dict[str, bytes]:
    found = subject.partition.communities
    pages = [f"{stem}.md" for stem in markup.file_names((c.name for c in found), ["index"])]
    links = [f"[{code(each.name)}]({page})" for each, page in zip(found, pages, strict=True)]
    uses = edges_between(subject.network, subject.partition)
    users: list[Counter[int]] = [Counter() for _ in found]
    for user, targets in enumerate(uses):
        for target, number in targets.items():
            users[target][user] = number
    files = {"index.md": markup.document(_index(subject, links))}
    for each in found:
        neighbours = {"Uses": uses[each.id], "Used by": users[each.id]}
        files[pages[each.id]] = markup.document(_article(subject, each, neighbours, links))
    return files


def _index(subject: Subject, links: list[str]) -> Iterator[str]:
    network, partition = subject.network, subject.partition
    yield from (f"# {code(subject.title)}", "", f"The graph of {subject.origin}.", "")
    yield from ("## God nodes", "")
    yield from bullets(
        f"{located(network, hub.node.id)}, in {links[partition.membership[hub.node.id]]}"
        for hub in god_nodes(network)
    )
    yield from ("", "## Communities", "")
    rows = ((c.id, links[c.id], len(c.members), f"{c.cohesion:.2f}") for c in partition.communities)
    yield from table(("Community", "Name", "Nodes", "Cohesion"), rows)


def _article(
    subject: Subject, community: Community, neighbours: dict[str, Counter[int]], links: list[str]
) -> Iterator[str]:
    network = subject.network
    size = count(len(community.members), "node")
    yield from (f"# {code(community.name)}", "")
    yield f"Community {community.id} of [the index](index.md): {size}, "
    yield f"cohesion {community.cohesion:.2f}."
    yield from ("", "## Key symbols", "")
    symbols = (
        f"{located(network, id)}: {count(network.degrees[id], 'edge')}"
        for id in key_symbols(network, community)[:_SYMBOLS]
    )
    yield from bullets(symbols, len(community.members))
    for title, counts in neighbours.items():
        if counts:
            others = (
                f"{links[id]}: {count(n, 'edge')}" for id, n in counts.most_common(_NEIGHBOURS)
            )
            yield from ("", f"## {title}", "", *bullets(others, len(counts)))
    yield from ("", "## Files", "", *bullets(map(code, main_files(network, community))))
