"""The answer of `context` as text within a budget, and as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from graphify.features.ask import excerpts, records
from graphify.features.ask.affected import Dependant, Possible, own_names
from graphify.features.ask.approaches import Chain
from graphify.features.ask.budget import CHARACTERS_PER_TOKEN, size
from graphify.features.ask.context import Context, context
from graphify.features.ask.listing import Part, Site, listed
from graphify.features.ask.search_text import edge_record
from graphify.features.ask.text import examples, label, located, not_read, place
from graphify.model import ids
from graphify.model.graph import HANDLES, STRUCTURAL, confidence
from graphify.model.text import count, one_line
from graphify.project.reader import Reader
from graphify.query.mentions import Read

if TYPE_CHECKING:
    from graphify.index import Progress

_ENTRIES, _TEST_FILES, _TESTS, _LEFT_OUT = 4, 4, 3, 4
#: The room that use sites may take from the source of a named symbol's neighbours.
_USES = 2700
_CUT = "Raise {} for more."


def fitted(
    reader: Reader, asked: Sequence[str], budget: int, progress: Progress | None = None
) -> Context:
    """Return the answer that has as much source as its text has room for."""

    def size_beside_source(answer: Context) -> int:
        lists = [line for items in _lists(answer) for line in items]
        return size([*lists, *_notes(answer), *_uses(answer, _USES, reader.read)[0], _CUT])

    return context(reader, asked, budget, size_beside_source, progress)


def lines(answer: Context, budget: int, read: Read | None, option: str = "--budget") -> list[str]:
    """Return the source, and after it whatever else there is room for."""
    if not answer.subjects:
        advice = "No symbol matches the question. Try the words that the code would use."
        return [advice, *not_read(answer.unread)]
    source = [line for excerpt in answer.excerpts for line in excerpts.lines(excerpt)]
    notes, cut = [*_notes(answer)], _CUT.format(option)
    room = budget * CHARACTERS_PER_TOKEN - size([*source, *notes, "", cut])
    if room < 0:
        return [*source, cut]
    lists = _lists(answer)
    # Each list first has one item. Then the use sites have half of what is left.
    kept, room = _fitted(lists, [0] * len(lists), 1, room)
    kept, spare = _fitted(lists, kept, max(map(len, lists)), room // 2)
    room += spare - room // 2
    uses, is_whole = _uses(answer, room, read)
    kept, _ = _fitted(lists, kept, max(map(len, lists)), room - size(uses))
    links, *rest = (items[: n + 1] if n else [] for items, n in zip(lists, kept, strict=True))
    is_whole &= all(n == len(items) - 1 for items, n in zip(lists, kept, strict=True))
    is_whole &= not answer.left_out and all(excerpt.is_whole for excerpt in answer.excerpts)
    after = [*links, *uses, *(line for items in rest for line in items), *notes]
    return [*source, "", *map(one_line, after), *([] if is_whole else [cut])]


def _fitted(
    lists: Sequence[list[str]], kept: Sequence[int], most: int, room: int
) -> tuple[list[int], int]:
    """Give lists, which start with a heading, one more item in turn. Return the room left too."""
    kept = [*kept]
    for wanted in range(1, most + 1):
        for at, items in enumerate(lists):
            cost = size(items[wanted if wanted > 1 else 0 : wanted + 1])
            if kept[at] == wanted - 1 and wanted < len(items) and cost <= room:
                kept[at], room = wanted, room - cost
    return kept, room


def _lists(answer: Context) -> list[list[str]]:
    found = answer.approaches
    more = "" if found.is_complete else " or more"
    entries = [*_routes(found.routes)]
    entries[_ENTRIES // 2 : _ENTRIES // 2] = [_chain(f"job {label(c[0])}", c) for c in found.jobs]
    left_out = [f"- {located(node)}" for node in answer.left_out]
    return [
        ["Calls and other uses:", *_links(answer)],
        [f"Routes and jobs that lead here ({len(entries):,}{more}):", *entries[:_ENTRIES]],
        [f"Tests known to reach it ({len(found.tests):,}{more}):", *_tests(found.tests)],
        [f"Related, not shown ({len(left_out):,}):", *left_out[:_LEFT_OUT]],
    ]


def _links(answer: Context) -> Iterator[str]:
    """Yield what each symbol uses. The uses of a subject have a list of their own."""
    others = (
        link
        for link in answer.links
        if link[2] not in answer.subjects or link[0] in answer.subjects
    )
    for source, links in groupby(others, lambda link: link[0]):
        uses = (
            f"{label(target)}{''.join(f' L{line}' for line in edge.lines[:1])}{_doubt(edge.score)}"
            for _, edge, target in links
        )
        yield f"- {label(source)} -> {examples(dict.fromkeys(uses))}"


def _routes(chains: Sequence[Chain]) -> Iterator[str]:
    """Yield one line for all the methods of a URL that take the same way."""
    alike: dict[tuple[str, Chain], list[Chain]] = {}
    for chain in chains:
        alike.setdefault((chain[0].name.partition(" ")[2], chain[1:]), []).append(chain)
    for (url, _), found in alike.items():
        methods = ", ".join(chain[0].name.partition(" ")[0] for chain in found)
        yield _chain(f"{methods} {url}", found[0])


def _chain(name: str, chain: Chain) -> str:
    start = f"- {name} {place(ids.split_id(chain[0].id)[0], chain[0].line)}"
    return " -> ".join([start, *map(label, chain[1:])])


def _tests(chains: Sequence[Chain]) -> Iterator[str]:
    by_file: dict[str, list[Chain]] = {}
    for chain in chains:
        by_file.setdefault(ids.split_id(chain[0].id)[0], []).append(chain)
    for path, found in [*by_file.items()][:_TEST_FILES]:
        tests = [chain[0] for chain in found if chain[0].kind != "file"]
        tests.sort(key=lambda test: "test" not in test.name.lower())  # Before their fixtures.
        names = ", ".join(f"{test.name} L{test.line}" for test in tests[:_TESTS])
        rest = f" and {len(tests) - _TESTS:,} more" if len(tests) > _TESTS else ""
        through = f", through {label(found[0][1])}" if len(found[0]) > 2 else ""
        yield f"- {path}{through}{': ' if names else ''}{names}{rest}"


def _uses(answer: Context, room: int, read: Read | None) -> tuple[list[str], bool]:
    parts = []
    for found in answer.uses:
        subject, is_test = found.subject, found.test_code.__contains__
        uses = (u for u in (*found.dependants, *found.dispatched) if u.relation != HANDLES)
        known = [*_sites(uses, subject.id)]
        known += (
            Site(ids.split_id(node.id)[0], node.line, node.id, f"{label(node)} [{role}]")
            for node, role, _ in found.counterparts
        )
        possible = [*_sites((u for u in found.possible if u.name in own_names(subject)), "")]
        spelled = found.mentions.found if found.mentions else []
        possible += (Site(path, line, path) for path, numbers in spelled for line in numbers)
        name = label(subject)
        parts += [
            Part(f"Uses of {name}", [site for site in known if not is_test(site.holder)]),
            Part(f"Possible uses of {name}", [s for s in possible if not is_test(s.holder)], 1),
        ]
        if found.mentions:
            in_tests = [site for site in (*known, *possible) if is_test(site.holder)]
            parts.append(Part(f"Uses of {name} in tests", in_tests, 2, quoted=False))
    shown, is_whole = listed(parts, answer.subjects[0].name, room, read)
    return (shown, is_whole) if size(shown) <= room else ([], False)


def _sites(uses: Iterable[Dependant | Possible], subject: str) -> Iterator[Site]:
    for use in uses:
        note = "" if use.node.kind == "file" else label(use.node)
        if isinstance(use, Dependant):
            note += ("" if use.target.id == subject else f" -> {use.target.name}") + _doubt(
                use.score
            )
        yield from (Site(use.path, line, use.node.id, note.strip()) for line in use.lines or (0,))


def _doubt(score: int) -> str:
    return f" ({confidence(score)})" if score < STRUCTURAL else ""


def _notes(answer: Context) -> Iterator[str]:
    for found in answer.uses:
        spelled = found.mentions
        if spelled and not (
            found.dependants or found.dispatched or found.possible or spelled.found
        ):
            yield f"No use of {label(found.subject)} is known."
        if skipped := [
            p for p in (spelled.unread if spelled else ()) if p in found.coverage.skipped
        ]:
            yield f"Could not be searched: {count(len(skipped), 'file')} ({examples(skipped)})."
    if not answer.approaches.tests:
        yield "No test is known to reach it."
    if answer.missing:
        yield f"Found nowhere: {', '.join(answer.missing)}."
    yield from not_read(answer.unread)


def record(answer: Context) -> records.Record:
    found = answer.approaches
    return {
        "question": answer.question or None,
        "subjects": [*map(records.node, answer.subjects)],
        "source": [
            {
                **records.node(excerpt.node),
                "end_line": excerpt.node.end_line,
                "whole": excerpt.is_whole,
                "lines": [{"line": line, "text": text} for line, text in excerpt.rows.items()],
            }
            for excerpt in answer.excerpts
        ],
        "edges": [edge_record(ids.split_id(e.source)[0], e) for _, e, _ in answer.links],
        "uses": [*map(records.affected, answer.uses)],
        **{
            name: [[*map(records.node, chain)] for chain in chains]
            for name, chains in (
                ("routes", found.routes),
                ("jobs", found.jobs),
                ("tests", found.tests),
            )
        },
        "all_chains_followed": found.is_complete,
        "left_out": [*map(records.node, answer.left_out)],
        "words_not_found": answer.missing,
        **records.not_read(answer.unread),
    }
