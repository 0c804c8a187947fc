"""One application whose routes, code, schema and infrastructure are asked about together."""

import json

import pytest

HANDLERS = """\
import os
from flask import Blueprint
from store import find_member

api = Blueprint("api", __name__, url_prefix="/api")


# WHY: the kiosk cannot send
# a body.
@api.get("/members/<int:id>")
def member(id):
    note = "# NOTE: only a string"
    return find_member(id)  # HACK(kiosk): never cached


def queue():
    # NOTE: set at deployment

    return os.environ["QUEUE_URL"]
"""
FILES = {
    "app/handlers.py": HANDLERS,
    "app/store.py": (
        "def find_member(id):\n"
        '    return run("SELECT email FROM members WHERE id = %s", id)\n'
        "def ages():\n"
        '    return run("SELECT age FROM members")\n'
    ),
    "migrations/001_start.sql": "CREATE TABLE members (\n  id int,\n  email text,\n  age int\n);\n",
    "infra/main.tf": """\
resource "aws_sqs_queue" "jobs" {}
resource "aws_lambda_function" "api" {
  environment {
    variables = {
      QUEUE_URL = aws_sqs_queue.jobs.url
      TOKEN     = "hunter2"
    }
  }
}
""",
}
ROUTE = "app/handlers.py::GET /api/members/<int:id>"
TABLE = "migrations/001_start.sql::members"


@pytest.fixture
def app(repo):
    repo.commit(FILES)
    return repo


def ask(repo, *args):
    return json.loads(repo.graphify(*args, "--json", check=False).stdout)


def hops(repo, source, target):
    found = ask(repo, "path", source, target)["hops"]
    return [(hop["relation"], hop["node"]["qualified_name"], hop["confidence"]) for hop in found]


def dependants(repo, *args):
    return {use["node"]["qualified_name"] for use in ask(repo, "affected", *args)["dependants"]}


def test_a_path_leads_from_a_route_through_its_handler_to_a_table(app):
    assert hops(app, "GET /api/members/<int:id>", "members") == [
        ("handles", "member", "EXTRACTED"),
        ("calls", "find_member", "EXTRACTED"),
        ("reads_from", "members", "INFERRED"),
    ]
    assert ask(app, "explain", "/api/members/<int:id>")["node"]["id"] == ROUTE


def test_a_path_leads_from_a_reader_of_a_variable_to_the_resource_that_sets_it(app):
    assert hops(app, "queue", "main.tf::aws_lambda_function.api") == [
        ("requires_env", "aws_lambda_function.api.QUEUE_URL", "INFERRED"),
        ("set_by", "aws_lambda_function.api", "EXTRACTED"),
    ]
    assert "queue" in dependants(app, "aws_sqs_queue.jobs")
    app.graphify("update")
    written = (path for path in (app.path / "graphify-out").rglob("*") if path.is_file())
    assert not any(b"hunter2" in path.read_bytes() for path in written)


def test_a_column_affects_only_those_that_use_it(app):
    assert dependants(app, "members", "--depth", "1") == {"find_member", "ages"}
    assert dependants(app, "members.age") == {"ages"}
    assert "GET /api/members/<int:id>" in dependants(app, "members.email", "--depth", "3")


def test_a_diff_shows_what_a_migration_breaks_and_reaches(app):
    change = "ALTER TABLE members DROP COLUMN age, ALTER COLUMN email TYPE varchar(9);\n"
    app.commit({"migrations/002_trim.sql": change})
    answer = ask(app, "diff", "HEAD~", "HEAD")
    broken = [(each["source"], each["target"]) for each in answer["broken_references"]]
    assert broken == [("app/store.py::ages", f"{TABLE}.age")]
    assert {"app/store.py::find_member", "app/handlers.py::member"} <= {*answer["affected"]}
    assert [use["lines"] for use in ask(app, "affected", "members.age")["possible"]] == [[4]]


def test_a_malformed_file_is_reported_and_costs_only_its_own_nodes(app):
    app.commit({"bad.sql": "CREATE TABLE a (b int);\nSELECT FROM FROM;", "infra/bad.tf": 'x "y" {'})
    answer = ask(app, "affected", "a.b")
    assert answer["not_parsed"]["partial"] == {
        "bad.sql": "syntax error: line 2",
        "infra/bad.tf": "syntax error: line 1",
    }


def test_explain_shows_rationale_that_no_tracked_file_holds(app):
    def rationale(name, *options):
        return [(r["tag"], r["text"]) for r in ask(app, "explain", name, *options)["rationale"]]

    before = [("WHY", "the kiosk cannot send a body."), ("HACK", "never cached")]
    assert rationale("member") == before
    assert rationale("queue") == [("NOTE", "set at deployment")]
    assert rationale("handlers.py") == []
    app.graphify("init")
    app.git("commit", "-qm", "Track the graph")
    app.commit({"app/handlers.py": HANDLERS.replace("cannot send", "is too old\n# to send")})
    assert app.git("diff", "--name-only", "HEAD~") == "app/handlers.py"
    assert (
        "WHY (L8): the kiosk is too old to send a body." in app.graphify("explain", "member").stdout
    )
    assert rationale("member", "--at", "HEAD~") == before
