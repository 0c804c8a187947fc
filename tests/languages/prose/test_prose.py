"""Headings, links and mentions in documents."""

import pytest
from support.memory import Project

from graphify.languages.prose.mentions import mention_words
from graphify.languages.shared.outline import Outline
from graphify.model.graph import OWNERSHIP

CODE = {
    "src/shop/__init__.py": "",
    "src/shop/cart.py": (
        "class Base:\n def empty(self): ...\n def save(self): ...\n"
        "class Cart(Base):\n def add_item(self): ...\n def save(self): ...\n"
        "def checkout(): ...\ndef total(): ...\n"
    ),
    "src/shop/tax.py": "def total(): ...\nrate = 1\n",
    "tests/test_cart.py": "class Cart: ...\ndef app(): ...\ndef make_cart(): ...\nA_KEY = 1\n",
    "Till.java": "class Till { Till() {} void open() {} }",
}
CART = "src/shop/cart.py::"


def graph_of(path, text, others=CODE):
    return Project({**others, path: text}).graphs()[path]


def uses(path, text, others=CODE):
    graph = graph_of(path, text, others)
    assert not graph.unresolved
    edges = [edge for edge in graph.edges if edge.relation not in OWNERSHIP]
    return sorted((line, edge.target) for edge in edges for line in edge.lines)


def spans(graph):
    return {node.id.partition("::")[2]: (node.line, node.end_line) for node in graph.nodes[1:]}


def test_markdown_headings_nest_and_span_their_sections():
    text = (
        "---\ntitle: x\n---\n# The *Guide*\n\n## Use `it` {#use}\ntext\n\n### Deep\n"
        "```sh\n# no heading\n```\n\nUse it\n------\n> # quoted\n#\n"
    )
    graph = graph_of("a.md", text)
    assert spans(graph) == {
        "The Guide": (4, 17),
        "The Guide.Use it": (6, 12),
        "The Guide.Use it.Deep": (9, 12),
        "The Guide.Use it~2": (14, 17),
    }
    assert {node.file_type for node in graph.nodes} == {"document"}


def test_rst_levels_follow_the_order_of_adornments():
    text = "=====\n Top\n=====\n\nOne\n===\n\n``x`` y\n~~~~~~~\n\n----\n\nOne\n===\n\n  No\n  --\n"
    assert spans(graph_of("a.rst", text)) == {
        "Top": (1, 17),
        "Top.One": (5, 11),
        "Top.One.x y": (8, 11),
        "Top.One~2": (13, 17),
    }


PAGES = {
    **CODE,
    "docs/set up.md": "# Setup\n## Q & A\n## Q & A\n## Old {#new}\n<a name='spot'></a>\n",
    "docs/api/index.md": "",
    "logo.ico": "",
}
SETUP = "docs/set up.md"


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("[x](set%20up.md)", SETUP),
        ("[x](<./set up.md#q--a> 'title')", f"{SETUP}::Setup.Q & A"),
        ("[x](set%20up.html#q-a-1)", f"{SETUP}::Setup.Q & A~2"),
        ("[x](/docs/set%20up#new)", f"{SETUP}::Setup.Old"),
        ("[x](set%20up.md?plain=1#spot)", f"{SETUP}::Setup.Old"),
        ("[x](set%20up.md#gone)", SETUP),
        ("[x][Ref]\n\n[ref]: api/", "docs/api/index.md"),
        ("[x](#below)\n# Below", "docs/a.md::Below"),
        ("[[Set-Up#Old|shown]]", f"{SETUP}::Setup.Old"),
        ("[[api/index]]", "docs/api/index.md"),
        ('<a href="../src/shop/tax.py#L2">x</a>', "src/shop/tax.py"),
        ("`src/shop/tax.py`", "src/shop/tax.py"),
        ("`[x](api/)` `[[set up]]` <!-- <a href='api/'> -->", None),
        ("[x](https://example.org/api) [x](../../Till.java) [x](gone.md) [x](../logo.ico)", None),
    ],
)
def test_markdown_links(link, target):
    assert uses("docs/a.md", f"A `long\nspan` and\n{link}\n", PAGES) == [(3, target)] * bool(target)


@pytest.mark.parametrize(
    ("code", "target"),
    [
        ("checkout", f"{CART}checkout"),
        ("Cart", f"{CART}Cart"),
        ("shop.Cart", f"{CART}Cart"),
        ("add_item", f"{CART}Cart.add_item"),
        ("Cart#save", f"{CART}Cart.save"),
        ("Cart.empty()", f"{CART}Base.empty"),
        ("empty(now=True)", f"{CART}Base.empty"),
        ("tax.total", "src/shop/tax.py::total"),
        ("make_cart", "tests/test_cart.py::make_cart"),
        ("Till", "Till.java::Till"),
        *((code, None) for code in ("total", "save()", "empty", "rate", "app", "os.checkout")),
        *((code, None) for code in ("git checkout", "cart", "Cart.gone", "A_KEY")),
    ],
)
def test_a_code_span_mentions_only_a_unique_symbol(code, target):
    graph = graph_of("a.md", f"| a |\n|---|\n| `{code}` |\n")
    expected = [(target, 55, "mention", (3,))] if target else []
    assert [(e.target, e.score, e.context, e.lines) for e in graph.edges] == expected


def test_sphinx_links_and_mentions():
    others = {
        **CODE,
        "docs/conf.py": "",
        "docs/intro.rst": "Intro\n=====\n\n.. _First Steps:\n\nSteps\n-----\n",
        "docs/how/b.md": "",
    }
    text = """\
See :doc:`the start </intro>`, :ref:`how to
begin <first steps>` and :py:meth:`~shop.Cart.save`.

.. toctree::
   :glob:

   Title <../intro>
   *

.. literalinclude:: ../../src/shop/tax.py
.. include:: ../../../outside.rst
.. automodule:: shop.tax
.. autofunction:: total
.. note:: Call ``checkout()``::

   Also :class:`Cart`.

- An example::

    :class:`Cart`

  and :func:`!checkout`, `a page <b.md>`_.

.. code-block:: rst

   :class:`Cart`

.. a comment on
   :class:`Cart`
"""
    assert uses("docs/how/a.rst", text, others) == [
        (1, "docs/intro.rst"),
        (1, "docs/intro.rst::Intro.Steps"),
        (2, f"{CART}Cart.save"),
        (7, "docs/intro.rst"),
        (8, "docs/how/b.md"),
        (10, "src/shop/tax.py"),
        (12, "src/shop/tax.py"),
        (13, "src/shop/tax.py::total"),
        (14, f"{CART}checkout"),
        (16, f"{CART}Cart"),
        (22, "docs/how/b.md"),
    ]


def test_plain_text_mentions_only_what_looks_like_an_identifier():
    text = "A Cart, e.g. ftp://x/a_b, a_b@x.\nUse add_item, HttpError,\nCart.save or pay()."
    outline = Outline(text)
    mention_words(outline, "", text, 1)
    assert [(r.target[1], r.lines) for r in outline.facts().references] == [
        ("add_item", (2,)),
        ("HttpError", (2,)),
        ("Cart.save", (3,)),
        ("pay", (3,)),
    ]


def test_a_malformed_document_is_reported_and_costs_only_itself():
    project = Project(
        {"a.md": "# Top\n" + "> " * 500 + "x", "b.rst": b"\0\1\0\0", "c.md": "[x](a.md)"}
    )
    assert [facts.status for facts in project.facts.values()] == ["partial", "skipped", "parsed"]
    assert [edge.target for edge in project.graphs()["c.md"].edges] == ["a.md"]
