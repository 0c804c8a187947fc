"""`affected` accounts for every line that spells a name, and quotes what there is room for."""

import pytest

from graphify.features.ask import affected_text, answers
from graphify.features.ask.budget import size
from graphify.project.reader import read_graph
from graphify.project.spellings import searcher

FILES = {
    "shop.py": """\
class Order:
    @staticmethod
    def total(): ...
    def lonely(self): ...

class Bill:
    def total(self): ...
""",
    "use.py": """\
from shop import Bill, Order

def run(other):
    Order().total(password="hunter2hunter2")
    Bill().total()
    other.total()
    getattr(other, "total")
    # The total is right.
    total = 0
    Bill().total() + getattr(other, "total")
""",
    "page.html": "<p>{{ order.total }} subtotal</p>\n",
    ".env.example": "MODE=total\n",
    "tests/test_many.py": "from shop import Order\n" + "Order().total()\n" * 300,
}


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mentions")
    (folder / "tests").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    (folder / "jobs.yml").write_text("a: 1\r\nrun: shop.Order.total\r\n", "utf-16")
    with read_graph(folder) as reader:
        yield reader


def lines(reader, name, budget=2000):
    return affected_text.lines(answers.affected(reader, name, 1), budget, reader.read)


def test_every_line_is_accounted_for(reader):
    mentions = answers.affected(reader, "Order.total").mentions
    assert {("jobs.yml", (2,)), ("page.html", (1,)), ("use.py", (7, 10))} <= set(mentions.found)
    assert mentions.others == {
        "comment": [("use.py", (8,))],
        "namesake": [("shop.py", (7,)), ("use.py", (5,))],
        "word": [("use.py", (9,))],
    }


def test_source_is_quoted_without_secrets(reader):
    shown = lines(reader, "Order.total")
    assert '  L4 run() [calls]: Order().total(password="…")' in shown
    assert "  L1 [spelled]: <p>{{ order.total }} subtotal</p>" in shown
    assert not any("MODE=total" in line for line in shown)


@pytest.mark.parametrize("budget", [250, 600])
def test_tests_give_way_to_production_code(reader, budget):
    shown = lines(reader, "Order.total", budget)
    assert size(shown) <= 4 * budget
    assert {"  L6 run() [calls]: other.total()", "Tests (300 lines):"} <= set(shown)
    assert "--budget" in shown[-1]


def test_only_an_unspelled_name_is_said_to_be(reader):
    assert lines(reader, "lonely")[1:] == [
        "No known dependants.",
        "Its name is spelled nowhere else.",
    ]


def spelled(repo, name="größe_2"):
    with read_graph(repo.path) as reader:
        return [path for path, _ in searcher(reader)(name)]


def test_only_the_files_that_may_spell_a_name_are_read(repo):
    repo.commit({"a.py": "größe_2 = 1\n", "b.txt": "“größe_2”\r\n", "c.txt": "größe_22 grüße\n"})
    assert spelled(repo) == ["a.py", "b.txt"]
    repo.write({"b.txt": "", "c.txt": "🦀größe_2", "d.txt": "x = größe_2"})
    assert spelled(repo) == ["a.py", "c.txt", "d.txt"]
    assert spelled(repo, "大小") == ["a.py", "b.txt", "c.txt", "d.txt"]


def test_a_file_that_is_saved_during_a_question_is_not_taken_for_its_blob(repo):
    repo.commit({"a.txt": "größe_2\n"})
    with read_graph(repo.path) as reader:
        repo.write({"a.txt": "nothing\n"})
        assert [*searcher(reader)("other")] == [("a.txt", b"nothing\n")]
    repo.write({"a.txt": "größe_2\n"})
    assert spelled(repo) == ["a.txt"]
