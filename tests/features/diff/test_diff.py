import json
import re

import pytest
from support.repo import Repo

from graphify.features.diff.revisions import diff
from graphify.features.diff.views import markdown, records, text
from graphify.project.project import Project

SLUG = "def slug(text):\n    text = text.lower()\n    return text.strip()\n"
OTHER = "def other():\n    return 1\n"
APP = "from util import slug\n\ndef page(title):\n    return slug(title)\n"
PROJECT = {"util.py": SLUG + OTHER, "app.py": APP}


@pytest.fixture
def check(repo):
    """Commit some files, edit the work tree, and return the diff."""

    def run(before, after):
        repo.commit(before)
        repo.write(after)
        with Project.find(repo.path) as project:
            return diff(project).diff

    return run


def as_json(repo, *words, **options):
    return json.loads(repo.graphify("diff", "--json", *words, **options).stdout)


def test_changes_of_text_count_and_changes_of_layout_do_not(check):
    after = "\n\n" + SLUG.replace("(text)", "(text, sep)") + OTHER.replace("1", "2") + "x = 1\n"
    found = check(PROJECT, {"util.py": after, "app.py": APP.replace("(title)", "( title )")})
    assert [(p.new.id, p.edit) for p in found.changed] == [
        ("util.py::other", "body"),
        ("util.py::slug", "signature"),
    ]
    assert [node.id for node in found.added] == ["util.py::x"]
    assert records.record(found)["affected"] == ["app.py::page"]


def test_a_moved_file_is_one_line_and_its_edges_follow(check):
    moved = {"util.py": None, "text.py": SLUG + OTHER, "app.py": APP.replace("util", "text")}
    found = check(PROJECT, moved)
    record = records.record(found)
    assert record["nodes"]["moved"] == [
        {"from": f"util.py{name}", "to": f"text.py{name}"} for name in ("", "::other", "::slug")
    ]
    assert record["edges"] == {"added": [], "removed": []}
    assert not found.added + found.removed + found.broken
    assert [line for line in text.lines(found) if "util" in line] == [
        "  text.py: renamed from util.py"
    ]


CLASS = "class A:\n    def f(self):\n        return 1\n    def g(self):\n        return 2\n"


@pytest.mark.parametrize(
    ("before", "after", "moves"),
    [
        ({"a.py": SLUG}, {"a.py": SLUG.replace("slug", "tidy")}, {"a.py::slug": "a.py::tidy"}),
        (
            {"a.py": SLUG + OTHER, "b.py": ""},
            {"a.py": OTHER, "b.py": SLUG.replace("lower", "upper")},
            {"a.py::slug": "b.py::slug"},
        ),
        (
            {"a.py": CLASS},
            {"a.py": CLASS.replace("A", "B")},
            {f"a.py::A{name}": f"a.py::B{name}" for name in ("", ".f", ".g")},
        ),
        ({"a.py": SLUG}, {"a.py": SLUG.replace("slug", "x") + SLUG.replace("slug", "y")}, {}),
        ({"a.py": "class A: pass\n"}, {"a.py": "class B: pass\n"}, {}),
    ],
    ids=["renamed", "moved and edited", "class renamed", "two candidates", "nothing in common"],
)
def test_symbols_are_followed(check, before, after, moves):
    assert {pair.old.id: pair.new.id for pair in check(before, after).moved} == moves


METHOD = "class A(Base):\n    def f(self): ...\n    def g(self):\n        self.f()\n"
MEMBER, PARENT = "    def f(self): ...\n", METHOD.replace("(Base)", "")
HEIR = "class B(A):\n    x = 1\n"
BROKEN = {
    "removed": (PROJECT, {"util.py": OTHER}, {"util.py::slug"}),
    "renamed": (PROJECT, {"util.py": SLUG.replace("slug", "tidy")}, {"util.py::slug"}),
    "deleted file": (PROJECT, {"util.py": None}, {"util.py", "util.py::slug"}),
    "import dropped": (PROJECT, {"app.py": APP.split("\n", 1)[1]}, {"util.py::slug"}),
    "new use": ({"util.py": SLUG}, {"util.py": OTHER, "app.py": APP}, {"util.py::slug"}),
    "gone with its uses": (PROJECT, {"util.py": OTHER, "app.py": ""}, set()),
    "now a library's": (PROJECT, {"util.py": None, "app.py": APP.replace("util", "lib")}, set()),
    "perhaps inherited from a library": (
        {"a.py": "from lib import Base\n" + METHOD.replace("...", "super().f()")},
        {"a.py": "from lib import Base\n" + METHOD.replace("    def f(self): ...\n", "")},
        set(),
    ),
    "now a field": (
        {"a.py": METHOD.replace("(Base)", "")},
        {"a.py": METHOD.replace("(Base)", "").replace("def f(self): ...", "f: None = None")},
        set(),
    ),
    "pushed down to every subclass": (
        {"a.py": PARENT + HEIR},
        {"a.py": PARENT.replace(MEMBER, "") + HEIR + MEMBER},
        set(),
    ),
    "pushed down to one of two": (
        {"a.py": PARENT + HEIR},
        {"a.py": PARENT.replace(MEMBER, "") + HEIR + MEMBER + HEIR.replace("B", "C")},
        {"a.py::A.f"},
    ),
    "typescript": (
        {"a.ts": "export function f() {}", "b.ts": "import {f as g} from './a';\ng();"},
        {"a.ts": "export const x = 1"},
        {"a.ts::f"},
    ),
    "php": (
        {"a.php": "<?php function f() {}", "b.php": "<?php function g() { f(); }"},
        {"a.php": "<?php "},
        {"a.php::f"},
    ),
    "go": (
        {
            "go.mod": "module m",
            "a.go": "package m\nfunc F() {}",
            "b.go": "package m\nfunc G() { F() }",
        },
        {"a.go": None},
        {"a.go::F"},
    ),
}


@pytest.mark.parametrize("case", BROKEN)
def test_broken_references(check, case):
    before, after, targets = BROKEN[case]
    assert {each.target for each in check(before, after).broken} == targets


@pytest.mark.parametrize(
    ("before", "new", "cycles"),
    [
        ("", "import a\n", [("c.py", "a.py", "b.py")]),
        ("", "def f():\n    import a\n", []),
        ("import a\n", "import a\nimport b\n", []),
    ],
    ids=["closed", "lazy", "within a tangle"],
)
def test_new_cycles(check, before, new, cycles):
    found = check({"a.py": "import b\n", "b.py": "import c\n", "c.py": before}, {"c.py": new})
    assert [cycle.loop for cycle in found.new_cycles] == cycles


def test_taking_a_module_from_its_package_is_no_cycle(check):
    package = {"p/__init__.py": "from .a import f\n", "p/a.py": "def f(): ...\n", "p/b.py": ""}
    assert not check(package, {"p/a.py": "from . import b\ndef f(): ...\n"}).new_cycles


def test_only_new_dependencies_and_new_violations_are_reported(check):
    rules = "forbid=core/ -> web/**\nforbid=core -> external:pypi/requests\n"
    before = {".graphifyrc": rules, "web/v.py": "", "db/m.py": "", "core/old.py": "import web.v\n"}
    after = {
        "core/new.py": "import web.v\nimport db.m\nimport requests\n",
        "core/stray.py": "import web.v\n" + SLUG,
        "stray.py": None,
    }
    record = records.record(check({**before, "stray.py": after["core/stray.py"]}, after))
    assert record["new_dependencies"] == {
        "folders": [{"source": "core", "target": "db"}],
        "packages": ["external:pypi/requests"],
    }
    assert {(each["source"], each["target"]) for each in record["forbidden"]} == {
        ("core/new.py", "web/v.py"),
        ("core/stray.py", "web/v.py"),
        ("core/new.py", "external:pypi/requests"),
    }


def test_tests_are_found_at_any_distance_and_doubt_is_kept_apart(check):
    code = (
        "def a(): return 1\ndef b(): a()\ndef c(): b()\ndef d(): c()\ndef alone(): return 1\n"
        "class K:\n    def m(self): return 1\n"
    )
    test = "from lib import d\ndef test_d(thing):\n    d()\n    thing.m()\n"
    found = check({"lib.py": code, "tests/test_lib.py": test}, {"lib.py": code.replace("1", "2")})
    record = records.record(found)
    assert record["affected"] == ["lib.py::b", "lib.py::c"]
    assert record["tests"] == ["tests/test_lib.py::test_d"]
    assert record["possibly_tested"] == ["lib.py::K.m"]
    assert record["untested"] == ["lib.py::alone"]


def test_an_override_is_reached_through_its_base(check):
    code = (
        "class Base:\n    def save(self): ...\n"
        "class Disk(Base):\n    def save(self): return 1\n"
        "class Cloud(Base):\n    def save(self): super().save()\n"
        "def close(store: Base): store.save()\n"
    )
    found = check({"lib.py": code}, {"lib.py": code.replace("1", "2")})
    assert records.record(found)["affected"] == ["lib.py::close"]


def test_a_callback_is_reached_through_the_variable_that_holds_it(check):
    code = "def hook(): return 1\nHOOKS = [hook]\ndef run(): return HOOKS\n"
    test = "from lib import run\ndef test_run(): run()\n"
    found = check({"lib.py": code, "test_lib.py": test}, {"lib.py": code.replace("1", "2")})
    assert [each.node.id for each in found.impact.tests] == ["test_lib.py::test_run"]


def test_a_rename_gives_the_new_name_and_a_field_stands_for_its_class(check):
    box = "class Box:\n    size: int = 1\n"
    after = SLUG.replace("slug", "tidy") + box.replace("1", "2")
    _, summary, _, _, finding, *_ = text.lines(
        check({**PROJECT, "util.py": SLUG + box}, {"util.py": after})
    )
    assert summary.startswith("Changed Box.size. Renamed slug to tidy.")
    assert finding == "  app.py:L1 still imports util.py::slug, which was renamed to tidy"


def test_what_was_not_read_is_named(check):
    found = check(PROJECT, {"app.py": APP + "def (:\n", "data.xyz": "1"})
    assert [*found.unread] == ["app.py", "data.xyz"]
    first = markdown.comment(found).splitlines()[0]
    assert first.startswith("⚠️")
    assert "1 changed file could not be read" in first


def test_a_comment_names_a_small_change_and_draws_how_it_connects(check):
    code = "def f():\n    def inner(): g(1)\n    g(1)\ndef g(x): return 1\ndef h(): f()\n"
    comment = markdown.comment(check({"a.py": code}, {"a.py": code.replace("1", "2")}))
    assert comment.split("\n\n")[1] == "Changed `f`, `g`. 1 dependant within 2 steps."
    names = dict(re.findall(r'(n\d+)\["(\w+)', comment))
    arrows = {names[a] + names[b] for a, b in re.findall(r"(n\d+) --> (n\d+)", comment)}
    assert arrows == {"fg", "hf"}


def test_documents_are_kept_apart_from_code(check):
    before = {**PROJECT, "NEWS.md": "# One\nSee `slug`.\n"}
    after = {"util.py": SLUG + OTHER.replace("1", "2"), "NEWS.md": "# Two\nSee `other`.\n"}
    code, documents = markdown.comment(check(before, after)).split("Changes to documents")
    assert "NEWS.md" in documents
    assert "Changed `other`.\n" in code
    assert not re.search("NEWS|One|Two", code)


def test_a_comment_in_a_header_is_no_change_of_signature(check):
    code = "def f(\n    a=4 // 2,  # one\n):  # one\n    pass\n"
    (pair,) = check({"a.py": code}, {"a.py": code.replace("one", "two")}).changed
    assert (pair.edit, pair.new.signature) == ("body", "def f(a=4 // 2)")


def test_the_result_is_the_same_whichever_side_the_store_holds(repo):
    def compared():
        with Project.find(repo.path) as project:
            return diff(project, "base", "head").diff

    for tag, files in {"base": PROJECT, "head": {"util.py": OTHER}, "later": {"z.py": ""}}.items():
        repo.commit(files)
        repo.git("tag", tag)
    cold = compared()
    assert cold.broken
    for tag in ("base", "head", "later"):
        repo.git("checkout", "-q", tag)
        with Project.find(repo.path) as project:
            project.current()
        assert compared() == cold


def test_a_comment_fits_and_keeps_names_as_text(check):
    names = [f"f{n}_{'ü' * 250}" for n in range(400)]
    hostile = "<img src=x> @all [a](b) `.py"
    before = {"lib.py": "".join(f"def {name}(): ...\n" for name in names)}
    before[hostile] = "".join(f"from lib import {name}\n" for name in names)
    comment = markdown.comment(check(before, {"lib.py": ""}))
    assert comment.startswith("❌ **400 broken references.**")
    assert len(comment.encode()) <= markdown.MAX_BYTES
    assert comment.count("<details>") == comment.count("</details>") > 0
    picture = re.search(r"```mermaid\n(.*?)```", comment, re.DOTALL)[1]
    prose = re.sub(r"(`+).+?\1", "", comment.replace(picture, ""))
    assert not re.search("<img|@all", picture + prose)


def test_each_form_names_its_sides_and_changes_nothing(repo):
    repo.commit({"a.py": ""})
    repo.git("switch", "-qc", "topic")
    repo.commit({"topic.py": ""})
    repo.git("switch", "-q", "main")
    repo.commit({"main.py": "x = 1"})
    repo.graphify("update")
    repo.write({"staged.py": "y = 2", "intended.py": "z = 3"})
    repo.git("add", "staged.py")
    repo.git("add", "-N", "intended.py")

    def state():
        kept = (f for f in repo.path.rglob("*") if f.is_file())
        return {f: f.read_bytes() for f in kept if not f.name.startswith(("facts", "tree"))}

    before = state()
    assert as_json(repo)["files"] == ["intended.py", "staged.py"]
    assert as_json(repo, "--staged")["files"] == ["staged.py"]
    assert as_json(repo, "--staged", "HEAD~")["files"] == ["main.py", "staged.py"]
    assert as_json(repo, "main...topic")["files"] == ["topic.py"]
    assert as_json(repo, "main", "topic")["files"] == ["main.py", "topic.py"]
    assert as_json(repo, "..topic")["files"] == ["main.py", "topic.py"]
    assert state() == before


def test_before_the_first_commit_everything_is_new(repo):
    repo.write({"a.py": OTHER})
    assert as_json(repo)["nodes"]["added"] == ["a.py", "a.py::other"]


def test_fail_on_fails_after_the_output(repo):
    repo.commit(PROJECT)
    repo.write({"util.py": OTHER})
    repo.graphify("diff", "--fail-on", "cycles,forbidden", "--format", "html", "--out", "d.html")
    assert (repo.path / "d.html").read_text("utf-8").startswith("<!doctype html>")
    failed = repo.graphify("diff", "--fail-on", "broken", check=False)
    assert failed.returncode == 1
    assert "app.py:L4 page still uses util.py::slug, which was removed" in failed.stdout
    assert repo.graphify("diff", "--fail-on", "brokn", check=False).returncode == 2
    repo.write({".graphifyrc": "forbid=core\n"})
    assert "line 1" in repo.graphify("diff", check=False).stderr


def test_bare_and_shallow_clones(repo, tmp_path):
    repo.commit(PROJECT)
    repo.git("switch", "-qc", "topic")
    repo.commit({"util.py": OTHER})
    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare")
    bare = Repo(tmp_path / "bare")
    assert as_json(bare, "main...topic")["nodes"]["removed"] == ["util.py::slug"]
    assert "Name two revisions" in bare.graphify("diff", check=False).stderr

    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), tmp_path / "shallow")
    shallow = Repo(tmp_path / "shallow")
    advice = shallow.graphify("diff", "origin/main...HEAD", check=False).stderr
    shallow.run(*re.search("`(git fetch.*?)`", advice)[1].split())
    assert as_json(shallow, "origin/main...HEAD")["nodes"]["removed"] == ["util.py::slug"]
