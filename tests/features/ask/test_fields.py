"""Fields and enum members, which are in the store and in no output file."""

import pytest

import graphify
from graphify.features.ask import answers
from graphify.project.reader import read_graph

FILES = {
    "shop.py": """\
import enum

class Colour(enum.Enum):
    RED = 1

class Order:
    class Status: ...
    total: int = 0
    status = None
    cart = None
    def save(self): ...

class Gift(Order):
    total = 1
    def save(self): ...

class Voucher(Gift): ...
class Cart: ...
def total(): ...
""",
    "use.py": """\
from shop import Colour, Order

def show(order: Order):
    return order.total, Colour.RED

def clear(order: Order):
    order.total = 0
""",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fields")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Order.total", "Order.total"),
        ("RED", "Colour.RED"),
        ("Order.status", "Order.status"),
        ("total", "total"),
        ("cart", "Cart"),
        ("Voucher.save", "Gift.save"),
        ("Voucher.total", "Gift.total"),
        ("shop.Voucher.cart", "Order.cart"),
    ],
)
def test_names(folder, name, meant):
    assert graphify.open(folder).explain(name).subject.id == f"shop.py::{meant}"


def test_a_field_has_readers_writers_and_overrides(folder):
    answer = graphify.open(folder).affected("Order.total", depth=1)
    uses = [(use.node.name, use.relation, use.lines) for use in answer.dependants]
    assert uses == [("show", "reads", (4,)), ("clear", "writes", (7,))]
    assert [other.node.id for other in answer.counterparts] == ["shop.py::Gift.total"]


def test_the_other_questions_know_fields(folder):
    graph = graphify.open(folder)
    assert [node.kind for node in graph.find("total")] == ["function", "field", "field"]
    assert "shop.py::Order.total" in [link.node.id for link in graph.explain("clear").links]
    assert [link.node.name for link in graph.explain("RED").links] == ["show", "Colour"]
    assert [hop.edge.relation for hop in graph.path("clear", "Order.total").hops] == ["writes"]
    with read_graph(folder) as reader:
        assert answers.section(reader, "Order.total").text == "    total: int = 0"
