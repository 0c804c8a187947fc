"""Communities, cycles, hubs, surprises and gaps."""

import itertools
import random

import networkx
import pytest

from graphify.features.report.gaps import gaps
from graphify.features.report.surprises import surprises
from graphify.model.errors import UsageError
from graphify.query import cycles
from graphify.query.communities import communities
from graphify.query.cycles import import_cycles
from graphify.query.hubs import god_nodes


def clique(path, word, size):
    names = [f"{path}::{word}_{number}" for number in range(size)]
    return [f"{one} calls {other}" for one, other in itertools.combinations(names, 2)]


PARTS = [*clique("shop/pay.py", "invoice", 7), *clique("mail/send.py", "envelope", 5)]
BRIDGE = "mail/send.py::envelope_0 calls shop/pay.py::invoice_0"


def test_communities_are_numbered_by_size_and_named_by_place_and_words(network_of):
    found = communities(network_of([*PARTS, BRIDGE])).communities
    assert [(each.id, each.name, len(each.members), each.cohesion) for each in found] == [
        (0, "shop/pay.py: invoice", 8, round(28 / 29, 2)),
        (1, "mail/send.py: envelope", 6, round(15 / 16, 2)),
    ]


def test_tests_neither_regroup_nor_name_the_code(network_of):
    cases = clique("tests/test_pay.py", "case", 90)
    uses = [f"tests/test_pay.py::case_{n} calls shop/pay.py::invoice_3" for n in range(90)]
    plain, tested = (
        communities(network_of([*PARTS, BRIDGE, *more])) for more in ((), cases + uses)
    )
    assert [each.name for each in tested.communities] == [each.name for each in plain.communities]
    assert {*plain.communities[0].members, "tests/test_pay.py"} < {*tested.communities[0].members}


def test_the_order_of_the_input_does_not_matter(network_of):
    dice = random.Random(1)
    ids = [f"p{number % 9}/m.py::f{number}" for number in range(80)]
    lines = sorted({f"{dice.choice(ids)} calls {dice.choice(ids)}" for _ in range(200)})
    assert communities(network_of(lines)) == communities(network_of(lines[::-1]))


def test_a_higher_resolution_gives_more_communities(network_of):
    network = network_of([*PARTS, BRIDGE])
    low, usual, high = (len(communities(network, r).communities) for r in (0.01, 1, 10))
    assert low < usual < high


@pytest.mark.parametrize("resolution", [0, -1, float("nan"), float("inf")])
def test_a_senseless_resolution_is_refused(network_of, resolution):
    with pytest.raises(UsageError, match="above 0"):
        communities(network_of(PARTS), resolution)


def test_an_empty_graph_has_no_community(network_of):
    assert communities(network_of([])).communities == []


@pytest.mark.parametrize(
    ("back", "cycles"),
    [
        ("b.py imports_from a.py import", [("a.py", "b.py")]),
        ("b.py imports a.py::Thing import", [("a.py", "b.py")]),
        ("b.py imports_from a.py type_import", []),
        ("b.py::later imports_from a.py import", []),
        ("b.py dynamic_import a.py import", []),
        ("b.py calls a.py::run", []),
    ],
)
def test_only_imports_at_load_time_make_a_cycle(network_of, back, cycles):
    found = import_cycles(network_of(["a.py imports_from b.py import", back]))
    assert [cycle.loop for cycle in found] == cycles


@pytest.mark.parametrize("seed", range(30))
def test_cycles_agree_with_networkx(network_of, seed):
    graph = networkx.gnm_random_graph(14, 20, seed, directed=True)
    graph = networkx.relabel_nodes(graph, "{}.py".format)
    found = import_cycles(network_of(f"{a} imports_from {b}" for a, b in graph.edges))
    tangles = networkx.strongly_connected_components(graph)
    assert {cycle.files for cycle in found} == {tuple(sorted(t)) for t in tangles if len(t) > 1}
    for files, loop, _ in found:
        assert networkx.is_path(graph, [*loop, loop[0]])
        assert len(loop) == min(map(len, networkx.simple_cycles(graph.subgraph(files))))


def test_a_long_ring_is_searched_once(network_of, monkeypatch):
    starts, search = [], cycles._loop_through
    monkeypatch.setattr(cycles, "_loop_through", lambda *a: starts.append(a[0]) or search(*a))
    ring = network_of(f"{n}.py imports_from {(n + 1) % 200}.py" for n in range(200))
    assert [len(cycle.loop) for cycle in import_cycles(ring)] == [200]
    assert starts == ["0.py"]


def test_a_test_or_an_example_that_calls_its_subject_is_no_surprise(network_of):
    lines = [*PARTS, BRIDGE]
    for path in ("tests/test_pay.py", "examples/pay.py"):
        lines += [*clique(path, "case", 6), f"{path}::case_0 calls shop/pay.py::invoice_1"]
    network = network_of(lines)
    (found,) = surprises(network, communities(network))
    assert f"{found.edge.source} calls {found.edge.target}" == BRIDGE


def test_god_nodes_are_neither_files_nor_tests(network_of):
    network = network_of([*PARTS, BRIDGE, *clique("tests/test_pay.py", "case", 12)])
    assert [hub.node.id for hub in god_nodes(network, 1)] == ["shop/pay.py::invoice_0"]


def test_a_decorated_function_is_not_called_unused(network_of):
    lines = ["a.py::view references b.py::route decorator", "c.py::old calls c.py::helper"]
    found = gaps(network_of(lines))
    assert [node.id for node in found.unused] == ["c.py::old"]
    assert found.isolated == ["c.py"]
