from pathlib import Path

import pytest
from support.memory import Project

from graphify.frameworks import rules, signs

OWN = """
language = "python"
packages = ["pypi/acme"]

[[publish]]
decorator = "job"
space = "jobs"
key = "0 | @subject"
target = "@subject"

[[link]]
call = "Queue().push"
to = "0"
space = "jobs"
"""
APP = """
import acme
@acme.job("mail")
def send(): ...
def order():
    acme.Queue().push("mail")
"""
BUILT_IN = sorted(Path(signs.HOME).glob("*/*.toml"))


@pytest.mark.parametrize("file", BUILT_IN, ids=lambda file: file.stem)
def test_every_framework_loads_and_has_signs_and_fixtures(file):
    framework, listed = rules.built_in(file.parent.name, file.stem)
    assert listed or framework.module
    assert signs._signs(file.parent.name)[file.stem]
    assert (Path(__file__).parent / file.parent.name / f"{file.stem}.txt").exists()


def test_a_project_adds_rules_of_its_own():
    edges = Project({"rules/acme.graphify.toml": OWN, "app.py": APP}).graphs()["app.py"].edges
    assert ("app.py::order", "app.py::send", "references") in [edge[:3] for edge in edges]


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("[[link]]", "[[lnik]]", "`lnik` is no action"),
        ('to = "0"', 'too = "0"', "[[link]] number 1 needs `to`"),
        ('to = "0"', 'to = "first one"', "`to` in [[link]] number 1 must be a selector"),
        ("Queue().push", "Queue(.push", "`call` in [[link]] number 1"),
        ('"python"', '"pyhton"', "`language`"),
    ],
)
def test_a_malformed_rule_is_named(repo, old, new, named):
    repo.commit({"acme.graphify.toml": OWN.replace(old, new), "app.py": APP})
    ran = repo.graphify("update", "--no-cluster")
    assert "acme.graphify.toml" in ran.stdout + ran.stderr
    assert named in ran.stdout + ran.stderr


def test_a_project_maps_its_own_models_to_tables():
    own = """
language = "python"
packages = ["pypi/acme"]

[[model]]
subclass = "Record"
table = "@subject.table"
naming = "snake plural"
"""
    app = "import acme\nclass OrderLine(acme.Record): ...\nclass Man(acme.Record): table = 'staff'"
    nodes = Project({"acme.graphify.toml": own, "app.py": app}).graphs()["app.py"].nodes
    assert {node.name for node in nodes if node.kind == "table"} == {"order_lines", "staff"}
