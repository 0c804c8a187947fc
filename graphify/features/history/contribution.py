"""What one file adds to a graph's figures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import FileGraph, Node
from graphify.model.settings import Rule
from graphify.query import product
from graphify.query.cycles import imports_at_load
from graphify.query.graph import Graph
from graphify.query.matching import owner_id
from graphify.query.network import folder_of, is_prose
from graphify.query.rules import is_dependency, place_of, violation_test
from graphify.query.testing import Tests

#: The folder name for top-level files.
TOP = "."
SIZES = ("files", "nodes", "edges")
SITES = ("resolved", "external", "unknown")
ROLES = PRODUCTION, TEST, DOCUMENT, GENERATED = "production", "test", "document", "generated"
_ROLE_OF_CODE = {product.PRODUCT: PRODUCTION, product.DOCS: DOCUMENT, product.GENERATED: GENERATED}

#: A route or a table by name, or a dependency between folders or a violation by its two ends.
Item = tuple[str, ...]


class Contribution(NamedTuple):
    #: By (split, name, measure).
    sums: dict[tuple[str, str, str], int]
    degrees: dict[str, int]
    #: Each starts with its kind.
    items: set[Item]
    #: The files that it imports while it loads, and those that its production code depends on.
    imports: set[str]
    uses: set[str]
    nodes: int = 0
    role: str = ""


NOTHING = Contribution({}, {}, set(), set(), set())


class Measurer:
    """Top folders are those just below the `roots`."""

    def __init__(self, roots: Sequence[str], rules: Sequence[Rule]) -> None:
        self._roots = sorted((f"{root}/" for root in roots), key=len, reverse=True)
        self._rules = [*map(violation_test, rules)]

    def measure(self, graph: Graph, tests: Tests, path: str) -> Contribution:
        info = graph.file(path)
        if info is None or not info.nodes:
            return NOTHING
        (file,) = graph.graphs([path])
        role = _role(file, tests)
        sums = {("sites", "", kind): getattr(info, kind) for kind in SITES}
        for split in (("language", info.language), ("folder", self._top_folder(path))):
            for size, number in zip(SIZES, (1, info.nodes, info.edges), strict=True):
                sums[*split, size] = number
        for relation, number in Counter([edge.relation for edge in file.edges]).items():
            sums["relation", relation, "edges"] = number
        has_inline_tests = role == PRODUCTION and tests.held_by(path)
        inline = {n.id: n for n in file.nodes if n.id in tests} if has_inline_tests else {}
        sums.update(_by_role(file, role, inline))
        edges = [] if is_prose(file) else file.edges
        degrees = Counter([edge.source for edge in edges])
        degrees.update([edge.target for edge in edges])
        violations = [*self._violations(file)]
        sums["count", "", "violations"] = len(violations)
        found = Contribution(
            sums, degrees, {*violations}, {*imports_at_load(file)}, set(), info.nodes, role
        )
        if role == PRODUCTION:
            _add_production_code(found, file, inline)
        return found

    def _violations(self, file: FileGraph) -> Iterator[Item]:
        modelled = {node.id for node in file.nodes if node.is_modelled} if self._rules else ()
        for breaks in self._rules:
            for edge in file.edges:
                if breaks(file.path, edge) and edge.source not in modelled:
                    yield "violations", file.path, place_of(edge.target)

    def _top_folder(self, path: str) -> str:
        root = next((root for root in self._roots if path.startswith(root)), "")
        folder, slash, _ = path[len(root) :].partition("/")
        return root + folder if slash else root[:-1] or TOP


def _role(file: FileGraph, tests: Tests) -> str:
    if is_prose(file):
        return DOCUMENT
    return TEST if file.path in tests else _ROLE_OF_CODE[product.role_of_code(file.path)]


def _by_role(
    file: FileGraph, role: str, inline: dict[str, Node]
) -> dict[tuple[str, str, str], int]:
    """`inline` holds the tests that lie among production code, as Rust's do."""
    outermost = (node for node in inline.values() if owner_id(node) not in inline)
    lines = _lines(outermost)
    return {
        ("role", TEST, "nodes"): len(inline),
        ("role", TEST, "lines"): lines,
        ("role", role, "files"): 1,
        ("role", role, "nodes"): len(file.nodes) - len(inline),
        ("role", role, "lines"): _lines(file.nodes[:1]) - lines,
    }


def _lines(nodes: Iterable[Node]) -> int:
    return sum(node.end_line - node.line + 1 for node in nodes)


def _add_production_code(found: Contribution, file: FileGraph, tests: dict[str, Node]) -> None:
    named = [n for n in file.nodes if n.kind in ("route", "table") and n.id not in tests]
    found.items.update((f"{node.kind}s", node.name) for node in named)
    found.sums["count", "", "routes"] = sum(node.kind == "route" for node in named)
    targets = {e.target for e in file.edges if is_dependency(e) and e.source not in tests}
    found.uses.update({ids.split_id(id)[0] for id in targets} - {"", file.path})
    home = folder_of(file.path)
    abroad = [folder for folder in map(folder_of, found.uses) if folder != home]
    found.items.update(("dependencies", f"{home or TOP}/", f"{to or TOP}/") for to in abroad)
    found.sums["count", "", "uses"] = len(found.uses)
    found.sums["count", "", "uses across folders"] = len(abroad)
