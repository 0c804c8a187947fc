"""A rule that checks nothing is named, and fails the gate that relies on it."""

import pytest

FILES = {"core/c.py": "import requests\n", "web/w.py": "def w(): pass\n"}


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("forbids=core/ -> web/", "`forbids` is an unknown key"),
        ("deny=core/ -> web/", "`deny` is an unknown key"),
        ("forbid=kore/ -> web/", "`kore/` matches no file"),
        ("forbid=core/ -> web/, api/", "`web/, api/` matches no file"),
        ("forbid=web/ -> external:pip/requests", "`external:pip/requests` matches no package"),
    ],
)
def test_an_ineffective_rule_fails_its_gate_alone(repo, line, named):
    repo.commit({**FILES, ".graphifyrc": f"{line}\n"})
    gate = repo.graphify("diff", "--fail-on", "forbidden", check=False)
    assert gate.returncode == 1 and named in gate.stderr
    comment = repo.graphify("diff", "--fail-on", "broken", "--format", "markdown").stdout
    assert comment.startswith("⚠️") and line in comment


def test_other_keys_and_unused_packages_pass_the_gate(repo):
    rules = "forbid=core/ -> web/\nforbid=web/ -> external:pypi/boto3\n"
    repo.commit({**FILES, ".graphifyrc": f"{rules}exlude=docs/\ntheme=dark\n"})
    gate = repo.graphify("diff", "--fail-on", "forbidden")
    assert "Did you mean `exclude`?" in gate.stderr and "`theme`" in gate.stderr
    assert "`exlude`" in repo.graphify("status").stdout
