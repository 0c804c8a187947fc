"""Each language's annotated sources, mangled. Nothing raises, and updates equal cold builds."""

import os
import random
import re
from collections import defaultdict

import pytest
from index.harness import Tree, assert_equals_cold, targets
from support.annotated import annotated

from graphify.index import Index
from graphify.languages.python.rules import RULES
from graphify.model.graph import INTERNAL_ERROR
from graphify.query.coverage import coverage

ROUNDS = int(os.environ.get("RELIABILITY_ROUNDS", "4"))
CASES = defaultdict(list)
for fixture, _, files in annotated():
    CASES[fixture.partition("/")[0]].append(files)


def mangled(rng, text):
    """Drop, repeat or swap tokens. Swapped names make cycles of types, imports and aliases."""
    tokens = re.findall(r"\w+|\s+|.", re.sub(r"(?m) *\S+ => .*$", "", text)) or [""]
    words = [at for at, token in enumerate(tokens) if token.isidentifier()] or [0]
    for _ in range(rng.randint(1, 6)):
        if rng.random() < 0.5:
            tokens[rng.choice(words)] = tokens[rng.choice(words)]
        else:
            tokens[rng.randrange(len(tokens))] = rng.choice(["", rng.choice(tokens)])
    return "".join(tokens[: rng.choice([None, None, None, rng.randrange(len(tokens))])])


@pytest.mark.parametrize("language", CASES)
def test_mangled_sources(language, without_workers):
    rng = random.Random(language)
    with Index(None, None) as index:
        for _ in range(ROUNDS):
            whole = rng.choice(CASES[language])
            files = dict(whole)
            for path in rng.choices(sorted(whole), k=4):
                files[path] = mangled(rng, whole[path])
                tree = Tree({path: text for path, text in files.items() if rng.random() < 0.9})
                problems = index.update(tree, workers=1).problems.values()
                assert not [why for _, why in problems if re.match("internal|crash|timed", why)], (
                    files
                )
                assert_equals_cold(index, tree)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("A.java", "class A<T extends T> { void f(T t) { t.go(); } }"),
        ("a.ts", "function f<T extends U, U extends T>(t: T) { t.go(); }"),
        ("lib.rs", "fn f<T: T>(t: T) { t.go(); }"),
        ("a.f90", "integer ::\nreal (\nuse m, only: => x\nend"),
    ],
)
def test_what_the_mangling_found(path, text):
    with Index(None, None) as index:
        index.update(Tree({path: text}))
        assert_equals_cold(index, Tree({path: text}))


def test_a_bug_in_a_languages_rules_costs_one_reference(monkeypatch):
    monkeypatch.setattr(type(RULES), "module_member", lambda *_: 1 / 0)
    files = {"a.py": "import b\ndef f(): b.g(); h()\ndef h(): ...\n", "b.py": "def g(): ...\n"}
    with Index(None, None) as index:
        with pytest.raises(ZeroDivisionError):
            index.update(Tree(files))
        monkeypatch.delenv("GRAPHIFY_DEBUG")
        index.update(Tree(files))
        assert coverage(index.store).partial == {
            "a.py": "internal error: cannot link `g` on line 2"
        }
        assert targets(index, "a.py::f") == ["a.py::h"]
        assert [use.reason for _, use in index.store.unresolved("g")] == [INTERNAL_ERROR]
