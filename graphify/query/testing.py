"""Tells tests from the product: by a file's path, and by what the file declares."""

from __future__ import annotations

import re
from functools import cache

from graphify.model import expressions as ex
from graphify.model import ids, kinds, roles
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration
from graphify.model.graph import SUBTYPING, FileGraph
from graphify.query.graph import Graph
from graphify.store import GraphStore
from graphify.store.packing import unpack_interface
from graphify.store.sources import Sources

#: The languages whose test runners go by annotations, wherever a file lies.
_ANNOTATED = (".rs", ".java", ".kt", ".cs")
_ANNOTATIONS = frozenset(
    {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"}
    | {"Fact", "Theory", "TestCase", "TestCaseSource", "TestMethod", "DataTestMethod"}
    | {"test", "rstest", "test_case", "bench", "wasm_bindgen_test", "quickcheck"}
)
_TEST_BASE = re.compile(r"(TestCase|Spec|Specification|Suite)$")
_TEST_METHOD = re.compile(r"test[A-Z_]")
_SPEC_CALLS = frozenset({"describe", "context", "it", "specify", "test"})
_TEST_MODULE = re.compile(r"(^|[._])tests?$")


class Tests:
    """Which files and symbols of one graph are test code."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._is_test_file = cache(self._classify)
        self._annotated = cache(self._find_annotated)

    def __contains__(self, id: str) -> bool:
        """Whether a file, or a symbol, is a test or serves one."""
        path, qualified = ids.split_id(id)
        return self._is_test_file(path) or qualified in self._annotated(path)

    def held_by(self, path: str) -> bool:
        """Whether a file has tests, be it among other code."""
        return path in self or bool(self._annotated(path))

    def _classify(self, path: str) -> bool:
        if not roles.is_test(path):  # Only Rust keeps tests in the files of the product.
            return not path.endswith(".rs") and bool(self._annotated(path))
        if roles.is_surely_test(path) or not self._graph.complete:
            return True
        file = next(iter(self._graph.graphs([path])), None)
        return file is None or bool(self._annotated(path)) or _reads_as_test(file)

    def _find_annotated(self, path: str) -> set[str]:
        """Return the qualified names of a file's test functions, and of what only tests see."""
        may_have = path.endswith(_ANNOTATED) and not roles.is_production(path)
        if not may_have or not isinstance(self._graph, GraphStore):
            return set()
        interface = unpack_interface(Sources(self._graph).interface(path))
        rows = [(f"{key}.", each) for key, row in interface.items() for each in row]
        roots = tuple(
            key
            for key, each in rows
            if _is_annotated(each) or (each.kind == "module" and _TEST_MODULE.search(key[:-1]))
        )
        return {each.node for key, each in rows if each.node and key.startswith(roots)}


def decorator_name(decorator: Expr) -> str:
    """Return the last name of a decorator, annotation or attribute, with or without arguments."""
    return ex.last_name(decorator[1] if decorator and decorator[0] == ex.CALL else decorator)


def _is_annotated(declaration: Declaration) -> bool:
    for each in declaration.decorators:
        name = decorator_name(each)
        if name in _ANNOTATIONS and declaration.kind in kinds.FUNCTIONS:
            return True
        arguments = each[2] if each and each[0] == ex.CALL else None
        if name == "cfg" and [*map(ex.last_name, arguments or ())] == ["test"]:
            return True
    return False


def _reads_as_test(file: FileGraph) -> bool:
    """Whether a file that is only named like a test is one. `BloodTest` may be a plain class."""
    bases = [use.name for use in file.unresolved if use.relation in SUBTYPING]
    bases += [ids.short_name(edge.target) for edge in file.edges if edge.relation in SUBTYPING]
    stem, *suffixes = file.path.rpartition("/")[2].split(".")
    return (
        any(use.name in _SPEC_CALLS and use.relation == "calls" for use in file.unresolved)
        or any(map(_TEST_BASE.search, bases))
        or any(_TEST_METHOD.match(node.name) for node in file.nodes)
        or ("cy" not in suffixes and all(node.name != stem for node in file.nodes))
    )
