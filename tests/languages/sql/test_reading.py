"""What reading SQL and HCL costs, and where it stops."""

import subprocess
import sys

import pytest
from support.memory import Project

SCHEMA = {"schema.sql": "CREATE TABLE t (a int);"}


def test_only_a_query_in_a_file_of_sql_loads_the_parser():
    program = """
import sys
from graphify.extract import extract
from graphify.languages.registry import LANGUAGES
for language, source in (
    ("python", b"run('SELECT a FROM t')"),
    ("sql", b"CREATE TABLE t (a int); INSERT INTO t VALUES (1);"),
    ("sql", b"SELECT a FROM t"),
):
    print(bool(extract(LANGUAGES[language], source).references), "sqlglot" in sys.modules)
"""
    said = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert said.splitlines() == ["True False", "True False", "True True"]


@pytest.mark.parametrize("depth", [55, 3000])
def test_a_deep_query_keeps_its_edges(depth):
    project = Project({**SCHEMA, "q.sql": f"SELECT {'f(' * depth}a{')' * depth} FROM t;"})
    targets = {edge.target for edge in project.graphs()["q.sql"].edges}
    assert targets == {"schema.sql::t", "schema.sql::t.a"}
    assert project.facts["q.sql"].status == "parsed"


def test_deep_hcl_is_skipped():
    project = Project({"a.tf": f"locals {{ a = {'[' * 500}{']' * 500} }}"})
    assert project.facts["a.tf"].problem == "nested too deeply"
