from textwrap import dedent

import pytest

from graphify.features.ask import affected_text
from graphify.features.ask.affected import affected
from graphify.query.names import resolve
from graphify.store import FileInfo

GRAPH = """
    class db.py::Db 1
    method db.py::Db.get 2
    method db.py::Db.reload 5
    function db.py::walk 9
    function db.py::unused 12
    db.py::Db.reload calls db.py::Db.get 6
    db.py::walk calls db.py::walk 10
    function app.py::load 3
    function app.py::view 8
    app.py imports_from db.py 1
    app.py imports db.py::Db 1
    app.py imports external:pypi/requests 2
    app.py::load instantiates db.py::Db 4
    app.py::load calls db.py::Db.get 5,6 85
    app.py::load calls app.py::view 7
    app.py::view calls app.py::load 9
    function main.py::main 2
    main.py imports_from app.py 1
    main.py::main calls app.py::view 3
    main.py::main calls ?get 4,5
"""


@pytest.fixture
def check(store_of):
    def check(name, expected, *unparsed, **options):
        store = store_of(GRAPH, *unparsed)
        lines = affected_text.lines(affected(store, resolve(store, name), **options))
        shown = [line for line in lines if line and line != "Every file in scope was parsed."]
        assert shown == dedent(expected).strip().splitlines()

    return check


def test_every_site_is_listed_and_the_possible_ones_stand_apart(check):
    check(
        "Db.get",
        """
        Affected by Db.get() db.py:L2, to depth 2
        Direct (3 lines in 2 files):
        - app.py
          L5 load() [calls] (INFERRED 0.85)
          L6 load() [calls] (INFERRED 0.85)
        - db.py
          L6 Db.reload() [calls]
        Possible (2 lines):
        - main.py
          L4 main() [calls]
          L5 main() [calls]
        At depth 2 (1 line):
        - app.py
          L9 view() [calls] -> load()
        """,
    )


def test_a_class_brings_the_outside_users_of_its_members(check):
    check(
        "Db",
        """
        Affected by Db db.py:L1, to depth 2
        Direct (4 lines):
        - app.py
          L1 [imports]
          L4 load() [instantiates]
          L5 load() [calls] -> Db.get() (INFERRED 0.85)
          L6 load() [calls] -> Db.get() (INFERRED 0.85)
        At depth 2 (1 line):
        - app.py
          L9 view() [calls] -> load()
        Possible, by a member's name: get 2. Ask about the member to list them.
        """,
    )


def test_the_importers_of_a_file_are_followed(check):
    check(
        "db.py",
        """
        Affected by db.py, to depth 2, through imports_from
        Not followed: calls, imports, instantiates.
        Direct (1 line):
        - app.py
          L1 [imports_from]
        At depth 2 (1 line):
        - main.py
          L1 [imports_from] -> app.py
        """,
        relations=["imports_from"],
    )


def test_a_cycle_ends(check):
    check(
        "load",
        """
        Affected by load() app.py:L3, to depth 1000000000
        Direct (1 line):
        - app.py
          L9 view() [calls]
        At depth 2 (1 line):
        - main.py
          L3 main() [calls] -> view()
        """,
        depth=10**9,
    )


def test_a_recursive_call_is_a_site(check):
    check(
        "walk",
        """
        Affected by walk() db.py:L9, to depth 2
        Direct (1 line):
        - db.py
          L10 walk() [calls]
        """,
    )


def test_an_outside_package_has_dependants(check):
    check(
        "requests",
        """
        Affected by requests, to depth 1
        Direct (1 line):
        - app.py
          L2 [imports]
        """,
        depth=1,
    )


def test_an_empty_answer_says_what_it_cannot_know(check):
    check(
        "unused",
        """
        Affected by unused() db.py:L12, to depth 2
        No known dependants.
        Not parsed: 1 file skipped (big.py); 1 file partly read (bad.py); \
2 files in no supported language (.tpl).
        """,
        FileInfo("big.py", "1", "python", "skipped", "too large"),
        FileInfo("bad.py", "2", "python", "partial", "syntax error"),
        FileInfo("a.tpl", "3", "", "unsupported"),
        FileInfo("b.tpl", "4", "", "unsupported"),
    )
