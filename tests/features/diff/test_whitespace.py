"""White space is a change where it has a meaning, and only there."""

import pytest

from graphify.features.diff.revisions import diff
from graphify.project.project import Project

#: Path -> a source that defines `f`, then a part of it and what takes its place.
MEANINGFUL = {
    "dedent.py": ("def f(a):\n    if a:\n        a.x()\n        a.y()\n", "    a.y", "a.y"),
    "guarded.py": ("if a:\n    b()\n    def f(): pass\n", "    def", "def"),
    "string.py": ('class A:\n    def f(a):\n        return " ".join(a)\n', '" "', '""'),
    "decorator.py": ('@split(\n    " ",\n)\ndef f(): pass\n', '" "', '""'),
    "return.js": ("function f(a) {\n  return a\n}\n", "return a", "return\n  a"),
    "template.ts": ("function f(a) {\n  return `${a} ${a}`;\n}\n", "} $", "}$"),
    "text.jsx": ("function f() {\n  return <p><b/> <i/></p>;\n}\n", "/> <", "/><"),
    "words.sh": ("f() {\n  rm -r a/ b\n}\n", "/ b", "/b"),
    "char.c": ("int f(int a) {\n  return a == ' ';\n}\n", "' '", "'\t'"),
    "raw.go": ("package p\n\nfunc f() string {\n\treturn `a\n b`\n}\n", "\n b", "\nb"),
    "heredoc.rb": ("def f\n  <<-A\n  a b\n  A\nend\n", "a b", "ab"),
    "string.php": ("<?php\nfunction f() {\n  return ' ';\n}\n", "' '", "''"),
    "view.sql": ("CREATE VIEW f AS SELECT ' ';\n", "' '", "''"),
    "script.vue": ('<script>\nfunction f() {\n  return " ";\n}\n</script>\n', '" "', '""'),
}
HARMLESS = {
    "width.py": ("def f(a):\n    if a:\n        a.x(1,2)\n", "    ", "  "),
    "wrapped.py": ("class A:\n    def f(a):\n        a.x(1,2)\n", "(1,2)", "(\n  1, 2\n)"),
    "braces.ts": ("function f(a) {\n  return a+1;\n}\n", ") {", ")\n{\n"),
    "text.tsx": ("function f() {\n  return <p>a b</p>;\n}\n", "a b", "\n  a\n  b\n"),
    "blank.go": ("package p\n\nfunc f() {\n\tg()\n\tg()\n}\n", "g()\n", "g( )\n\n"),
    "Braces.java": ("class A {\n  void f() { g(); }\n}\n", " g(); ", "\n    g();\n  "),
}


@pytest.mark.parametrize(("cases", "counts"), [(MEANINGFUL, True), (HARMLESS, False)])
def test_white_space(repo, cases, counts):
    repo.commit({path: source for path, (source, _, _) in cases.items()})
    repo.write({path: source.replace(old, new) for path, (source, old, new) in cases.items()})
    with Project.find(repo.path) as project:
        found = diff(project).diff
    assert found.files == sorted(cases)
    changed = {(pair.new.id.partition("::")[0], pair.new.name) for pair in found.changed}
    assert changed == {(path, "f") for path in cases if counts}
