"""`graphify section`, and that documents stay apart from code in other answers."""

import json

import pytest

from graphify.features.ask import answers, text
from graphify.features.report.gaps import gaps
from graphify.model.errors import GraphifyError
from graphify.project.reader import read_graph
from graphify.query.communities import communities
from graphify.query.hubs import god_nodes
from graphify.query.network import load

CODE = {
    "cart.py": "import os\nclass Cart:\n\tdef save(self):\n\t\treturn 1\n\ndef lonely(): ...\n",
    "app.py": "from cart import Cart\n\ndef buy():\n    Cart().save()\n",
}
GUIDE = (
    "# Cart\n\n## First steps\n\nCall `Cart.save`,\nnever `lonely()`.\n\n"
    "## More\n[Up](#first-steps)\n"
)


@pytest.fixture
def reader(repo):
    repo.commit({**CODE, "guide.md": GUIDE})
    with read_graph(repo.path) as reader:
        yield reader


@pytest.mark.parametrize("name", ["First steps", "first steps", "guide.md#first-steps"])
def test_a_section_ends_before_the_next_heading(reader, name):
    assert text.section(answers.section(reader, name)) == (
        "Cart.First steps guide.md:L3-L6\n\n## First steps\n\nCall `Cart.save`,\nnever `lonely()`."
    )


def test_a_symbol_goes_before_a_heading_of_its_name(reader):
    assert answers.section(reader, "Cart").text == "class Cart:\n\tdef save(self):\n\t\treturn 1"
    assert answers.section(reader, "guide.md::Cart").text == GUIDE.rstrip()
    with pytest.raises(GraphifyError, match="outside the project"):
        answers.section(reader, "os")


@pytest.mark.parametrize(("limit", "kept"), [(3, "imp"), (9, "import os"), (20, "import os")])
def test_long_text_is_cut_at_a_line_if_one_fits(reader, limit, kept):
    answer = answers.section(reader, "cart.py", limit)
    assert (answer.text, answer.omitted) == (kept, len(CODE["cart.py"]) - 1 - len(kept))
    assert text.section(answer).endswith("more characters follow, up to L6.")


def test_the_command_reads_a_revision(repo):
    repo.commit({"guide.md": GUIDE})
    repo.write({"guide.md": "# Other\n"})
    answer = json.loads(repo.graphify("section", "More", "--at", "HEAD", "--json").stdout)
    assert (answer["text"], answer["end_line"]) == ("## More\n[Up](#first-steps)", 9)


def test_affected_lists_documents_apart_and_stops_there(reader):
    answer = answers.affected(reader, "Cart.save", depth=3)
    assert [use.node.id for use in answer.dependants] == ["app.py::buy"]
    assert [use.node.id for use in answer.documents] == ["guide.md::Cart.First steps"]


def test_documents_change_no_finding_about_code(repo):
    def findings():
        with read_graph(repo.path) as reader:
            network = load(reader.graph)
            groups = communities(network).communities
            code = [(c.id, c.name, c.members) for c in groups if ".py" in c.members[0]]
            return code, god_nodes(network), gaps(network), reader.graph.counts().resolved

    repo.commit(CODE)
    before = findings()
    repo.commit({"guide.md": GUIDE})
    assert findings() == before
