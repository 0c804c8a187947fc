"""Ids are frozen: each test here states one rule that stored graphs rely on."""

import random

import pytest

from graphify.model import ids


def test_a_file_is_its_path():
    assert ids.node_id("src/app.py") == "src/app.py"
    assert ids.split_id("src/app.py") == ("src/app.py", "")


def test_a_symbol_is_path_and_qualified_name_with_case_kept():
    assert ids.node_id("src/App.py", "App.Run") == "src/App.py::App.Run"
    assert ids.split_id("src/App.py::App.Run") == ("src/App.py", "App.Run")


def test_a_qualified_name_may_hold_the_separator():
    assert ids.split_id(ids.node_id("a.rs", "std::fmt.f")) == ("a.rs", "std::fmt.f")


def test_a_namesake_has_an_ordinal():
    assert ids.node_id("a.md", ids.namesake("Usage", 2)) == "a.md::Usage~2"


def test_an_outside_package_has_an_ecosystem_and_no_path():
    id = ids.external_id("npm/@scope/name")
    assert id == "external:npm/@scope/name"
    assert ids.is_external(id)
    assert ids.split_id(id) == ("", "@scope/name")


@pytest.mark.parametrize("raw", [b"external", b"external:npm/x", b"a::b.py", b"a:"])
@pytest.mark.parametrize("qualified", ["", "f"])
def test_no_file_name_imitates_another_form(raw, qualified):
    path = ids.escape_path(raw)
    id = ids.node_id(path, qualified)
    assert not ids.is_external(id)
    assert ids.split_id(id) == (path, qualified)


@pytest.mark.parametrize(
    ("raw", "path"),
    [
        (b"a b/c.py", "a b/c.py"),
        ("caf\u00e9.py".encode(), "caf\u00e9.py"),
        ("cafe\u0301.py".encode(), "cafe\u0301.py"),
        (b"caf\xe9.py", "caf%E9.py"),
        (b"a:b.py", "a%3Ab.py"),
        (b"100%.py", "100%.py"),
        (b"a%20b.py", "a%20b.py"),
        (b"caf%E9.py", "caf%25E9.py"),
        (b"%25", "%2525"),
    ],
)
def test_only_colons_stray_bytes_and_lookalike_escapes_are_escaped(raw, path):
    assert ids.escape_path(raw) == path
    assert ids.unescape_path(path) == raw


def test_escaping_can_always_be_undone():
    rng = random.Random(1)
    pieces = [b"%", b"25", b"3A", b"E9", b"E", b":", b"\xe9", b"\xc3\xa9", b"\xed\xb2\x80", b"a"]
    for _ in range(3000):
        raw = b"".join(rng.choices(pieces, k=rng.randint(1, 6)))
        path = ids.escape_path(raw)
        assert ":" not in path
        assert ids.unescape_path(path) == raw
