"""An answer that a submodule's code could alter says that the submodule was not read."""

import pytest
from support.repo import Repo

from graphify.features.ask import affected_text, answers, search_text, text
from graphify.features.ask.searching import ask
from graphify.features.diff.revisions import diff
from graphify.features.diff.views import markdown
from graphify.project.project import Project
from graphify.project.reader import read_graph
from graphify.query.names import NoMatch


@pytest.fixture
def billing(repo):
    inner = Repo.create(repo.path / "billing")
    inner.commit({"lib.py": "def refund(): pass\n"})
    repo.commit({"app.py": "def main(): pass\ndef other(): pass\n"})
    return inner


def test_answers_name_it(repo, billing):
    with read_graph(repo.path) as reader:
        with pytest.raises(NoMatch) as miss:
            reader.node("refund")
        for lines in (
            text.name_not_resolved(miss.value),
            search_text.lines(ask(reader, "refund")),
            affected_text.lines(answers.affected(reader, "main")),
            text.explanation(answers.explain(reader, "main")),
            text.route(answers.route(reader, "main", "other")),
        ):
            assert "Not read: billing/ (submodule)." in [*lines]


def test_a_diff_names_it_once_it_changes(repo, billing):
    def compare(*revisions, **options):
        with Project.find(repo.path) as project:
            return diff(project, *revisions, **options).diff

    changed = {"billing": "submodule"}
    assert not compare().unread
    billing.commit({"lib.py": ""})
    assert compare().unread == changed and not compare(staged=True).unread
    repo.git("add", "billing")
    assert compare(staged=True).unread == changed
    repo.commit()
    assert markdown.comment(compare("HEAD~1", "HEAD")).startswith(
        "⚠️ **No change outside submodules. Not read: 1 changed submodule.**"
    )
