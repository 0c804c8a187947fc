"""A default value may be a secret, and a diff is published."""

import pytest

from graphify.features.diff.revisions import diff
from graphify.features.diff.views import markdown, records, text
from graphify.model.secrets import without_literals
from graphify.project.project import Project


@pytest.mark.parametrize(
    ("path", "signature", "shown"),
    [
        (
            "a.py",
            """def f(a='hunter', b=rb"x\\"hunter", c="")""",
            """def f(a='…', b=rb"…", c="")""",
        ),
        ("a.py", 'def f(a="""x"hunter""", b="hunter', 'def f(a="""…""", b="…"'),
        ("a.js", "f(a = `hunter`, pin = 20240817, n = 80)", "f(a = `…`, pin = …, n = 80)"),
        ("a.rs", "fn f<'a>(x: &'a str)", "fn f<'a>(x: &'a str)"),
    ],
)
def test_literals_are_masked(path, signature, shown):
    assert without_literals(signature, path) == shown


def test_no_format_holds_a_default_value(repo):
    repo.commit({"db.py": 'def connect(pw="hunter2"): pass\n'})
    repo.write({"db.py": 'def connect(pw="hunter3"): pass\n'})
    with Project.find(repo.path) as project:
        found = diff(project).diff
    for shown in (markdown.comment(found), [*text.lines(found)], records.record(found)):
        assert "connect(pw=" in str(shown) and "hunter" not in str(shown)
    assert "with another value" in markdown.comment(found)
