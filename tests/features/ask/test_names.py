import pytest

from graphify.features.ask import text
from graphify.query.names import Ambiguous, NoMatch, resolve

GRAPH = """
    class src/shop/cart.py::Cart 3
    method src/shop/cart.py::Cart.save 4
    method src/shop/cart.py::Cart.total 8
    function src/shop/cart.py::save 20
    variable src/shop/cart.py::cart 30
    class src/shop/order.py::Order 1
    method src/shop/order.py::Order.save 2
    function src/shop/order.py::checkout 9
    function tests/order.py::check 1
    function page.php::show 1
    function page.php::show~2 7
    function a%3Ab/caf%E9.py::odd 1
    src/shop/order.py imports external:pypi/requests 1
    src/shop/order.py imports external:pypi/checkout 2
"""


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("src/shop/cart.py::Cart.save", "src/shop/cart.py::Cart.save"),
        ("src/shop/cart.py::save()", "src/shop/cart.py::save"),
        ("Cart", "src/shop/cart.py::Cart"),
        ("cart", "src/shop/cart.py::cart"),
        ("CHECKOUT", "src/shop/order.py::checkout"),
        ("checkout", "src/shop/order.py::checkout"),
        (" checkout() ", "src/shop/order.py::checkout"),
        ("save()", "src/shop/cart.py::save"),
        (".total()", "src/shop/cart.py::Cart.total"),
        ("total()", "src/shop/cart.py::Cart.total"),
        ("Order.save", "src/shop/order.py::Order.save"),
        ("Order.save()", "src/shop/order.py::Order.save"),
        ("Order::save", "src/shop/order.py::Order.save"),
        ("Order#save", "src/shop/order.py::Order.save"),
        ("order.py::save", "src/shop/order.py::Order.save"),
        ("cart.py::save", "src/shop/cart.py::save"),
        ("shop.cart.save", "src/shop/cart.py::save"),
        ("shop/cart.py::Cart.total", "src/shop/cart.py::Cart.total"),
        ("shop.order.Order.save", "src/shop/order.py::Order.save"),
        ("cart.py", "src/shop/cart.py"),
        ("shop/order.py", "src/shop/order.py"),
        ("./src/shop/order.py", "src/shop/order.py"),
        ("src\\shop\\order.py", "src/shop/order.py"),
        ("page", "page.php"),
        ("show~2", "page.php::show~2"),
        ("a:b/caf\udce9.py", "a%3Ab/caf%E9.py"),
        ("a%3Ab/caf%E9.py::odd", "a%3Ab/caf%E9.py::odd"),
        ("requests", "external:pypi/requests"),
        ("external:pypi/checkout", "external:pypi/checkout"),
    ],
)
def test_each_form_of_a_name(store_of, name, id):
    assert resolve(store_of(GRAPH), name).id == id


@pytest.mark.parametrize(
    ("name", "folder", "id"),
    [
        ("order.py", "tests", "tests/order.py"),
        ("../src/shop/order.py::Order", "tests", "src/shop/order.py::Order"),
        ("page.php", "tests", "page.php"),
    ],
)
def test_a_path_may_start_at_the_current_folder(store_of, name, folder, id):
    assert resolve(store_of(GRAPH), name, folder).id == id


@pytest.mark.parametrize(
    ("name", "count"), [("save", 3), (".save()", 2), ("order.py", 2), ("show", 2)]
)
def test_a_name_that_fits_several_is_never_guessed(store_of, name, count):
    with pytest.raises(Ambiguous) as raised:
        resolve(store_of(GRAPH), name)
    assert len(raised.value.nodes) == count


def test_candidates_are_listed_by_an_id_that_can_be_typed(store_of):
    with pytest.raises(Ambiguous) as raised:
        resolve(store_of(GRAPH), ".save()")
    assert list(text.name_not_resolved(raised.value)) == [
        "`.save()` fits 2 nodes. Give one of these ids:",
        "- src/shop/cart.py::Cart.save (method, L4)",
        "- src/shop/order.py::Order.save (method, L2)",
    ]


@pytest.mark.parametrize(
    ("name", "nearest"),
    [
        ("chekout", "src/shop/order.py::checkout"),
        ("Order.total", "src/shop/cart.py::Cart.total"),
        ("Order.sav", "src/shop/order.py::Order.save"),
        ("lib/cart.py", "src/shop/cart.py"),
        ("kout", "src/shop/order.py::checkout"),
    ],
)
def test_a_miss_offers_the_nearest_first(store_of, name, nearest):
    with pytest.raises(NoMatch) as raised:
        resolve(store_of(GRAPH), name)
    assert raised.value.nodes[0].id == nearest


@pytest.mark.parametrize("name", ["", " ", "::", ".", "()", "zzzzzz", "\udcff", "{0}"])
def test_a_name_like_no_other_offers_nothing(store_of, name):
    with pytest.raises(NoMatch) as raised:
        resolve(store_of(GRAPH), name)
    assert not raised.value.nodes
