"""Routes as people ask about them, in a back end and a front end that calls it."""

import json

import pytest
from support.repo import Repo

USERS = """\
from fastapi import APIRouter
router = APIRouter()
@router.get("/{user_id}")
def show(user_id): ...
@router.get("/me")
def me(): ...
"""
MAIN = """\
import sanic, users
from fastapi import FastAPI
app = FastAPI()
app.include_router(users.router, prefix="/users")
"""
WEB = {"web/page.js": "export function load(id) {\n  return fetch(`/users/${id}`);\n}\n"}
API = {"users.py": USERS, "main.py": MAIN, ".env.example": "TOKEN=hunter2\n"}


def ask(repo, *words):
    return json.loads(repo.graphify(*words, "--json").stdout)


@pytest.fixture
def app(repo):
    repo.commit({**API, **WEB})
    return repo


def test_routes_are_listed_with_handlers_and_callers(app):
    me, show = ask(app, "routes")["routes"]
    assert (me["url"], me["handlers"], me["callers"]) == ("/users/me", ["users.py::me"], [])
    assert [(each["id"], each["lines"]) for each in show["callers"]] == [("web/page.js::load", [2])]
    assert "called by web/page.js:L2" in app.graphify("routes", "user_id").stdout
    found = ask(app, "coverage")["frameworks"]
    assert found == {"recognised": ["fastapi", "fetch"], "without_rules": ["pypi/sanic"]}


def test_a_route_is_named_in_any_spelling(app):
    spellings = {
        "users.py::GET /{user_id}": ("/users/7", "GET /users/:id", "/users/<int:pk>", "/{user_id}"),
        "users.py::GET /me": ("/users/me", "http://localhost:8000/users/me?x=1"),
    }
    for id, names in spellings.items():
        assert {ask(app, "explain", name)["node"]["id"] for name in names} == {id}


def test_a_diff_lists_routes_and_settings_and_no_value(app):
    app.write({"main.py": MAIN.replace("/users", "/people"), ".env.example": "KEY=hunter2\n"})
    changes = [(each["from"], each["to"]) for each in ask(app, "diff")["contracts"]]
    assert ("GET /users/me", "GET /people/me") in changes
    assert "KEY" in {new for _, new in changes}
    assert "hunter2" not in app.graphify("diff", "--format", "markdown").stdout
    assert "hunter2" not in app.graphify("section", "KEY").stdout


def test_requests_join_repositories(repo, tmp_path):
    repo.commit(WEB)
    Repo.create(tmp_path / "api").commit(API)
    repo.graphify("merge-graphs", "../api", ".", "--out", "all.json")
    links = json.loads((repo.path / "all.json").read_text("utf-8"))["links"]
    requests = [(e["source"], e["target"]) for e in links if e["relation"] == "requests"]
    assert requests == [("repo/web/page.js::load", "api/users.py::GET /{user_id}")]
