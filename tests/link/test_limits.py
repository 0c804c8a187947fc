"""Linking ends, and says where it gave up."""

from itertools import count

from index.harness import Tree, assert_equals_cold, targets

from graphify.index import Index
from graphify.languages.python.rules import RULES


def hierarchy(depth):
    classes = "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(depth))
    return {
        "classes.py": f"class C0:\n    def m(self): ...\n{classes}",
        "use.py": f"from classes import C{depth} as C\ndef use(c: C): c.m()\n",
    }


def test_an_inherited_call_is_found_or_said_to_be_too_deep(without_workers):
    with Index(None, None) as index:
        assert index.update(Tree(hierarchy(350))).problems == {}
        assert "classes.py::C0.m" in targets(index, "use.py::use")
        deeper = Tree(hierarchy(450))
        assert index.update(deeper).problems == {
            "use.py": ("partial", "too complex: cannot link `m` on line 2")
        }
        assert_equals_cold(index, deeper)
        assert index.update(Tree(hierarchy(3))).problems == {}


def test_an_endless_loop_in_rules_runs_once_and_costs_only_its_references(
    without_workers, monkeypatch
):
    started = []

    def endless(self, linker, *_):
        started.append(True)
        for number in count():
            linker.language(f"{number}.py")

    monkeypatch.setattr(type(RULES), "module_member", endless)
    source = "import b\nx = b.g\ny = b.g\ndef f(): x.m(); y.m(); h()\ndef h(): ...\n"
    with Index(None, None) as index:
        problems = index.update(Tree({"a.py": source, "b.py": ""})).problems
        assert problems == {"a.py": ("partial", "too complex: cannot link `g` on line 2")}
        assert targets(index, "a.py::f") == ["a.py::h"]
    assert len(started) == 1
