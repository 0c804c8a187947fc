"""What a person is told about a diff: sections, with the most urgent first."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from graphify.features.diff.breaks.findings import Finding
from graphify.features.diff.comparison import UNSUPPORTED, Diff, path_of
from graphify.features.diff.dependencies import Use
from graphify.features.diff.views import focus
from graphify.features.diff.views.findings import sentence
from graphify.features.diff.views.focus import Quote
from graphify.features.diff.walk import Reached
from graphify.model import ids
from graphify.model.graph import IMPORTING, OWNERSHIP, Node
from graphify.model.ids import short_name
from graphify.query.matching import owner_id

_NAMES_PER_LINE = 6
_FILES_PER_SYMBOL = 5
_TEST_FILES = 8


class Section(NamedTuple):
    title: str
    lines: list[str]
    #: Whether it needs the reader's attention, and so must not be folded away.
    urgent: bool = False


class Citation(NamedTuple):
    """What a quoted name or place stands for."""

    id: str
    #: Lines of the head.
    path: str = ""
    lines: tuple[int, ...] = ()
    #: The id of what changed, and so made these lines worth naming.
    cause: str = ""


Cite = Callable[[str, Citation], str]


def sections(diff: Diff, quote: Quote, cite: Cite | None = None) -> list[Section]:
    """`cite` takes the place of `quote` for what a view could link to."""
    writer = _Writer(diff, quote, cite or (lambda text, _: quote(text)))
    impact, dependants = diff.impact, focus.dependants(diff)
    found = [
        Section("Broken references", [*writer.findings(diff.broken)], urgent=True),
        Section("To check", [*writer.findings(diff.to_check)], urgent=True),
        Section("Routes, tables and settings", [*writer.contracts()], urgent=True),
        Section("New import cycles", [*writer.cycles()], urgent=True),
        Section("Forbidden dependencies", [*writer.forbidden()], urgent=True),
        Section("Rules that check nothing", [*writer.ineffective_rules()], urgent=True),
        Section("New dependencies", [*writer.dependencies()], urgent=True),
        Section("Changed signatures", [*writer.signatures()]),
        Section("Symbols", [*writer.symbols("code")]),
        Section("Left unused", [*writer.by_file(diff.left_unused)]),
        Section("Reached by no test", [*writer.by_file(impact.untested)]),
        Section(f"Dependants ({len(dependants):,})", [*writer.dependants(dependants)]),
        Section(f"Tests that reach the change ({len(impact.tests):,})", [*writer.tests()]),
        Section(
            "Not known whether a test reaches these",
            [*writer.by_file(impact.possibly_tested)],
        ),
        Section("Changes to tests", [*writer.symbols("test")]),
        Section("Changes to documents", [*writer.symbols("document")]),
        Section("Hyperedges", [*writer.hyperedges()]),
        Section("Edges in code", [*writer.edges()]),
        Section("Not analysed", [*writer.unread()]),
    ]
    return [section for section in found if section.lines]


class _Writer:
    def __init__(self, diff: Diff, quote: Quote, cite: Cite) -> None:
        self._diff, self._quote, self._cite = diff, quote, cite

    def findings(self, found: Iterable[Finding]) -> Iterator[str]:
        for each in found:
            place = self._place(each.path, each.lines, each.source, each.target)
            yield f"{place} {sentence(each, self._code)}"

    def contracts(self) -> Iterator[str]:
        """Yield a line for each. A column that came or went with its table is not named."""
        whole = {(each.verb, each.node.id) for each in self._diff.contracts}
        for change in self._diff.contracts:
            node, old = change.node, change.old
            if change.verb == "changed" or (change.verb, owner_id(node)) not in whole:
                kind = "variable" if node.kind == "env" else node.kind
                name = self._name(node.id, "" if kind == "column" else node.name)
                was = f", which was {self._code(old.name)}" if old and old.name != node.name else ""
                place = self._definition(node) if change.new else self._code(path_of(node))
                yield f"{change.verb.capitalize()} {kind} {name}{was}, in {place}"

    def cycles(self) -> Iterator[str]:
        for cycle in self._diff.new_cycles:
            steps = (self._place(p, [n]) for p, n in zip(cycle.loop, cycle.lines, strict=True))
            yield " → ".join((*steps, self._code(cycle.loop[0])))

    def forbidden(self) -> Iterator[str]:
        for rule, use in self._diff.forbidden:
            yield f"{self._use(use)}, against {self._code(str(rule))}"

    def ineffective_rules(self) -> Iterator[str]:
        for each in self._diff.ineffective_rules:
            mend = f"Write {self._code(each.meant)}." if each.meant else "Correct or remove it."
            yield f"{self._code(each.line)}: {self._code(each.part)} {each.fault}. {mend}"

    def dependencies(self) -> Iterator[str]:
        for each in self._diff.new_packages:
            yield f"New package {self._package(each.target)}{self._example(each.uses)}"
        for each in self._diff.new_folder_dependencies:
            source, target = (self._code(f"{folder or '.'}/") for folder in each[:2])
            yield f"{source} now depends on {target}{self._example(each.uses)}"

    def signatures(self) -> Iterator[str]:
        for pair in self._diff.changed:
            if pair.edit == "signature" and focus.is_product(self._diff, new := pair.new):
                head = f"{self._name(new.id)} in {self._definition(new)}"
                was, now = map(self._code, pair.signatures)
                yield f"{head}\nwas {was}\nnow {now if now != was else 'with another value'}"

    def symbols(self, role: str) -> Iterator[str]:
        """Yield a line for each file. What came, went or moved with its owner is not named."""
        diff = self._diff
        notes: dict[str, list[str]] = defaultdict(list)
        for pair in focus.own_moves(diff.moved):
            if pair.new.kind == "file":
                verb = "renamed" if focus.is_rename(pair.old.id, pair.new.id) else "moved"
                notes[pair.new.id].append(f"{verb} from {self._code(pair.old.id)}")
        for verb, nodes in (("new", diff.added), ("deleted", diff.removed)):
            for node in nodes:
                if node.kind == "file":
                    notes[node.id].append(f"{verb} file")
        for path, note in self._names():
            notes[path].append(note)
        for path in diff.files:
            if path not in notes:
                notes[path].append("edited, but no symbol changed")
        for path in sorted(notes):
            if self._role(path) == role:
                yield f"{self._name(path, path)}: {'; '.join(notes[path])}"

    def by_file(self, nodes: Iterable[Node]) -> Iterator[str]:
        for path, names in self._grouped(nodes).items():
            yield f"{self._code(path)}: {self._list(names)}"

    def dependants(self, found: Iterable[Reached]) -> Iterator[str]:
        groups: dict[str, list[Reached]] = defaultdict(list)
        for each in found:
            groups[each.origin].append(each)
        loose = focus.retouched(self._diff)
        for origin in sorted(groups, key=lambda id: (id in loose, -len(groups[id]), id)):
            users = groups[origin]
            direct = sum(each.depth == 1 for each in users)
            sizes = {"directly": direct, "indirectly": len(users) - direct}
            tally = ", ".join(f"{number:,} {how}" for how, number in sizes.items() if number)
            places = _first([*self.by_file(each.node for each in users)], _FILES_PER_SYMBOL)
            note = ", whose fields or documentation changed" if origin in loose else ""
            yield "\n".join((f"On {self._name(origin)}{note}: {tally}", *places))

    def tests(self) -> list[str]:
        """Put first the tests that the change wrote, then the files that use it most directly."""
        diff, loose = self._diff, focus.retouched(self._diff)
        written = {node.id for node in (*diff.added, *(pair.new for pair in diff.changed))}
        tests = sorted(
            diff.impact.tests, key=lambda e: (e.node.id not in written, e.origin in loose)
        )
        weight: Counter[str] = Counter()
        for each in tests:
            direct = each.depth == 1 and each.origin not in loose
            weight[path_of(each.node)] += 1000 if each.node.id in written else 30 if direct else 1
        ranked = sorted((each.node for each in tests), key=lambda node: -weight[path_of(node)])
        return _first([*self.by_file(ranked)], _TEST_FILES)

    def edges(self) -> Iterator[str]:
        """Yield a line for each source that is on both sides: a new one's edges go unsaid."""
        diff = self._diff
        moves = {pair.old.id: pair.new.id for pair in diff.moved}
        passing = {node.id for node in (*diff.added, *diff.removed)}
        targets: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for verb, uses in (("now", diff.added_edges), ("no longer", diff.removed_edges)):
            for path, edge in uses:
                if (
                    edge.relation in OWNERSHIP
                    or edge.source in passing
                    or edge.source in diff.test_code
                    or self._role(path) != "code"
                ):
                    continue
                how = "imports" if edge.relation in IMPORTING else "uses"
                # An imported symbol is named again where it is used.
                if how == "uses" or ids.SEPARATOR not in edge.target:
                    source = moves.get(edge.source, edge.source)
                    targets[source][f"{verb} {how}"].add(short_name(edge.target))
        for source, found in sorted(targets.items()):
            if not (verbs := _telling(found, short_name(source))):
                continue
            parts = (f"{v} {self._list([*map(self._code, sorted(t))])}" for v, t in verbs.items())
            yield f"{self._name(source)} {'; '.join(parts)}"
        if dropped := diff.dropped_packages:
            yield f"No longer imported anywhere: {self._list([*map(self._package, dropped)])}"

    def hyperedges(self) -> Iterator[str]:
        for verb, groups in self._diff.hyperedges._asdict().items():
            for node, members, _, _ in groups:
                names = ", ".join(map(self._name, members))
                yield f"{self._code(path_of(node))}: {verb} {self._code(node.name)}, of {names}"

    def unread(self) -> Iterator[str]:
        reasons: dict[str, list[str]] = defaultdict(list)
        for path, reason in self._diff.unread.items():
            reasons[reason].append(self._code(path))
        for reason, paths in reasons.items():
            why = "in no supported language" if reason == UNSUPPORTED else self._code(reason)
            yield f"{self._list(paths)}: {why}"

    def _role(self, path: str) -> str:
        if path in self._diff.test_code:
            return "test"
        return "document" if path in self._diff.documents else "code"

    def _names(self) -> Iterator[tuple[str, str]]:
        """Yield (a path of the head, what happened to some of its symbols)."""
        diff = self._diff
        files = {pair.old.id: pair.new.id for pair in diff.moved if pair.old.kind == "file"}
        for verb, nodes in focus.edits(diff).items():
            for path, names in self._grouped(nodes).items():
                yield files.get(path, path), f"{verb} {self._list(names)}"
        moved: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for old, new, _ in focus.own_moves(diff.moved):
            if new.kind != "file":
                before, after = self._code(short_name(old.id)), self._name(new.id)
                if files.get(path_of(old), path_of(old)) == path_of(new):
                    verb = "moved" if old.name == new.name else "renamed"
                    moved[path_of(new), verb, ""].append(f"{before} to {after}")
                else:
                    name = after if old.name == new.name else f"{after} (was {before})"
                    moved[path_of(new), "took", owner_id(old)].append(name)
        for (path, verb, origin), names in moved.items():
            yield path, f"{verb} {self._list(names)}{origin and f' from {self._code(origin)}'}"

    def _grouped(self, nodes: Iterable[Node]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for node in nodes:
            name = "top-level code" if node.kind == "file" else self._name(node.id)
            groups[path_of(node)].append(name)
        return groups

    def _list(self, names: Sequence[str]) -> str:
        if len(names) <= _NAMES_PER_LINE + 1:
            return ", ".join(names)
        return f"{', '.join(names[:_NAMES_PER_LINE])} and {len(names) - _NAMES_PER_LINE:,} more"

    def _use(self, use: Use) -> str:
        relation, target = use.edge.relation.replace("_", " "), self._code(use.edge.target)
        return f"{self._place(use.path, use.edge.lines, use.edge.source)} {relation} {target}"

    def _example(self, uses: Sequence[Use]) -> str:
        tests = self._diff.test_code
        first = min(
            uses, key=lambda use: (use.path in tests, use.path, use.edge.lines), default=None
        )
        if first is None:
            return ""
        return f", at {self._place(first.path, first.edge.lines[:1], first.edge.source)}"

    def _package(self, id: str) -> str:
        return self._name(id, id.removeprefix(ids.EXTERNAL))

    def _place(self, path: str, lines: Sequence[int], id: str = "", cause: str = "") -> str:
        text = f"{path}:{','.join(f'L{line}' for line in lines)}" if lines else path
        return self._cite(focus.cut(text), Citation(id or path, path, tuple(lines), cause))

    def _definition(self, node: Node) -> str:
        return self._name(node.id, f"{path_of(node)}:L{node.line}")

    def _name(self, id: str, text: str = "") -> str:
        return self._cite(focus.cut(text or short_name(id)), Citation(id))

    def _code(self, text: str) -> str:
        return self._quote(focus.cut(text))


def _telling(targets: dict[str, set[str]], source: str) -> dict[str, set[str]]:
    """Drop a source's own parts, members whose class is named, and names that only changed home."""
    swapped = targets.get("now uses", set()) & targets.get("no longer uses", set())
    kept = {
        verb: {name for name in names - swapped if name.rpartition(".")[0] not in {*names, source}}
        for verb, names in targets.items()
    }
    return {verb: names for verb, names in kept.items() if names}


def _first(lines: list[str], files: int) -> list[str]:
    """Shorten a list that has one line for each file."""
    rest = len(lines) - files
    return [*lines[:files], f"and {rest:,} more files"] if rest > 1 else lines
