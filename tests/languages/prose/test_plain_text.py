"""Which `.txt` files are documents, and what is read in them."""

import pytest

from graphify.languages.prose import plain
from graphify.languages.registry import language_of
from graphify.model import expressions as ex


@pytest.mark.parametrize(
    "path",
    ["notes.txt", "README.TXT", "docs/templates/commit.txt", "docs/submitting.txt", "CHANGES.txt"],
)
def test_writing_is_a_document(path):
    assert language_of(path).name == "text"


@pytest.mark.parametrize(
    "path",
    [
        *("requirements.txt", "dev-requirements.txt", "requirements/base.txt", "CMakeLists.txt"),
        *("LICENSE.txt", "LICENSE-MIT.txt", "gpl-3.0.txt", "app.js.LICENSE.txt", "web/robots.txt"),
        *("tests/input.txt", "src/fixtures/a.txt", "a.egg-info/SOURCES.txt"),
    ],
)
def test_what_programs_and_lawyers_read_is_none(path):
    language = language_of(path)
    assert not (language and language.is_prose)
    assert language_of(path, {".txt": "text"}).name == "text"


def found(text):
    facts = plain.read(text)
    names = {(r.source, ex.last_name(r.target)) for r in facts.references}
    return [definition.qualified for definition in facts.definitions[1:]], names


def test_underlined_headings_and_names_that_are_no_words():
    text = "Notes\n=====\n\nA Cart is filled by add_item, then `Till` and pay().\n"
    assert found(text) == (["Notes"], {("Notes", name) for name in ("add_item", "Till", "pay")})


def test_a_list_mentions_nothing():
    assert found("add_item\nPaymentGateway\n") == ([], set())


def test_a_sphinx_page_is_read_as_one():
    assert found("See :class:`Cart`::\n\n    not add_item\n") == ([], {("", "Cart")})
