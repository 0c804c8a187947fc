"""The answer of `affected` as lines of text, within a budget."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from graphify.features.ask.affected import Affected, Dependant, Possible, own_names
from graphify.features.ask.budget import BUDGET, CHARACTERS_PER_TOKEN, size
from graphify.features.ask.listing import Part, Site, listed
from graphify.features.ask.text import examples, label, located, not_parsed, not_read
from graphify.features.memory import marks
from graphify.model import ids
from graphify.model.graph import STRUCTURAL, Node, confidence
from graphify.model.text import count
from graphify.query.coverage import FOLDER_REASONS
from graphify.query.mentions import COMMENT, NAMESAKE, OWN, WORD, Mention, Read

_DISPATCHED = "Through overrides and interfaces"
_IN_VARIANTS = "In other configurations"
_CUT = "Some lines are left out, or have no source. Raise --budget to see them."


def lines(answer: Affected, budget: int = BUDGET, read: Read | None = None) -> list[str]:
    """Return the answer's lines. Those of source are read as far as there is room for them."""
    before, after = [*_opening(answer)], [*_closing(answer)]
    room = budget * CHARACTERS_PER_TOKEN - size([*before, *after, _CUT])
    middle, is_whole = listed(_parts(answer), answer.subject.name, room, read)
    return [*before, *middle, *after, *([] if is_whole else [_CUT])]


def _opening(answer: Affected) -> Iterator[str]:
    subject = answer.subject
    through = f", through {', '.join(answer.relations)}" if answer.relations else ""
    yield f"Affected by {located(subject)}, to depth {answer.depth}{through}"
    yield from marks.details(answer.lessons.get(subject.id))
    if answer.left_out:
        yield f"Not followed: {', '.join(answer.left_out)}."
    if not answer.dependants and not (subject.is_prose and answer.documents):
        yield f"No {'direct' if answer.dispatched else 'known'} dependants."


def _parts(answer: Affected) -> list[Part]:
    """Return the parts in the order in which they are shown, with all tests in one."""
    names, spelled, in_tests = own_names(answer.subject), answer.mentions, answer.test_code
    possible = [s for use in answer.possible if use.name in names for s in _sites(use, "")]
    possible += _spellings(spelled.found if spelled else [], "[spelled]")
    direct = [use for use in answer.dependants if use.depth == 1]
    varies = any(other.role == "variant" for other in answer.counterparts)
    parts = [
        Part("Direct", _uses(direct, answer)),
        Part(_IN_VARIANTS if varies else _DISPATCHED, _dispatch(answer, True)),
        Part("Possible, through interfaces that match by method names", _dispatch(answer, False)),
        Part("Possible", possible, 1, near=ids.split_id(answer.subject.id)[0]),
    ]
    tests = [
        site._replace(note=f"{site.note} (possible)") if part.title != "Direct" else site
        for part in parts
        for site in part.sites
        if site.holder in in_tests
    ]
    further: dict[int, list[Site]] = {}
    far_tests: list[Site] = []
    for use in answer.dependants[len(direct) :]:
        sites = far_tests if use.node.id in in_tests else further.setdefault(use.depth, [])
        sites += _uses([use], answer)
    others = spelled.others if spelled else {}
    return [
        *(p._replace(sites=[s for s in p.sites if s.holder not in in_tests]) for p in parts),
        *(Part(f"At depth {depth}", sites, depth) for depth, sites in further.items()),
        Part("Tests", tests, 2),
        Part("Tests of its dependants", far_tests, answer.depth + 1, quoted=False),
        Part("In documents", _uses(answer.documents, answer), 2),
        *(
            Part(title, _spellings(others.get(kind, ())), answer.depth + 2, False)
            for kind, title in (
                (OWN, "Not followed" if answer.relations else "Within itself"),
                (COMMENT, "In comments and prose"),
                (WORD, "As a local name or a word"),
            )
        ),
    ]


def _closing(answer: Affected) -> Iterator[str]:
    # A class with a `get` would bury its answer under every unresolved `get` of the project.
    names = own_names(answer.subject)
    members = Counter(u.name for u in answer.possible if u.name not in names for _ in u.lines)
    if members:
        counts = examples([f"{name} {number:,}" for name, number in members.most_common()])
        yield f"Possible, by a member's name: {counts}. Ask about the member to list them."
    spelled, coverage = answer.mentions, answer.coverage
    if spelled is None:
        yield not_parsed(coverage)
        return
    if others := sum(len(mention.lines) for mention in spelled.others.get(NAMESAKE, ())):
        yield f"The name means something else on {count(others, 'line')}."
    folders = {path: why for path, why in coverage.skipped.items() if why in FOLDER_REASONS}
    is_unused = not any((answer.dependants, answer.dispatched, answer.possible, spelled.found))
    # A large file in no language is data. It matters only to one who is about to delete the name.
    if unread := [path for path in spelled.unread if is_unused or path in coverage.skipped]:
        yield f"Could not be searched: {examples(unread)}."
    yield from not_read(folders)
    if is_unused and not any((unread, folders, spelled.others, answer.left_out, answer.documents)):
        yield "Its name is spelled nowhere else."


def _dispatch(answer: Affected, declared: bool) -> list[Site]:
    others = [other for other in answer.counterparts if other.declared == declared]
    targets = {other.node.id for other in others}
    return [
        *(
            Site(ids.split_id(node.id)[0], node.line, node.id, _note(node, role))
            for node, role, _ in others
        ),
        *_uses((use for use in answer.dispatched if use.target.id in targets), answer),
    ]


def _uses(uses: Iterable[Dependant], answer: Affected) -> list[Site]:
    sites: list[Site] = []
    for use in uses:
        notes = "" if use.target.id == answer.subject.id else f" -> {label(use.target)}"
        if use.score < STRUCTURAL:
            notes += f" ({confidence(use.score)} {use.score / 100:.2f})"
        sites += _sites(use, notes + marks.suffix(answer.lessons, use.node.id))
    return sites


def _sites(use: Dependant | Possible, notes: str) -> list[Site]:
    note = _note(use.node, use.relation) + notes
    return [Site(use.path, line, use.node.id, note) for line in use.lines or (0,)]


def _note(node: Node, relation: str) -> str:
    return f"[{relation}]" if node.kind == "file" else f"{label(node)} [{relation}]"


def _spellings(mentions: Iterable[Mention], note: str = "") -> list[Site]:
    return [Site(path, line, path, note) for path, lines in mentions for line in lines]
